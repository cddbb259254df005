"""Describing the variables of data clauses to the runtime, as `Map` of its openacc.h."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flang_passes import acc, arith, fir, fortran, sources, types
from flang_passes import AnyType, Builder, InvalidOperation, Op, Value
from flang_passes import defining_op, operands, type_of
from flang_passes.backends.gpu.host import calls
from flang_passes.openacc.utils.map_queries import MapFlags
from flang_passes.openacc.utils.map_sizes import UNKNOWN_SIZE

Clause = acc.MapInfo | acc.UseDevice


class Map(NamedTuple):
    flags: calls.Word
    name: calls.Word
    address: calls.Word = 0
    size: calls.Word = 0
    descriptor: calls.Word = 0
    bounds: calls.Word = 0
    pointer: calls.Word = 0


def clauses_of(directive: Op) -> list[Clause]:
    clauses: list[Clause] = []
    for value in dict.fromkeys(operands(directive, "dataClauseOperands")):
        clause = defining_op(value, acc.MapInfo) or defining_op(value, acc.UseDevice)
        if clause is None:
            problem = f"has a data clause for {fir.describe(value)} that a GPU cannot do"
            raise InvalidOperation(directive, problem)
        clauses.append(clause)
    return clauses


def flags_of(clause: Clause) -> MapFlags:
    if isinstance(clause, acc.UseDevice):
        return MapFlags.PRESENT | MapFlags.IMPLICIT
    return MapFlags.from_words(clause.map_flags)


def name_of(clause: Clause) -> str:
    return clause.name_ or fir.variable_name(clause.var) or "a temporary"


def arguments(
    builder: Builder, clauses: Sequence[Clause], flags: Callable[[Clause], MapFlags] = flags_of
) -> tuple[int, calls.Word]:
    """How many maps there are, and their address."""
    maps = [_describe(builder, clause, flags(clause)) for clause in clauses]
    return len(maps), calls.array(builder, [field for map in maps for field in map])


def _describe(builder: Builder, clause: Clause, flags: MapFlags) -> Map:
    variable, type = clause.var, type_of(clause.var)
    map = Map(flags.value, name_of(clause))
    if clause.var_ptr_ptr is not None and types.is_box_address(type_of(clause.var_ptr_ptr)):
        map = map._replace(pointer=clause.var_ptr_ptr)
    if types.is_box_address(type):
        box = types.pointee(type)
        if types.is_allocatable(box) or types.is_fortran_pointer(box):
            map = map._replace(pointer=variable)
        return map._replace(descriptor=variable, bounds=_bounds(builder, clause))
    if isinstance(clause, acc.MapInfo) and clause.desc is not None:
        variable = clause.desc
    elif types.is_boxchar(type):
        variable = _box_of_string(builder, variable)
    elif isinstance(type, types.Pointer):
        size = clause.size if isinstance(clause, acc.MapInfo) else None
        is_known = size is not None and arith.constant_value(size) != UNKNOWN_SIZE
        # A private copy is as large as the whole array.
        if size is not None and is_known and (not clause.bounds or MapFlags.PRIVATE in flags):
            return map._replace(address=variable, size=size)
        if (described := _box_of_address(builder, clause)) is None:
            return map._replace(address=variable, size=UNKNOWN_SIZE)
        variable = described
    elif not isinstance(type, types.Box):
        raise InvalidOperation(clause, f"cannot give {fir.describe(variable)} to a GPU")
    return map._replace(descriptor=_in_memory(builder, variable), bounds=_bounds(builder, clause))


def _bounds(builder: Builder, clause: Clause) -> calls.Word:
    math, limits = fortran.Arithmetic(builder), []
    for value in clause.bounds:
        bounds = _bounds_op(value, clause)
        first = 0 if bounds.lowerbound is None else math.term(bounds.lowerbound)
        if bounds.upperbound is not None:
            limits += [first, bounds.upperbound]
        elif bounds.extent is not None:
            limits += [first, math.subtract(math.add(first, bounds.extent), 1)]
    return calls.array(builder, limits)


def _bounds_op(value: Value, clause: Clause) -> acc.Bounds:
    if (bounds := defining_op(value, acc.Bounds)) is None:
        raise InvalidOperation(clause, "has bounds that do not come from 'acc.bounds'")
    return bounds


def _box_of_string(builder: Builder, string: Value) -> Value:
    address, length = fir.Unboxchar.create(builder, string).results
    return fir.Embox.create(builder, address, None, None, [length]).result


def _box_of_address(builder: Builder, clause: Clause) -> Value | None:
    """None if nothing gives the variable's extents or its length."""
    variable, data = clause.var, types.pointee(type_of(clause.var))
    if address := defining_op(variable, fir.BoxAddr):
        return address.val if isinstance(type_of(address.val), types.Box) else None
    if string := defining_op(variable, fir.Unboxchar):
        return _box_of_string(builder, string.boxchar)
    chain = sources.trace(variable, sources.Via.CAST | sources.Via.DECLARE)
    declare = next(filter(None, (defining_op(value, fir.AnyDeclare) for value in chain)), None)
    extents: list[Value] = []
    if isinstance(data, types.Array):
        if data.shape is None:
            return None
        if None not in data.shape:
            extents = [arith.constant(builder, extent or 0) for extent in data.shape]
        elif declare is not None:
            extents = fortran.read_shape(declare.shape).extents
        if len(extents) != len(data.shape):
            given = (_bounds_op(value, clause) for value in clause.bounds)
            extents = [e for b in given for e in [b.source_extent or b.extent] if e is not None]
        if len(extents) != len(data.shape):
            return None
    lengths: list[Value] = []
    if types.has_dynamic_size(types.element_type(data)):
        if declare is None or not declare.typeparams:
            return None
        lengths = declare.typeparams
    shape = fortran.make_shape(builder, extents=extents)
    return fir.Embox.create(builder, variable, shape, None, lengths).result


def _in_memory(builder: Builder, box: Value) -> Value:
    """The address of a copy of a descriptor. Null for an absent argument."""

    def store(builder: Builder) -> Value:
        return calls.word(builder, fortran.in_memory(builder, box))

    return if_present(builder, box, types.I64, store)


def if_present(
    builder: Builder, box: Value, type: AnyType, make: Callable[[Builder], Value]
) -> Value:
    """What `make` builds, or zero or an absent descriptor if `box` is absent."""
    if defining_op(box, fir.Embox) or defining_op(box, fir.Load):
        return make(builder)
    return when(builder, fir.IsPresent.create(builder, box).result, type, make)


def when(
    builder: Builder, condition: Value, type: AnyType, make: Callable[[Builder], Value]
) -> Value:
    choice = fir.if_then(builder, condition, [type])
    then, otherwise = (
        Builder.at_end(region.blocks[0], builder.location)
        for region in (choice.then_region, choice.else_region)
    )
    fir.Result.create(then, [make(then)])
    nothing = fir.Absent if isinstance(type_of(choice.results[0]), types.Box) else fir.ZeroBits
    fir.Result.create(otherwise, [nothing.create(otherwise, result_type=type).result])
    return choice.results[0]
