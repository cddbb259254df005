"""The variables that device code allocates, and the device memory that a launch borrows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlir import ir

from flang_passes import acc, fir, fortran, hlfir, memory, sources, types
from flang_passes import AnyOp, Builder, Error, Value
from flang_passes import add_argument, defining_op, enclosing, find, is_a, is_defined_inside
from flang_passes import owner_of, parent_of, position_of, type_of, users

Allocation = fir.Alloca | fir.Allocmem

WORD_BYTES = 8
MOST_BYTES_ON_STACK = 4096
"""A GPU reserves the stack for each of some hundred thousand threads."""
PARTIAL_RESULT = "acc.partial_result"
"""Marks an allocation in which each thread gathers its own part of a reduction."""


def allocations_in(op: AnyOp) -> list[Allocation]:
    return find(op, fir.Alloca, fir.Allocmem)


def allocation_of(location: memory.Location, scope: AnyOp) -> Allocation | None:
    """The op in the scope that allocates the location's variable."""
    root = location.root
    if isinstance(root, str) or not is_defined_inside(root, scope):
        return None
    return defining_op(root, fir.Alloca) or defining_op(root, fir.Allocmem)


def uses_of_address(start: Value) -> Iterator[tuple[Value, ir.Operation]]:
    """Each op that takes an address or a view of it, and makes no such view, with the value."""
    pending = [start]
    for address in pending:
        for user in users(address):
            if is_a(user, fir.Result) and (choice := fir.If.of(parent_of(user))):
                pending.append(choice.results[list(user.operands).index(address)])
                continue
            steps = ((result, sources.source_of(result)) for result in user.results)
            views = [r for r, s in steps if s and s[0] == address and s[1] & sources.Via.VIEW]
            pending += views
            if not views:
                yield address, user


def may_reallocate(access: memory.Access) -> bool:
    """Whether it could change a descriptor. A number that is stored or assigned cannot."""
    if assignment := hlfir.Assign.of(access.op):
        is_number = types.is_trivial(types.unwrap_ref(type_of(assignment.rhs)))
        if is_number and types.rank(type_of(assignment.lhs)):
            return False
    if (store := fir.Store.of(access.op)) and types.is_trivial(type_of(store.value)):
        return False
    return access.writes and not access.location.holds_numbers


def frees_of(allocation: Allocation, accesses: memory.Accesses) -> list[fir.Freemem]:
    """Those in the op that holds the allocation or its descriptor, which therefore ends with it."""
    if isinstance(allocation, fir.Alloca):
        return []
    owner = _only_holder(allocation, accesses) or allocation
    own = [accesses.locate(each.result) for each in (allocation, owner)]
    frees = find(owner_of(owner.block), fir.Freemem)
    return [f for f in frees if any(map(accesses.locate(f.heapref).has_root_of, own))]


def _only_holder(allocation: fir.Allocmem, accesses: memory.Accesses) -> Allocation | None:
    """The descriptor of a private allocatable that describes this memory, and never any other."""
    uses = uses_of_address(allocation.result)
    stores = [user for value, user in uses if is_a(user, fir.Store) and user.operands[0] == value]
    if len(stores) != 1 or (holder := defining_op(stores[0].operands[1], fir.Alloca)) is None:
        return None
    place = accesses.locate(holder.result)
    writes = filter(may_reallocate, accesses.inside(owner_of(holder.block)))
    others = (each.location for each in writes if each.op != stores[0])
    return None if any(memory.may_overlap(other, place) for other in others) else holder


def is_scoped(allocation: Allocation, accesses: memory.Accesses) -> bool:
    return isinstance(allocation, fir.Alloca) or bool(frees_of(allocation, accesses))


def is_placeable(allocation: Allocation, accesses: memory.Accesses) -> bool:
    """Whether memory for it can be set aside before the launch, since the host gives its sizes."""
    owners = (None if defining_op(size) else owner_of(size) for size in allocation.operands)
    regions = map(acc.ComputeRegion.of, owners)
    is_known = all(region and region.origin != "acc.routine" for region in regions)
    return is_known and is_scoped(allocation, accesses)


def as_input(region: acc.ComputeRegion, value: Value) -> Value:
    """The region's argument for a value of the host. It is added if there is none."""
    if value not in region.input_args:
        region.input_args = [*region.input_args, value]
        return add_argument(region.entry_block, value.type)
    return region.entry_block.arguments[len(region.launch_args) + region.input_args.index(value)]


def bytes_of(type: types.Type, op: AnyOp) -> int:
    """With the padding that LLVM gives a tuple."""
    if isinstance(type, types.Tuple):
        return sum(fortran.align_up(bytes_of(each, op), WORD_BYTES) for each in type.members)
    layout = fortran.data_layout(op.operation)
    if (size := None if layout is None else layout.size_of(type)) is None:
        message = f"device code cannot hold a value of type '{type}', whose size is unknown"
        raise Error(message, position_of(op.operation.location))
    return fortran.align_up(size.bytes, size.alignment)


def words_of(type: types.Type, op: AnyOp) -> int:
    return max(-(-bytes_of(type, op) // WORD_BYTES), 1)


def allocated_words(
    math: fortran.Arithmetic, allocation: Allocation, operands: Sequence[Value] = ()
) -> fortran.Term:
    """`operands` stand for the op's lengths and extents. It is even, to align what follows."""
    type = allocation.in_type
    element = types.element_type(type)
    if isinstance(element, types.Character) and element.length is None:
        size: fortran.Term = element.kind
    else:
        size = bytes_of(element, allocation)
    for extent in type.shape or () if isinstance(type, types.Array) else ():
        size = math.multiply(size, 1 if extent is None else extent)
    for factor in operands:
        size = math.multiply(size, math.maximum(math.term(factor), 0))
    pair = 2 * WORD_BYTES
    return math.multiply(math.maximum(math.divide(math.add(size, pair - 1), pair), 1), 2)


def element_of(builder: Builder, array: Value, index: fortran.Term) -> Value:
    """The address of an element of an array of one dimension, counted from 0."""
    element = types.reference_to(types.element_type(types.pointee(type_of(array))))
    place = [fortran.Arithmetic(builder).value(index)]
    return fir.CoordinateOf.create(
        builder, array, place, base_type=array.type, result_type=element
    ).result


def borrow(builder: Builder, size: fortran.Term, name: str | None = None) -> Value:
    """A map of fresh device memory, which lasts as long as the environment that takes it."""
    null = fir.ZeroBits.create(builder, result_type=types.reference_to(types.I8)).result
    return map_of(builder, null, size, ("private",), name)


def map_of(
    builder: Builder, address: Value, size: fortran.Term, flags: tuple[str, ...], name: str | None
) -> Value:
    return acc.MapInfo.create(
        builder,
        address,
        size=fortran.Arithmetic(builder, ir.IntegerType.get_signless(64)).value(size),
        var_type=types.pointee(type_of(address)),
        desc_kind=(),
        map_flags=flags,
        name_=name,
        result_type=address.type,
    ).result


def inner_environment(
    builder: Builder, inside: AnyOp, maps: Sequence[Value], *, waits: bool = False
) -> acc.KernelEnvironment:
    """One for more maps, on the queue of the op `inside`. Or one that `waits` for that queue."""
    outer = enclosing(inside, acc.KernelEnvironment)
    queue, is_default_queue = (outer.async_operand, outer.async_only) if outer else ([], False)
    environment = acc.KernelEnvironment.create(
        builder,
        data_clause_operands=maps,
        async_operand=[] if waits else queue,
        async_only=is_default_queue and not waits,
        wait_operands=queue if waits else [],
        wait_only=is_default_queue and waits,
    )
    Builder.in_new_block(environment.region)
    return environment
