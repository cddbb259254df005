"""The OpenMP clauses that are new or were respelt after LLVM 22."""

from __future__ import annotations

from flang_passes.dialects.types import I32, I64
from flang_passes.syntax.form import UNIT, Form, array
from flang_passes.syntax.hooks import after_reading, parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_TYPED_STEPS = "omp-linear"
_TYPED_ALLOCATOR = "omp-allocator-type"
_LINEAR_MODIFIERS = ("val", "ref", "uval")


@parses("omp.LinearClause")
def _parse_linear(p: OpParser, op: Form, group: str, steps: str, modifiers: str) -> None:
    """LLVM 22's `%x = %step : type`, or `%x : type = %step : type`, perhaps inside `val()`."""

    def variable_and_step() -> None:
        variable = p.value()
        if p.accept("="):
            op.add(steps, p.value(), I32)
            op.add(group, variable, p.colon_type())
        else:
            op.add(group, variable, p.colon_type())
            p.met(_TYPED_STEPS)
            p.expect("=")
            p.typed_value(op, steps)

    def entry() -> str:
        if p.next_word() not in _LINEAR_MODIFIERS:
            variable_and_step()
            return UNIT
        modifier = p.word()
        p.enclosed("(", variable_and_step, ")")
        return f"#omp<linear_modifier({modifier})>"

    op.attributes[modifiers] = array(p.commas(entry))


@after_reading("omp.wsloop", "omp.simd", "omp.declare_simd")
def _drop_absent_modifiers(p: OpParser, op: Form) -> None:
    if op.attributes.get("linear_modifiers") == array([UNIT] * len(op.operands["linear_vars"])):
        del op.attributes["linear_modifiers"]


@prints("omp.LinearClause")
def _print_linear(w: Writer, op: Form, group: str, steps: str, modifiers: str) -> None:
    variables = op.typed(group)
    words = w.items(op.attributes.get(modifiers)) or [UNIT] * len(variables)
    entries = []
    for (value, type), (step, step_type), word in zip(
        variables, op.typed(steps), words, strict=True
    ):
        if w.spelling.has(_TYPED_STEPS):
            text = f"{value} : {type} = {step} : {step_type}"
        else:
            text = f"{value} = {step} : {type}"
        entries.append(text if word == UNIT else f"{w.value(word)}({text})")
    w.entries(entries)


@parses("omp.Affinity")
def _parse_affinity(p: OpParser, op: Form, iterated: str, plain: str) -> None:
    def entry() -> None:
        value, type = p.value(), p.colon_type()
        op.add(iterated if type.name == "!omp.iterated" else plain, value, type)

    p.commas(entry)


@parses("omp.Uniform")
def _parse_uniform(p: OpParser, op: Form, group: str) -> None:
    p.commas(lambda: p.typed_value(op, group))


@parses("omp.Allocator")
def _parse_allocator(p: OpParser, op: Form, group: str) -> None:
    value = p.value()
    if typed := p.at(":"):
        p.met(_TYPED_ALLOCATOR)
    op.add(group, value, p.colon_type() if typed else I64)


@prints("omp.Affinity", "omp.Uniform")
def _print_typed_values(w: Writer, op: Form, *groups: str) -> None:
    w.write(", ".join(f"{value} : {type}" for group in groups for value, type in op.typed(group)))


@prints("omp.Allocator")
def _print_allocator(w: Writer, op: Form, group: str) -> None:
    ((value, type),) = op.typed(group)
    w.write(f"{value} : {type}" if w.spelling.has(_TYPED_ALLOCATOR) else value)
