"""Signed integer arithmetic that is folded as it is built."""

from __future__ import annotations

from mlir import ir

from flang_passes.analysis.value_bounds import is_signless, known_integer, width_of, wrap
from flang_passes.dialects import arith, fir
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import Value

Term = int | Value
"""A number gets its `arith.constant` only when an op needs it."""


def convert_integer(builder: Builder, value: Value, type: ir.Type) -> Value:
    """An integer or an index as another one, with its sign."""
    if value.type == type or not (is_signless(value.type) and is_signless(type)):
        return fir.convert(builder, value, type)
    if isinstance(value.type, ir.IndexType) or isinstance(type, ir.IndexType):
        name = "arith.index_cast"
    else:
        name = "arith.extsi" if width_of(value.type) < width_of(type) else "arith.trunci"
    return builder.create(name, [value], results=[type]).result


class Arithmetic:
    """Works in one type, `index` unless another is given.

    Unless it `may_wrap`, the caller knows that no result overflows, and the ops promise `nsw`.
    """

    def __init__(
        self, builder: Builder, type: ir.Type | None = None, *, may_wrap: bool = False
    ) -> None:
        self.builder = builder
        self.may_wrap = may_wrap
        self.type = ir.IndexType.get(builder.context) if type is None else type

    def term(self, term: Term) -> Term:
        """A term of any integer type, in this one."""
        if isinstance(term, int) or term.type == self.type:
            return term
        number = known_integer(term)
        return convert_integer(self.builder, term, self.type) if number is None else number

    def value(self, term: Term) -> Value:
        term = self.term(term)
        if not isinstance(term, int):
            return term
        return arith.constant(self.builder, wrap(term, width_of(self.type)), self.type)

    def add(self, left: Term, right: Term) -> Term:
        a, b = known_integer(left), known_integer(right)
        if a is not None and b is not None:
            return a + b
        return left if b == 0 else right if a == 0 else self._with_flags("addi", left, right)

    def subtract(self, left: Term, right: Term) -> Term:
        a, b = known_integer(left), known_integer(right)
        if a is not None and b is not None:
            return a - b
        return left if b == 0 else self._with_flags("subi", left, right)

    def multiply(self, left: Term, right: Term) -> Term:
        a, b = known_integer(left), known_integer(right)
        if a is not None and b is not None:
            return a * b
        return left if b == 1 else right if a == 1 else self._with_flags("muli", left, right)

    def divide(self, left: Term, right: Term) -> Term:
        """Rounds towards zero."""
        a, b = known_integer(left), known_integer(right)
        if a is not None and b:
            return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return left if b == 1 else self._create("divsi", left, right)

    def divide_unsigned(self, left: Term, right: Term) -> Term:
        return left if known_integer(right) == 1 else self._create("divui", left, right)

    def remainder(self, left: Term, right: Term) -> Term:
        return 0 if known_integer(right) == 1 else self._create("remsi", left, right)

    def maximum(self, left: Term, right: Term) -> Term:
        a, b = known_integer(left), known_integer(right)
        return self._create("maxsi", left, right) if a is None or b is None else max(a, b)

    def minimum(self, left: Term, right: Term) -> Term:
        a, b = known_integer(left), known_integer(right)
        return self._create("minsi", left, right) if a is None or b is None else min(a, b)

    def direction(self, term: Term) -> Term:
        """-1 for a negative term, else 1."""
        return self.select(self.is_less(term, 0), -1, 1)

    def is_less(self, left: Term, right: Term) -> bool | Value:
        a, b = known_integer(left), known_integer(right)
        if a is not None and b is not None:
            return a < b
        return arith.compare(self.builder, "slt", self.value(left), self.value(right))

    def select(self, condition: bool | Value, if_true: Term, if_false: Term) -> Term:
        if isinstance(condition, bool):
            return if_true if condition else if_false
        choices = self.value(if_true), self.value(if_false)
        return arith.Select.create(self.builder, condition, *choices).result

    def _with_flags(self, name: str, left: Term, right: Term) -> Value:
        return self._create(name, left, right, None if self.may_wrap else {"overflowFlags": "nsw"})

    def _create(
        self, name: str, left: Term, right: Term, attributes: dict[str, str] | None = None
    ) -> Value:
        values = [self.value(left), self.value(right)]
        return self.builder.create(f"arith.{name}", values, attributes=attributes).result
