"""From text to a verified module."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from mlir import ir

from flang_passes.dialects.ods.lexer import ParseError
from flang_passes.dialects.types import Type, TypeTooLong
from flang_passes.ir import bindings
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import Context, caches
from flang_passes.ir.errors import Diagnostic, Error, Position, file_of, from_native, position_of
from flang_passes.ir.recursion import MAX_NESTING, deep_recursion
from flang_passes.syntax import barrier_scope, exact_reals, llvm_properties, versions
from flang_passes.syntax.line_cache.reading import LineCache
from flang_passes.syntax.module import Module
from flang_passes.syntax.parse import hazards, upstream
from flang_passes.syntax.parse.ops import NextOps, OpParser
from flang_passes.syntax.parse.source import with_plain_line_ends
from flang_passes.syntax.parse.translation import Edit, Translation
from flang_passes.verifier.after_reading import verify_read

# The function is the allocation scope that a `memref.alloca` in a recipe needs.
_OPENER = "func.func @file() { builtin.module { "
_CLOSER = "\n} return }\n"
MIN_PART = 4000
"""The lines of text below which a fork costs more than it saves."""
_SHIFTED = "<shifted>"
"""The file that MLIR is told it reads when its lines or columns will have to be corrected."""


def read(
    text: str,
    name: str = "<string>",
    *,
    first_line: int = 1,
    allow_unregistered_dialect: bool = False,
    source_extent_last: bool = False,
    warn: Callable[[Diagnostic], None] | None = None,
    progress: Callable[[float], None] | None = None,
    cache_lines: bool = True,
    parts: int = 1,
    before_verifying: Callable[[Module], None] | None = None,
) -> Module:
    """Read the text that starts at `first_line` of the file `name`.

    `parts` processes share the translating. `before_verifying` may start work in a fork.
    """
    text = with_plain_line_ends(text.removeprefix("\ufeff"))
    name = name.encode(errors="backslashreplace").decode()
    with_dictionaries = llvm_properties.as_dictionaries(text)
    translatable = barrier_scope.as_attribute(with_dictionaries)

    def attempt(keep_locations: bool) -> Module:
        parser = OpParser(translatable, name, Context(), allow_unregistered_dialect)
        parser.line_offset = first_line - 1
        parser.keep_locations = keep_locations
        parser.source_extent_last = source_extent_last
        parser.progress = progress
        if with_dictionaries != text:
            parser.met(llvm_properties.CHANGE)
        reading = _Reading(parser, name)
        with deep_recursion():
            module = reading.module(cache_lines and keep_locations, parts)
            if before_verifying and keep_locations:
                before_verifying(module)
            verify_read(module.operation, parser.is_new_signature, parser.forward_references)
        if warn:
            for message, offset in parser.warnings.items():
                warn(Diagnostic("warning", message, reading.position_at(offset)))
        return module

    try:
        return _with_error_in_file(attempt, name)
    except Error as error:
        if not (advice := versions.advice_on_failure(text)):
            raise
        found = error.diagnostic
        raise Error(f"{found.message}. {advice}", found.position, found.notes) from None


def parts_for(text: str, cores: int) -> int:
    """How many processes should share a text."""
    return max(min(text.count("\n") // MIN_PART, cores), 1)


def _with_error_in_file(attempt: Callable[[bool], Module], name: str) -> Module:
    """Read with the ops' locations. An error must still point into the file `name`."""
    try:
        return attempt(True)
    except Error as error:
        found = error.diagnostic
        if found.position and found.position.file == name:
            raise
    # The op has a location of its own, but the user must be shown the place in this file.
    try:
        attempt(False)
    except Error as error:
        origin = Diagnostic("note", "the op comes from here", found.position)
        notes = (*error.diagnostic.notes, *([origin] if found.position else []))
        raise Error(error.diagnostic.message, error.diagnostic.position, notes) from None
    raise Error(found.message, found.position, found.notes)


class _Reading:
    def __init__(self, parser: OpParser, name: str) -> None:
        self.parser = parser
        self.out = parser.out
        self.name = name
        self.caches = caches(parser.context)  # Kept until the module keeps them.

    def module(self, cache_lines: bool, parts: int) -> Module:
        """The module, which only MLIR has verified."""
        parser = self.parser
        try:
            self._translate(LineCache().next_ops if cache_lines else upstream.next_ops, parts)
            definitions = self._definitions()
        except ParseError as error:
            raise Error(error.message, self.position_at(error.offset)) from None
        # Without aliases, MLIR prints no resources either.
        is_bare = not parser.aliases and not parser.metadata
        if is_bare and versions.is_later_dump(parser.text, parser.changes):
            parser.met(versions.NO_ALIASES)
        root = self._parse(definitions)
        module = Module(root, allow_unregistered_dialect=parser.allow_unregistered)
        module.changes = parser.changes_met()
        module.resources = tuple(parser.resources)
        return module

    def _translate(self, next_ops: NextOps, parts: int) -> None:
        if parts == 1:
            self.parser.translate_file(next_ops)
        else:
            from flang_passes.syntax.parse.in_parts import translate_in_parts

            translate_in_parts(self.parser, next_ops, parts)

    def position_at(self, offset: int) -> Position:
        return self._position(*self.out.position(offset))

    def _position(self, line: int, column: int) -> Position:
        return Position(self.name, line + self.parser.line_offset, column)

    def _definitions(self) -> list[tuple[str, int]]:
        """Every alias's definition, types first, with the offset of its source."""
        aliases = {name: (a.value, a.offset) for name, a in self.parser.aliases.items()}
        values: dict[str, tuple[str | Type, int]] = {**self.parser.made_up, **aliases}
        translated = cache(lambda: "".join(self.out.pieces))
        definitions = []
        for name, (value, offset) in sorted(values.items(), key=lambda item: item[0][0]):
            try:
                definitions.append((f"{name} = {value} ", offset))
                self.parser.charge(name, len(definitions[-1][0]), translated, offset)
            except (TypeTooLong, RecursionError):
                raise ParseError(
                    "the records in this type expand to a size out of all proportion to the file,"
                    f" or are nested more than {MAX_NESTING} deep",
                    offset,
                ) from None
        return definitions

    def _native(self, definitions: list[tuple[str, int]], text: str, told: str) -> ir.Operation:
        """Let MLIR parse the translation, and say where in the user's file it found an error."""

        def original(at: Position | None) -> Position | None:
            if at is None or at.file != told:
                return at
            ends = list(accumulate((len(text) for text, _ in definitions), initial=0))
            offset = self.out.before_amending(at.column - 1)
            if at.line == 1 and (index := bisect_right(ends, offset)) < len(ends):
                return self.position_at(definitions[index - 1][1])
            if at.line == 1 and offset < ends[-1] + len(_OPENER):
                return self._position(1, 1)
            return self._position(*self.out.original_position(text, at.line, at.column))

        if (offset := hazards.index_array(text)) is not None:
            at = Position(told, *Translation(text).position(offset))
            raise Error("a dense array cannot hold the type 'index'", original(at))
        try:
            return ir.Operation.parse(text, source_name=told, context=self.parser.context).operation
        except NativeError as error:
            found = from_native(error).diagnostic
            if message := upstream.misread_op(found.message):
                raise Error(message, original(found.position)) from None
            notes = tuple(Diagnostic("note", n.message, original(n.position)) for n in found.notes)
            raise Error(found.message, original(found.position), notes) from None

    def _parse(self, definitions: list[tuple[str, int]]) -> ir.Operation:
        parser, out = self.parser, self.out
        prologue = "".join([text for text, _ in definitions]) + _OPENER
        text = out.finish(prologue, _CLOSER + parser.metadata)
        if edits := self._exact_reals(text, [definition for definition, _ in definitions]):
            text = out.amend(text, edits)
        # As a rule only the first line is shifted, by the prologue, and its ops come first.
        located = text.find("loc(", len(prologue), text.find("\n")) >= 0
        shifted = out.is_shifted or parser.line_offset or located
        told = _SHIFTED if shifted else self.name
        disguised = hazards.disguise_layouts(text)
        wrapper = self._native(definitions, disguised or text, told)
        module = _first(wrapper)
        top = module.regions[0].blocks[0].operations
        module.location = ir.Location.file(self.name, 0, 0, parser.context)

        def visit(op: ir.Operation) -> ir.WalkResult:
            if not shifted and (
                (at := position_of(op.location)) is None or at.file != told or at.line > 1
            ):
                return ir.WalkResult.INTERRUPT
            self._correct(op, told)
            return ir.WalkResult.ADVANCE

        bindings.visit(module, visit)
        if len(top) == 1 and top[0].operation.name == "builtin.module":
            module = _first(module)
        module = module.detach_from_parent().operation
        if disguised:
            hazards.restore_layouts(module)
        return module

    def _exact_reals(self, text: str, definitions: list[str]) -> list[Edit]:
        of_types = [definition for definition in definitions if definition[0] == "!"]
        aliases = [
            name
            for name, _, type in (definition.partition(" = ") for definition in of_types)
            if type[0] != "!" and exact_reals.mentions_wide_type(type)
        ]
        return exact_reals.in_file(text, sum(map(len, of_types)), aliases, self.parser.expand)

    def _correct(self, op: ir.Operation, told: str) -> None:
        """Give an op and its block arguments the places that they have in the user's file."""

        def corrected(location: ir.Location) -> ir.Location:
            if not location.is_a_file() or file_of(location) != told:
                return location
            line = location.start_line
            at = self._position(line, self.out.original_column(line, location.start_col))
            return ir.Location.file(*at, context=self.parser.context)

        op.location = corrected(op.location)
        for region in op.regions if len(op.regions) else ():
            for block in region.blocks:
                for argument in block.arguments:
                    argument.set_location(corrected(argument.location))


def _first(op: ir.Operation) -> ir.Operation:
    return op.regions[0].blocks[0].operations[0].operation
