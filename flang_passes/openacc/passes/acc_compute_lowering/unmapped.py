"""The host variables that a compute construct uses although no clause maps them."""

from __future__ import annotations

from functools import cache

from flang_passes import acc, fir, func, sources
from flang_passes import Report, Value
from flang_passes import ancestors, defining_op, find, is_a, values_from_above
from flang_passes.openacc.utils.map_queries import mapped_variable

_NO_STORAGE = ("fir.absent", "fir.zero_bits", "fir.undefined", "llvm.mlir.zero", "llvm.mlir.undef")
_DEVICE_MARKS = ("acc.declare", "data_attr", "cuf.data_attr")


def warn_of_unmapped_variables(function: func.Func, report: Report) -> None:
    """Warn once for each variable, at the first construct that uses it."""
    mapped_by = cache(_mapped_by)
    skipped = {base for op in find(function, acc.EnterData) for base in _mapped_by(op)}
    for construct in find(function, acc.ComputeConstruct, skip=[acc.ComputeConstruct]):
        around = [construct, *filter(None, map(acc.Data.of, ancestors(construct)))]
        for value in filter(sources.is_address, values_from_above(construct.region)):
            *_, base = chain = _trace_to_variable(value)
            if base in skipped or any(map(_needs_no_map, chain)):
                continue
            if not any(base in mapped_by(op) for op in around):
                skipped.add(base)
                problem = (
                    f"no clause maps {fir.describe(value)}, so the kernel takes a host address"
                )
                report.warning(construct, f"{problem}; run 'acc-implicit-data' first")


def _trace_to_variable(value: Value) -> list[Value]:
    """The value, and each value that it is derived from. The last is the variable itself."""
    return sources.trace(value, sources.Via.VIEW | sources.Via.NUMBER | sources.Via.LOAD)


def _mapped_by(directive: acc.ComputeConstruct | acc.Data | acc.EnterData) -> set[Value]:
    entries = filter(None, map(defining_op, directive.data_clause_operands))
    variables = [variable for entry in entries if (variable := mapped_variable(entry)) is not None]
    if isinstance(directive, acc.ComputeConstruct):
        variables += [op.var for op in find(directive, acc.FirstprivateMap)]
    return {_trace_to_variable(variable)[-1] for variable in variables}


def _needs_no_map(value: Value) -> bool:
    """Whether it comes from a clause, is declared to be on the device, or has no storage."""
    if (op := defining_op(value)) is None:
        return False
    is_marked = any(mark in op.attributes for mark in _DEVICE_MARKS)
    return is_marked or op.name.startswith("acc.") or is_a(op, *_NO_STORAGE)
