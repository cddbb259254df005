"""From a module to the text that `fir-opt` prints.

MLIR prints the module and names its values. The lines of Flang's ops, which it gives in generic
form, are then put into their custom form.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from mlir import ir

from flang_passes.dialects.spec import (
    DIALECTS,
    SEGMENTS,
    OpSpec,
    attribute_spec,
    group_sizes,
    op_spec,
)
from flang_passes.dialects.type_parser import MAIN_TYPES, type_table
from flang_passes.ir.errors import Error, position_of
from flang_passes.ir.lexer import ParseError, deep_recursion
from flang_passes.syntax import custom
from flang_passes.syntax.form import Body, Form, array, dense_array, dense_items, dictionary_text
from flang_passes.syntax.format_printer import format_printer
from flang_passes.syntax.native import NativeParser, native_lines
from flang_passes.syntax.shapes import Shapes
from flang_passes.syntax.writer import NeedsMain, Writer

_OP = re.compile(rf'( *(?:%\S+ (?:%\S+ )?= )?)"((?:{"|".join(DIALECTS)})\.[\w.]+)"(?=\()')
_OPERANDS = re.compile(r"\(([^)]*)\)(?:\[([^\]]*)\])? *")
_QUOTED_NAME = re.compile(r'(?:\{|, )"[^"]*"(?: =|[,}])')
_NAMES_VALUES = ("omp.new_cli", "omp.canonical_loop", "fir.unboxproc")
_MALFORMED = (LookupError, ValueError, ParseError)


class PrintOptions(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False
    syntax: Literal["auto", "22", "main"] = "auto"


class _NamesValues(Exception):
    """An op gives its values names of its own, which MLIR does not know."""


def print_lines(
    op: ir.Operation,
    options: PrintOptions = PrintOptions(),  # noqa: B008
    *,
    main_spelling: bool = False,
    verified: bool = True,
    progress: Callable[[float], None] | None = None,
    cache_lines: bool = True,
) -> list[str]:
    """The lines of an op's text, each with its line break. Unverified IR is printed generically."""
    generic = options.generic or not verified
    flags = {
        "print_generic_op_form": generic,
        "enable_debug_info": options.debug_info,
        "use_local_scope": options.local_scope,
        "assume_verified": True,
    }
    main = options.syntax == "main" or (options.syntax == "auto" and main_spelling)
    source: Callable[..., Iterable[str]] = native_lines
    while True:
        printer = _Printer(op.context, main, generic, cache_lines)
        printer.named = generic or source is not native_lines
        try:
            with deep_recursion():
                lines = printer.lines(source(op, **flags))
            break
        except NeedsMain as needed:
            if options.syntax == "22":
                raise _inexpressible(op, needed) from None
            main = True
        except _NamesValues:
            from flang_passes.syntax.value_names import named_lines

            source = named_lines
    if not generic and (lines[0][0] in "#!" or options.debug_info):
        from flang_passes.syntax.aliases import renumber

        lines = renumber(lines, op.context)
    if progress:
        progress(1)
    return lines


def _inexpressible(root: ir.Operation, needed: NeedsMain) -> Error:
    """The error at the first op of the kind that LLVM 22 cannot express."""
    culprit = root

    def visit(op: ir.Operation) -> ir.WalkResult:
        nonlocal culprit
        if op.name == needed.op:
            try:
                printer = _Printer(op.context, main=False, generic=True, cache_lines=False)
                printer.lines(native_lines(op, use_local_scope=True, assume_verified=True))
            except NeedsMain:
                culprit = op
                return ir.WalkResult.INTERRUPT
        return ir.WalkResult.ADVANCE

    root.walk(visit, ir.WalkOrder.PRE_ORDER)
    message = f"{needed} in LLVM 22's syntax; use --syntax=main"
    return Error(message, position_of(culprit.location))


class _Printer:
    def __init__(self, context: ir.Context, main: bool, generic: bool, cache_lines: bool) -> None:
        self.main = main
        self.generic = generic
        self.named = True
        self.parser = NativeParser("", type_table(context))
        self.shapes = Shapes(self._probe) if cache_lines else None

    def lines(self, source: Iterable[str]) -> list[str]:
        lines: list[str] = []
        self._translate(iter(source), lines, None)
        while lines[-1] == "\n":
            lines.pop()
        if not lines[-1].endswith("\n"):
            lines[-1] += "\n"
        return lines

    def _translate(
        self, source: Iterator[str], out: list[str], closer: str | None
    ) -> tuple[str, str]:
        """Translate up to the line that starts with `closer`. Returns it, and the one before."""
        lookup = self.shapes.lookup if self.shapes else lambda name, rest: None
        previous = ""
        for line in source:
            found = _OP.match(line)
            if found is None:
                if closer and line.startswith(closer):
                    return line, previous
                if not self.main and ("acc" in line or "!omp.iterated" in line):
                    _check_upstream_line(line)
                out.append(line)
                previous = ""
                continue
            head, name = found.groups()
            rest = line[found.end() :].rstrip("\n")
            previous = line
            if rest.endswith(" ({"):
                out += self._with_regions(head, name, rest[:-3], source)
                previous = ""
            elif cached := lookup(name, rest):
                out.append(f"{head}{cached[0]}\n")
            else:
                out += self._op(head, name, rest, [])
        return "", previous

    def _probe(self, name: str, rest: str) -> str | None:
        # A quoted attribute name is sorted by its contents, so it is no mere hole.
        return None if _QUOTED_NAME.search(rest) else self._op("", name, rest, [])[0][:-1]

    def _with_regions(
        self, head: str, name: str, operands: str, source: Iterator[str]
    ) -> list[str]:
        indent = head[: len(head) - len(head.lstrip())]
        bodies, line = [], ""
        while not line.startswith(")", len(indent) + 1):
            bodies.append(body := Body())
            line, body.last = self._translate(source, body.lines, indent + "}")
            if body.lines and body.lines[0].startswith("^", len(indent)):
                body.label = body.lines.pop(0)
                if (start := body.label.find("(")) >= 0:
                    self.parser.reset(body.label, start)
                    body.arguments = self.parser.listed("(", self.parser.block_argument, ")")
        return self._op(head, name, operands + line[len(indent) + 2 :].rstrip("\n"), bodies)

    def _op(self, head: str, name: str, rest: str, bodies: list[Body]) -> list[str]:
        if name in _NAMES_VALUES and not self.named:
            raise _NamesValues
        spec = op_spec(name)
        if spec is None:
            return self._as_it_is(head, name, rest, bodies)
        # An op that does not fit its custom form is still printed, and loses nothing.
        for generic in dict.fromkeys([self.generic or spec.format is None, True]):
            w = Writer(self.parser, head, main=self.main, generic=generic)
            try:
                op, location = self._take_apart(spec, rest, bodies)
                if hook := custom.before_printing.get(name):
                    hook(w, op)
                if not self.main:
                    _check_expressible(op, rest)
                if generic:
                    _write_generic(w, op)
                else:
                    w.write(name)
                    format_printer(spec, self.main)(w, op)
                return w.finish(location)
            except _MALFORMED:
                self.parser.depth = 0
        return self._as_it_is(head, name, rest, bodies)

    def _as_it_is(self, head: str, name: str, rest: str, bodies: list[Body]) -> list[str]:
        w = Writer(self.parser, head, main=self.main, generic=True)
        end = len(_OPERANDS.match(rest)[0].rstrip())  # type: ignore[index]
        w.write(f'"{name}"', rest[:end])
        _write_regions(w, bodies)
        return w.finish(rest[end:])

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
        start = 0
        for group, size in zip(spec.operands, sizes, strict=True):
            op.operands[group] = values[start : start + size]
            op.types[group] = list(signature.inputs[start : start + size])
            start += size
        start = 0
        for group, size in zip(spec.results, result_sizes, strict=True):
            op.types[group] = list(signature.results[start : start + size])
            start += size
        return op, rest[parser.end :]


def _main_only(text: str) -> str:
    """A type or an attribute in the text that LLVM 22 lacks, if there is one."""
    for found in re.finditer(r'"[^"]*"|(!\w+\.\w+)|#(acc|omp)[.<](\w+)', text):
        spec = attribute_spec(f"{found[2]}.{found[3]}") if found[2] else None
        if found[1] in MAIN_TYPES or (spec and spec.main):
            return found[1] or f"#{found[2]}.{found[3]}"
    return ""


def _check_upstream_line(line: str) -> None:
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
