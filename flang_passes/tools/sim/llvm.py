"""LLVM's C interface, from the library that the bindings come with."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any, NewType

from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.toolkit import llvm_tool

Value = NewType("Value", int)
Type = NewType("Type", int)

FUNCTION_INDEX = 0xFFFFFFFF
"""Where a function's own attributes are. Those of its parameters are from 1 on."""
INTERNAL_LINKAGE = 8

_TRIPLE = b"x86_64-unknown-linux-gnu"


class Opcode(IntEnum):
    ALLOCA = 26
    LOAD = 27
    STORE = 28
    GETELEMENTPTR = 29
    CALL = 45
    FENCE = 55
    CMPXCHG = 56
    ATOMICRMW = 57
    ADDRSPACECAST = 60


class Ordering(IntEnum):
    NOT_ATOMIC = 0
    RELEASE = 5
    ACQUIRE_RELEASE = 6
    SEQUENTIALLY_CONSISTENT = 7


class _Functions:
    """`LLVM.GetOperand(a, 0)` calls `LLVMGetOperand`.

    Each Python integer is passed in a whole register, which suits pointers, sizes and enums alike.
    A list becomes an array of pointers and its length, and a string is encoded.
    """

    _RETURN_INT = frozenset(
        """GetInstructionOpcode GetOrdering GetVolatile GetAlignment GetPointerAddressSpace
        GetNumOperands GetNumArgOperands CountParams IsDeclaration IsGlobalConstant
        GetFunctionCallConv GetTypeKind GetDebugLocLine ABIAlignmentOfType
        GetEnumAttributeKindForName ParseBitcodeInContext2 GetTargetFromTriple VerifyModule
        TargetMachineEmitToFile GetCmpXchgSuccessOrdering GetMDKindIDInContext""".split()
    )

    def __init__(self) -> None:
        self._library = ctypes.CDLL(str(llvm_tool("llc").parents[1] / "lib" / "libLLVM.so"))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = self._library[f"LLVM{name}"]
        function.restype = c_uint if name in self._RETURN_INT else c_uint64

        def call(*arguments: object) -> Any:
            converted: list[object] = []
            for each in arguments:
                if isinstance(each, int):
                    converted.append(c_uint64(each))
                elif isinstance(each, list):
                    converted += [(c_void_p * len(each))(*each), c_uint64(len(each))]
                else:
                    converted.append(os.fsencode(each) if isinstance(each, str) else each)
            return function(*converted)

        setattr(self, name, call)
        return call


LLVM = _Functions()


def text_of(getter: Callable[..., int], owner: int) -> str:
    """For the functions that return a string, and its length through a pointer."""
    length = c_size_t()
    start = getter(owner, byref(length))
    return os.fsdecode(ctypes.string_at(start, length.value)) if start else ""


def name_of(value: Value) -> str:
    return text_of(LLVM.GetValueName2, value)


def annotation_of(instruction: Value) -> str | None:
    """The first string of its `!annotation`."""
    context, name = LLVM.GetTypeContext(LLVM.TypeOf(instruction)), "annotation"
    node = LLVM.GetMetadata(instruction, LLVM.GetMDKindIDInContext(context, name, len(name)))
    return text_of(LLVM.GetMDString, LLVM.GetOperand(node, 0)) if node else None


def address_space(pointer: Value) -> int:
    return int(LLVM.GetPointerAddressSpace(LLVM.TypeOf(pointer)))


def opcode_of(value: Value) -> int:
    """0 if it is not an instruction."""
    return int(LLVM.GetInstructionOpcode(value))


def _chain(first: int, following: Callable[[int], int]) -> Iterator[Value]:
    while first:
        yield Value(first)
        first = following(first)


def instructions_of(function: Value) -> list[Value]:
    blocks = _chain(LLVM.GetFirstBasicBlock(function), LLVM.GetNextBasicBlock)
    starts = map(LLVM.GetFirstInstruction, blocks)
    return [each for start in starts for each in _chain(start, LLVM.GetNextInstruction)]


def attribute_kind(name: str) -> int:
    return int(LLVM.GetEnumAttributeKindForName(name, len(name)))


Field = int | str | Sequence["Record"] | c_void_p
Record = tuple[Field, ...]


class Module:
    """A module of LLVM IR that is being changed to run on the host, and a builder for it."""

    def __init__(self, bitcode: bytes) -> None:
        self.context = LLVM.ContextCreate()
        buffer = LLVM.CreateMemoryBufferWithMemoryRangeCopy(bitcode, len(bitcode), "device code")
        module = c_void_p()
        if LLVM.ParseBitcodeInContext2(self.context, buffer, byref(module)):
            raise Failure("cannot read the program's device code")
        self.handle = module.value
        self.builder = LLVM.CreateBuilderInContext(self.context)
        self.void = Type(LLVM.VoidTypeInContext(self.context))
        self.pointer = Type(LLVM.PointerTypeInContext(self.context, 0))
        self._layout = LLVM.GetModuleDataLayout(self.handle)
        self._strings: dict[str, Value] = {}

    def functions(self) -> list[Value]:
        return list(_chain(LLVM.GetFirstFunction(self.handle), LLVM.GetNextFunction))

    def variables(self) -> list[Value]:
        return list(_chain(LLVM.GetFirstGlobal(self.handle), LLVM.GetNextGlobal))

    def integer_type(self, bits: int) -> Type:
        return Type(LLVM.IntTypeInContext(self.context, bits))

    def bytes_type(self, size: int) -> Type:
        return Type(LLVM.ArrayType2(self.integer_type(8), size))

    def integer(self, number: int, bits: int = 64) -> Value:
        return Value(LLVM.ConstInt(self.integer_type(bits), number, False))

    def size_of(self, type: Type) -> int:
        return int(LLVM.ABISizeOfType(self._layout, type))

    def stored_size_of(self, type: Type) -> int:
        return int(LLVM.StoreSizeOfType(self._layout, type))

    def alignment_of(self, type: Type) -> int:
        return int(LLVM.ABIAlignmentOfType(self._layout, type))

    def add_variable(self, initial: Value, space: int = 0) -> Value:
        variable = LLVM.AddGlobalInAddressSpace(self.handle, LLVM.TypeOf(initial), "", space)
        LLVM.SetInitializer(variable, initial)
        LLVM.SetLinkage(variable, INTERNAL_LINKAGE)
        return Value(variable)

    def string(self, text: str) -> Value:
        if text not in self._strings:
            encoded = os.fsencode(text)
            constant = LLVM.ConstStringInContext2(self.context, encoded, len(encoded), False)
            self._strings[text] = self.add_variable(constant)
        return self._strings[text]

    def struct(self, fields: list[Value]) -> Value:
        return Value(LLVM.ConstStructInContext(self.context, fields, False))

    def record(self, record: Record) -> Value:
        """A constant C struct of words. A list in it becomes a count and a pointer to an array."""
        words: list[Value] = []
        for field in record:
            if isinstance(field, c_void_p):
                words.append(Value(field.value or 0))
            elif isinstance(field, int):
                words.append(self.integer(field))
            elif isinstance(field, str):
                words.append(self.string(field))
            else:
                array = self.struct([self.record(each) for each in field])
                words += [self.integer(len(field)), self.add_variable(array)]
        return self.struct(words)

    def call(self, name: str, result: Type, *arguments: Value) -> Value:
        """Build a call of a function in another library."""
        type = LLVM.FunctionType(result, [LLVM.TypeOf(each) for each in arguments], False)
        function = LLVM.GetNamedFunction(self.handle, name)
        if not function:
            function = LLVM.AddFunction(self.handle, name, type)
            # It is then called through its address, and not through a stub.
            direct = LLVM.CreateEnumAttribute(self.context, attribute_kind("nonlazybind"), 0)
            LLVM.AddAttributeAtIndex(function, FUNCTION_INDEX, direct)
        return Value(LLVM.BuildCall2(self.builder, type, function, list(arguments), ""))

    def write_object(self, path: Path, *, optimize: bool) -> None:
        """Only the code generator runs, so the IR stays as the GPU's optimizer left it."""
        for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
            getattr(LLVM, f"InitializeX86{part}")()
        target, message = c_void_p(), c_char_p()
        LLVM.GetTargetFromTriple(_TRIPLE, byref(target), byref(message))
        position_independent, object_file, return_status = 2, 1, 2
        machine = LLVM.CreateTargetMachine(
            target, _TRIPLE, "x86-64", "", int(optimize), position_independent, 0
        )
        LLVM.SetTarget(self.handle, _TRIPLE)
        LLVM.SetModuleDataLayout(self.handle, LLVM.CreateTargetDataLayout(machine))
        if LLVM.VerifyModule(
            self.handle, return_status, byref(message)
        ) or LLVM.TargetMachineEmitToFile(
            machine, self.handle, str(path), object_file, byref(message)
        ):
            raise Failure(f"cannot compile the device code: {os.fsdecode(message.value or b'')}")
