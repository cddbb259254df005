"""Finding the host variables that a compute construct uses although no clause maps them."""

from __future__ import annotations

from collections.abc import Iterator

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.acc import COMPUTE_CONSTRUCTS
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.traversal import (
    ancestors,
    defining_op,
    find,
    operands_first,
    values_from_above,
)
from flang_passes.openacc.map_queries import mapped_variable
from flang_passes.openacc.regions import body_of

# Each gives another form, or a part, of the variable that is its first operand.
_FORMS = (
    *fir.DECLARES,
    *"fir.convert fir.load fir.box_addr fir.embox fir.rebox fir.emboxchar fir.unboxchar"
    " fir.coordinate_of fir.array_coor hlfir.designate memref.cast memref.subview".split(),
)
_NO_STORAGE = ("fir.absent", "fir.zero_bits", "fir.undefined", "llvm.mlir.zero", "llvm.mlir.undef")
_ON_DEVICE = ("acc.declare", "data_attr", "cuf.data_attr")


def unmapped_variables(function: ir.Operation) -> Iterator[tuple[ir.Operation, Value]]:
    """Each such variable of a function once, with the first construct that uses it."""
    directives = find(function, *COMPUTE_CONSTRUCTS, "acc.enter_data", skip=COMPUTE_CONSTRUCTS)
    settled = {base for op in directives if op.name == "acc.enter_data" for base in _mapped(op)}
    by_directive: dict[ir.Operation, set[Value]] = {}
    for construct in (op for op in directives if op.name in COMPUTE_CONSTRUCTS):
        around = [construct, *(op for op in ancestors(construct) if op.name == "acc.data")]
        for op in around:
            if op not in by_directive:
                by_directive[op] = _mapped(op)
        for value in filter(_is_address, values_from_above(body_of(construct))):
            forms = _forms(value)
            base = forms[0]
            is_mapped = base in settled or any(base in by_directive[op] for op in around)
            if not is_mapped and not any(map(_needs_no_map, forms)):
                settled.add(base)
                yield construct, value


def _is_address(value: Value) -> bool:
    type = type_of(value)
    others = ("!fir.boxchar", "memref", "!llvm.ptr")
    return isinstance(type, types.Pointer | types.Box) or type.name in others


def _forms(value: Value) -> list[Value]:
    """From the variable itself down to this form of it."""

    def source(form: Value) -> list[Value]:
        op = defining_op(form, *_FORMS)
        return [] if op is None else [op.operands[0]]

    return operands_first([value], source)


def _mapped(directive: ir.Operation) -> set[Value]:
    entries = [*map(defining_op, ops.operands(directive, "dataClauseOperands"))]
    if directive.name in COMPUTE_CONSTRUCTS:
        entries += find(directive, "acc.firstprivate_map")
    variables = (mapped_variable(entry) for entry in entries if entry is not None)
    return {_forms(variable)[0] for variable in variables if variable is not None}


def _needs_no_map(form: Value) -> bool:
    """Whether it comes from a clause, is declared to be on the device, or has no storage."""
    if (op := defining_op(form)) is None:
        return False
    is_marked = any(mark in op.attributes for mark in _ON_DEVICE)
    return is_marked or op.name.startswith("acc.") or op.name in _NO_STORAGE
