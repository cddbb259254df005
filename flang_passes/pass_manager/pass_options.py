"""The options of a pass: the fields of its class, read from and written as `name=value` text."""

from __future__ import annotations

import dataclasses
import re
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from flang_passes.ir.errors import Error, did_you_mean
from flang_passes.pass_manager.base import Pass
from flang_passes.pass_manager.plugins import PluginCrash

BOOLEANS = {"true": True, "1": True, "false": False, "0": False}

_TOKEN = r"""(?s)"[^"]*"|'[^']*'|."""


def fields(cls: type[Pass]) -> dict[str, dataclasses.Field[Any]]:
    """The fields of a pass, by the names of their options."""
    return {
        field.name.replace("_", "-"): field
        for field in dataclasses.fields(cls)
        if field.init and field.name not in ("name", "anchor")
    }


def is_required(field: dataclasses.Field[Any]) -> bool:
    return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING


def type_of(cls: type[Pass], field: dataclasses.Field[Any]) -> Any:
    """The type of an option's values; `T | None` counts as `T`."""
    try:
        hint = get_type_hints(cls)[field.name]
    except NameError as error:
        raise Error(f"cannot tell the types of the options of '{cls.name}': {error}") from None
    if get_origin(hint) in (Union, UnionType):
        kinds = [kind for kind in get_args(hint) if kind is not NoneType]
        return kinds[0] if len(kinds) == 1 else hint
    return hint


def choices(kind: Any) -> dict[str, Any]:
    """The values of an enum or a `Literal`, by their text; nothing for another type."""
    if get_origin(kind) is Literal:
        return {value_text(value): value for value in get_args(kind)}
    if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Enum):
        return {value_text(member): member for member in kind}
    return {}


def configure(cls: type[Pass], text: str) -> Pass:
    """The pass with the options of a text like `limit=3 names=a,b verbose`."""
    known, values = fields(cls), dict[str, Any]()
    for setting in filter(None, _split(text, " \t\r\n")):
        name, equals, value = setting.partition("=")
        if name not in known:
            hint = did_you_mean(name, known) or f"; it has: {', '.join(known) or 'none'}"
            raise Error(f"pass '{cls.name}' has no option '{name}'{hint}")
        field = known[name]
        kind = type_of(cls, field)
        try:
            if not equals and kind is not bool:
                raise ValueError("a value is needed")
            parsed = _value(kind, value) if equals else True
        except ValueError as error:
            raise Error(f"option '{name}' of pass '{cls.name}': {error}") from None
        if field.name in values and isinstance(parsed, list | tuple):
            parsed = values[field.name] + parsed
        values[field.name] = parsed
    for name, field in known.items():
        if is_required(field) and field.name not in values:
            raise Error(f"pass '{cls.name}' needs the option '{name}'")
    try:
        return cls(**values)
    except Error:
        raise
    except Exception as error:
        raise PluginCrash(f"cannot create pass '{cls.name}'") from error


def options_text(instance: Pass, *, defaults: bool = True) -> str:
    """What `configure` reads back as the same pass."""
    values = {
        name: getattr(instance, field.name)
        for name, field in fields(type(instance)).items()
        if defaults or getattr(instance, field.name) != field.default
    }
    return " ".join(
        f"{name}={value_text(v)}" for name, v in sorted(values.items()) if v is not None
    )


def value_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(value_text, value)) + "}"
    if isinstance(value, Enum):
        return value.name.lower().replace("_", "-")
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    if re.fullmatch(r"""[^\s,{}"']+""", text):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


def _value(kind: Any, text: str) -> Any:
    if get_origin(kind) in (list, tuple):
        items = _unwrapped(text, "{}")
        return get_origin(kind)(
            _value(get_args(kind)[0], item.strip()) for item in _split(items, ",") if items.strip()
        )
    text = _unwrapped(text, "{}", '""', "''")
    if kind is str:
        return text
    if kind in (int, float):
        try:
            return int(text, 16 if "0x" in text else 10) if kind is int else float(text)
        except ValueError:
            raise ValueError(
                f"'{text}' is not {'an integer' if kind is int else 'a number'}"
            ) from None
    if kind is bool:
        if text.lower() not in BOOLEANS:
            raise ValueError(f"'{text}' is not true or false")
        return BOOLEANS[text.lower()]
    if not (allowed := choices(kind)):
        raise ValueError(f"a value of type {kind} cannot be given as text")
    if text not in allowed:
        raise ValueError(
            f"'{text}' is not one of {', '.join(allowed)}{did_you_mean(text, allowed)}"
        )
    return allowed[text]


def _unwrapped(text: str, *pairs: str) -> str:
    """The text without the quotes or braces around the whole of it."""
    if len(text) > 1 and text[0] + text[-1] in pairs and len(_split(text, ",")) == 1:
        return text[1:-1]
    return text


def _split(text: str, separators: str) -> list[str]:
    """Cut at the separators that are outside quotes and braces."""
    pieces, start, depth = [], 0, 0
    for token in re.finditer(_TOKEN, text) if text else ():
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0 or token[0] in ('"', "'"):
            raise Error(f"unbalanced {token[0]!r} in the pass options `{text}`")
        if not depth and token[0] in separators:
            pieces.append(text[start : token.start()])
            start = token.end()
    if depth:
        raise Error(f"unbalanced '{{' in the pass options `{text}`")
    return [*pieces, text[start:]]
