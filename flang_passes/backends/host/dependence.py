"""Proves an `auto` loop independent, in the plain case: each iteration has its own elements."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from flang_passes.backends.host import work
from flang_passes.backends.host.accesses import (
    CALLS,
    Access,
    Kind,
    Scope,
    has_hidden_effects,
    sources,
)
from flang_passes.backends.host.control_flow import move_code
from flang_passes.backends.host.survey import (
    accesses_of,
    reductions_into_shared,
    users_code,
)
from flang_passes.dialects import acc, arith, fir, func, hlfir, scf, types
from flang_passes.dialects.ods.attribute_values import get_attribute
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir import Value
from flang_passes.ir.editing import erase
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import (
    defining_op,
    enclosing,
    find,
    is_a,
    is_defined_inside,
    owner_of,
    walk,
)
from flang_passes.openacc.utils.dimensions import ParDim, par_dims
from flang_passes.openacc.utils.loops import copy_annotations

_MAY_ALIAS = {"pointer", "target", "volatile", "cray_pointee"}


class _Subscript(NamedTuple):
    """A DO variable as the subscript in one dimension of a declared array."""

    array: Value
    dimension: int
    counter: Value | str


def prove_auto_loops(region: acc.ComputeRegion, report: Report) -> None:
    """Turn the outermost `auto` loops of `kernels` that are independent into `scf.parallel`.

    In `parallel`, Flang also calls a loop without a directive `auto`, and each gang must run that.
    """
    pending = work.children(region)[::-1]
    while pending:
        if work.is_independent(op := pending.pop()):
            continue
        loop = scf.For.of(op)
        if loop is not None and _is_candidate(loop):
            if (reason := _dependence(loop)) is None:
                _make_parallel(loop)
                continue
            report.missed(loop, f"the loop is not known to be independent: {reason}")
        pending += work.children(op)[::-1]


def _is_candidate(loop: scf.For) -> bool:
    if ParDim.SEQUENTIAL in (par_dims(loop.operation) or ()) or loop.init_args:
        return False
    # An inner loop alone may be too short to pay for its threads on each trip of the outer one.
    is_inner = enclosing(loop, scf.For) is not None and len(find(loop, *work.LOOPS)) == 1
    return isinstance(loop.step.type, ir.IndexType) and not is_inner


def _make_parallel(loop: scf.For) -> None:
    new = scf.Parallel.create(
        Builder.before(loop), [loop.lower_bound], [loop.upper_bound], [loop.step]
    )
    inside = Builder.in_new_block(new.region, [types.INDEX])
    move_code(loop.entry_block, inside, list(inside.block.arguments))
    scf.Reduce.create(inside)
    copy_annotations(loop, new.operation)
    erase(loop)


def _dependence(loop: scf.For) -> str | None:
    """What might pass from one iteration to another."""
    code = users_code(loop.operation)
    if any(op.name in CALLS and not _is_arithmetic(op) for op in code):
        return "it calls a procedure"
    scope = Scope({op for outer in work.with_reductions(loop.operation) for op in walk(outer)})
    for inner in reductions_into_shared(loop.operation, scope):
        return f"each iteration updates {fir.describe(inner.dest_var)}"
    accesses = accesses_of(code, scope)
    counters = _counters(loop, accesses)
    shared = [a for a in accesses if not (a.variable.is_private or a.variable.is_reduced)]
    written = {access.variable.base for access in shared if access.kind is not Kind.READ}
    depth = get_attribute(loop, "acc.collapse_count") or 1
    subscripts: dict[Value | str, set[_Subscript]] = {}
    for access in shared if written else ():
        name, base = access.description, access.variable.base
        if _may_have_alias(access):
            return f"{name} may share memory with another variable"
        if base in written and not _reads_own_descriptor(access):
            own = _counted_dimensions(access.address, counters, scope)
            subscripts[base] = subscripts.get(base, own) & own
            if len({each.counter for each in subscripts[base]}) != depth or len(counters) != depth:
                return f"two iterations may use the same part of {name}"
    return None


def _is_arithmetic(call: ir.Operation) -> bool:
    """A pure function of the user's is not: it may read what the loop writes."""
    is_users = "procedure_attrs" in call.attributes
    has_address = any(isinstance(type_of(value), types.Wrapper) for value in call.operands)
    return not (is_users or has_address or has_hidden_effects(call))


def _counters(loop: scf.For, accesses: list[Access]) -> set[Value | str]:
    """The private scalars that together tell the iteration: its DO variables."""
    changes: dict[Value | str, list[Access]] = {}
    for access in accesses:
        if access.variable.is_private and access.kind is not Kind.READ:
            changes.setdefault(access.variable.base, []).append(access)
    return {
        base
        for base, (first, *others) in changes.items()
        if not others
        and first.variable.is_whole_scalar
        and (store := fir.Store.of(first.op)) is not None
        and store.block == loop.entry_block
        and _follows_index(store.value, loop)
    }


def _follows_index(value: Value, loop: scf.For) -> bool:
    """Whether a value is the index, split, scaled and moved as the lowering of a loop does it."""
    splitting = (arith.Divsi, arith.Remsi) if "acc.collapse_count" in loop.attributes else ()
    while value != loop.entry_block.arguments[0]:
        op = defining_op(value)
        if op is None or not is_a(op, arith.IndexCast, arith.Addi, arith.Muli, *splitting):
            return False
        varying = [operand for operand in op.operands if _varies(operand, loop)]
        if len(varying) != 1:
            return False
        (value,) = varying
    return True


def _varies(value: Value, loop: scf.For) -> bool:
    return is_defined_inside(value, loop) and arith.constant_value(value) is None


def _counted_dimensions(
    address: Value, counters: set[Value | str], scope: Scope
) -> set[_Subscript]:
    subscripts: list[Value | None] = []
    for op in sources(address):
        if is_a(op, fir.AnyDeclare):
            return {
                _Subscript(op.results[0], dimension, variable)
                for dimension, subscript in enumerate(subscripts)
                if subscript is not None and (variable := _loaded(subscript, scope)) in counters
            }
        if not is_a(op, fir.Load, fir.BoxAddr):
            subscripts = _subscripts(op)
    return set()


def _subscripts(op: ir.Operation) -> list[Value | None]:
    """One for each dimension of the operand, with None for a triplet."""
    if (element := fir.ArrayCoor.of(op)) and element.slice is None:
        return [*element.indices]
    subscripts: list[Value | None] = []
    if (part := hlfir.Designate.of(op)) and part.component is None:
        indices = part.indices
        for is_triplet in part.is_triplet:
            subscripts.append(None if is_triplet else indices[0])
            indices = indices[3 if is_triplet else 1 :]
    return subscripts


def _loaded(subscript: Value, scope: Scope) -> Value | str:
    """The variable that a subscript is the value of, or else the subscript."""
    while (cast := defining_op(subscript, fir.Convert)) and _is_wide(cast.result):
        subscript = cast.value
    load = defining_op(subscript, fir.Load)
    return subscript if load is None else scope.variable(load.memref).base


def _is_wide(value: Value) -> bool:
    return type_of(value) in (types.I64, types.INDEX)


def _reads_own_descriptor(access: Access) -> bool:
    is_descriptor = access.op.name == "fir.load" and types.is_box_address(type_of(access.address))
    return is_descriptor and defining_op(access.address, fir.AnyDeclare) is not None


def _may_have_alias(access: Access) -> bool:
    """Fortran lets only pointers, targets and the like share memory with what is changed."""
    for op in sources(access.address):
        held = types.pointee(type_of(op.results[0]))
        data = held.element if isinstance(held, types.Box) else type_of(op.results[0])
        declare = fir.AnyDeclare.of(op)
        if data.name == "!fir.ptr" or (declare and _MAY_ALIAS & {*(declare.fortran_attrs or ())}):
            return True
    base = access.variable.base
    return not isinstance(base, str) and not is_a(
        owner_of(base), func.Func, fir.Alloca, fir.Allocmem
    )
