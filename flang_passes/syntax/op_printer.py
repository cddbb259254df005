"""One op of Flang's dialects, from MLIR's generic print of it to the form that is wanted."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mlir import ir

from flang_passes.dialects.spec import SEGMENTS, OpSpec, attribute_spec, group_sizes, op_spec
from flang_passes.dialects.type_parser import MAIN_TYPES, type_table
from flang_passes.ir.lexer import ParseError
from flang_passes.syntax import custom
from flang_passes.syntax.form import Body, Form, array, dense_array, dense_items, dictionary_text
from flang_passes.syntax.format_printer import format_printer
from flang_passes.syntax.native import NativeParser
from flang_passes.syntax.writer import REGION, NeedsMain, Writer

_OPERANDS = re.compile(r"\(([^)]*)\)(?:\[([^\]]*)\])? *")
_MALFORMED = (LookupError, ValueError, ParseError)


def outline(label: str, last: str) -> str:
    """All that an op's own text depends on in one of its regions, if that has a block.

    `label` is the line that opens the entry block, and `last` the generic form of the last op.
    """
    name, _, rest = last.partition('"')[2].partition('"')
    arguments = label[label.index("(") : -2] if "(" in label else ""
    return f"{name} {rest.startswith('() :'):d} {arguments}"


class OpPrinter:
    def __init__(self, context: ir.Context, *, main: bool, generic: bool) -> None:
        self.main = main
        self.generic = generic
        self.parser = NativeParser("", type_table(context))

    def text(self, name: str, rest: str) -> str:
        """An op from its name on. In `rest`, each region is its outline between `REGION` marks."""
        before, *outlines = rest.split(REGION)
        rest = before + (outlines.pop() if outlines else "")
        bodies = [self._body(index, text) for index, text in enumerate(outlines)]
        # An op that does not fit its custom form is still printed, and loses nothing.
        if spec := op_spec(name):
            for generic in dict.fromkeys([self.generic or spec.format is None, True]):
                try:
                    return self._text(spec, rest, bodies, generic)
                except _MALFORMED:
                    self.parser.depth = 0
        w = Writer(self.parser, main=self.main, generic=True)
        end = len(_OPERANDS.match(rest)[0].rstrip())  # type: ignore[index]
        w.write(f'"{name}"', rest[:end])
        _write_regions(w, bodies)
        return w.finish(rest[end:])

    def _body(self, index: int, outline: str) -> Body:
        if not outline:
            return Body(index)
        last, bare, listed = outline.split(" ", 2)
        self.parser.reset(listed or "()")
        arguments = self.parser.listed("(", self.parser.block_argument, ")")
        return Body(index, True, arguments, last, bare == "1")

    def _text(self, spec: OpSpec, rest: str, bodies: list[Body], generic: bool) -> str:
        w = Writer(self.parser, main=self.main, generic=generic)
        op, location = self._take_apart(spec, rest, bodies)
        if hook := custom.before_printing.get(spec.name):
            hook(w, op)
        if not self.main:
            _check_expressible(op, rest)
        if generic:
            _write_generic(w, op)
        else:
            w.write(spec.name)
            format_printer(spec, self.main)(w, op)
        return w.finish(location)

    def _take_apart(self, spec: OpSpec, rest: str, bodies: list[Body]) -> tuple[Form, str]:
        op, parser = Form(spec), self.parser
        found = _OPERANDS.match(rest)
        assert found
        values = found[1].split(", ") if found[1] else []
        op.successors = found[2].split(", ") if found[2] else []
        if any(bodies[len(spec.regions) :]) or len(bodies) < len(spec.regions):
            raise ValueError("not the op's regions")
        op.regions = dict(zip(spec.regions, bodies, strict=False))
        parser.reset(rest, found.end())
        if parser.at("{"):
            op.attributes = parser.raw_dictionary()
        parser.expect(":")
        signature = parser.function_type()
        segments = dense_items(op.attributes.pop(SEGMENTS)) if "segments" in spec.traits else None
        sizes = spec.operand_sizes(len(values), segments)
        result_sizes = group_sizes(spec.results, len(signature.results))
        if sizes is None or result_sizes is None:
            raise ValueError("not the op's operands and results")
        op.set_operands(dict(zip(spec.operands, sizes, strict=True)), values, signature.inputs)
        op.set_types(dict(zip(spec.results, result_sizes, strict=True)), signature.results)
        return op, rest[parser.end :]


def _main_only(text: str) -> str:
    """A type or an attribute in the text that LLVM 22 lacks, if there is one."""
    for found in re.finditer(r'"[^"]*"|(!\w+\.\w+)|#(acc|omp)[.<](\w+)', text):
        spec = attribute_spec(f"{found[2]}.{found[3]}") if found[2] else None
        if found[1] in MAIN_TYPES or (spec and spec.main):
            return found[1] or f"#{found[2]}.{found[3]}"
    return ""


def check_upstream_line(line: str) -> None:
    if ("#acc" in line or "!acc" in line or "!omp" in line) and (what := _main_only(line)):
        name = re.search(r"(?<![#!\w.])[a-z]+\.[\w.]+(?![\w.]| =)", line)
        raise NeedsMain(name[0] if name else "upstream", f"'{what}'")


def _check_expressible(op: Form, text: str) -> None:
    spec = op.spec
    if spec.main:
        raise NeedsMain(spec.name)
    for name in spec.operands:
        if op.operands[name] and name not in spec.operands_22:
            raise NeedsMain(spec.name, f"'{name}'")
    for name, field in spec.attributes.items():
        if field.main and name in op.attributes:
            raise NeedsMain(spec.name, f"'{name}'")
    if "#acc" in text or "#omp" in text or any(name in text for name in MAIN_TYPES):
        types = [t.name for t in op.operand_types() + op.result_types()]
        if what := _main_only(" ".join([*op.attributes.values(), *types])):
            raise NeedsMain(spec.name, f"'{what}'")


def _write_regions(w: Writer, bodies: Iterable[Body]) -> None:
    for index, body in enumerate(bodies := list(bodies)):
        w.write(", " if index else " (")
        w.region(body, empty=True)
    w.write(")" * bool(bodies))


def _write_generic(w: Writer, op: Form) -> None:
    spec = op.spec
    own = {name: text for name, text in op.attributes.items() if name in spec.attributes}
    if "segments" in spec.traits and (w.main or "segments-on-main" not in spec.traits):
        groups = spec.operands if w.main else spec.operands_22
        own[SEGMENTS] = dense_array("i32", [len(op.operands[group]) for group in groups])
    w.write(f'"{spec.name}"({", ".join(op.all_operands())})')
    if op.successors:
        w.write(array(op.successors))
    if own:
        w.write(f" <{dictionary_text(dict(sorted(own.items())))}>")
    _write_regions(w, op.regions.values())
    w.dictionary(op, own)
    w.write(" : ")
    w.signature(op.operand_types(), op.result_types())
