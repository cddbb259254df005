"""Which ops go in which launch. All checks are here, and no edit.

The *spine* is the region and the loops and `if`s in it that hold parallel work. Each op directly in
one of those is part of a unit, which is a launch, or is repeated in every launch that needs it.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from mlir import ir

from flang_passes import acc, fir, hlfir, memory, scf, sources, types
from flang_passes import Declined, Value
from flang_passes import ancestors, defining_op, is_a, is_inside, is_terminator, ops_in, owner_of
from flang_passes import type_of, users, walk
from flang_passes.openacc.utils.device_memory import is_scoped, uses_of_address


@dataclass(eq=False)
class Unit:
    ops: list[ir.Operation] = field(default_factory=list)


class Split:
    def __init__(
        self, region: acc.ComputeRegion, pieces: list[ir.Operation], accesses: memory.Accesses
    ) -> None:
        self.region, self._accesses, self._pieces = region, accesses, set(pieces)
        self.spine = {op for piece in pieces for op in ancestors(piece) if is_inside(op, region)}
        if not all(is_a(op, scf.For, fir.If) and not len(op.results) for op in self.spine):
            raise Declined("there are jumps around its loops")
        self._blocks = [b for op in (region.operation, *self.spine) for r in op.regions for b in r]
        self._uses = {
            op: accesses.inside(op)
            for block in self._blocks
            for op in ops_in(block)
            if op not in self.spine and not is_terminator(op)
        }
        self._variables = {op.results[0]: op for op in self._uses if self._is_variable(op)}
        self._check_pointers()
        if region.origin != "acc.kernels":
            self._check_private_storage()

        self._changing: set[Value] = set()
        """The variables that something other than the code which sets them up writes."""
        self.temporaries: dict[ir.Operation, None] = {}
        """The allocations that become device memory, since several launches use their values."""
        self.companions: dict[ir.Operation, list[ir.Operation]] = {}
        """For each other variable, the ops that set it up and that finish it."""
        self.repeated: set[ir.Operation] = set()
        self.dropped: set[ir.Operation] = set()
        """The ops that free temporaries."""
        self.units: list[Unit] = []
        self.unit_of: dict[ir.Operation, Unit] = {}
        while self._refine():
            pass
        self._check_crossing_values()

    @property
    def is_needed(self) -> bool:
        return len(self.units) > 1 or bool(self.spine)

    def _is_variable(self, op: ir.Operation) -> bool:
        allocation = fir.Alloca.of(op) or fir.Allocmem.of(op)
        return is_scoped(allocation, self._accesses) if allocation else is_a(op, acc.ReductionInit)

    def _check_pointers(self) -> None:
        """All else goes by the accesses to each variable, so those must be known."""
        lost = memory.Origin.POINTEE, memory.Origin.UNKNOWN
        every = (access.location for accesses in self._uses.values() for access in accesses)
        indirect = {location for location in every if location.origin in lost}
        for variable in self._variables if indirect else ():
            own = [self._accesses.locate(address) for address, _ in uses_of_address(variable)]
            targets = [location for location in own if location.is_target]
            if any(memory.may_overlap(one, other) for one in targets for other in indirect):
                raise Declined("a pointer may lead to one of its private variables")

    def _check_private_storage(self) -> None:
        """A copy that is only allocated if its original is, cannot be made again in each launch."""
        for access in (access for accesses in self._uses.values() for access in accesses):
            if self._nested_allocation(access) is not None and not self._is_inside_op(access):
                raise Declined(f"each gang has a copy of {access.description} across its loops")

    def _variable_of(self, access: memory.Access) -> ir.Operation | None:
        root = access.location.root
        return None if isinstance(root, str) else self._variables.get(root)

    def _is_to(self, access: memory.Access, variable: ir.Operation) -> bool:
        return (own := self._variable_of(access)) is not None and own == variable

    def _refine(self) -> bool:
        """Place all ops. True if that shows another variable to change, or to be a temporary."""
        self.companions = {op: [] for op in self._variables.values() if op not in self.temporaries}
        self.repeated, self.dropped, self.units = set(), set(), []
        self._written = {
            access.location
            for accesses in self._uses.values()
            for access in accesses
            if access.writes and self._variable_of(access) not in self.companions
            if not self._is_inside_op(access)
        }
        for block in self._blocks:
            self._place(block)
        self.unit_of = {op: unit for unit in self.units for op in unit.ops}

        known = len(self._changing), len(self.temporaries)
        for variable in list(self.companions):
            if not is_a(variable, acc.ReductionInit):
                self._classify(variable)
        return known != (len(self._changing), len(self.temporaries))

    def _nested_allocation(self, access: memory.Access) -> ir.Operation | None:
        """The op that makes its memory, if that is inside a loop or a statement."""
        root = access.location.root
        if isinstance(root, str) or access.location.origin is not memory.Origin.ALLOCATED:
            return None
        op = owner_of(root)
        return op if is_inside(op, self.region) and op not in self._uses else None

    def _is_inside_op(self, access: memory.Access) -> bool:
        """Whether it is to memory that a loop or a statement allocates for itself."""
        allocation = self._nested_allocation(access)
        return allocation is not None and self._outer_op(allocation) == self._outer_op(access.op)

    def _outer_op(self, op: ir.Operation) -> ir.Operation:
        """The op of the spine's blocks that is or holds it."""
        return next(each for each in (op, *ancestors(op)) if each.block in self._blocks)

    def _place(self, block: ir.Block) -> None:
        serial: list[ir.Operation] = []
        touched: set[ir.Operation | None] = set()
        read: set[ir.Operation | None] = set()
        for op in ops_in(block):
            if op in self.temporaries and len(op.operands) and serial:
                # The host allocates it, and needs the sizes that these ops may compute.
                self.units.append(Unit(serial))
                serial = []
            if is_terminator(op) or op in self.temporaries:
                continue
            if op not in self.spine and self._is_repeated(op, touched):
                read.update(self._variable_of(each) for each in self._uses[op] if each.reads)
                continue
            # A unit may depend on what repeated ops have read, so those variables are set up too.
            touched.update(read, map(self._variable_of, self._accesses.inside(op)))
            if op not in self.spine and op not in self._pieces:
                serial.append(op)
                continue
            parallel = [] if op in self.spine else [*self._take_lead_in(serial, op), op]
            self.units += [Unit(ops) for ops in (serial, parallel) if ops]
            serial = []
        self.units += [Unit(serial)] if serial else []

    def _take_lead_in(self, serial: list[ir.Operation], piece: ir.Operation) -> list[ir.Operation]:
        """The loads just before a loop, as of its bounds, which all gangs can make."""
        written = {access.location for access in self._uses[piece] if access.writes}
        taken: list[ir.Operation] = []
        while serial and is_a(serial[-1], fir.Load):
            (access,) = self._uses[serial[-1]]
            if any(memory.may_overlap(access.location, location) for location in written):
                break
            taken.insert(0, serial.pop())
        return taken

    def _is_repeated(self, op: ir.Operation, touched: set[ir.Operation | None]) -> bool:
        """If so, it is noted. `touched` has the variables that units of its block have used."""
        if op in self.companions:
            self.repeated.add(op)
            return True
        if combine := acc.ReductionCombineRegion.of(op):
            owner = defining_op(combine.src_var)
        elif free := fir.Freemem.of(op):
            owner = self._variable_of(self._uses[free.operation][0])
            if is_a(owner, fir.Alloca):
                raise Declined("each gang has a private allocatable across its loops")
        else:
            owner = None
        if owner in self.temporaries:
            self.dropped.add(op)
            return True
        if owner in self.companions:
            self.companions[owner].append(op)
        elif op in self._pieces or not self._sets_up_or_only_reads(op, touched):
            return False
        self.repeated.add(op)
        return True

    def _sets_up_or_only_reads(self, op: ir.Operation, touched: set[ir.Operation | None]) -> bool:
        if _has_lasting_result(op):
            return False
        targets = []
        for access in self._uses[op]:
            variable = self._variable_of(access)
            if self._is_inside_op(access):
                continue
            if access.writes:
                is_fresh = variable in self.companions and variable not in touched
                if variable is None or not is_fresh or variable.block != op.block:
                    return False
                if is_a(variable, acc.ReductionInit):  # What is added to it counts, and only once.
                    return False
                targets.append(variable)
            elif variable in self.companions:
                if variable.results[0] in self._changing:
                    return False
            elif any(memory.may_overlap(access.location, each) for each in self._written):
                return False
        for variable in dict.fromkeys(targets):
            self.companions[variable].append(op)
        return True

    def _classify(self, variable: ir.Operation) -> None:
        uses = {
            op: own
            for op, accesses in self._uses.items()
            if op not in self.companions[variable]
            if (own := [access for access in accesses if self._is_to(access, variable)])
        }
        writers = [op for op, own in uses.items() if any(access.writes for access in own)]
        if not writers:
            return
        if variable.results[0] not in self._changing:
            self._changing.add(variable.results[0])
            return  # Its readers are placed anew first.
        units = {self.unit_of.get(op) for op in uses}
        is_in_one_launch = len(units) == 1 and None not in units
        if is_in_one_launch and all(op.block == variable.block for op in uses):
            return
        in_loops = [op for op in writers if op in self._pieces]
        if self.region.origin == "acc.kernels" or not in_loops:
            self.temporaries[variable] = None
        elif in_loops != writers:
            # Otherwise it is each gang's scratch space, in which no loop leaves anything.
            raise Declined(f"each gang has a value of {uses[writers[0]][0].description} across it")

    def _check_crossing_values(self) -> None:
        """A value that one launch computes for another goes through device memory."""
        for op, unit in self.unit_of.items():
            for value in op.results:
                outer = map(self._outer_op, users(value))
                if all(self.unit_of.get(user) is unit for user in outer):
                    continue
                location = self._accesses.locate(value) if sources.is_address(value) else None
                is_own = (
                    location
                    and location.origin is memory.Origin.ALLOCATED
                    and (
                        not isinstance(location.root, str)
                        and is_inside(maker := owner_of(location.root), self.region)
                        and maker not in self.temporaries
                        and not is_a(maker, fir.Allocmem)
                    )
                )
                if is_own or isinstance(type_of(value), types.Expr):
                    raise Declined("a temporary lives across one of its loops")


def _has_lasting_result(op: ir.Operation) -> bool:
    """Whether a second run would give another result, or leave something to free."""
    if any(is_a(inner, fir.Allocmem, fir.Call) for inner in walk(op)):
        return True
    values = (*op.operands, *op.results)
    is_temporary = is_a(op, hlfir.Associate, hlfir.EndAssociate, hlfir.CopyIn, hlfir.CopyOut)
    return is_temporary or any(isinstance(type_of(value), types.Expr) for value in values)
