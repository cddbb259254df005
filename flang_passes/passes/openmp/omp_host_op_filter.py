"""The pass `omp-host-op-filter`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from mlir import ir

from flang_passes.dialects import fir, llvm, omp, ops
from flang_passes.dialects.attributes import attribute_of
from flang_passes.dialects.build import Builder, set_attribute, set_operands
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import Mapping, clone
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.symbols import Symbols, symbol_name
from flang_passes.ir.traversal import (
    defining_op,
    entry_block,
    find,
    has_uses,
    operands_first,
    owner_of,
    walk,
)
from flang_passes.passes.base import Pass, Report

# The operand groups of omp.target, by what becomes of them. The order decides that of the output.
_MAPPED = ("has_device_addr_vars", "map_vars")
_KEPT = (
    "allocate_vars",
    "allocator_vars",
    "is_device_ptr_vars",
    "private_vars",
    "thread_limit",
    "in_reduction_vars",
)
_REFUSED = {
    "host_eval_vars": "cannot have host_eval in a device module",
    "map_iterated": "has an iterator in a map clause, which cannot be filtered",
}
_DROPPED = {  # Each with the attributes that describe it.
    "depend_vars": ("depend_kinds",),
    "depend_iterated": ("depend_iterated_kinds",),
    "device": (),
    "dyn_groupprivate_size": ("dyn_groupprivate_access_group", "dyn_groupprivate_fallback"),
    "if_expr": (),
    "in_reduction_vars": ("in_reduction_byref", "in_reduction_syms"),
}
_CALLS = ("llvm.call", "llvm.invoke")
_FUNCTIONS = ("func.func", "llvm.func")
_MAP_ADDRESSES = ("var_ptr", "var_ptr_ptr")


@dataclass(frozen=True)
class OmpHostOpFilter(Pass):
    """Reduce the host functions of a device module to their `omp.target` regions.

    Host code may use what the device lacks. All that the device needs of it is each target
    region, with the form of its operands. A module for the host is left alone.
    """

    name = "omp-host-op-filter"

    def run(self, module: ir.Operation, report: Report) -> None:
        if any(entry_block(op.regions[0]) for op in find(module, "func.func", skip=_FUNCTIONS)):
            report.missed(module, "functions that are not in the LLVM dialect are not filtered")
        for_device = module.attributes.get("omp.is_target_device")
        if not (isinstance(for_device, ir.BoolAttr) and for_device.value):
            return
        device_code, emptied, retyped, valueless = [], set(), set(), set()
        for op in find(module, "llvm.func", "llvm.mlir.global", skip=["llvm.func"]):
            device_type = _device_type(op)
            has_body = entry_block(op.regions[0]) is not None
            if op.name == "llvm.mlir.global":
                # Maps still name it, but its definition must not clash with the host's.
                if device_type is None and llvm.set_linkage(op, "internal"):
                    report.count("globals made internal")
                    report.passed(op, f"{_variable(op)} is made internal to the device module")
                    if not has_body and "value" not in op.attributes:
                        valueless.add(op)
                elif device_type not in (None, "host"):
                    device_code.append(op)
            elif has_body and device_type in (None, "host"):
                device_code += _filter(op, report)
                emptied.add(op)
                if llvm.retype_as_procedure(op):
                    retyped.add(op)
            elif has_body:
                device_code.append(op)
                report.missed(op, f"'{symbol_name(op)}' is kept whole: it runs on the device")

        symbols = Symbols()
        # Any call that is left, even one that the device never runs, must fit its callee's type.
        for call in find(module, *_CALLS) if retyped else ():
            if not retyped.isdisjoint(_referenced(call, symbols)):
                _refuse_call(call)
        if emptied or valueless:
            _check_references(device_code, emptied, valueless, symbols, report)


def _variable(global_: ir.Operation) -> str:
    return f"'{fir.source_name(symbol_name(global_) or '')}'"


def _device_type(op: ir.Operation) -> str | None:
    """Where a `declare target` symbol is available. None for any other."""
    if (native := op.attributes.get("omp.declare_target")) is None:
        return None
    attribute = attribute_of(native)
    return str(attribute.parameters.get("device_type", "any")) if attribute else "any"


def _check_references(
    device_code: list[ir.Operation],
    emptied: set[ir.Operation],
    valueless: set[ir.Operation],
    symbols: Symbols,
    report: Report,
) -> None:
    """Tell of each use that device code makes of a symbol that has lost its meaning."""
    seen = set(device_code)
    for holder in device_code:  # It grows by the recipes and globals that device code names.
        for user in walk(holder):
            for symbol in _referenced(user, symbols):
                if symbol in emptied and user.name in _CALLS:
                    _refuse_call(user)
                # The table of a type's procedures lists those for the host too.
                if symbol in seen or (symbol in emptied and holder.name == "llvm.mlir.global"):
                    continue
                seen.add(symbol)
                if symbol in emptied:
                    problem = f"takes the address of the host function @{symbol_name(symbol)}"
                elif symbol in valueless:
                    problem = f"uses {_variable(symbol)}, which has no value on the device"
                else:
                    device_code.append(symbol)
                    continue
                report.warning(user, f"device code {problem}; it needs a declare target")


def _referenced(op: ir.Operation, symbols: Symbols) -> list[ir.Operation]:
    """The functions, globals and recipes that an op names."""
    references: list[ir.Attribute | None] = []
    if op.name in (*_CALLS, "llvm.mlir.addressof"):
        references = [op.attributes.get("callee" if op.name in _CALLS else "global_name")]
    elif op.name.startswith("omp."):
        lists = (value for name, value in op.attributes.items() if name.endswith("_syms"))
        references = [reference for each in lists for reference in ir.ArrayAttr(each)]
    found = (symbols.lookup(op, reference) for reference in references if reference is not None)
    return [symbol for symbol in found if symbol is not None]


def _refuse_call(call: ir.Operation) -> None:
    callee = call.attributes["callee"]
    message = f"in device code calls the host function {callee}, which needs a declare target"
    raise InvalidOperation(call, message)


def _filter(function: ir.Operation, report: Report) -> list[ir.Operation]:
    """Leave one block of stand-ins for host values, then maps, then targets. Gives the targets."""
    targets = []
    for op in find(function, "omp.target", "omp.target_data", skip=["omp.target"]):
        if op.name == "omp.target":
            targets.append(_without_host_clauses(op, report))
        else:
            _use_host_addresses(op)
    entries = [value for op in targets for value in _operands(op, _MAPPED)]
    maps = [owner_of(value) for value in operands_first(entries, _members)]
    needed = [value for op in targets for value in _operands(op, _KEPT)]
    needed += [value for op in maps for value in _operands(op, _MAP_ADDRESSES)]

    (body,) = ops.regions(function)
    old_blocks = list(body)
    arguments = list(old_blocks[0].arguments)
    block = editing.add_block(body, [a.type for a in arguments], [a.location for a in arguments])
    stand_ins: Mapping = dict(zip(arguments, block.arguments, strict=True))
    for value in operands_first(needed, _inputs_if_pure):
        if value not in stand_ins:
            stand_ins[value] = _stand_in(value, block, stand_ins, report)

    def moved(op: ir.Operation, names: Iterable[str]) -> dict[str, list[Value]]:
        groups = ops.operand_groups(op)
        return {name: [stand_ins[value] for value in groups[name]] for name in names}

    # All are looked up first, because a map that loses its bounds gets a new result.
    rewired = [(op, {**moved(op, _MAP_ADDRESSES), "bounds": []}) for op in maps]
    rewired += [(op, moved(op, _KEPT)) for op in targets]
    for op, groups in rewired:
        editing.move_to_end(set_operands(op, groups), block)
    Builder.at_end(block).create("llvm.return")
    editing.erase_blocks(*old_blocks)

    report.count("host functions filtered")
    report.count("target regions kept", len(targets))
    regions = f"{len(targets)} target region{'s' * (len(targets) != 1)}"
    report.passed(
        function, f"host code is removed from '{symbol_name(function)}', leaving {regions}"
    )
    return find(function, "omp.target", skip=["omp.target"])


def _operands(op: ir.Operation, names: Iterable[str]) -> list[Value]:
    groups = ops.operand_groups(op)
    return [value for name in names for value in groups[name]]


def _members(entry: Value) -> list[Value]:
    return ops.operands(owner_of(entry), "members")


def _mapped_address(entry: Value) -> Value:
    return ops.operand(owner_of(entry), "var_ptr")


def _use_host_addresses(data: ir.Operation) -> None:
    """A target that leaves an `omp.target_data` cannot go on using that op's arguments."""
    for pairs in omp.clause_arguments(data).values():
        for value, argument in pairs:
            editing.replace_uses(argument, _mapped_address(value))


def _without_host_clauses(target: ir.Operation, report: Report) -> ir.Operation:
    groups = ops.operand_groups(target)
    for group, message in _REFUSED.items():
        if groups[group]:
            raise InvalidOperation(target, message)
    dropped = dict(_DROPPED)
    if groups["in_reduction_vars"] and not _unbind_reductions(target, report):
        del dropped["in_reduction_vars"]
    for name in chain.from_iterable(dropped.values()):
        set_attribute(target, name, None)
    return set_operands(target, dict.fromkeys(dropped))


def _unbind_reductions(target: ir.Operation, report: Report) -> bool:
    """Drop the block arguments that LLVM 22 gives `in_reduction`, if the region can do without."""
    clauses = omp.clause_arguments(target)
    if not (reductions := clauses.get("in_reduction_vars")):
        return True
    mapped = {_mapped_address(value): argument for value, argument in clauses["map_vars"]}
    used = [(variable, argument) for variable, argument in reductions if has_uses(argument)]
    for variable, argument in used:
        if variable not in mapped or mapped[variable].type != argument.type:
            subject = fir.describe(variable)
            report.missed(target, f"in_reduction is kept: {subject} is used and has no map")
            return False
    for variable, argument in used:
        editing.replace_uses(argument, mapped[variable])
    entry = ops.region(target, "region").blocks[0]
    editing.erase_arguments(entry, [argument for _, argument in reductions])
    return True


def _inputs_if_pure(value: Value) -> list[Value]:
    op = defining_op(value)
    return list(op.operands) if op and llvm.is_pure(op) else []


def _stand_in(value: Value, block: ir.Block, stand_ins: Mapping, report: Report) -> Value:
    """A pure op is copied, since it tells where an address is from. All else is an argument."""
    op = defining_op(value)
    # An input has no stand-in yet if, in unreachable code, the value depends on itself.
    if op and llvm.is_pure(op) and all(operand in stand_ins for operand in op.operands):
        return clone(op, ir.InsertionPoint(block), stand_ins).result
    report.count("placeholder arguments")
    if report.wants_remarks:
        report.passed(owner_of(value), f"{fir.describe(value)} is replaced by an argument")
    return editing.add_argument(block, value.type, value.location)
