"""What a loop needs to run in parallel. All checks are here, and no edit."""

from __future__ import annotations

from dataclasses import dataclass, field

from flang_passes import Declined, Value, acc, enclosing, fortran, func, is_inside, memory, types
from flang_passes.openacc.passes.acc_parallelize_kernels.alias_tests import AliasTest, plan_test
from flang_passes.openacc.passes.acc_parallelize_kernels.parts import ReducedPart, reduced_parts
from flang_passes.openacc.utils.new_reductions import can_be_reduced, loop_body

_MOST_BYTES_OF_LAST_VALUE = 4096
_MOST_BYTES_OF_COPY = 32768
"""Rather than copy a larger array for each thread, the inner loops that fill it are shared."""


@dataclass(frozen=True)
class Private:
    """A variable of which each iteration gets a copy."""

    location: memory.Location
    addresses: list[Value]
    type: types.Type
    writes: list[memory.Access]
    description: str
    can_keep_last_value: bool
    """If not, nothing reads it after the loop."""
    is_always_set: bool

    @staticmethod
    def of(variable: memory.WrittenVariable) -> Private | None:
        """None unless copies can take its place."""
        if variable.addresses is None or variable.type is None or not _is_private(variable):
            return None
        writes = [access for access in variable.accesses if access.writes]
        facts = variable.description, _can_keep_last_value(variable), variable.is_always_set
        return Private(variable.location, variable.addresses, variable.type, writes, *facts)


@dataclass
class LoopPlan:
    loop: acc.Loop
    privates: list[Private] = field(default_factory=list)
    reductions: list[tuple[list[Value], str]] = field(default_factory=list)
    """The addresses of each scalar, with its operator."""
    reduced_parts: list[ReducedPart] = field(default_factory=list)
    alias_test: AliasTest | None = None


def plan_loop(loop: acc.Loop, accesses: memory.Accesses, *, is_asserted: bool) -> LoopPlan:
    """Raises `Declined`. If the author says `independent`, only scalars are looked at."""
    body, plan = loop_body(loop, accesses), LoopPlan(loop)
    if not body.counters:
        raise Declined("its iterations cannot be counted before it starts")
    settled: set[memory.Access] = set()
    for variable in memory.written_variables(body):
        may_copy = is_asserted or _fits(variable, _MOST_BYTES_OF_COPY)
        if may_copy and (private := Private.of(variable)) is not None:
            plan.privates.append(private)
        elif can_be_reduced(variable):
            assert variable.addresses is not None and variable.reduction_operator is not None
            plan.reductions.append((variable.addresses, variable.reduction_operator))
        else:
            plan.reduced_parts += (parts := reduced_parts(variable))
            settled.update(access for part in parts for access in part.accesses)
            continue
        settled.update(variable.accesses)
    rest = [access for access in body.shared if access not in settled]
    if not is_asserted:
        plan.alias_test = plan_test(body, rest)
    elif (
        write := next((each for each in rest if _writes_one_place(body, each)), None)
    ) is not None:
        verb = "may write" if write.is_assumed else "write"
        raise Declined(
            f"all its iterations {verb} {write.description}, which cannot be made private"
        )
    return plan


def _is_private(variable: memory.WrittenVariable) -> bool:
    type = variable.type
    if type is None or variable.location.is_optional or not _is_plain_data(type):
        return False
    if any(access.is_atomic for access in variable.accesses) or not variable.is_set_before_read:
        return False
    is_scratch = types.is_trivial(type) or any(access.reads for access in variable.accesses)
    return _can_keep_last_value(variable) or (is_scratch and not _may_be_read_afterwards(variable))


def _can_keep_last_value(variable: memory.WrittenVariable) -> bool:
    """Whether it is small, and it is known which iterations set it."""
    if not _fits(variable, _MOST_BYTES_OF_LAST_VALUE):
        return False
    writes = (access for access in variable.accesses if access.writes)
    set_all = (write.overwrites and write.location.covers(variable.location) for write in writes)
    return all(set_all) or variable.is_always_set


def _fits(variable: memory.WrittenVariable, most_bytes: int) -> bool:
    if (type := variable.type) is None or not _is_plain_data(type):
        return False
    if types.is_trivial(type):
        return True
    layout = fortran.data_layout(variable.body.loop, allow_default=True)
    size = None if layout is None else layout.size_of(type)
    return size is not None and size.bytes <= most_bytes


def _is_plain_data(type: types.Type) -> bool:
    """Whether a copy is just a stack slot: of a known size, and without descriptors."""
    element = types.element_type(type)
    if isinstance(element, types.Record):
        return not element.parameters and all(_is_plain_data(t) for _, t in element.fields)
    is_value = types.is_trivial(element) or isinstance(element, types.Character)
    return is_value and not types.has_dynamic_size(type)


def is_local(location: memory.Location) -> bool:
    """Whether only the code of its own procedure can read a variable, and only by its name."""
    is_seen_elsewhere = location.is_target or location.is_host_variable
    return location.origin is memory.Origin.ALLOCATED and not is_seen_elsewhere


def _may_be_read_afterwards(variable: memory.WrittenVariable) -> bool:
    loop = variable.body.loop
    if not is_local(variable.location) or (function := enclosing(loop, func.Func)) is None:
        return True
    after = {loop: {variable.location}}
    reads, _ = memory.reads_of_old_values(function.body, variable.body.memory.of, after=after)
    return not all(is_inside(read.op, loop) for read in reads)  # The loop sets what it reads.


def _writes_one_place(body: memory.LoopBody, access: memory.Access) -> bool:
    """Whether it is a write to a scalar, a record or a pointer that all iterations share."""
    location = access.location
    if not access.writes or access.is_atomic or body.object_of(location) is None:
        return False
    if location.is_scalar:
        return True
    is_element = any(isinstance(step, memory.Element) for step in location.path)
    is_assignment = access.overwrites or (location.holds_address and not access.is_assumed)
    is_array = location.holds_numbers
    is_direct = access.op.name not in ("fir.call", "fir.dispatch")
    return location.is_exact and is_assignment and is_direct and not (is_element or is_array)
