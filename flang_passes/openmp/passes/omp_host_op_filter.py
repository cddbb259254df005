"""The pass `omp-host-op-filter`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir

from flang_passes import builtin, fir, func, llvm, omp
from flang_passes import Builder, InvalidOperation, IRMapping, Op, Pass, Report, Value
from flang_passes import add_argument, add_block, callee, clause_arguments, clone, defining_op
from flang_passes import erase_arguments, erase_blocks, find, has_uses, is_a, move_to_end, operands
from flang_passes import operands_first, owner_of, replace_uses, symbol_name, symbol_references
from flang_passes import symbols, update_operands, walk
from flang_passes.openmp.utils.constructs import is_openmp
from flang_passes.openmp.utils.declare_target import declare_target, is_device_module

# The operand groups of omp.target that get stand-ins. Their order decides that of the output.
_KEPT = (
    "allocate_vars",
    "allocator_vars",
    "is_device_ptr_vars",
    "private_vars",
    "thread_limit",
    "in_reduction_vars",
)
_CALLS = (llvm.Call, llvm.Invoke)


@dataclass(frozen=True)
class OmpHostOpFilter(Pass):
    """Reduce the host functions of a device module to their `omp.target` regions.

    Host code may use what the device lacks. All that the device needs of it is each target
    region, with the form of its operands. A module for the host is left alone.
    """

    name = "omp-host-op-filter"

    def run(self, module: builtin.Module, report: Report) -> None:
        if any(len(function.body.blocks) for function in find(module, func.Func)):
            report.missed(module, "functions that are not in the LLVM dialect are not filtered")
        if not is_device_module(module):
            return
        emptied, retyped = set[ir.Operation](), set[ir.Operation]()
        device_code, host_globals = list[ir.Operation](), list[llvm.MlirGlobal]()
        definitions: list[Op] = find(module, llvm.Func, llvm.MlirGlobal, skip=[llvm.Func])
        for op in (definition.operation for definition in definitions):
            clauses, function = declare_target(op), llvm.Func.of(op)
            if function and not len(function.body.blocks):
                continue
            if clauses is not None and clauses.device_type != "host":
                device_code.append(op)
                if function:
                    report.missed(op, f"'{function.sym_name}' is kept whole: it runs on the device")
            elif function:
                device_code += [target.operation for target in _filter(function, report)]
                emptied.add(op)
                if llvm.retype_as_procedure(op):
                    retyped.add(op)
            elif clauses is None:
                host_globals.append(llvm.MlirGlobal(op))
        # Any call that is left, even one that the device never runs, must fit its callee's type.
        for call in find(module, *_CALLS):
            if retyped and not retyped.isdisjoint(_named_by(call.operation)):
                raise _needs_host_function(call.operation, callee(call))
        used = _symbols_used_by(device_code, emptied)
        for variable in host_globals:
            _make_internal(variable, report, is_used=variable.operation in used)


def _make_internal(variable: llvm.MlirGlobal, report: Report, *, is_used: bool) -> None:
    """Maps still name a global of the host, but its definition must not clash with the host's."""
    name = fir.source_name(variable.sym_name)
    if is_used and "value" not in variable.attributes and not len(variable.initializer.blocks):
        # The file that defines it may make it `declare target`. If not, the link fails.
        report.missed(variable, f"'{name}' stays external: device code uses another file's")
    elif llvm.set_linkage(variable.operation, "internal"):
        report.count("globals made internal")
        report.passed(variable, f"'{name}' is made internal to the device module")


def _symbols_used_by(
    device_code: list[ir.Operation], emptied: set[ir.Operation]
) -> set[ir.Operation]:
    """The globals and recipes that device code leads to. An emptied function is an error."""

    def named_in(code: ir.Operation) -> Iterator[ir.Operation]:
        for user in walk(code):
            for symbol in _named_by(user):
                if symbol not in emptied:
                    yield symbol
                # The table of a type's procedures lists those for the host too.
                elif not llvm.MlirGlobal.of(code):
                    raise _needs_host_function(user, f"@{symbol_name(symbol)}")

    return set(operands_first(device_code, named_in))


def _named_by(op: ir.Operation) -> list[ir.Operation]:
    """The functions, globals and recipes that an op refers to."""
    if not is_a(op, *_CALLS, llvm.MlirAddressof) and not is_openmp(op):
        return []
    return [found for name in symbol_references(op) if (found := symbols(op).lookup(op, name))]


def _needs_host_function(user: ir.Operation, function: object) -> InvalidOperation:
    verb = "calls" if is_a(user, *_CALLS) else "takes the address of"
    problem = f"{verb} the host function {function}, which needs a declare target"
    return InvalidOperation(user, f"in device code {problem}")


def _filter(function: llvm.Func, report: Report) -> list[omp.Target]:
    """Leave one block of stand-ins for host values, then maps, then targets. Gives the targets."""
    for data in find(function, omp.TargetData, skip=[omp.Target]):
        # A target that leaves this op cannot go on using its block arguments.
        for entry, argument in (
            pair for pairs in clause_arguments(data).values() for pair in pairs
        ):
            replace_uses(argument, _map(entry).var_ptr)
    targets = find(function, omp.Target, skip=[omp.Target])
    for target in targets:
        _drop_host_clauses(target, report)
    entries = [value for op in targets for value in (*op.has_device_addr_vars, *op.map_vars)]
    maps = [_map(entry) for entry in operands_first(entries, lambda entry: _map(entry).members)]
    needed = [value for op in targets for group in _KEPT for value in operands(op, group)]
    needed += [value for op in maps for value in (op.var_ptr, op.var_ptr_ptr) if value is not None]

    old_blocks, arguments = list(function.body), list(function.entry_block.arguments)
    types, locations = [old.type for old in arguments], [old.location for old in arguments]
    block = add_block(function.body, types, locations)
    stand_ins: IRMapping = dict(zip(arguments, block.arguments, strict=True))
    for value in operands_first(needed, _inputs_if_pure):
        if value not in stand_ins:
            stand_ins[value] = _stand_in(value, block, stand_ins, report)
    for op in maps:
        op.var_ptr, op.bounds = stand_ins[op.var_ptr], []
        op.var_ptr_ptr = op.var_ptr_ptr and stand_ins[op.var_ptr_ptr]
        move_to_end(op, block)
    for target in targets:
        update_operands(
            target, {name: map(stand_ins.__getitem__, operands(target, name)) for name in _KEPT}
        )
        move_to_end(target, block)
    llvm.Return.create(Builder.at_end(block))
    erase_blocks(*old_blocks)

    report.count("host functions filtered")
    report.count("target regions kept", len(targets))
    left = "1 target region" if len(targets) == 1 else f"{len(targets)} target regions"
    report.passed(function, f"host code is removed from '{function.sym_name}', leaving {left}")
    return targets


def _map(entry: Value) -> omp.MapInfo:
    return omp.MapInfo(owner_of(entry))


def _drop_host_clauses(target: omp.Target, report: Report) -> None:
    if target.host_eval_vars:
        raise InvalidOperation(target.operation, "cannot have host_eval in a device module")
    if target.map_iterated:
        problem = "has an iterator in a map clause, which cannot be filtered"
        raise InvalidOperation(target.operation, problem)
    if _unbind_reductions(target, report):
        target.in_reduction_vars = []
        target.in_reduction_byref = target.in_reduction_syms = None
    target.depend_vars = target.depend_iterated = []
    target.depend_kinds = target.depend_iterated_kinds = None
    target.device = target.if_expr = target.dyn_groupprivate_size = None
    target.dyn_groupprivate_access_group = target.dyn_groupprivate_fallback = None


def _unbind_reductions(target: omp.Target, report: Report) -> bool:
    """Drop the block arguments that LLVM 22 gives `in_reduction`, if the region can do without."""
    clauses = clause_arguments(target)
    if not (reductions := clauses.get("in_reduction_vars")):
        return True
    mapped = {_map(entry).var_ptr: argument for entry, argument in clauses["map_vars"]}
    used = [(variable, argument) for variable, argument in reductions if has_uses(argument)]
    for variable, argument in used:
        if variable not in mapped or mapped[variable].type != argument.type:
            subject = fir.describe(variable)
            report.missed(target, f"in_reduction is kept: {subject} is used and has no map")
            return False
    for variable, argument in used:
        replace_uses(argument, mapped[variable])
    erase_arguments(target.entry_block, [argument for _, argument in reductions])
    return True


def _inputs_if_pure(value: Value) -> list[Value]:
    op = defining_op(value)
    return list(op.operands) if op and llvm.is_pure(op) else []


def _stand_in(value: Value, block: ir.Block, stand_ins: IRMapping, report: Report) -> Value:
    """A pure op is copied, since it tells where an address is from. All else is an argument."""
    op = defining_op(value)
    # An input has no stand-in yet if, in unreachable code, the value depends on itself.
    if op and llvm.is_pure(op) and all(operand in stand_ins for operand in op.operands):
        return clone(op, Builder.at_end(block).point, stand_ins).result
    report.count("placeholder arguments")
    if report.wants_remarks:
        report.passed(owner_of(value), f"{fir.describe(value)} is replaced by an argument")
    return add_argument(block, value.type, value.location)
