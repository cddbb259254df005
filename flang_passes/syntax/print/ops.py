"""One op of Flang's dialects, from MLIR's generic print of it to the form that is wanted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from mlir import ir

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.ods.spec import SEGMENTS, OpSpec, group_sizes, op_spec
from flang_passes.dialects.ods.spelling import LLVM_22, MAIN, Spelling
from flang_passes.dialects.ods.type_parser import type_table
from flang_passes.syntax import hooks, respelling
from flang_passes.syntax.form import Body, Form, array, dense_array, dense_items
from flang_passes.syntax.native import NativeParser
from flang_passes.syntax.print.formats import format_printer
from flang_passes.syntax.print.writer import REGION, NeedsChange, Writer

_OPERANDS = re.compile(r"\(([^)]*)\)(?:\[([^\]]*)\])? *")
_NAME = re.compile(r"(?<![#!\w.])(?:[a-z]+\.[\w.]+(?![\w.]| =)|module\b)")
_MALFORMED = (LookupError, ValueError, ParseError)


def outline(label: str, last: str) -> str:
    """All that an op's own text depends on in one of its regions, if that has a block.

    `label` is the line that opens the entry block, and `last` the generic form of the last op.
    """
    name, _, rest = last.partition('"')[2].partition('"')
    arguments = label[label.index("(") : -2] if "(" in label else ""
    return f"{name} {rest.startswith('() :'):d} {arguments}"


class OpPrinter:
    def __init__(self, context: ir.Context, *, spelling: Spelling, generic: bool) -> None:
        self.spelling = spelling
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
        w = Writer(self.parser, spelling=self.spelling, generic=True)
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
        w = Writer(self.parser, spelling=self.spelling, generic=generic)
        op, location = self._take_apart(spec, rest, bodies)
        if hook := hooks.before_printing.get(spec.name):
            hook(w, op)
        if not self.spelling.latest:
            self._require(spec.name, self._needs(op, rest))
        if generic:
            _write_generic(w, op)
        else:
            w.write(spec.name)
            format_printer(spec, self.spelling)(w, op)
        return self._respelt(w.finish(location))

    def other_line(self, line: str) -> str:
        """A line that is none of Flang's ops, with the types and attributes in it spelt."""
        if not self.spelling.latest:
            name = _NAME.search(line)
            self._require(name[0] if name else "", respelling.needed_by_text(line, self.parser))
        return self._respelt(line)

    def _needs(self, op: Form, rest: str) -> Iterator[respelling.Need]:
        yield from respelling.needed_by_operands(op)
        yield from respelling.needed_by_attributes(op)
        if respelling.may_have_changed(rest):
            # Not `rest` itself, since a hook may have taken out what this spelling lacks.
            types = map(str, op.operand_types() + op.result_types())
            for text in filter(respelling.may_have_changed, [*op.attributes.values(), *types]):
                yield from respelling.needed_by_text(text, self.parser)

    def _require(self, op: str, needs: Iterable[respelling.Need]) -> None:
        for change, what in needs:
            if not self.spelling.has(change):
                raise NeedsChange(change, op, what)

    def _respelt(self, text: str) -> str:
        if self.spelling == LLVM_22 or not respelling.may_have_changed(text):
            return text
        return respelling.respelt(text, self.spelling, self.parser)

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


def _write_regions(w: Writer, bodies: Iterable[Body]) -> None:
    for index, body in enumerate(bodies := list(bodies)):
        w.write(", " if index else " (")
        w.region(body, empty=True)
    w.write(")" * bool(bodies))


def _write_generic(w: Writer, op: Form) -> None:
    spec = op.spec
    own, main = w.own_attributes(op), w.spelling.has(MAIN)
    if "segments" in spec.traits and (main or "segments-on-main" not in spec.traits):
        groups = spec.operands if main else spec.operands_22
        own[SEGMENTS] = dense_array("i32", [len(op.operands[group]) for group in groups])
    w.write(f'"{spec.name}"({", ".join(op.all_operands())})')
    if op.successors:
        w.write(array(op.successors))
    w.properties(own)
    _write_regions(w, op.regions.values())
    w.dictionary(op, own)
    w.write(" : ")
    w.signature(op.operand_types(), op.result_types())
