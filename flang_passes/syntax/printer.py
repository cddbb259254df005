"""From a module to the text that `fir-opt` prints.

MLIR prints the module and names its values. The lines of Flang's ops, which it gives in generic
form, are then put into their custom form.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mlir import ir

from flang_passes.dialects.ods.spec import DIALECTS, op_spec
from flang_passes.dialects.ods.spelling import MAIN, SPELLINGS, Spelling, Syntax
from flang_passes.ir.errors import Error, position_of
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.traversal import find
from flang_passes.syntax import barrier_scope, exact_reals, llvm_properties, respelling, versions
from flang_passes.syntax.line_cache.shapes import RecentLines, Shapes
from flang_passes.syntax.native import native_lines
from flang_passes.syntax.print.ops import OpPrinter, outline
from flang_passes.syntax.print.writer import REGION, NeedsChange

_OP = re.compile(rf'( *(?:%\S+ (?:%\S+ )?= )?)"((?:{"|".join(DIALECTS)})\.[\w.]+)"(?=\()')
_QUOTED_NAME = re.compile(r'(?:\{|, )"[^"]*"(?: =|[,}])')
_NAMES_VALUES = ("omp.new_cli", "omp.canonical_loop", "fir.unboxproc")


class PrintOptions(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False
    syntax: Syntax = "auto"
    pretty_locations: bool = False
    """In a short form that cannot be read back."""


class _NamesValues(Exception):
    """An op gives its values names of its own, which MLIR does not know."""


def print_lines(
    op: ir.Operation,
    options: PrintOptions = PrintOptions(),  # noqa: B008
    *,
    changes_read: frozenset[str] = frozenset(),
    verified: bool = True,
    progress: Callable[[float], None] | None = None,
    cache_lines: bool = True,
) -> list[str]:
    """The lines of an op's text, each with its line break. Unverified IR is printed generically."""
    generic = options.generic or not verified
    spelling = SPELLINGS.get(options.syntax, Spelling(changes_read))
    is_later_dump = versions.NO_ALIASES in spelling.changes and not options.debug_info
    flags = {
        "print_generic_op_form": generic,
        "enable_debug_info": options.debug_info,
        "use_local_scope": options.local_scope or (is_later_dump and op.parent is None),
        "assume_verified": True,
    }
    names_values = False
    while True:
        printer = _Printer(op.context, spelling, generic, cache_lines)
        printer.named = generic or names_values
        try:
            with deep_recursion():
                if names_values:
                    from flang_passes.syntax.print.value_names import named_lines

                    lines = printer.lines(named_lines(op, **flags))
                else:
                    lines = printer.lines(native_lines(op, progress, **flags))
            break
        except NeedsChange as needed:
            if options.syntax != "auto":
                raise _inexpressible(op, needed, spelling) from None
            spelling = spelling.plus(needed.change)
        except _NamesValues:
            names_values = True
    while lines[-1] == "\n":
        lines.pop()
    if not lines[-1].endswith("\n"):
        lines[-1] += "\n"
    if not generic and (lines[0][0] in "#!" or options.debug_info):
        from flang_passes.syntax.print.aliases import renumber

        lines = renumber(lines, op.context)
    if options.pretty_locations and options.debug_info:
        from flang_passes.syntax.print.locations import prettified

        lines = prettified(lines)
    return lines


def _inexpressible(root: ir.Operation, needed: NeedsChange, spelling: Spelling) -> Error:
    """The error at the op that the spelling cannot express."""

    def needs_the_change(op: ir.Operation) -> bool:
        printer = _Printer(op.context, spelling, generic=True, cache_lines=False)
        try:
            printer.lines(native_lines(op, use_local_scope=True, assume_verified=True))
        except NeedsChange as again:
            return str(again) == str(needed)
        return False

    candidates = find(root, needed.op) if "." in needed.op else []
    found = next(filter(needs_the_change, candidates), root)
    syntax = "the syntax 'main'" if spelling.has(MAIN) else "LLVM 22's syntax"
    remedy = "main" if needed.change == MAIN else "latest"
    return Error(f"{needed} in {syntax}; use --syntax={remedy}", position_of(found.location))


class _Printer:
    def __init__(
        self, context: ir.Context, spelling: Spelling, generic: bool, cache_lines: bool
    ) -> None:
        self.ops = OpPrinter(context, spelling=spelling, generic=generic)
        self.llvm_properties = spelling.has(llvm_properties.CHANGE) and not generic
        self.named = True
        """Whether the values in the source already have the names that their ops give them."""
        self.shapes = Shapes() if cache_lines else None
        self._recent: RecentLines[tuple[str, str]] = RecentLines()
        """With each line's translation, the line again if it is an op of Flang's dialects."""

    def lines(self, source: Iterable[str]) -> list[str]:
        lines: list[str] = []
        self._translate(iter(source), lines, "\0")
        self._recent.clear()
        return lines

    def _translate(self, source: Iterator[str], out: list[str], closer: str) -> tuple[str, str]:
        """Translate up to the line that starts with `closer`.

        Returns that line, and the one before it if that is a whole op of Flang's dialects.
        """
        recall, previous = self._recent.get, ""
        for line in source:
            if not (known := recall(line)):
                found = _OP.match(line)
                if found is None or not op_spec(found[2]):
                    if line.startswith(closer):
                        return line, previous
                    known = self._other_line(line), ""
                else:
                    head, name = found.groups()
                    rest = line[found.end() :].rstrip("\n")
                    if rest[-1] == "{":
                        self._with_regions(head, name, rest[:-3], source, out)
                        previous = ""
                        continue
                    known = f"{head}{self._cached_text(name, rest)}\n", line
                # Whether a line closes the region at hand depends on where it is met.
                if self.shapes and (found or not line.lstrip().startswith("}")):
                    self._recent.remember(line, known)
            text, previous = known
            out.append(text)
        return "", previous

    def _other_line(self, line: str) -> str:
        line = exact_reals.in_printed_line(line)
        if respelling.may_have_changed(line):
            line = self.ops.other_line(line)
        if self.llvm_properties:
            line = llvm_properties.with_properties(line, self.ops.parser)
        if scoped := barrier_scope.with_scope(line, self.ops.parser):
            if not self.ops.spelling.has(MAIN):
                raise NeedsChange(MAIN, "gpu.barrier", "a scope")
            return scoped
        return line

    def _cached_text(self, name: str, rest: str) -> str:
        cached = self.shapes and self.shapes.lookup(name, rest, self._probe)
        return cached[0] if cached else self._text(name, rest)

    def _text(self, name: str, rest: str) -> str:
        if name in _NAMES_VALUES and not self.named:
            raise _NamesValues
        return self.ops.text(name, exact_reals.in_printed_line(rest))

    def _probe(self, name: str, rest: str) -> str | None:
        # A quoted attribute name is sorted by its contents, which a template would not look at.
        may_be_quoted = '{"' in rest or ', "' in rest
        return None if may_be_quoted and _QUOTED_NAME.search(rest) else self._text(name, rest)

    def _with_regions(
        self, head: str, name: str, operands: str, source: Iterator[str], out: list[str]
    ) -> None:
        indent = head[: len(head) - len(head.lstrip())]
        regions: list[tuple[str, list[str]]] = []
        parts, line = [operands], ""
        while not line.startswith(")", len(indent) + 1):
            lines: list[str] = []
            line, last = self._translate(source, lines, indent + "}")
            assert line, "the text ends in a region"
            label = lines.pop(0) if lines and lines[0].startswith("^", len(indent)) else ""
            parts.append(outline(label, last) if label or lines else "")
            regions.append((label, lines))
        rest = REGION.join([*parts, line[len(indent) + 2 :].rstrip("\n")])
        text, *pieces = self._cached_text(name, rest).split(REGION)
        out.append(f"{head}{text}\n")
        for request, text in zip(pieces[::2], pieces[1::2], strict=True):
            index, with_label, with_terminator, entry_name = request.split(",")
            label, lines = regions[int(index)]
            if entry_name:
                lines = [_rename_entry(line, entry_name, indent) for line in lines]
            out += [label] if with_label and label else []
            out += lines if with_terminator else lines[:-1]
            out.append(f"{indent}{text}\n")


def _rename_entry(line: str, name: str, indent: str) -> str:
    """The entry block's name shows in the other blocks' lists of predecessors."""
    return re.sub(r"\^bb0\b(?!.*//)", name, line) if line.startswith("^", len(indent)) else line
