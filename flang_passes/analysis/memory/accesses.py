"""What an op reads and writes. One that is not known reads and writes all that it can reach."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.effects import own_effects
from flang_passes.analysis.memory.access import Access
from flang_passes.analysis.memory.captures import captured_in
from flang_passes.analysis.memory.flow import reads_of_old_values
from flang_passes.analysis.memory.locations import REACHABLE, Location, Origin
from flang_passes.analysis.memory.tracer import Memory
from flang_passes.dialects import acc, fir, func, hlfir, types
from flang_passes.dialects.ods.traits import has_trait, is_terminator
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.ods.views import typed
from flang_passes.dialects.sources import is_address, source_of, trace
from flang_passes.ir import Value
from flang_passes.ir.handles import AnyOp
from flang_passes.ir.traversal import defining_op, operands_first, ops_in, owner_of, walk

_WITHOUT_ACCESS = frozenset(
    """fir.dummy_scope fir.prefetch fir.declare_value fir.use_stmt fir.do_concurrent
    func.func fir.alloca fir.allocmem hlfir.where hlfir.elsewhere hlfir.forall
    hlfir.forall_mask hlfir.region_assign hlfir.elemental hlfir.destroy hlfir.end_associate
    llvm.intr.stacksave llvm.intr.stackrestore acc.parallel acc.serial acc.kernels acc.loop acc.data
    acc.kernel_environment acc.compute_region acc.copyout acc.delete acc.detach acc.atomic.capture
    acc.reduction_combine_region acc.on_device acc.par_width acc.bounds""".split()
)
_COMPUTING_ROUTINE = re.compile(
    r"_FortranA(Assign|ShallowCopy|CopyIn|CopyOut|Cpp|Sum|Product|M(ax|in)(val|loc)|Findloc"
    r"|DotProduct|Matmul|Transpose|Count|All(Dim)?$|Any|Parity|IAll|IAny|IParity|Norm2|Mod|Character"
    r"|Index|Scan|Verify|Trim|LenTrim|Adjust|Repeat|Spread|Reshape|Pack|Unpack|Cshift|Eoshift"
    r"|Transfer|Exponent|Fraction|Nearest|Spacing|RRSpacing|Scale|SetExponent|Erfc|Size|Lbound"
    r"|Ubound|Shape|IsContiguous|PointerIsAssociated|Selected|[cz]q?pow|FPow)"
)
"""The routines of Flang's runtime that give a result or fill their first argument, and no more."""

_NAMELIST_ROUTINES = ("_FortranAioInputNamelist", "_FortranAioOutputNamelist")
"""They get a table of addresses, which may be of any variables."""

_MOST_CALL_DEPTH = 16


class Accesses(Memory):
    """Looks at each op only once, so it holds until the IR is edited."""

    def __init__(self) -> None:
        super().__init__()
        self._of_op: dict[ir.Operation, list[Access]] = {}
        self._of_function: dict[ir.Operation, list[Access] | None] = {}
        self._call_depth = 0

    def of(self, op: ir.Operation) -> list[Access]:
        """Those of the op itself, with its reads before its writes."""
        if (found := self._of_op.get(op)) is None:
            every = (
                replace(access, writes=False)
                if access.location.is_constant and access.is_assumed
                else access
                for access in self._find(op)
            )
            found = self._of_op[op] = list(every)
        return found

    def inside(self, *ops: AnyOp) -> list[Access]:
        """Those of these ops and of all ops in them, in the order of the text."""
        return [access for op in ops for inner in walk(op) for access in self.of(inner)]

    def _find(self, op: ir.Operation) -> Iterator[Access]:
        name = op.name
        if name in _WITHOUT_ACCESS or name.startswith(("arith.", "math.")):
            return
        match typed(op) if name.startswith(("fir.", "hlfir.", "acc.")) else None:
            case fir.Load() as load:
                yield Access(op, load.memref, self.locate(load.memref), reads=True)
            case fir.Store() as store:
                yield self._overwrite(op, store.memref)
            case hlfir.Assign() as assignment:
                yield from self._of_assignment(assignment)
            case hlfir.Yield() as end:
                yield from self._of_yield(end)
            case hlfir.Apply() | hlfir.Associate() | hlfir.CopyIn():
                yield from self._read(op, op.operands[0])
            case fir.DoConcurrentLoop() as loop:
                for address in *loop.local_vars, *loop.reduce_vars:
                    yield from self._through(op, address, writes=address in loop.reduce_vars)
            case fir.Call() | fir.Dispatch():
                yield from (of_call := list(self._of_call(op)))
                yield from self._of_captured(op, of_call)
            case acc.AtomicRead() as read:
                yield Access(op, read.x, self.locate(read.x), reads=True, is_atomic=True)
                yield self._overwrite(op, read.v)
            case acc.AtomicWrite() | acc.AtomicUpdate() as atomic:
                reads = isinstance(atomic, acc.AtomicUpdate)
                yield Access(op, atomic.x, self.locate(atomic.x), reads, True, is_atomic=True)
            case acc.Firstprivate() | acc.Reduction() as clause:
                writes = isinstance(clause, acc.Reduction)
                yield Access(op, clause.var, self.locate_data(clause.var), True, writes)
            case _:
                yield from self._by_effects(op)

    def _overwrite(self, op: ir.Operation, address: Value) -> Access:
        location = self.locate(address)
        return Access(op, address, location, writes=True, overwrites=location.is_exact)

    def _read(self, op: ir.Operation, value: Value) -> Iterator[Access]:
        """Flang may evaluate an expression where it is used, so that reads what it is made of."""
        if is_address(value):
            yield from self._through(op, value, writes=False)
        elif isinstance(type_of(value), types.Expr) and (source := defining_op(value)):
            for part in operands_first([source], _expression_operands):
                reads = {each.location: each for each in self.inside(part) if each.reads}
                yield from (Access(op, a.address, a.location, True) for a in reads.values())

    def _through(
        self, op: ir.Operation, address: Value, *, writes: bool, is_assumed: bool = False
    ) -> Iterator[Access]:
        """A use of a variable, and of its data if it is an allocatable or a pointer."""
        for location in dict.fromkeys((self.locate(address), self.locate_data(address))):
            yield Access(op, address, location, True, writes, is_assumed=is_assumed)

    def _of_assignment(self, assignment: hlfir.Assign) -> Iterator[Access]:
        op, left = assignment.operation, assignment.lhs
        if is_address(assignment.rhs):
            yield from self._read(op, assignment.rhs)
        if assignment.realloc:
            yield from self._through(op, left, writes=True)
        else:
            yield self._overwrite(op, left)
        element = types.declared_type(type_of(left))
        if isinstance(element, types.Record) and _assignment_calls_procedures(op, element):
            yield from self._of_unknown(op)

    def _of_yield(self, end: hlfir.Yield) -> Iterator[Access]:
        """WHERE and FORALL give the operands of an assignment by `hlfir.yield`."""
        owner = owner_of(end.block)
        assignment = hlfir.RegionAssign.of(owner)
        is_left = assignment is not None and end.block.region == assignment.lhs_region
        if not is_address(end.entity):
            return
        if is_left or owner.name == "hlfir.elemental_addr":
            yield Access(end.operation, end.entity, self.locate(end.entity), writes=True)
        else:
            yield from self._read(end.operation, end.entity)

    def _by_effects(self, op: ir.Operation) -> Iterator[Access]:
        is_derivation = len(op.results) and source_of(op.results[0]) is not None
        if is_derivation or is_terminator(op) or has_trait(op, "LoopWrapperInterface"):
            return
        if (effects := own_effects(op)) is None:
            yield from self._of_unknown(op)
            return
        has_operand = any(effect.value is not None for effect in effects)
        for kind, value, _ in effects:
            if kind != "allocate" and (value is not None or not has_operand):
                location = REACHABLE if value is None else self.locate(value)
                yield Access(op, value, location, reads=kind == "read", writes=kind != "read")

    def _of_unknown(self, op: ir.Operation, *, writes: bool = True) -> Iterator[Access]:
        for address in filter(is_address, op.operands):
            for access in self._through(op, address, writes=writes, is_assumed=True):
                if access.location.is_whole:
                    yield access
                else:  # Without an interface, an element may be passed to an array.
                    yield replace(access, location=access.location.variable().somewhere())
        yield Access(op, None, REACHABLE, True, writes, is_assumed=True)

    def _of_call(self, op: ir.Operation) -> Iterator[Access]:
        call = fir.Call.of(op)
        name = None if call is None else call.callee
        function = None if name is None else symbols(op).lookup(op, name, func.Func)
        if call is None or name is None:
            yield from self._of_unknown(op)
        elif function is not None and (inner := self._summary(function)) is not None:
            yield from self._at_call_site(call, function, inner)
        elif name.name in _NAMELIST_ROUTINES:
            group = Location(call.args[1], Origin.UNKNOWN)
            yield Access(op, None, group, reads=True, writes=True, is_assumed=True)
        elif _only_computes(call, name.name, function):
            has_result = any(type_of(result) != types.NONE for result in call.results)
            is_complex = name.name.startswith("_FortranACpp")
            for position, address in enumerate(filter(is_address, call.args)):
                is_filled = position == 0 and (is_complex or not has_result)
                is_freed = position == 1 and name.name == "_FortranACopyOutAssign"
                yield from self._through(op, address, writes=is_filled or is_freed)
        elif "pure" in (call.procedure_attrs or ()) and len(call.results):
            yield from self._of_unknown(op, writes=False)
        else:
            yield from self._of_unknown(op)

    def _of_captured(self, call: ir.Operation, others: list[Access]) -> Iterator[Access]:
        """A private copy in the tuple of an internal procedure is no part of `REACHABLE`."""
        writes = any(each.writes and each.location == REACHABLE for each in others)
        for argument in call.operands:
            for address in captured_in(argument):
                yield from self._through(call, address, writes=writes, is_assumed=True)

    def _summary(self, function: func.Func) -> list[Access] | None:
        """What a function does to memory that is not its own. None if its body is of no help."""
        if function.operation not in self._of_function:
            self._of_function[function.operation] = None  # For a recursive call.
            if len(function.body.blocks) and self._call_depth < _MOST_CALL_DEPTH:
                self._call_depth += 1
                self._of_function[function.operation] = self._summarize(function)
                self._call_depth -= 1
        return self._of_function[function.operation]

    def _summarize(self, function: func.Func) -> list[Access]:
        """One access for each variable, and for each way in which it is used."""
        merged: dict[tuple[Location, bool, bool], Access] = {}
        for inner in self.inside(*(op for block in function.body for op in ops_in(block))):
            location = inner.location.variable()
            if location.origin is Origin.ALLOCATED:
                continue
            if location.origin in (Origin.POINTEE, Origin.UNKNOWN) or _is_hosts(inner):
                location = REACHABLE
            key = location, inner.is_atomic, inner.is_assumed
            old = merged.get(key, inner)
            reads, writes = old.reads or inner.reads, old.writes or inner.writes
            merged[key] = Access(old.op, None, location, reads, writes, False, *key[1:])
        written = {
            access.location
            for access in merged.values()
            if access.writes and access.location.origin is Origin.ARGUMENT
        }
        old_reads, unset = reads_of_old_values(function.body, self.of, written)
        outputs = written - unset - {read.location.variable() for read in old_reads}
        return [
            replace(access, reads=False, overwrites=True) if access.location in outputs else access
            for access in merged.values()
        ]

    def _at_call_site(
        self, call: fir.Call, function: func.Func, summary: Iterable[Access]
    ) -> Iterator[Access]:
        actual: dict[Value | str, Value] = dict(
            zip(function.entry_block.arguments, call.args, strict=False)
        )
        for inner in summary:
            access = replace(inner, op=call.operation)
            if inner.location.origin is not Origin.ARGUMENT:
                yield access
            elif (address := actual.get(inner.location.root)) is None or not is_address(address):
                yield replace(access, location=REACHABLE, overwrites=False)
            else:
                for location in dict.fromkeys((self.locate(address), self.locate_data(address))):
                    if type_of(address).name == "!fir.boxchar":  # It may be passed to an array.
                        location = location.variable().somewhere()
                    overwrites = inner.overwrites and location.is_scalar
                    yield replace(access, address=address, location=location, overwrites=overwrites)


def _is_hosts(access: Access) -> bool:
    """Whether an internal procedure reaches it through the variables of its host."""
    chain = [] if access.address is None else trace(access.address)
    declares = filter(None, (defining_op(value, fir.AnyDeclare) for value in chain))
    return any("host_assoc" in (declare.fortran_attrs or ()) for declare in declares)


def _expression_operands(op: ir.Operation) -> list[ir.Operation]:
    expressions = (value for value in op.operands if isinstance(type_of(value), types.Expr))
    return list(filter(None, map(defining_op, expressions)))


def _only_computes(call: fir.Call, name: str, function: func.Func | None) -> bool:
    """Whether it is a routine of the runtime or of `libm` that has no state."""
    if name.startswith("_Fortran"):
        return _COMPUTING_ROUTINE.match(name) is not None
    is_library = name.startswith("llvm.") or (
        function is not None and "fir.runtime" in function.attributes
    )
    is_real = any(type_of(value).name in ("float", "complex") for value in call.args)
    return is_library and is_real and len(call.results) == 1 and not any(map(is_address, call.args))


def _assignment_calls_procedures(user: ir.Operation, record: types.Record) -> bool:
    """Whether the type has a finalizer, or a component that may have a defined assignment."""

    def components(of: types.Record) -> list[types.Record]:
        held = (types.element_type(types.unwrap_ref(type)) for _, type in of.fields)
        return [type for type in held if isinstance(type, types.Record)]

    for each in operands_first([record], components):
        info = symbols(user).lookup(user, each.symbol, fir.TypeInfo)
        if info and (not info.no_final or (each != record and len(info.dispatch_table.blocks))):
            return True
    return False
