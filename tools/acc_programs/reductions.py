"""Reduction variables of each type, operator and shape, with arithmetic that is exact."""

from __future__ import annotations

from typing import NamedTuple

from acc_programs.writer import Writer

INTEGERS = ("integer(1)", "integer(2)", "integer(4)", "integer(8)")
REALS = ("real(4)", "real(8)")
COMPLEX = ("complex(4)", "complex(8)")
LOGICALS = ("logical(1)", "logical(4)")


class Operator(NamedTuple):
    name: str
    types: tuple[str, ...]
    first: str
    update: str
    """`{s}` is the variable, `{v}` a value below 61, and `{k}` the variable's kind."""


OPERATORS = (
    Operator("+", INTEGERS[2:] + REALS, "3", "{s} + {v}"),
    Operator("+", INTEGERS[2:] + REALS, "3", "{s} - {v}"),
    Operator("+", COMPLEX, "(1, 2)", "{s} + cmplx({v}, 1, {k})"),
    Operator("*", INTEGERS + REALS, "3", "{s}*merge(-1, 1, {v} < 30)"),
    Operator("*", COMPLEX, "(1, 2)", "{s}*merge((0, 1), (1, 0), {v} < 30)"),
    Operator("max", INTEGERS, "-99", "max({s}, int(-2 - {v}, {k}))"),
    Operator("min", INTEGERS, "99", "min(int(2 + {v}, {k}), {s})"),
    Operator("max", REALS, "-99", "max({s}, real(-2 - {v}, {k}))"),
    Operator("min", REALS, "99", "min({s}, real(2 + {v}, {k}))"),
    Operator("max", REALS, "-infinity", "max({s}, real(-infinity, {k}))"),
    Operator("min", REALS, "infinity", "min({s}, real(infinity, {k}))"),
    Operator("iand", INTEGERS, "-2", "iand({s}, int(not(ishft(1, {v}/13)), {k}))"),
    Operator("ior", INTEGERS, "64", "ior({s}, int(ishft(1, {v}/13), {k}))"),
    Operator("ieor", INTEGERS, "5", "ieor({s}, int({v}, {k}))"),
    Operator(".and.", LOGICALS, ".true.", "{s} .and. {v} /= 7"),
    Operator(".or.", LOGICALS, ".false.", "{s} .or. {v} == 7"),
    Operator(".eqv.", LOGICALS, ".false.", "{s} .eqv. {v} < 30"),
    Operator(".neqv.", LOGICALS, ".true.", "{s} .neqv. {v} < 30"),
)
AS_INTEGER = {
    "integer": "int({s})",
    "real": "merge(-1, int(max(min(dble({s}), 1d9), -1d9)), abs({s}) > huge({s}))",
    "complex": "int(real({s}) - 3*aimag({s}))",
    "logical": "merge(1, 0, {s})",
}
SHAPES = {
    "scalar": 8,
    "allocatable scalar": 1,
    "array": 2,
    "allocatable": 2,
    "section": 2,
    "large": 0.3,
}


class Reduction(NamedTuple):
    name: str
    clause: str
    statement: str


def reduction(writer: Writer, *, any_shape: bool) -> Reduction:
    """Declare, set and print a new variable, and say how to reduce into it."""
    operator = writer.pick(*OPERATORS)
    type_ = writer.pick(*operator.types)
    category, kind = type_.rstrip(")").split("(")
    shape = writer.weighted(SHAPES) if any_shape else "scalar"
    is_scalar, low = shape.endswith("scalar"), writer.pick(1, 1, -2)
    extent = writer.large_extent if shape == "large" else 8
    bounds = "" if is_scalar else f"({low}:{low + extent - 1})"
    setup = writer.work.setup
    if shape.startswith("allocatable"):
        attribute = writer.pick("allocatable", "allocatable", "pointer")
        name = writer.local("r", f"{type_}, {attribute}", "" if is_scalar else "(:)")
        setup.append(f"allocate({name}{bounds})")
    else:
        name = writer.local("r", type_ + ", save" * (shape == "large"), bounds)
    first, update = operator.first, operator.update
    if "infinity" in first:
        infinity = writer.local("infinity", "real")
        setup.append(f"{infinity} = transfer(opaque(int(z'7f800000')), 1.0)")
        first, update = (text.replace("infinity", infinity) for text in (first, update))
    setup.append(f"{name} = {first}")
    result = AS_INTEGER[category].format(s=name if is_scalar else f"{name}({low}:{low + 7})")
    if is_scalar:
        writer.show(name, result)
    else:
        writer.work.results.append(f"call show_array('{name}', {result}, 8)")
    listed = f"{name}({low + 2}:{low + 5})" if shape == "section" else name
    target = name if is_scalar else f"{name}({low + 2} + {writer.value(modulus=4)})"
    statement = f"{target} = {update.format(s=target, v=writer.value(modulus=61), k=kind)}"
    return Reduction(name, f"reduction({operator.name}:{listed})", statement)
