"""Attributes as Python values, both ways, by the kinds that the tables name.

| Attribute | Value |
|---|---|
| unit, bool | `bool` |
| integer, float, string | `int`, `float`, `str` |
| symbol reference | `Symbol` |
| type | a `types.Type` |
| enum | its word; for a set of bits, a tuple of words |
| array, dictionary | `list`, `dict` |
| another of Flang's | an `Attribute`; its only parameter, if the op's table names the attribute |
| any other | the `ir.Attribute` |
"""

from __future__ import annotations

import struct
from typing import Any

from mlir import ir

from flang_passes.dialects.ods.attribute_text import default_value
from flang_passes.dialects.ods.attributes import (
    Attribute,
    attribute_of,
    enum_attribute,
    enum_words,
    native_attribute,
)
from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import (
    DIALECTS,
    NUMBER_KINDS,
    SEGMENTS,
    Field,
    OpSpec,
    any_op_spec,
    attribute_spec,
    enum_spec,
    table,
)
from flang_passes.dialects.ods.type_parser import TypeParser, native_type, type_of, type_table
from flang_passes.dialects.types import Type
from flang_passes.ir import editing
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import caches
from flang_passes.ir.errors import EditError
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.symbols import Symbol, string_value, symbol_path

AnyType = ir.Type | Type | str
"""A type, its structure or its text."""

TYPED_CONSTANTS = ("arith.constant", "index.constant", "llvm.mlir.constant")
"""The ops whose `value` has the type of their result."""

_INTEGERS = ("i1", *NUMBER_KINDS)
_DENSE_ARRAYS: dict[str, Any] = {
    "array<i1>": ir.DenseBoolArrayAttr,
    "array<i32>": ir.DenseI32ArrayAttr,
    "array<i64>": ir.DenseI64ArrayAttr,
}
_NATURAL_KINDS = (
    (bool, "bool"),
    (int, "i64"),
    (float, "f64"),
    (str, "string"),
    (Symbol, "symbol"),
    (Type | ir.Type, "type"),
    (list, "[any]"),
    (dict, "dictionary"),
)


def to_type(type: AnyType, context: ir.Context) -> ir.Type:
    if isinstance(type, ir.Type):
        if type.context is not context:
            editing.check_context(context, type)
        return type
    if not isinstance(type, (Type, str)):
        raise TypeError(f"expected a type or its text, not {type!r}")
    known: dict[Type | str, ir.Type] = caches(context).setdefault("native types", {})
    if (native := known.get(type)) is not None:
        return native
    try:
        is_text = isinstance(type, str)
        structure = TypeParser(str(type), type_table(context)).whole_type() if is_text else type
        assert isinstance(structure, Type)
        return known.setdefault(type, native_type(structure, context))
    except ParseError as error:
        raise EditError(f"'{type}' is not a type: {error.message}") from None
    except NativeError:
        raise EditError(f"'{type}' is not a type") from None


def number_attribute(value: float, type: ir.Type) -> ir.Attribute:
    """An integer or a float of a type."""
    known: dict[Any, ir.Attribute] = caches(type.context).setdefault("numbers", {})
    if isinstance(type, ir.IntegerType | ir.IndexType):
        text = f"{value:d}" if isinstance(value, int) else ""
    elif value - value == 0:
        text = f"{value:.17e}"
    else:  # MLIR has no word for an infinity or a NaN, and only takes the bits.
        code = {"f16": ">e", "f32": ">f", "f64": ">d"}.get(str(type))
        text = f"0x{struct.pack(code, value).hex()}" if code else ""
    if (attribute := known.get((text, type))) is None:
        try:
            attribute = known[text, type] = ir.Attribute.parse(f"{text} : {type}", type.context)
        except NativeError:
            raise EditError(f"{value} is not a constant of type '{type}'") from None
    return attribute


def to_attribute(value: Any, context: ir.Context, kind: str = "any") -> ir.Attribute:
    """A Python value as an attribute of a kind, such as `[symbol]`.

    Without a kind it becomes the builtin attribute for it; an int is an `i64`. An `ir.Attribute`
    or an `Attribute` is taken as it is.
    """
    if isinstance(value, ir.Attribute):
        editing.check_context(context, value)
        return value
    if isinstance(value, Attribute):
        return native_attribute(value, context)
    if kind in ("any", "integer"):
        kind = next((k for cls, k in _NATURAL_KINDS if isinstance(value, cls)), kind)
    if kind in ("string", "name") and isinstance(value, str):
        return ir.StringAttr.get(value.encode(errors="surrogateescape"), context)
    if kind == "type":
        return ir.TypeAttr.get(to_type(value, context), context)
    if kind in _DENSE_ARRAYS:
        dense: ir.Attribute = _DENSE_ARRAYS[kind].get(list(value), context)
        return dense
    if kind[0] == "[" and not isinstance(value, str):
        return ir.ArrayAttr.get([to_attribute(v, context, kind[1:-1]) for v in value], context)
    if kind[0] == "#":
        return _dialect_attribute(kind[1:], value, context)
    if kind in (*_INTEGERS, "f64") and isinstance(value, int | float):
        return number_attribute(value, to_type(kind, context))
    if kind in ("symbol", "flat-symbol") and isinstance(value, str | Symbol):
        symbol = value if isinstance(value, Symbol) else Symbol((value,))
        return ir.Attribute.parse(str(symbol), context)
    if kind == "bool":
        return ir.BoolAttr.get(value, context)
    if kind == "unit":
        return ir.UnitAttr.get(context)
    if kind == "dictionary":
        return ir.DictAttr.get({k: to_attribute(v, context) for k, v in value.items()}, context)
    raise EditError(f"cannot make an attribute of kind '{kind}' from {value!r}")


def _dialect_attribute(name: str, value: Any, context: ir.Context) -> ir.Attribute:
    dialect = name.partition(".")[0]
    if isinstance(value, set | frozenset):
        value = tuple(sorted(value))
    try:
        if dialect not in DIALECTS:
            prefix = _upstream_enum(name).get("prefix", f"#{name}<")
            words = value if isinstance(value, str) else ", ".join(value) or "none"
            return ir.Attribute.parse(f"{prefix}{words}>", context)
        if value == () and (spec := attribute_spec(name)) is not None:
            (parameter,) = spec.parameters.values()
            value = enum_words(enum_spec(dialect, parameter.kind), 0)
        return native_attribute(enum_attribute(name, value), context)
    except ParseError as error:
        raise EditError(f"{value!r} is not a value of '#{name}': {error.message}") from None
    except NativeError:
        raise EditError(f"{value!r} is not a value of '#{name}'") from None


def _upstream_enum(name: str) -> dict[str, str]:
    found: dict[str, str] = table(name.partition(".")[0])["enum attributes"].get(name, {})
    return found


def to_own_attribute(
    spec: OpSpec | None, name: str, value: Any, context: ir.Context
) -> ir.Attribute | None:
    """None stands for the default, or else for absent. So does False for a unit attribute."""
    if spec is None or (field := spec.attributes.get(name)) is None:
        return None if value is None else to_attribute(value, context)
    # MLIR fills in the defaults of its own ops, but for the sizes of a list of lists.
    has_default = field.default is not None and (spec.dialect in DIALECTS or not field.default)
    if value is None and has_default:
        return to_attribute(_default(field), context, field.kind)
    if value is None or (value is False and field.kind == "unit"):
        return None
    if field.kind.startswith("enum:") and isinstance(value, str | int):
        enum = enum_spec(spec.dialect, field.kind)
        if isinstance(value, str) and value not in enum.cases:
            raise EditError(f"'{name}' cannot be '{value}'; it is one of: {', '.join(enum.cases)}")
        number = enum.cases[value] if isinstance(value, str) else int(value)
        return to_attribute(number, context, enum.type)
    return to_attribute(value, context, field.kind)


def set_attribute(op: AnyOp, name: str, value: Any) -> None:
    """Set an attribute from a Python value. None removes it, or restores its default."""
    op = live(op)
    if name == "value" and op.name in TYPED_CONSTANTS and isinstance(value, int | float):
        value = number_attribute(value, op.result.type)
    editing.set_attribute(op, name, to_own_attribute(any_op_spec(op.name), name, value, op.context))


def remove_attribute(op: AnyOp, name: str) -> None:
    """Remove an attribute if it is there, even one that has a default."""
    editing.set_attribute(op, name, None)


def _default(field: Field) -> Any:
    if field.default is None:
        return False if field.kind == "unit" else None
    return default_value("number" if field.kind in _INTEGERS else field.kind, field.default)


def own_attribute(op: ir.Operation, spec: OpSpec, name: str) -> Any:
    """An attribute that the op's table lists: its value, else its default, else None."""
    field = spec.attributes[name]
    if (native := op.attributes.get(name)) is None:
        return _default(field)
    known: dict[tuple[str, ir.Attribute], Any] = caches(op.context).setdefault("values", {})
    if (value := known.get((field.kind, native))) is None:
        value = to_value(native, field.kind, spec.dialect)
        if not isinstance(value, list | dict):  # The caller may change those.
            known[field.kind, native] = value
    return value


def get_attribute(op: AnyOp, name: str) -> Any:
    """Any attribute of an op as a Python value. None if it is absent and has no default."""
    op = live(op)
    if (spec := any_op_spec(op.name)) is not None and name in spec.attributes:
        return own_attribute(op, spec, name)
    return None if (native := op.attributes.get(name)) is None else to_value(native)


def discardable_attributes(op: AnyOp) -> dict[str, ir.Attribute]:
    """The attributes that are not the op's own, and so can be put on an op of another kind."""
    op = live(op)
    spec = any_op_spec(op.name)
    own = {SEGMENTS, *(spec.attributes if spec else ())}
    return {name: value for name, value in op.attributes.items() if name not in own}


def to_value(native: Any, kind: str = "any", dialect: str = "") -> Any:
    """An attribute as a Python value. Only an enum may need its kind."""
    if isinstance(native, ir.StringAttr):
        return string_value(native)
    if isinstance(native, ir.OpaqueAttr) and (structured := attribute_of(native)) is not None:
        # A bare parameter could not be written back where no table says what it belongs to.
        is_single = kind[0] == "#" and len(_parameters(structured)) == 1
        return structured.value if is_single else structured
    if isinstance(native, ir.TypeAttr):
        return type_of(native.value)
    if isinstance(native, ir.UnitAttr):
        return True
    if isinstance(native, ir.BoolAttr | ir.FloatAttr):
        return native.value
    if isinstance(native, ir.IntegerAttr):
        # From the text, because the bindings abort on a value of more than 64 bits.
        number = int(str(native).partition(" ")[0])
        return _enum_word(dialect, kind, number) if kind.startswith("enum:") else number
    if isinstance(native, ir.SymbolRefAttr | ir.FlatSymbolRefAttr):
        return Symbol(tuple(symbol_path(native)))
    if isinstance(native, ir.ArrayAttr):
        inner = kind[1:-1] if kind[0] == "[" else "any"
        return [to_value(attribute_at(native, index), inner) for index in range(len(native))]
    if isinstance(native, ir.DenseBoolArrayAttr | ir.DenseI32ArrayAttr | ir.DenseI64ArrayAttr):
        return list(native)
    if isinstance(native, ir.DictAttr):
        return {native[i].name: to_value(native[i].attr) for i in range(len(native))}
    if kind[0] == "#" and (enum := _upstream_enum(kind[1:])):
        words = str(native)[len(enum["prefix"]) : -1]
        return tuple(words.split(enum["separator"])) if enum["separator"] else words
    return native


def attribute_at(entries: Any, key: str | int) -> ir.Attribute | None:
    """An entry of an op's attributes or of an array, or None if it is absent.

    Also None for a dense array of complex numbers, which the bindings cannot hand over.
    """
    try:
        found: ir.Attribute | None = entries.get(key) if isinstance(key, str) else entries[key]
    except TypeError:
        return None
    return found


def _parameters(attribute: Attribute) -> dict[str, Field]:
    spec = attribute_spec(attribute.name)
    return {} if spec is None else spec.parameters


def _enum_word(dialect: str, kind: str, number: int) -> str | int:
    return next((word for word, n in enum_spec(dialect, kind).cases.items() if n == number), number)
