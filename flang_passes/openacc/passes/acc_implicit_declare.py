"""The pass `acc-implicit-declare`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, fir, fortran, func, types
from flang_passes import AnyOp, Attribute, Pass, Report
from flang_passes import find, is_a, move_before, ops_in, set_attribute, symbol_name, symbols
from flang_passes import type_of, walk
from flang_passes.openacc.utils.device_symbols import (
    ADDRESS_OPS,
    addressed_symbol,
    is_constant_global,
    is_on_device,
)

_TYPE_USERS = ("fir.alloca", "fir.embox", "fir.rebox", "fir.type_desc")
_ROUTINE_MARKS = ("acc.routine_info", "acc.specialized_routine")


@dataclass(frozen=True)
class AccImplicitDeclare(Pass):
    """Give the device the globals that OpenACC's device code names.

    A variable that a compute construct names is left to be mapped, and all else is declared.
    """

    name = "acc-implicit-declare"

    dynamic_types: bool = False
    """Also the description of each type that a polymorphic value in device code may have."""

    def run(self, module: ir.Operation, report: Report) -> None:
        for construct in find(module, acc.ComputeConstruct):
            _hoist_variables(construct, report)
        needed: dict[ir.Operation, None] = {}
        descriptors: dict[ir.Operation, None] = {}
        for code in _device_code(module):
            for op in find(code, *ADDRESS_OPS, *_TYPE_USERS):
                if op.name in _TYPE_USERS:
                    _add_type_descriptors(op, _type_handled_by(op), descriptors)
                elif (target := addressed_symbol(op)) is not None:
                    needed[target] = None
            for info in _dynamic_types_in(code) if self.dynamic_types else ():
                _add_type_descriptors(info.operation, info.type, descriptors)
        copyin = Attribute("acc.declare", {"dataClause": "acc_copyin", "implicit": False})
        for variable in filter(_can_be_declared, needed | descriptors):
            set_attribute(variable, "acc.declare", copyin)
            report.passed(variable, f"'{symbol_name(variable)}' is declared for the device")
            report.count("globals declared")


def _can_be_declared(symbol: ir.Operation) -> bool:
    return not is_on_device(symbol) and not is_a(symbol, func.AnyFunction)


def _hoist_variables(construct: acc.ComputeConstruct, report: Report) -> None:
    """Outside the construct, the address is one more value for `acc-implicit-data` to map."""
    for address in find(construct, *ADDRESS_OPS):
        target = addressed_symbol(address)
        if target is not None and _can_be_declared(target) and not is_constant_global(target):
            move_before(address, construct)
            report.passed(address, f"'{symbol_name(target)}' is left to be mapped")
            report.count("addresses hoisted")


def _device_code(module: ir.Operation) -> Iterator[AnyOp]:
    yield from find(module, *acc.COMPUTE_CONSTRUCTS, "acc.compute_region")
    used_recipes = {clause.recipe for clause in find(module, acc.RecipeClause)}
    yield from (recipe for recipe in find(module, acc.Recipe) if recipe.sym_name in used_recipes)
    for table in find(module, "builtin.module", "gpu.module"):
        for op in (op for block in table.regions[0] for op in ops_in(block)):
            marks = ("acc.declare",) if op.name == "fir.global" else _ROUTINE_MARKS
            if any(mark in op.attributes for mark in marks):
                yield op


def _dynamic_types_in(code: AnyOp) -> list[fir.TypeInfo]:
    used = dict.fromkeys(value.type for op in walk(code) for value in op.operands)
    return [info for type in used for info in fortran.possible_types(code, type_of(type))]


def _type_handled_by(op: ir.Operation) -> types.Type:
    if (description := fir.TypeDesc.of(op)) is not None:
        return description.in_type
    return type_of(op.result if op.name == "fir.alloca" else op.operands[0])


def _add_type_descriptors(
    op: ir.Operation, type: types.Type, descriptors: dict[ir.Operation, None]
) -> None:
    """The description of the derived type in `type`, and all the globals that it names."""
    record = types.declared_type(type)
    if not isinstance(record, types.Record):
        return
    found = (symbols(op).lookup(op, name) for name in fortran.type_descriptor_names(record.symbol))
    pending = [next(filter(None, found), None)]
    while pending:
        variable = pending.pop()
        if variable is not None and variable.name == "fir.global" and variable not in descriptors:
            descriptors[variable] = None
            pending += map(addressed_symbol, find(variable, fir.AddressOf))
