"""The line cache for ops with regions. It pays only in a large file.

The shape of such an op is its outline: its own lines, with a mark for each region. Those lines are
guessed from the indentation, and the guess is checked as the regions are read.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from flang_passes.dialects.ods.spec import OpSpec
from flang_passes.dialects.types import Type
from flang_passes.syntax.form import Argument, Form
from flang_passes.syntax.line_cache import shapes
from flang_passes.syntax.line_cache.reading import AFTER_OP, LINE, LineParser, WrongGuess
from flang_passes.syntax.parse.ops import OpenOp

_REGION = "\2"
_MAX_COLUMN = 120
"""A guess looks through all that is inside an op, so deep nests get none."""


class _Region(NamedTuple):
    """How a region of an outline is read. The other fields are the parameters of `_region`."""

    arguments: list[tuple[int, Type]]
    """The hole that has the name of each, and its type."""
    number: int
    terminator: str | None
    block: bool
    located: bool


class _Guess(NamedTuple):
    outline: str
    regions: list[tuple[int, int]]
    """Where each starts and ends."""
    end: int


class RegionParser(LineParser):
    _probed: list[_Region] | None = None
    """Only while an outline is probed: its regions so far."""

    @cached_property
    def _outlines(self) -> list[list[_Region]]:
        """The regions of each outline that has a template, which starts with its number."""
        return []

    def flang_op(self, spec: OpSpec, end: int, generic: bool) -> None:
        may_guess = spec.regions and self.guesses_regions and not (generic or self.probing)
        guess = self._guess(end) if may_guess and self._may_use_templates() else None
        if guess is None or not self._from_outline(spec, end, guess):
            super().flang_op(spec, end, generic)
            # Wrong guesses could each look through all the rest of the text.
            self.guesses_regions &= guess is None or self.end == guess.end

    def _guess(self, name_end: int) -> _Guess | None:
        text = self.text
        line_start = text.rfind("\n", max(name_end - _MAX_COLUMN, 0), name_end) + 1
        head = LINE.match(text, line_start)
        end = text.find("\n", name_end) if head and head.end() == name_end else -1
        if end < 0 or text[end - 1] != "{":
            return None
        indent = text[line_start:name_end].removesuffix(text[line_start:name_end].lstrip())
        lines, regions = [text[name_end:end]], []
        while text[end - 1] == "{":
            brace = text.find(f"\n{indent}}}", end) + len(indent) + 1
            start, end = end - 1, text.find("\n", brace) if brace > end else -1
            if end < 0:
                self.guesses_regions = False
                return None
            regions.append((start, brace + 1))
            lines.append(text[brace:end])
        return _Guess(_REGION.join(lines), regions, end)

    def _from_outline(self, spec: OpSpec, name_end: int, guess: _Guess) -> bool:
        """Translate an op from a template. False if it has none."""
        assert self.shapes
        if guess.outline.count(_REGION) != len(guess.regions):
            return False
        if not AFTER_OP.match(self.text, guess.end):
            return False
        self._line_start = self.pos
        if not (found := self.shapes.lookup(spec.name, guess.outline, self._probe_outline)):
            return False
        translated, template, holes = found
        number, *gaps, tail = translated.split(_REGION)
        current = OpenOp(Form(spec), self.pos)
        current.position = self.out.position(self.pos)
        self._open.append(current)
        self.fresh.append(not template.used)
        template.used = True
        regions = self._outlines[int(number)]
        for region, gap, (start, end) in zip(regions, gaps, guess.regions, strict=True):
            offsets = shapes.hole_offsets(guess.outline) if region.arguments else []
            arguments = [
                Argument(f"%{holes[hole]}", type, self._location_at(name_end + offsets[hole]))
                for hole, type in region.arguments
            ]
            self.advance(start)
            self._region(
                region.number, arguments, region.terminator, region.block, (), region.located
            )
            if self.end != end:
                raise WrongGuess
            self.out.pieces[current.gaps[region.number]] = gap
        self.out.pieces.append(tail)
        if self._scope.tracked:
            self._scope.mentioned.update(holes)
        self._open.pop()
        self.last_op = spec.name
        self.advance(guess.end)
        return True

    def _probe_outline(self, name: str, outline: str) -> str | None:
        regions: list[_Region] = []
        self._probed = regions
        try:
            translated = self._probe(name, outline)
        finally:
            self._probed = None
        if translated is None or not (
            len(regions) == translated.count(_REGION) == outline.count(_REGION)
        ):
            return None
        self._outlines.append(regions)
        return f"{len(self._outlines) - 1}{_REGION}{translated}"

    def _location_at(self, offset: int) -> str:
        if self._probed is None:
            return super()._location_at(offset)
        # A later line's number would depend on the regions before it.
        return self.fail("an argument after a region") if self._probed else ""

    def _region(
        self,
        index: int,
        arguments: Sequence[Argument] = (),
        terminator: str | None = None,
        block: bool = False,
        descriptors: Collection[str] = (),
        located: bool = True,
    ) -> None:
        if self._probed is None:
            return super()._region(index, arguments, terminator, block, descriptors, located)
        if descriptors or any(argument.location for argument in arguments):
            self.fail("more to an argument than its name and its type")
        self.expect("{", _REGION, "}")
        typed = [(shapes.hole_in(argument.name), argument.type) for argument in arguments]
        self._probed.append(_Region(typed, index, terminator, block, located))
        self._open[-1].gaps[index] = len(self.out.pieces)
        self.out.pieces += "", _REGION
