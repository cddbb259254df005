"""The notation in which the tables give the token order of an op or an attribute.

'word'            a keyword or punctuation; '' asks for no space before what follows, ' ' for one
name              an operand group, attribute, region or parameter; OPERANDS, RESULTS: all
{}  attributes{}  the attribute dictionary, bare or after its keyword
[ a b! | c ]      a and b if the anchor b is there, else c
any(a | b)        clauses, each at most once and in any order
type(name)        the types of a group
stripped(name)    the same without the type's name, as in `<i32>`
qualified(name)   an attribute in full, as in `#acc.par_dim<thread_x>`
signature(a b)    the types of a and b, as a function type
Name(a b)         a directive that is written by hand
@change(a b)      a and b in the spellings that have this change, and nothing in the others
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Element(NamedTuple):
    kind: str
    """One of literal, variable, dictionary, optional, call and change."""
    name: str = ""
    branches: tuple[tuple[Element, ...], ...] = ()
    anchor: bool = False

    def walk(self) -> list[Element]:
        found = [self]
        for branch in self.branches:
            for element in branch:
                found += element.walk() if element.branches else [element]
        return found


@cache
def parse_format(text: str) -> tuple[Element, ...]:
    return _branches(iter(re.findall(r"'[^']*'|\w*\{\}|@[\w-]+\(|\w+\(?|\S", text)))[0]


def _branches(tokens: Iterator[str]) -> tuple[tuple[Element, ...], ...]:
    branches: list[list[Element]] = [[]]
    for token in tokens:
        elements = branches[-1]
        if token in (")", "]"):
            break
        if token == "|":
            branches.append([])
        elif token == "!":
            elements[-1] = elements[-1]._replace(anchor=True)
        elif token == "[":
            elements.append(Element("optional", "", _branches(tokens)))
        elif token[0] == "'":
            elements.append(Element("literal", token[1:-1]))
        elif token.endswith("{}"):
            elements.append(Element("dictionary", token[:-2]))
        elif token[0] == "@":
            elements.append(Element("change", token[1:-1], _branches(tokens)))
        elif token.endswith("("):
            elements.append(Element("call", token[:-1], _branches(tokens)))
        else:
            elements.append(Element("variable", token))
    return tuple(map(tuple, branches))
