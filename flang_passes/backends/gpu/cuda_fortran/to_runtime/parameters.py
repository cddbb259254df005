"""How a kernel's dummy arguments travel: as words of 8 bytes, so that a launch allocates nothing.

The layout follows from the kernel's interface alone, since a launch may be in another file.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from flang_passes import arith, fir, fortran, func, llvm, types
from flang_passes import Builder, Value
from flang_passes import defining_op, type_of
from flang_passes.cuda.utils.sizes import size_of

_WORD_BYTES = 8
_ADDRESS = types.reference_to(types.I8)


class Words:
    """An array of words on the stack."""

    def __init__(self, builder: Builder, count: int) -> None:
        self._builder = builder
        self._array = fortran.temporary(builder, types.Array((max(count, 1),), types.I64))

    def address(self, index: int, type: types.Type = types.I64) -> Value:
        word = fir.CoordinateOf.create(
            self._builder,
            self._array,
            [arith.constant(self._builder, index)],
            base_type=self._array.type,
            result_type=types.reference_to(types.I64),
        )
        return fir.convert(self._builder, word.result, types.reference_to(type))

    def store(self, index: int, value: Value) -> None:
        type = type_of(value)
        # A reference to a reference is no type of FIR's.
        word = fir.convert(self._builder, value, types.I64) if types.is_reference(type) else value
        fir.store(self._builder, word, self.address(index, type_of(word)))


@dataclass(frozen=True)
class Parameter:
    """A number or an address, which is passed as it is."""

    type: types.Type

    @property
    def words(self) -> list[types.Type]:
        """The kernel's parameters for it."""
        return [self.type]

    def send(self, builder: Builder, value: Value, buffer: Words, at: int) -> None:
        buffer.store(at, value)

    def receive(self, builder: Builder, words: list[Value]) -> Value:
        return words[0]


@dataclass(frozen=True)
class _String(Parameter):
    @property
    def words(self) -> list[types.Type]:
        return [self._text, types.INDEX]

    @property
    def _text(self) -> types.Type:
        assert isinstance(self.type, types.Numbered)
        return types.reference_to(types.Character(self.type.number, None))

    def send(self, builder: Builder, value: Value, buffer: Words, at: int) -> None:
        parts = fir.Unboxchar.create(builder, value)
        for offset, part in enumerate(parts.results):
            buffer.store(at + offset, part)

    def receive(self, builder: Builder, words: list[Value]) -> Value:
        return fir.Emboxchar.create(builder, words[0], words[1], result_type=self.type).result


@dataclass(frozen=True)
class _Bytes(Parameter):
    """A descriptor, a complex or logical value, or a `value` argument that has an address."""

    count: int
    is_optional: bool
    """If so, one more word says whether it is present."""

    @property
    def words(self) -> list[types.Type]:
        # From a parameter that is an address, LLVM knows that the data is in global memory.
        first = _ADDRESS if isinstance(self.type, types.Box) else types.I64
        return [first, *[types.I64] * (self.count - 1 + self.is_optional)]

    @property
    def _data(self) -> types.Type:
        return self.type.element if isinstance(self.type, types.Pointer) else self.type

    def send(self, builder: Builder, value: Value, buffer: Words, at: int) -> None:
        target = buffer.address(at, self._data)
        if self.is_optional:
            is_present = fir.IsPresent.create(builder, value).result
            flag = arith.Extui.create(builder, is_present, result_type=types.I64)
            buffer.store(at + self.count, flag.result)
            if defining_op(value, fir.Absent):
                return
            builder = Builder.at_start(fir.if_then(builder, is_present).entry_block)
        fir.store(builder, value if self._data == self.type else fir.load(builder, value), target)

    def receive(self, builder: Builder, words: list[Value]) -> Value:
        copy = Words(builder, self.count)
        for index, word in enumerate(words[: self.count]):
            # Flang would tell LLVM that its own store changes no descriptor.
            address = fir.convert(builder, copy.address(index), types.LLVM_PTR)
            type = types.LLVM_PTR if type_of(word) == _ADDRESS else types.I64
            llvm.Store.create(builder, fir.convert(builder, word, type), address)
        value = copy.address(0, self._data)
        value = fir.load(builder, value) if self._data == self.type else value
        if not self.is_optional:
            return value
        is_present = arith.compare(builder, "ne", words[-1], arith.constant(builder, 0, types.I64))
        absent = fir.Absent.create(builder, result_type=self.type).result
        return arith.Select.create(builder, is_present, value, absent).result


def parameters_of(kernel: func.Func) -> list[Parameter]:
    """`kernel` is the host's stub or declaration, which has the arguments' attributes."""
    inputs = kernel.function_type.inputs
    attributes = kernel.arg_attrs or [{} for _ in inputs]
    return [_parameter(kernel, *each) for each in zip(inputs, attributes, strict=True)]


def _parameter(kernel: func.Func, type: types.Type, attributes: dict[str, Any]) -> Parameter:
    if types.is_boxchar(type):
        return _String(type)
    if isinstance(type, types.Pointer):
        # Only a `value` argument has no such attribute. Flang passes the address of a host copy.
        if "cuf.data_attr" in attributes or types.is_box_address(type):
            return Parameter(type)
        data = type.element
    elif isinstance(type, types.Integer | types.Float):
        return Parameter(type)
    else:
        data = type
    count = fortran.align_up(size_of(kernel, data).stride, _WORD_BYTES) // _WORD_BYTES
    may_be_absent = "fir.optional" in attributes and not types.is_trivial(type)
    return _Bytes(type, max(count, 1), may_be_absent)
