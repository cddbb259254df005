"""A WHERE or a FORALL whose sides overlap: one loop works out the values, another stores them."""

from __future__ import annotations

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types
from flang_passes import Builder, Value
from flang_passes import erase, type_of
from flang_passes.openacc.passes.acc_parallelize_kernels import elements
from flang_passes.openacc.utils.iterations import iteration_count, iteration_number


def only_assignment(body: memory.LoopBody) -> hlfir.Assign | None:
    """The assignment of one element that is all that a loop writes."""
    writes = [access.op for access in body.shared if access.writes]
    assignment = hlfir.Assign.of(writes[0]) if len(writes) == 1 else None
    is_element = assignment is not None and types.is_trivial(type_of(assignment.rhs))
    return (
        assignment if assignment and is_element and not elements.shape_of(assignment.lhs) else None
    )


def defer(loop: acc.Loop, assignment: hlfir.Assign) -> None:
    """Each iteration notes its address and its value. The address stays null under a false mask."""
    before, target_type = Builder.before(loop), assignment.lhs.type
    count = fortran.Arithmetic(before).value(iteration_count(before, loop))
    shape = fir.Shape.create(before, [count]).result
    addresses, values = (
        fir.Allocmem.create(before, shape=[count], in_type=types.Array((None,), type)).res
        for type in (types.I64, elements.element_type(assignment.lhs))
    )

    def entry(builder: Builder, array: Value, position: Value) -> Value:
        return fir.ArrayCoor.create(builder, array, shape, indices=[position]).result

    start, here = Builder.at_start(loop.entry_block), Builder.before(assignment)
    math = fortran.Arithmetic(start)
    position = math.value(math.add(iteration_number(start, loop), 1))
    fir.store(start, arith.constant(start, 0, types.I64), entry(start, addresses, position))
    value = fir.convert(here, assignment.rhs, elements.element_type(assignment.lhs))
    fir.store(here, value, entry(here, values, position))
    fir.store(here, fir.convert(here, assignment.lhs, types.I64), entry(here, addresses, position))
    erase(assignment)

    after = Builder.after(loop)
    _, inside, (position,) = elements.loop_over(after, [count])
    address = fir.load(inside, entry(inside, addresses, position))
    is_set = arith.compare(inside, "ne", address, arith.constant(inside, 0, types.I64))
    inside = Builder.at_start(fir.if_then(inside, is_set).entry_block)
    value = fir.load(inside, entry(inside, values, position))
    fir.store(inside, value, fir.convert(inside, address, target_type))
    fir.Freemem.create(after, addresses)
    fir.Freemem.create(after, values)
