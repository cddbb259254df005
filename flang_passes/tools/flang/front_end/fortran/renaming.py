"""New names, and putting them in the place of a variable."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.directives import DEVICE_TYPE, Clause
from flang_passes.tools.flang.front_end.fortran.statements import Statement, is_assignment

_SET_VARIABLES = ("concurrent", "doconcurrent", "forall", "parameter")
"""In the parentheses after these words, `i =` is no keyword argument."""


def fresh_name(near: Statement, like: str) -> str:
    """A name that its program unit does not use yet."""
    unit = [near, *near.enclosing()][-2]
    text = " ".join(f"{statement.name} {statement.text}" for statement in unit.walk()).lower()
    names = (f"{like[:50]}_acc{number}" for number in count(1))
    return next(name for name in names if name not in text)


def fresh_label(near: Statement) -> str:
    unit = [near, *near.enclosing()][-2]
    used = {statement.label for statement in unit.walk()}
    return next(label for label in map(str, count(99999, -1)) if label not in used)


def rename(statements: Iterable[Statement], designator: str, name: str) -> None:
    """Put a name in the place of a variable such as `t` or `a(i)%b`."""
    base = next(tokens.tokenize(designator))

    def in_clause(clause: Clause) -> Clause | None:
        if not clause.items or clause.name in ("default", *DEVICE_TYPE):
            return clause
        return clause.with_items(replaced(item, designator, name) for item in clause.items)

    for statement in statements:
        if base not in statement.text.lower():
            continue
        if (directive := statement.directive) is not None:
            argument = directive.argument and replaced(directive.argument, designator, name)
            statement.set_directive(directive.mapping(in_clause)._replace(argument=argument))
        elif statement.is_fortran and not statement.starts_with("format(", "end"):
            # The first word is a keyword, whatever variables there are.
            keyword = (
                "" if is_assignment(statement.parts) else next(tokens.tokenize(statement.text))
            )
            rest = statement.text.removeprefix(keyword)
            statement.text = keyword + replaced(rest, designator, name, after=keyword.lower())


def replaced(text: str, designator: str, name: str, after: str = "") -> str:
    """Components and keyword arguments that are spelled like the variable stay as they are."""
    old = list(tokens.tokenize(designator))
    written = list(tokens.tokenize(text))
    places = [at for at, token in enumerate(written) if not token.isspace()]
    words = [written[at].lower() for at in places]
    in_call = [False]
    for at, (previous, word) in enumerate(zip([after, *words], words, strict=False)):
        if word in tokens.OPENING:
            in_call.append(tokens.is_name(previous) and previous not in _SET_VARIABLES)
        elif word in tokens.CLOSING and len(in_call) > 1:
            in_call.pop()
        end = at + len(old)
        following = "".join(words[end : end + 1])
        is_keyword = following == "=" and in_call[-1] and previous in ("(", ",")
        if words[at:end] == old and previous != "%" and not is_keyword:
            for place in places[at:end]:
                written[place] = ""
            written[places[at]] = name
    return "".join(written)
