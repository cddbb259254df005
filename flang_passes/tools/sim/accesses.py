"""Sends a kernel's accesses through the checks of `runtime/sim/accesses.c`."""

from __future__ import annotations

from flang_passes.tools.sim.llvm import (
    LLVM,
    Module,
    Opcode,
    Ordering,
    Value,
    address_space,
    attribute_kind,
    name_of,
    opcode_of,
)
from flang_passes.tools.sim.sites import Sites, calls_code_without_lines

_SHARED_SPACE = 3
_FLOAT, _DOUBLE, _INTEGER, _POINTER = 2, 3, 8, 12  # LLVMTypeKind
_RELEASING = (Ordering.RELEASE, Ordering.ACQUIRE_RELEASE, Ordering.SEQUENTIALLY_CONSISTENT)


def is_atomic(access: Value, address: Value) -> bool:
    """A volatile access to global memory is as good as an atomic one.

    In shared memory it is the mark of code that counts on a warp's lanes running in step.
    """
    if LLVM.GetOrdering(access) != Ordering.NOT_ATOMIC:
        return True
    return bool(LLVM.GetVolatile(access)) and address_space(address) != _SHARED_SPACE


def may_be_waiting(instruction: Value) -> bool:
    """Whether a loop around it could be waiting for another thread."""
    opcode = opcode_of(instruction)
    if opcode == Opcode.LOAD:
        return bool(LLVM.GetOrdering(instruction) or LLVM.GetVolatile(instruction))
    return opcode in (Opcode.ATOMICRMW, Opcode.CMPXCHG)


class Tracer:
    """Each method builds where the module's builder is, which must be before the instruction."""

    def __init__(self, module: Module, sites: Sites) -> None:
        self._module, self._sites = module, sites

    def trace(self, instruction: Value) -> None:
        """It may erase the instruction."""
        match opcode_of(instruction):
            case Opcode.LOAD:
                self._load(instruction)
            case Opcode.STORE:
                self._store(instruction)
            case Opcode.ATOMICRMW | Opcode.CMPXCHG:
                self._update(instruction)
            case Opcode.FENCE:
                self._module.call("sim_fence", self._module.void)
            case Opcode.CALL:
                self._call(instruction)

    def _load(self, load: Value) -> None:
        address, size = LLVM.GetOperand(load, 0), self._module.stored_size_of(LLVM.TypeOf(load))
        if self._checked_as_private(load, address, size):
            return
        if is_atomic(load, address):
            self._redirect(load, 0, "sim_atomic_load", size)
        elif size in (4, 8):
            self._redirect(load, 0, f"sim_load{8 * size}")
        else:
            self._redirect(load, 0, "sim_load", size)

    def _store(self, store: Value) -> None:
        module = self._module
        value, address = LLVM.GetOperand(store, 0), LLVM.GetOperand(store, 1)
        size = module.stored_size_of(LLVM.TypeOf(value))
        if self._checked_as_private(store, address, size):
            return
        if is_atomic(store, address):
            self._fence_if_releasing(LLVM.GetOrdering(store))
            self._redirect(store, 1, "sim_atomic_store", size)
            return
        # The driver stores the value itself, as it must see whether the bytes change.
        site = self._sites.add(store, address, LLVM.GetAlignment(store))
        kind = LLVM.GetTypeKind(LLVM.TypeOf(value))
        if size in (4, 8) and kind in (_FLOAT, _DOUBLE, _INTEGER, _POINTER):
            module.call(f"sim_store{8 * size}", module.void, address, self._bits(value, size), site)
        else:
            copy = self._spill(value, store)
            module.call("sim_store", module.void, address, copy, module.integer(size), site)
        LLVM.InstructionEraseFromParent(store)

    def _update(self, update: Value) -> None:
        size = self._module.stored_size_of(LLVM.TypeOf(LLVM.GetOperand(update, 1)))
        if self._checked_as_private(update, LLVM.GetOperand(update, 0), size):
            return
        # LLVM gives an `atomicrmw` no fence in PTX, whatever its ordering.
        if opcode_of(update) == Opcode.CMPXCHG:
            self._fence_if_releasing(LLVM.GetCmpXchgSuccessOrdering(update))
        self._redirect(update, 0, "sim_atomic_update", size)

    def _call(self, call: Value) -> None:
        name = name_of(LLVM.GetCalledValue(call))
        if name.startswith(("llvm.memcpy.", "llvm.memmove.", "llvm.memset.")):
            self._copy_or_fill(call, is_fill=name.startswith("llvm.memset."))
            return
        if calls_code_without_lines(call):
            self._module.call("sim_note_call", self._module.void, self._sites.add(call))
        for index in range(LLVM.GetNumArgOperands(call)):
            if by_value := LLVM.GetCallSiteEnumAttribute(call, index + 1, attribute_kind("byval")):
                size = self._module.size_of(LLVM.GetTypeAttributeValue(by_value))
                self._redirect(call, index, "sim_load", size)

    def _copy_or_fill(self, call: Value, *, is_fill: bool) -> None:
        module = self._module
        to, source, length = (LLVM.GetOperand(call, index) for index in range(3))
        size = LLVM.BuildZExtOrBitCast(module.builder, length, module.integer_type(64), "")
        if is_fill:
            byte = LLVM.BuildZExt(module.builder, source, module.integer_type(32), "")
            module.call("sim_fill", module.void, to, byte, size, self._argument_site(call, 0))
        else:
            sites = self._argument_site(call, 1), self._argument_site(call, 0)
            module.call("sim_copy", module.void, to, source, size, *sites)
        LLVM.InstructionEraseFromParent(call)

    def _argument_site(self, call: Value, index: int) -> Value:
        aligned = LLVM.GetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"))
        alignment = LLVM.GetEnumAttributeValue(aligned) if aligned else 1
        return self._sites.add(call, LLVM.GetOperand(call, index), alignment)

    def _redirect(self, access: Value, index: int, check: str, size: int | None = None) -> None:
        """Replace an address by the one that the check returns."""
        module, address = self._module, LLVM.GetOperand(access, index)
        if opcode_of(access) == Opcode.CALL:
            site = self._argument_site(access, index)
        else:
            site = self._sites.add(access, address, LLVM.GetAlignment(access))
        sizes = [] if size is None else [module.integer(size)]
        checked = module.call(check, LLVM.TypeOf(address), address, *sizes, site)
        LLVM.SetOperand(access, index, checked)

    def _checked_as_private(self, access: Value, address: Value, size: int) -> bool:
        """An access that is plainly to a stack slot needs only its bounds checked."""
        module, slot, has_index = self._module, address, False
        while opcode_of(slot) in (Opcode.GETELEMENTPTR, Opcode.ADDRSPACECAST):
            operands = [LLVM.GetOperand(slot, i) for i in range(LLVM.GetNumOperands(slot))]
            has_index |= not all(map(LLVM.IsAConstant, operands[1:]))
            slot = operands[0]
        if opcode_of(slot) != Opcode.ALLOCA:
            return False
        if has_index:
            word = module.integer_type(64)
            count = LLVM.BuildZExtOrBitCast(module.builder, LLVM.GetOperand(slot, 0), word, "")
            each = module.integer(module.size_of(LLVM.GetAllocatedType(slot)))
            limit = LLVM.BuildMul(module.builder, count, each, "")
            arguments = address, module.integer(size), slot, limit, self._sites.add(access)
            module.call("sim_check_private", module.void, *arguments)
        return True

    def _fence_if_releasing(self, ordering: int) -> None:
        if ordering in _RELEASING:
            self._module.call("sim_fence", self._module.void)

    def _bits(self, value: Value, size: int) -> Value:
        is_pointer = LLVM.GetTypeKind(LLVM.TypeOf(value)) == _POINTER
        convert = LLVM.BuildPtrToInt if is_pointer else LLVM.BuildZExtOrBitCast
        return Value(convert(self._module.builder, value, self._module.integer_type(8 * size), ""))

    def _spill(self, value: Value, before: Value) -> Value:
        builder = self._module.builder
        function = LLVM.GetBasicBlockParent(LLVM.GetInstructionParent(before))
        start = LLVM.GetFirstInstruction(LLVM.GetEntryBasicBlock(function))
        LLVM.PositionBuilderBefore(builder, start)
        slot = LLVM.BuildAlloca(builder, LLVM.TypeOf(value), "")
        LLVM.PositionBuilderBefore(builder, before)
        LLVM.BuildStore(builder, value, slot)
        return Value(slot)
