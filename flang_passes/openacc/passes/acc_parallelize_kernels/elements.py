"""One element at a time of HLFIR's arrays, which are variables or expressions."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types
from flang_passes import Builder, Declined, Value
from flang_passes import defining_op, erase, find, inline_region, is_a, is_erased, move_to
from flang_passes import operands_first, replace, type_of, users, walk
from flang_passes.openacc.passes.acc_parallelize_kernels.loops import open_nest


def shape_of(value: Value) -> types.Shape:
    """Empty for a scalar, and for an array whose rank is unknown."""
    data = types.unwrap_ref(types.pointee(type_of(value)))
    return data.shape or () if isinstance(data, types.Array | types.Expr) else ()


def element_type(value: Value) -> types.Type:
    data = types.unwrap_ref(types.pointee(type_of(value)))
    return data.element if isinstance(data, types.Array | types.Expr) else data


def check_numeric(*values: Value) -> None:
    for value in values:
        if not types.is_trivial(element_type(value)) or getattr(type_of(value), "volatile", False):
            raise Declined("its elements are not plain numbers or logicals")


def extents_of(builder: Builder, array: Value) -> list[Value]:
    shape, type = shape_of(array), type_of(array)
    if None not in shape:
        return [arith.constant(builder, extent or 0) for extent in shape]
    if isinstance(type, types.Box):
        return [dimension.extent for dimension in fortran.dimensions_of(builder, array)]
    if not isinstance(type, types.Expr):
        raise Declined("the shape of an array is not known")
    if (elemental := defining_op(array, hlfir.Elemental)) is not None:
        given = elemental.shape
    else:
        shape_type = types.Numbered("!fir.shape", len(shape))
        given = hlfir.ShapeOf.create(builder, array, result_type=shape_type).result
    return fortran.read_shape(given).extents or [
        hlfir.GetExtent.create(builder, given, dim=dim, result_type=types.INDEX).result
        for dim in range(len(shape))
    ]


def loop_over(builder: Builder, extents: Sequence[Value]) -> tuple[acc.Loop, Builder, list[Value]]:
    """An independent loop in array element order, a builder in it, and the subscripts from 1."""
    one = arith.constant(builder, 1)
    ranges = [(one, fir.convert(builder, extent, types.INDEX), one) for extent in reversed(extents)]
    loop, inside = open_nest(builder, ranges)
    return loop, inside, list(loop.entry_block.arguments)[::-1]


def element_address(builder: Builder, array: Value, subscripts: Sequence[Value]) -> Value:
    """The subscripts count from 1."""
    math, indices = fortran.Arithmetic(builder), []
    for subscript, bound in zip(
        subscripts, memory.lower_bounds(array, len(subscripts)), strict=True
    ):
        if isinstance(bound, memory.LowerBound):
            bound = fortran.dimension_of(builder, array, bound.dimension).lower
        indices.append(math.value(math.add(subscript, math.subtract(math.term(bound), 1))))
    return hlfir.Designate.create(
        builder,
        array,
        indices=indices,
        is_triplet=[False] * len(indices),
        result_type=types.reference_to(element_type(array)),
    ).result


def element(builder: Builder, value: Value, subscripts: Sequence[Value]) -> Value:
    """The value of an element, computed in place. A scalar stands for each element."""
    if not shape_of(value):
        is_variable = isinstance(type_of(value), types.Pointer | types.Box)
        return fir.load(builder, fortran.address_in(builder, value)) if is_variable else value
    if not isinstance(type_of(value), types.Expr):
        return fir.load(builder, element_address(builder, value, subscripts))
    return hlfir.Apply.create(builder, value, subscripts, result_type=element_type(value)).result


def _inlinable(value: Value) -> hlfir.Elemental | None:
    op = defining_op(value, hlfir.Elemental)
    return op if op is not None and op.unordered and types.is_trivial(element_type(value)) else None


def inline_elementals(loop: acc.Loop) -> None:
    """Compute each element where it is used. Fortran lets a statement's operands wait till then."""
    while applies := [each for each in find(loop, hlfir.Apply) if _inlinable(each.expr)]:
        for apply in applies:
            elemental, builder = _inlinable(apply.expr), Builder.before(apply)
            assert elemental is not None
            (value,) = inline_region(elemental.region, builder.point, apply.indices)
            replace(apply, fir.convert(builder, value, apply.result.type))


def elementals_behind(*values: Value) -> list[ir.Operation]:
    """The ops that only compute these expressions element by element, each after those it uses."""

    def sources(values: Sequence[Value]) -> list[ir.Operation]:
        return [op.operation for op in map(_inlinable, values) if op is not None]

    def applied(op: ir.Operation) -> list[ir.Operation]:
        inner = set(walk(op))
        used = sources([apply.expr for apply in find(op, hlfir.Apply)])
        return [each for each in used if each not in inner]

    return operands_first(sources(values), applied)


def needs_whole_array(statement: ir.Operation) -> bool:
    """Whether it uses an array value that cannot be computed an element at a time."""
    ops = (statement, *elementals_behind(*statement.operands))
    used = (value for op in ops for inner in walk(op) for value in inner.operands)
    values = (value for value in used if isinstance(type_of(value), types.Expr))
    return any(shape_of(value) and not _inlinable(value) for value in values)


def erase_unused(elementals: Sequence[ir.Operation]) -> None:
    """Erase those that are only destroyed, the last one first."""
    for op in reversed(elementals):
        if not is_erased(op):
            forward_shape(op)
            if all(is_a(user, hlfir.Destroy) for user in users(op.result)):
                erase(op, *users(op.result))


def forward_shape(elemental: ir.Operation) -> None:
    for query in users(elemental.result, hlfir.ShapeOf):
        replace(query, hlfir.Elemental(elemental).shape)


def move_with_operands(statement: ir.Operation, builder: Builder) -> None:
    """Move a statement to a branch, with the elementals that only it needs, and their ends."""
    moved, ends = [statement], list[ir.Operation]()
    for op in reversed(elementals_behind(*statement.operands)):
        forward_shape(op)
        destroys = [user for user in users(op.result) if is_a(user, hlfir.Destroy)]
        inside = {inner for outer in moved for inner in walk(outer)}
        if all(user in inside or user in destroys for user in users(op.result)):
            moved.insert(0, op)
            ends += destroys
    for op in *moved, *ends:
        move_to(op, builder.point)
