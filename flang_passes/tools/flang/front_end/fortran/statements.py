"""A statement or a directive, with the statements that it encloses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.directives import Directive, parse_directive

_SENTINEL = "!$acc"


@dataclass(eq=False)
class Statement:
    text: str
    """As Flang's preprocessor printed it, but for its label and its construct name."""
    file: str
    line: int
    label: str = ""
    name: str = ""
    """The construct name."""
    kind: str = ""
    """Of what it opens: unit, interface, do, block, associate, select, or acc."""
    as_read: str = ""
    """The text before any change. It is empty for a new statement."""
    body: list[Statement] = field(default_factory=list)
    end: Statement | None = None
    parent: Statement | None = field(default=None, repr=False)

    @property
    def is_fortran(self) -> bool:
        """False for a directive of any kind."""
        return not self.text.startswith("!")

    @property
    def directive(self) -> Directive | None:
        if self.text[: len(_SENTINEL)].lower() != _SENTINEL:
            return None
        return parse_directive(self.text[len(_SENTINEL) :])

    def set_directive(self, directive: Directive) -> None:
        if directive != self.directive:
            self.text = str(directive)

    @property
    def squeezed(self) -> str:
        return tokens.squeeze(self.text)

    @property
    def parts(self) -> list[str]:
        """Keywords run into names here: `do i = 1, f(n)` gives `doi = 1 , f (n)`."""
        return tokens.parts(self.squeezed)

    def starts_with(self, *keywords: str) -> bool:
        """Whether it is a statement of this kind, and no assignment to a name that begins so."""
        return self.squeezed.startswith(keywords) and not is_assignment(self.parts)

    def enclosing(self) -> Iterator[Statement]:
        """The constructs around it, from the inside out."""
        outer = self.parent
        while outer is not None:
            yield outer
            outer = outer.parent

    def walk(self) -> list[Statement]:
        """Itself and all that it encloses, in the order of the text."""
        found: list[Statement] = []
        pending = [self]
        while pending:
            found.append(statement := pending.pop())
            if statement.end is not None:
                pending.append(statement.end)
            pending += reversed(statement.body)
        return found

    def walk_body(self) -> list[Statement]:
        return [statement for child in self.body for statement in child.walk()]

    def directives(self, *names: str) -> Iterator[tuple[Statement, Directive]]:
        """The OpenACC directives of these names in it, or all; the enclosed come first."""
        for statement in reversed(self.walk()):
            directive = statement.directive
            if directive is not None and (not names or directive.name in names):
                yield statement, directive

    def enclosing_directives(self) -> Iterator[tuple[Statement, Directive]]:
        for outer in self.enclosing():
            if (directive := outer.directive) is not None:
                yield outer, directive

    def new(self, text: str | Directive, *, label: str = "") -> Statement:
        """A new statement that has this one's place in diagnostics."""
        return Statement(str(text), self.file, self.line, label)

    def new_construct(self, opening: str | Directive, *body: Statement | str) -> Statement:
        """A new construct around statements, with the END that it needs."""
        construct = self.new(opening)
        if isinstance(opening, Directive):
            construct.kind = "acc"
            if not opening.name.endswith("loop"):
                construct.end = self.new(Directive(f"end {opening.name}"))
        else:
            construct.kind = next(tokens.tokenize(opening))
            construct.end = self.new(f"end {construct.kind}")
        construct.set_body(self.new(each) if isinstance(each, str) else each for each in body)
        return construct

    def set_body(self, body: Iterable[Statement]) -> None:
        self.body = list(body)
        for statement in self.body:
            statement.parent = self

    def replace_with(self, *statements: Statement) -> None:
        assert self.parent is not None
        body = self.parent.body
        at = body.index(self)
        if self.label:
            statements = (self.new("continue", label=self.label), *statements)
            self.label = ""
        self.parent.set_body([*body[:at], *statements, *body[at + 1 :]])

    def enclose(self, opening: str, before: Iterable[str] = (), after: Iterable[str] = ()) -> None:
        """Put it in a new construct, between new statements."""
        construct = self.new_construct(opening)
        self.replace_with(construct)
        construct.set_body([*map(self.new, before), self, *map(self.new, after)])

    def drop_directive(self) -> None:
        """Remove a directive and its END, and keep what they enclose."""
        self.replace_with(*self.body)


class Refusal(Exception):
    """An error at a place in the source."""

    def __init__(self, place: Statement, message: str) -> None:
        super().__init__(diagnostic(place, "error", message))


def diagnostic(place: Statement, severity: str, message: str) -> str:
    return f"{place.file}:{place.line}:1: {severity}: {message}\n"


def is_assignment(parts: list[str]) -> bool:
    """True for `a(i)%b = c` and `p => t`; false for `do i = 1, n` and `if (c) a = b`."""
    at = 1
    while at < len(parts) and parts[at].startswith((*tokens.OPENING, "%")):
        at += 2 if parts[at] == "%" else 1
    return at < len(parts) and parts[at] in ("=", "=>") and "," not in parts[at:]
