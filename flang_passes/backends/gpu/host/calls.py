"""Calls of the runtime. Each argument is a word of 64 bits, and so is each result."""

from __future__ import annotations

from collections.abc import Sequence

from flang_passes import arith, fir, fortran, llvm, types
from flang_passes import Builder, Value
from flang_passes import declare_function, owner_of, position_of, symbols, type_of

Word = int | str | Value
"""A number, an address, or a string, which stands for its address."""

_PREFIX = "__tgt_acc_"
_IMAGE = "__flang_py_image"


def call(builder: Builder, name: str, *arguments: Word) -> None:
    _call(builder, name, arguments, [])


def ask(builder: Builder, name: str, *arguments: Word) -> Value:
    """Call a function that has a result."""
    return _call(builder, name, arguments, [types.I64])[0]


def _call(
    builder: Builder, name: str, arguments: Sequence[Word], results: list[types.Type]
) -> list[Value]:
    words = [word(builder, argument) for argument in arguments]
    declare_function(owner_of(builder.block), _PREFIX + name, [types.I64] * len(words), results)
    return list(fir.call(builder, _PREFIX + name, words, results).results)


def word(builder: Builder, value: Word) -> Value:
    if isinstance(value, int):
        return arith.constant(builder, value, types.I64)
    if isinstance(value, str):
        value = fortran.string_literal(builder, f"{value}\0")
    if isinstance(type := type_of(value), types.Float):
        value = arith.Bitcast.create(builder, value, result_type=types.Integer(type.width)).result
    return fir.convert(builder, value, types.I64)


def array(builder: Builder, words: Sequence[Word]) -> Word:
    """The address of a temporary that holds these words. Null if there are none."""
    if not words:
        return 0
    type = types.Array((len(words),), types.I64)
    slot = fortran.temporary(builder, type)
    for index, value in enumerate(words):
        place = fir.CoordinateOf.create(
            builder,
            slot,
            [arith.constant(builder, index)],
            base_type=slot.type,
            result_type=types.reference_to(types.I64),
        )
        fir.store(builder, word(builder, value), place.result)
    return slot


def position(builder: Builder) -> Word:
    """The source line of the builder's code, for the runtime's messages."""
    place = position_of(builder.location)
    return 0 if place is None else f"{place.file}:{place.line}"


def image(builder: Builder) -> Value:
    """The address of the device's code, which the link step defines."""
    table = builder.symbol_table
    if symbols(table).lookup(table, _IMAGE) is None:
        llvm.MlirGlobal.create(
            Builder.at_end(table.regions[0].blocks[0], builder.location),
            sym_name=_IMAGE,
            global_type=types.I8,
            linkage="external",
        )
    address = llvm.MlirAddressof.create(builder, global_name=_IMAGE).result
    return llvm.Ptrtoint.create(builder, address, result_type=types.I64).result
