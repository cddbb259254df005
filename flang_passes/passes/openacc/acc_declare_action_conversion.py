"""The pass `acc-declare-action-conversion`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.attributes import Symbol, attribute_of
from flang_passes.dialects.build import Builder, set_attribute
from flang_passes.dialects.spec import op_spec
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.symbols import SYMBOL_TABLES, Symbols, string_attribute, symbol_path
from flang_passes.ir.traversal import defining_op, find_with_attribute, next_op, ops_in, parent_of
from flang_passes.passes.base import Pass, Report

_MARKER = "acc.declare_action"
_ACTIONS = {
    "preAlloc": ("before", "allocated"),
    "postAlloc": ("after", "allocated"),
    "preDealloc": ("before", "deallocated"),
    "postDealloc": ("after", "deallocated"),
}
_DESCRIPTOR_OPERANDS = {
    "fir.store": "memref",
    "fir.box_addr": "val",
    "cuf.allocate": "box",
    "cuf.deallocate": "box",
}
_RUNTIME_CALLS = frozenset(
    f"_FortranA{entity}{action}"
    for entity in ("Allocatable", "Pointer")
    for action in ("Allocate", "AllocateSource", "Deallocate", "DeallocatePolymorphic")
)
_BOX_VALUES = ("!fir.box", "!fir.class", "!fir.boxchar", "!fir.boxproc")


@dataclass(frozen=True)
class AccDeclareActionConversion(Pass):
    """Call the recipes that keep the device copy of an `acc declare` variable in step.

    Flang makes a recipe function for each allocation and deallocation of such a variable, and
    names it in an `acc.declare_action` attribute of the op that does it on the host.
    """

    name = "acc-declare-action-conversion"

    def run(self, module: ir.Operation, report: Report) -> None:
        converter = _Converter(module, report)
        for op in find_with_attribute(module, _MARKER):
            actions = attribute_of(op.attributes[_MARKER])
            if actions is None or actions.name != _MARKER:
                continue
            try:
                for action in _ACTIONS:
                    if (recipe := actions.parameters.get(action)) is None:
                        continue
                    if _ACTIONS[action][0] == "after" and _is_terminator(op):
                        converter.call_in_block(op, action, recipe)
                    else:
                        converter.call(op, action, recipe)
            except _Unconvertible as error:
                report.error(op, str(error))


class _Unconvertible(Exception):
    """Why a recipe cannot be called."""


class _Converter:
    def __init__(self, module: ir.Operation, report: Report) -> None:
        self.module = module
        self.report = report
        self.symbols = Symbols()
        self.origins: dict[Value, Value] = {}
        self.local_origins: dict[Value, Value] = {}

    def call_in_block(self, terminator: ir.Operation, action: str, name: Symbol) -> None:
        """Call the recipes that Flang 22 meant by an action on the terminator of a region.

        It puts the action of each allocation in the block there, so that only the last remains.
        The other recipes are found by their variables' names.
        """
        event = _ACTIONS[action][1]
        suffix = "_acc_declare_post_alloc" if event == "allocated" else "_acc_declare_post_dealloc"
        calls, unnamed = {}, []
        for op, its_event in _events(terminator.block):
            if its_event not in (event, None):
                continue
            variable = _unique_name(_descriptor_address(op))
            own = Symbol((f"{variable}{suffix}",))
            if its_event and (own == name or self.symbols.lookup(op, own.path)):
                calls[op] = own
            elif variable is None or not name.path[-1].endswith(suffix):
                unnamed.append(op)
        if name not in calls.values():
            if not unnamed:
                raise _Unconvertible("declare action recipe cannot be called after a terminator")
            calls[unnamed[-1]] = name
        for op, recipe in calls.items():
            own_actions = attribute_of(op.attributes[_MARKER]) if _MARKER in op.attributes else None
            if own_actions is None or own_actions.parameters.get(action) != recipe:
                self.call(op, action, recipe)

    def call(self, op: ir.Operation, action: str, name: Symbol) -> None:
        side, event = _ACTIONS[action]
        recipe = self.symbols.lookup(op, name.path) or self.symbols.lookup(self.module, name.path)
        if recipe is None:
            self.report.count("recipes not found")
            self._remark(op, f"{name} is not in this module, so it is not called", side, event)
            return
        if recipe.name != "func.func":
            raise _Unconvertible("declare action callee is not a func.func operation")
        if _MARKER not in recipe.attributes:
            set_attribute(recipe, _MARKER, ir.UnitAttr.get(op.context))

        signature = fir.function_type(recipe)
        builder = _place_for_call(op, side)
        arguments = self._arguments(builder, op, signature.inputs)
        fir.call(builder, name, arguments, signature.results)
        self.report.count("calls inserted")
        self._remark(op, f"{name} is called", side, event, done=True)

    def _arguments(self, builder: Builder, op: ir.Operation, wanted: list[ir.Type]) -> list[Value]:
        """Nothing, or the address of the descriptor as it was declared."""
        if not wanted:
            return []
        address = _descriptor_address(op)
        # Inside an acc.compute_region, the origin itself is out of reach.
        local = fir.original_def(
            address, strip_declare=False, leave_regions=False, known=self.local_origins
        )
        origin = fir.original_def(local, strip_declare=False, known=self.origins)
        if wanted[0] not in (local.type, origin.type):
            raise _Unconvertible("declare action recipe expects typed box ref")
        if len(wanted) > 1:
            raise _Unconvertible("declare action recipe takes more than one argument")
        return [fir.convert(builder, local, wanted[0])]

    def _remark(
        self, op: ir.Operation, what: str, side: str, event: str, *, done: bool = False
    ) -> None:
        if self.report.wants_remarks:
            descriptor = _descriptor(op)
            subject = "a variable" if descriptor is None else fir.describe(descriptor)
            say = self.report.passed if done else self.report.missed
            say(op, f"{what} {side} {subject} is {event}")


def _descriptor(op: ir.Operation) -> Value | None:
    """The descriptor that an op allocates or frees, or its address."""
    if op.name in _DESCRIPTOR_OPERANDS:
        return ops.operand(op, _DESCRIPTOR_OPERANDS[op.name])
    if fir.callee_name(op) in _RUNTIME_CALLS:
        first = next(iter(ops.operands(op, "args")), None)
        if first is not None and types.is_box_address(type_of(first)):
            return first
    return None


def _descriptor_address(op: ir.Operation) -> Value:
    if (descriptor := _descriptor(op)) is None:
        raise _Unconvertible("could not find argument for declare action recipe call")
    if type_of(descriptor).name not in _BOX_VALUES:
        return descriptor
    if (load := defining_op(descriptor, "fir.load")) is None:
        raise _Unconvertible("varRef for declare action is not from fir.load")
    return ops.operand(load, "memref")


def _unique_name(address: Value) -> str | None:
    if (op := defining_op(fir.original_def(address, strip_declare=False))) is None:
        return None
    if op.name == "fir.address_of":
        return symbol_path(op.attributes["symbol"])[-1]
    return string_attribute(op, "uniq_name")


def _events(block: ir.Block) -> Iterator[tuple[ir.Operation, str | None]]:
    """The ops that set a descriptor, with "allocated", "deallocated" or, if unclear, None."""
    freed = False
    for op in ops_in(block):
        freed = freed or op.name == "fir.freemem"
        descriptor = _descriptor(op)
        if descriptor is None or not types.is_box_address(type_of(descriptor)):
            continue
        if op.name != "fir.store":
            frees = "deallocate" in (fir.callee_name(op) or op.name).lower()
            yield op, "deallocated" if frees else "allocated"
        elif (box := defining_op(ops.operand(op, "value"), "fir.embox")) is None:
            yield op, None
        elif defining_op(data := fir.original_def(ops.operand(box, "memref")), "fir.allocmem"):
            yield op, "allocated"
        elif freed and defining_op(data, "fir.zero_bits"):
            yield op, "deallocated"
        freed = False


def _is_terminator(op: ir.Operation) -> bool:
    parent = parent_of(op)
    if parent is None or parent.name in SYMBOL_TABLES or next_op(op) is not None:
        return False
    spec = op_spec(parent.name)
    return not (spec and "no-terminator" in spec.traits)


def _place_for_call(op: ir.Operation, side: str) -> Builder:
    parent = parent_of(op)
    if parent is None or parent.name in SYMBOL_TABLES:
        raise _Unconvertible("declare action is not inside a function")
    return Builder.before(op) if side == "before" else Builder.after(op)
