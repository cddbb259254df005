"""Constants of `f80` and `f128`, which are Fortran's `real(10)` and `real(16)`.

MLIR prints them in decimal, but reads a decimal constant through a double. Only its hexadecimal
notation keeps every bit. So whatever a double cannot hold is respelled in that, both in the text
that MLIR is given and in the text that it prints.
"""

from __future__ import annotations

import decimal
import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from flang_passes.ir.strings import STRING
from flang_passes.syntax.parse.translation import Edit

_DECIMAL = re.compile(r"(?<![\w$.%^#!@-])(?:-[ \t]*)?\d+\.\d*(?:[eE][-+]?\d+)?", re.ASCII)
_TYPE = r"[\w!$.-]+(?:\s*<[^>\"]{0,500})?"
_CONSTANTS = re.compile(
    rf"{STRING.pattern}"
    rf"|(?P<typed>{_DECIMAL.pattern}|(?:dense|sparse)\s*<[^>\"]*>)(?=\s*:\s*(?P<type>{_TYPE}))"
    r"|array\s*<\s*(?P<element>[\w!$.-]+)\s*:(?P<array>[^>\"]*)"
    # The initial value of a `memref.global` has its type before it.
    rf"|:\s*(?=(?P<memref>{_TYPE}))[^=:\"\n]{{0,500}}=\s*(?P<initial>dense\s*<[^>\"]*>)(?!\s*:)",
    re.ASCII,
)
_WIDE_TYPE = re.compile(
    r"(?:(?:tensor|vector|memref)\s*<[\s\dx\[\]]*(?:complex\s*<\s*)?)?f(80|128)\b"
)

_SIGNIFICANT_BITS = {80: 64, 128: 113}
_BIAS = 16383
# Enough digits to round any constant correctly, and bounds that keep absurd ones cheap.
_DIGITS = decimal.Context(12_000, decimal.ROUND_05UP, Emin=-5000, Emax=5000, traps=[])


def edits(text: str, start: int, end: int, expand: Callable[[str], str]) -> Iterator[Edit]:
    """What makes the wide constants in a span exact. `expand` replaces the aliases in a type."""
    for found in _CONSTANTS.finditer(text, start, end):
        type = found["type"] or found["element"] or found["memref"]
        if type and (wide := _WIDE_TYPE.match(expand(type))):
            values = "typed" if found["type"] else "array" if found["element"] else "initial"
            for number in _DECIMAL.finditer(text, *found.span(values)):
                if exact := _hexadecimal("".join(number[0].split()), int(wide[1])):
                    yield Edit(number.start(), number.end(), exact)


def _hexadecimal(number: str, width: int) -> str | None:
    """The bits of the nearest value of that width. None if a double gives the same value."""
    written = _DIGITS.create_decimal(number)
    if not written:
        return None
    precision, magnitude = _SIGNIFICANT_BITS[width], abs(Fraction(written))
    exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
    if magnitude < Fraction(2) ** exponent:
        exponent -= 1
    exponent = max(exponent, 1 - _BIAS)
    last_place = Fraction(2) ** (exponent - precision + 1)
    significand = round(magnitude / last_place)
    double = abs(float(number))
    if math.isfinite(double) and Fraction(double) == significand * last_place:
        return None
    if significand == 1 << precision:
        significand, exponent = significand // 2, exponent + 1
    if exponent > _BIAS:
        return None  # Infinity, as through a double.
    is_normal = significand >= 1 << (precision - 1)
    biased = exponent + _BIAS if is_normal else 0
    sign = 0x8000 if written < 0 else 0
    # Both types end in `width - 16` bits of significand; only f80 stores the leading one.
    stored = significand % (1 << (width - 16))
    return f"0x{sign | biased:04X}{stored:0{(width - 16) // 4}X}"
