"""Gives the values of a printed module the names that they had in an earlier print of it."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from flang_passes.ir.strings import STRING

# Strings are matched only to be stepped over.
_NAME = re.compile(rf"{STRING.pattern}|([%^][\w$.-]+)")
_OP = re.compile(r'(?:(%[\w$.:-]+(?:, %[\w$.:-]+)*) = )?"?([\w$.]+)')
_SYMBOL = re.compile(rf"@[\w$.]+|sym_name = {STRING.pattern}")


class Op(NamedTuple):
    name: str
    location: str
    moved: bool = False


@dataclass(eq=False)
class _Definition:
    """A value or a block."""

    name: str
    earlier: _Definition | None = None


@dataclass(eq=False)
class _Scope:
    """A region. Its names hide none of those around it, but may recur in a sibling."""

    parent: _Scope | None
    indent: int
    symbol: str
    names: dict[str, _Definition] = field(default_factory=dict)

    def outwards(self) -> Iterator[_Scope]:
        scope: _Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(eq=False)
class _Line:
    text: str
    scope: _Scope
    opens: _Scope | None
    op: Op | None = None
    masked: str = ""
    defined: list[_Definition] = field(default_factory=list)
    mentioned: list[_Definition] = field(default_factory=list)


class Listing:
    """Printed IR, with each name tied to its definition."""

    def __init__(self, lines: list[str], ops: list[Op]) -> None:
        """`ops` are those of the module, in the order of the text."""
        self.text = lines
        self._scopes = [_Scope(None, -1, "")]
        self._lines = list(self._with_scopes(lines, ops))
        for line in self._lines:
            self._resolve(line)

    def moved_lines(self) -> set[int]:
        return {index for index, line in enumerate(self._lines) if line.op and line.op.moved}

    def renamed_after(self, earlier: Listing) -> list[str]:
        """The lines, with the earlier names for what was there then and new ones for the rest."""

        def operands(line: _Line) -> Hashable:
            return tuple(d.earlier or d for d in line.mentioned if d not in line.defined)

        def origin(line: _Line) -> Hashable:
            return line.op and (line.op.name, line.op.location)

        # Locations outlive moves, rebuilding and a trip through fir-opt. Ops that share one, as
        # those of a Fortran statement do, are told apart by their text, operands and order.
        keys: list[Callable[[_Line], Hashable]] = [
            lambda line: (line.scope.symbol, origin(line), line.masked, operands(line)),
            lambda line: (line.scope.symbol, origin(line), line.masked),
            lambda line: origin(line) or line.scope.symbol,
            lambda line: (line.scope.symbol, line.masked, operands(line)),
        ]
        old = [line for line in earlier._lines if line.defined]
        new = [line for line in self._lines if line.defined]
        for key in keys:
            old, new = _pair(old, new, key)

        numbers = count()
        for scope in self._scopes:
            definitions, scope.names = list(scope.names.values()), {}
            for definition in definitions:
                name = definition.earlier.name if definition.earlier else None
                if name is None or _look_up(scope, name):
                    name = f"{definition.name[0]}new{next(numbers)}"
                definition.name = name
                scope.names[name] = definition
        return [_spelt(line) for line in self._lines]

    def _with_scopes(self, lines: list[str], ops: list[Op]) -> Iterator[_Line]:
        """Find the regions by their indentation, and what their ops and labels define."""
        scope, remaining = self._scopes[0], iter(ops)
        # The custom form may leave out the dialect's name, and terminators altogether.
        spellings = {name: (name, name.partition(".")[2]) for name in {op.name for op in ops}}
        keywords = {keyword for pair in spellings.values() for keyword in pair}
        for text in lines:
            code = text.lstrip(" ")
            indent, is_label = len(text) - len(code), code.startswith("^")
            while scope.parent and indent + is_label <= scope.indent:
                scope = scope.parent
            line = _Line(text, scope, None)
            own: list[str] = []
            if is_label:
                own = _names(code.rpartition("  // ")[0] or code)
            elif (found := _OP.match(code)) and found[2] in keywords:
                own = _names(found[1] or "")
                line.op = next((op for op in remaining if found[2] in spellings[op.name]), None)
            line.defined = [scope.names.setdefault(name, _Definition(name)) for name in own]
            if code.endswith("{\n"):
                named = _SYMBOL.search(code) if indent <= 2 else None
                scope = line.opens = _Scope(scope, indent, named[0] if named else scope.symbol)
                self._scopes.append(scope)
            yield line

    def _resolve(self, line: _Line) -> None:
        for name in _names(line.text):
            definition = _look_up(line.scope, name)
            if definition is None:  # An argument that the op's custom form declares.
                names = (line.opens or line.scope).names
                if name not in names:
                    names[name] = _Definition(name)
                    line.defined.append(names[name])
                definition = names[name]
            line.mentioned.append(definition)
        line.masked = _NAME.sub(lambda found: "%" if found[1] else found[0], line.text).strip()


def _names(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name]


def _look_up(scope: _Scope, name: str) -> _Definition | None:
    if name[0] == "^":  # Each region numbers its blocks anew.
        return scope.names.get(name)
    return next((outer.names[name] for outer in scope.outwards() if name in outer.names), None)


def _pair(
    old: list[_Line], new: list[_Line], key: Callable[[_Line], Hashable]
) -> tuple[list[_Line], list[_Line]]:
    """Tie lines with equal keys together, in order, and return those that are left."""
    waiting: defaultdict[Hashable, deque[_Line]] = defaultdict(deque)
    for line in old:
        waiting[key(line)].append(line)
    taken, left = set(), []
    for line in new:
        if candidates := waiting.get(key(line)):
            taken.add(partner := candidates.popleft())
            for definition, earlier in zip(line.defined, partner.defined, strict=False):
                definition.earlier = earlier
        else:
            left.append(line)
    return [line for line in old if line not in taken], left


def _spelt(line: _Line) -> str:
    definitions = iter(line.mentioned)
    return _NAME.sub(lambda found: next(definitions).name if found[1] else found[0], line.text)
