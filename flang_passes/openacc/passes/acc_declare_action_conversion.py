"""The pass `acc-declare-action-conversion`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mlir import ir

from flang_passes import cuf, fir, func, types
from flang_passes import Attribute, Builder, Declined, Pass, Report, Symbol, Value
from flang_passes import defining_op, find_with_attribute, get_attribute, has_trait, is_terminator
from flang_passes import ops_in, parent_of, set_attribute, symbols, type_of


class _Action(NamedTuple):
    side: str
    event: str
    suffix: str
    """Flang names the recipe of a variable by adding this to its name."""


_MARKER = "acc.declare_action"
_ACTIONS = {
    "preAlloc": _Action("before", "allocated", "_acc_declare_pre_alloc"),
    "postAlloc": _Action("after", "allocated", "_acc_declare_post_alloc"),
    "preDealloc": _Action("before", "deallocated", "_acc_declare_pre_dealloc"),
    "postDealloc": _Action("after", "deallocated", "_acc_declare_post_dealloc"),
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
            try:
                for action, recipe in _recipes_on(op).items():
                    if action.side == "after" and is_terminator(op):
                        for target, its_recipe in _ops_for_terminator_action(
                            op, action, recipe
                        ).items():
                            converter.call(target, action, its_recipe)
                    else:
                        converter.call(op, action, recipe)
            except Declined as error:
                report.error(op, str(error))


def _recipes_on(op: ir.Operation) -> dict[_Action, Symbol]:
    marker = get_attribute(op, _MARKER)
    given = marker.parameters if isinstance(marker, Attribute) else {}
    return {action: given[name] for name, action in _ACTIONS.items() if given.get(name)}


class _Converter:
    def __init__(self, module: ir.Operation, report: Report) -> None:
        self.module = module
        self.report = report

    def call(self, op: ir.Operation, action: _Action, name: Symbol) -> None:
        descriptor = _descriptor(op)
        subject = "a variable" if descriptor is None else fir.describe(descriptor)
        when = f"{action.side} {subject} is {action.event}"
        symbol = symbols(op).lookup(op, name) or symbols(op).lookup(self.module, name)
        if symbol is None:
            self.report.count("recipes not found")
            self.report.missed(op, f"{name} is not in this module, so it is not called {when}")
            return
        if not (recipe := func.Func.of(symbol)):
            raise Declined("declare action callee is not a func.func operation")
        if _MARKER not in recipe.attributes:
            set_attribute(recipe, _MARKER, ir.UnitAttr.get(op.context))
        if (parent := parent_of(op)) is None or has_trait(parent, "symbol-table"):
            raise Declined("declare action is not inside a function")

        signature = fir.function_type(symbol)
        builder = Builder.before(op) if action.side == "before" else Builder.after(op)
        fir.call(builder, name, self._arguments(builder, op, signature.inputs), signature.results)
        self.report.count("calls inserted")
        self.report.passed(op, f"{name} is called {when}")

    def _arguments(self, builder: Builder, op: ir.Operation, wanted: list[ir.Type]) -> list[Value]:
        """Nothing, or the address of the descriptor as it was declared."""
        if not wanted:
            return []
        address = _descriptor_address(op)
        # Inside an acc.compute_region, the origin itself is out of reach.
        local = fir.original_def(address, strip_declare=False, leave_regions=False)
        origin = fir.original_def(local, strip_declare=False)
        if wanted[0] not in (local.type, origin.type):
            raise Declined("declare action recipe expects typed box ref")
        if len(wanted) > 1:
            raise Declined("declare action recipe takes more than one argument")
        return [fir.convert(builder, local, wanted[0])]


def _descriptor(op: ir.Operation) -> Value | None:
    """The descriptor that an op allocates or frees, or its address."""
    if store := fir.Store.of(op):
        return store.memref
    if address := fir.BoxAddr.of(op):
        return address.val
    if statement := cuf.Allocate.of(op) or cuf.Deallocate.of(op):
        return statement.box
    if fir.callee_name(op) in _RUNTIME_CALLS and (arguments := fir.Call(op).args):
        return arguments[0] if types.is_box_address(type_of(arguments[0])) else None
    return None


def _descriptor_address(op: ir.Operation) -> Value:
    if (descriptor := _descriptor(op)) is None:
        raise Declined("could not find argument for declare action recipe call")
    if type_of(descriptor).name not in _BOX_VALUES:
        return descriptor
    if not (load := defining_op(descriptor, fir.Load)):
        raise Declined("varRef for declare action is not from fir.load")
    return load.memref


def _ops_for_terminator_action(
    end: ir.Operation, action: _Action, name: Symbol
) -> dict[ir.Operation, Symbol]:
    """The ops that an action on the terminator of a block stands for, each with its recipe.

    Inside a region, Flang 22 puts the action of each allocation there, so that only the last
    remains. The other recipes are found by the names of their variables.
    """
    recipes, candidates = {}, []
    for op, event in _descriptor_changes(end.block):
        if event not in (action.event, None):
            continue
        variable = _unique_name(_descriptor_address(op))
        own = Symbol((f"{variable}{action.suffix}",))
        if event and (own == name or symbols(op).lookup(op, own)):
            recipes[op] = own
        elif variable is None or not name.name.endswith(action.suffix):
            candidates.append(op)
    if name not in recipes.values():
        if not candidates:
            raise Declined("declare action recipe cannot be called after a terminator")
        recipes[candidates[-1]] = name
    return {op: recipe for op, recipe in recipes.items() if _recipes_on(op).get(action) != recipe}


def _descriptor_changes(block: ir.Block) -> Iterator[tuple[ir.Operation, str | None]]:
    """The ops that set a descriptor, with "allocated", "deallocated" or, if unclear, None."""
    follows_free = False
    for op in ops_in(block):
        follows_free = follows_free or bool(fir.Freemem.of(op))
        if (address := _descriptor(op)) is None or not types.is_box_address(type_of(address)):
            continue
        if not (store := fir.Store.of(op)):
            frees = "deallocate" in (fir.callee_name(op) or op.name).lower()
            yield op, "deallocated" if frees else "allocated"
        elif not (box := defining_op(store.value, fir.Embox)):
            yield op, None
        elif defining_op(fir.original_def(box.memref), fir.Allocmem):
            yield op, "allocated"
        elif follows_free and defining_op(box.memref, fir.ZeroBits):
            yield op, "deallocated"
        follows_free = False


def _unique_name(address: Value) -> str | None:
    origin = fir.original_def(address, strip_declare=False)
    if declare := defining_op(origin, fir.AnyDeclare):
        return declare.uniq_name
    return global_.symbol.name if (global_ := defining_op(origin, fir.AddressOf)) else None
