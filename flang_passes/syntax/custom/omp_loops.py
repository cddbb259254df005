"""OpenMP's loop nests, canonical loops with their transformations, and iterators."""

from __future__ import annotations

from flang_passes.dialects.types import INDEX, Plain
from flang_passes.syntax.form import Argument, Form, dense_array, dense_items
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer, argument_text

_LOOP_HANDLE = Plain("!omp.cli", "")


@parses("omp.loop_nest")
def _parse_nest(p: OpParser, op: Form) -> None:
    def bounds(keyword: str, group: str) -> None:
        p.expect(keyword)
        p.bounds(op, group, [type] * len(counters))

    counters = p.listed("(", lambda: p.argument(INDEX), ")")
    type = p.colon_type()
    bounds("=", "loop_lower_bounds")
    bounds("to", "loop_upper_bounds")
    p.optional_unit(op, "inclusive", "loop_inclusive")
    bounds("step", "loop_steps")
    if p.accept("collapse") and (count := p.enclosed("(", p.integer, ")")) > 1:
        op.attributes["collapse_num_loops"] = f"{count} : i64"
    if p.accept("tiles"):
        sizes = p.enclosed("(", lambda: p.commas(p.integer), ")")
        op.attributes["tile_sizes"] = dense_array("i64", sizes)
    p.region(op, "region", [counter._replace(type=type) for counter in counters])
    p.optional_dictionary(op)


@prints("omp.loop_nest")
def _print_nest(w: Writer, op: Form) -> None:
    body = op.regions["region"]
    (type,) = {*op.operand_types(), *[counter.type for counter in body.arguments]}
    lower, upper, steps = (", ".join(op.operands[group]) for group in op.spec.operands)
    w.write(f" ({', '.join([counter.name for counter in body.arguments])}) : {type}")
    w.write(f" = ({lower}) to ({upper}) {'inclusive ' * op.has('loop_inclusive')}step ({steps}) ")
    if op.has("collapse_num_loops") and (n := int(w.short_attribute(op, "collapse_num_loops"))) > 1:
        w.write(f"collapse({n}) ")
    if sizes := dense_items(op.attributes.get("tile_sizes")):
        w.write(f"tiles({', '.join(map(str, sizes))}) ")
    w.region(body, arguments=False)
    # LLVM 22 reads other attributes here, but loses them in printing.
    w.dictionary(op, op.spec.attributes)


@parses("omp.canonical_loop")
def _parse_canonical(p: OpParser, op: Form) -> None:
    if p.at("("):
        op.add("cli", p.enclosed("(", p.value, ")"), _LOOP_HANDLE)
    counter = p.argument()
    p.expect("in", "range")
    op.add("tripCount", p.enclosed("(", p.value, ")"), counter.type)
    p.region(op, "region", [counter])
    p.optional_dictionary(op)


@prints("omp.canonical_loop")
def _print_canonical(w: Writer, op: Form) -> None:
    body = op.regions["region"]
    (counter,) = body.arguments
    w.write(*[f"({handle})" for handle in op.operands["cli"]])
    w.write(f" {counter.name} : {counter.type} in range({op.operands['tripCount'][0]}) ")
    w.region(body, arguments=False, entry_name="^body_entry")
    w.dictionary(op)


@parses("omp.unroll_heuristic", "omp.unroll_full", "omp.unroll_partial")
def _parse_unroll(p: OpParser, op: Form) -> None:
    op.add("applyee", p.enclosed("(", p.value, ")"), _LOOP_HANDLE)
    if p.accept("->"):
        p.expect("(", ")")
    p.optional_dictionary(op)


@prints("omp.unroll_heuristic", "omp.unroll_full", "omp.unroll_partial")
def _print_unroll(w: Writer, op: Form) -> None:
    w.write(f"({op.operands['applyee'][0]})")
    w.dictionary(op)


@parses("omp.LoopTransformClis")
def _parse_handles(p: OpParser, op: Form, generatees: str, applyees: str) -> None:
    if not p.at("<"):
        op.operands[generatees] = p.listed("(", p.value, ")")
    p.expect("<", "-")
    op.operands[applyees] = p.listed("(", p.value, ")")


@prints("omp.LoopTransformClis")
def _print_handles(w: Writer, op: Form, generatees: str, applyees: str) -> None:
    if op.has(generatees):
        w.write(f"({', '.join(op.operands[generatees])})")
    w.write(f" <- ({', '.join(op.operands[applyees])})")


@parses("omp.IteratorHeader")
def _parse_iterator(p: OpParser, op: Form, region: str, lower: str, upper: str, step: str) -> None:
    def counter() -> Argument:
        untyped = p.argument(INDEX)
        if not p.accept(":"):
            return untyped
        return Argument(untyped.name, p.type(), p.location() or untyped.location)

    def bounds() -> None:
        for group, keyword in (lower, "to"), (upper, "step"):
            op.operands[group].append(p.value())
            p.expect(keyword)
        op.operands[step].append(p.value())

    counters = p.commas(counter)
    p.expect(")", "=", "(")
    start = p.pos
    p.commas(bounds)
    if len(op.operands[step]) != len(counters):
        p.fail(f"expected {len(counters)} ranges, one for each induction variable", start)
    p.expect(")")
    for group in lower, upper, step:
        op.types[group] = [argument.type for argument in counters]
    p.region(op, region, counters)


@prints("omp.IteratorHeader")
def _print_iterator(w: Writer, op: Form, region: str, *groups: str) -> None:
    body = op.regions[region]
    types = [counter.type for counter in body.arguments]
    if not types or any(op.types[group] != types for group in groups):
        raise ValueError("ranges that do not match the induction variables")
    ranges = zip(*[op.operands[group] for group in groups], strict=True)
    w.write(", ".join([argument_text(counter) for counter in body.arguments]), ") = (")
    w.write(", ".join([f"{lower} to {upper} step {step}" for lower, upper, step in ranges]), ") ")
    w.region(body, arguments=False)
