"""OpenACC's atomics: by one instruction if there is one, else by compare-and-swap or a lock."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, gpu, llvm, sources, types
from flang_passes import Builder, Value
from flang_passes import defining_op, erase, find, inline_region, last_op, ops_in, owner_of
from flang_passes import type_of
from flang_passes.backends.gpu.device import intrinsics
from flang_passes.backends.gpu.openacc import spinning
from flang_passes.backends.gpu.openacc.spinning import RELAXED, SCOPE
from flang_passes.backends.host.atomics import Step, assign, hoist_operands, steps_in

_SAME_MEMORY = sources.Via.CAST | sources.Via.DECLARE | sources.Via.PART
_WIDTHS = (8, 16, 32, 64)
_COMMUTATIVE = {
    "arith.addi": "add",
    "arith.addf": "fadd",
    "arith.andi": "_and",
    "arith.ori": "_or",
    "arith.xori": "_xor",
    "arith.maxsi": "max",
    "arith.minsi": "min",
    "arith.maxui": "umax",
    "arith.minui": "umin",
}
_DIFFERENCES = {"arith.subi": "sub", "arith.subf": "fsub"}
_CHOICES = {"sgt": "max", "sge": "max", "slt": "min", "sle": "min"}


def lower(device: gpu.Module) -> None:
    for capture in find(device, acc.AtomicCapture):
        _lower_together(capture.operation, steps_in(capture.operation))
    for step in steps_in(device.operation):
        _lower_together(step.operation, [step])


def _lower_together(atomic: ir.Operation, steps: list[Step]) -> None:
    for step in steps:
        if isinstance(step, acc.AtomicUpdate):
            hoist_operands(step, atomic)
    builder, address = Builder.before(atomic), steps[0].x
    if not _is_global(address):
        # PTX has no atomics on a thread's own stack, nor do they need any.
        generic = fir.convert(builder, address, types.LLVM_PTR)
        (is_own,) = intrinsics.call(builder, "isspacep.local", [generic], [types.I1])
        choice = fir.if_then(builder, is_own, otherwise=True)
        own, builder = (
            Builder.at_start(region.blocks[0], atomic.location)
            for region in (choice.then_region, choice.else_region)
        )
        _as_plain_code(steps, own)
    type = types.pointee(type_of(address))
    if (bits := _bits_of(type, atomic)) is None:
        with spinning.lock(builder, address):
            _as_plain_code(steps, builder)
    else:
        # The one access gives the value from before. All else is worked out from that.
        value = _Word(builder, address, type, bits).access(steps)
        for step in steps:
            if isinstance(step, acc.AtomicRead):
                assign(builder, value, step.v)
            elif step is not steps[-1]:
                value = _new_value(step, builder, value)
    erase(atomic)


def _is_global(address: Value) -> bool:
    """Whether it is plainly an argument of a kernel, or a part of one."""
    origin = sources.trace(address, _SAME_MEMORY)[-1]
    owner = owner_of(origin)
    return "gpu.kernel" in owner.attributes and origin in list(owner.regions[0].blocks[0].arguments)


def _as_plain_code(steps: list[Step], builder: Builder) -> None:
    for step in steps:
        value = fir.load(builder, step.x)
        if isinstance(step, acc.AtomicRead):
            assign(builder, value, step.v)
        else:
            fir.store(builder, _new_value(step, builder, value), step.x)


def _bits_of(type: types.Type, user: ir.Operation) -> ir.Type | None:
    """The integer that stands for a type, if a GPU has atomics for it. A complex is misaligned."""
    if not isinstance(type, types.Integer | types.Float) and type.name != "!fir.logical":
        return None
    layout = fortran.data_layout(user)
    size = layout.size_of(type) if layout else None
    if size is None or 8 * size.bytes not in _WIDTHS:
        return None
    return ir.IntegerType.get_signless(8 * size.bytes, user.context)


def _new_value(step: acc.AtomicWrite | acc.AtomicUpdate, builder: Builder, old: Value) -> Value:
    if isinstance(step, acc.AtomicWrite):
        return fir.convert(builder, step.expr, old.type)
    return fir.convert(builder, inline_region(step.region, builder.point, [old])[0], old.type)


class _Word:
    """A variable that fits in a register."""

    def __init__(self, builder: Builder, address: Value, type: types.Type, bits: ir.Type) -> None:
        self.builder, self.type, self.bits = builder, type, bits
        self.address = fir.convert(builder, address, types.LLVM_PTR)

    def access(self, steps: list[Step]) -> Value:
        """Make the change that the steps ask for, if any, and give the value from before."""
        for step in steps:
            if isinstance(step, acc.AtomicWrite):
                new = self._to_bits(self.builder, fir.convert(self.builder, step.expr, self.type))
                return self._from_bits(self.builder, self._modify("xchg", new))
            if isinstance(step, acc.AtomicUpdate):
                if instruction := _instruction_for(step):
                    return self._modify(*instruction)
                return self._from_bits(self.builder, self._swap_until_done(step))
        return self._from_bits(self.builder, self._load())

    def _load(self) -> Value:
        return llvm.Load.create(
            self.builder,
            self.address,
            alignment=ir.IntegerType(self.bits).width // 8,
            ordering=RELAXED,
            syncscope=SCOPE,
            result_type=self.bits,
        ).result

    def _modify(self, operation: str, operand: Value) -> Value:
        return llvm.Atomicrmw.create(
            self.builder,
            self.address,
            operand,
            bin_op=operation,
            ordering=RELAXED,
            syncscope=SCOPE,
            result_type=operand.type,
        ).result

    def _swap_until_done(self, update: acc.AtomicUpdate) -> Value:
        def attempt(inside: Builder, expected: Value) -> tuple[Value, Value]:
            new = _new_value(update, inside, self._from_bits(inside, expected))
            return spinning.swap_if(inside, self.address, expected, self._to_bits(inside, new))

        return spinning.retry(self.builder, self._load(), attempt)

    def _to_bits(self, builder: Builder, value: Value) -> Value:
        if isinstance(self.type, types.Float):
            return arith.Bitcast.create(builder, value, result_type=self.bits).result
        return fir.convert(builder, value, self.bits)

    def _from_bits(self, builder: Builder, bits: Value) -> Value:
        if isinstance(self.type, types.Float):
            return arith.Bitcast.create(builder, bits, result_type=self.type).result
        return fir.convert(builder, bits, self.type)


def _instruction_for(update: acc.AtomicUpdate) -> tuple[str, Value] | None:
    """The operation of `llvm.atomicrmw` that does the update, and its operand."""
    (old,), end = update.entry_block.arguments, last_op(update.entry_block)
    assert end is not None
    body, last = ops_in(update.entry_block)[:-1], defining_op(end.operands[0])
    if not body or last is None or last != body[-1]:
        return None
    operation, operands = None, list(last.operands)
    if len(body) == 1:
        operation = _COMMUTATIVE.get(last.name)
        if last.name in _DIFFERENCES and operands[0] == old:
            operation = _DIFFERENCES[last.name]
    elif len(body) == 2 and (test := arith.Cmpi.of(body[0])) and arith.Select.of(last):
        is_max_or_min = operands == [test.result, test.lhs, test.rhs]
        operation, operands = _CHOICES.get(test.predicate) if is_max_or_min else None, operands[1:]
    others = [value for value in operands if value != old]
    return (operation, others[0]) if operation and len(others) == 1 else None
