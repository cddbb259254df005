"""Types, attributes and aliases as the user wrote them, turned into text that MLIR can hold.

MLIR compares opaque types and attributes as text, so each is brought to one spelling. It is
then referred to by an alias, so that MLIR reads its text once.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from mlir import ir

from flang_passes.dialects.ods.attributes import AttributeParser
from flang_passes.dialects.ods.lexer import SUFFIX, ParseError
from flang_passes.dialects.ods.spec import DIALECTS
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.ods.type_parser import type_table
from flang_passes.dialects.types import INDEX, NONE, Float, Integer, Plain, Type
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import Context
from flang_passes.ir.errors import from_native
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS
from flang_passes.ir.recursion import MAX_NESTING
from flang_passes.ir.strings import STRING, WORD, bare_or_quoted, quote, unquote
from flang_passes.syntax.form import UNIT, array, dictionary_text

MAX_EXPANSION = 1000
"""How many times longer than the file its aliases may expand to, beyond `FREE_EXPANSION`."""
FREE_EXPANSION = 1 << 26
_LONGEST_LOCATION = 1 << 16

SIGIL_NAME = re.compile(rf"[!#]{SUFFIX}", re.ASCII)
_NUMBER = re.compile(r"-?[ \t]*(?:0x[0-9A-Fa-f]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)")
_REFERENCE = re.compile(rf"{STRING.pattern}|[!#]{SUFFIX}", re.ASCII)
_FILE_LOCATION = re.compile(r'loc\("[ !#-\[\]-~]*":\d+:\d+\)')
_TYPED = ("dense", "sparse", "dense_resource")
_BRACKETS_AFTER = {"true": "", "false": "", UNIT: "", "loc": "(", "distinct": "[<"} | dict.fromkeys(
    (*_TYPED, "array", "affine_map", "affine_set", "strided"), "<"
)
"""For each keyword that starts a builtin attribute, the brackets that open after it."""


class Alias:
    """A definition at the top of the file."""

    def __init__(self, value: str | Type, offset: int, size: int, depth: int) -> None:
        self.value = value
        self.offset = offset
        self.size = size
        """The length of its text with every alias in it expanded."""
        self.depth = depth


class SourceParser(AttributeParser):
    def __init__(self, text: str, context: Context, allow_unregistered: bool) -> None:
        super().__init__(text, type_table(context))
        self.context = context
        self.allow_unregistered = allow_unregistered
        self.changes: set[str] = set()
        """Those that the text has shown."""
        self.possible_changes: set[str] = set()
        self.aliases: dict[str, Alias] = {}
        self.spelled: dict[Type | str, str] = {}
        self.made_up: dict[str, tuple[Type | str, int]] = {}
        """For each alias of `spell`, its type or attribute and where that was first met."""
        self.alias_prefix = "$"
        self.probing = False
        """Whether the text is a line with markers in place of its strings and names."""
        self.probed_offset = 0
        """Where that line is in the file."""
        self._foreign: dict[str, Type] = {}
        self._budget = FREE_EXPANSION + MAX_EXPANSION * len(text)

    def met(self, change: str) -> None:
        self.changes.add(change)

    def perhaps_met(self, change: str) -> None:
        self.possible_changes.add(change)

    def changes_met(self) -> frozenset[str]:
        possible = self.possible_changes if MAIN in self.changes else ()
        return frozenset(self.changes.union(possible))

    def spell(self, thing: Type | str) -> str:
        """The text by which MLIR is to know a type, or an attribute that is known to be valid."""
        text = self.spelled.get(thing)
        if text is None:
            if isinstance(thing, Integer | Float) or thing in (INDEX, NONE):
                text = str(thing)
            else:
                sigil = "#" if isinstance(thing, str) else "!"
                # Being of one width, aliases can be exchanged without shifting a line.
                text = f"{sigil}{self.alias_prefix}{len(self.made_up):04}"
                self.made_up[text] = thing, self.offset()
            self.spelled[thing] = text
        return text

    def bracketed(self) -> str:
        return clean(super().bracketed())

    def offset(self) -> int:
        """Where in the file the parser is, also while it works on a piece of it."""
        return self.probed_offset if self.probing else self.end

    def check_dialect(self, what: str, name: str, offset: int) -> bool:
        """Whether MLIR knows the dialect of a name like `llvm.ptr`; an error if that matters."""
        dialect = name.partition(".")[0]
        if dialect not in UPSTREAM_DIALECTS and not self.allow_unregistered:
            self.fail(
                f"{what} '{name}' is of the unregistered dialect '{dialect}'."
                " If this is intended, use --allow-unregistered-dialect",
                offset,
            )
        return dialect in UPSTREAM_DIALECTS

    def define_alias(self, name: str, start: int) -> None:
        """Read what follows the `=` of a definition."""
        if "." in name:
            self.fail("names with a '.' are reserved for dialect-defined names", start)
        if name in self.aliases:
            self.fail(f"redefinition of alias id '{name[1:]}'", start)
        offset = self.pos
        if name[0] == "#" and (location := self.match(_FILE_LOCATION)):
            self.aliases[name] = Alias(location, offset, len(location), 1)
            return
        self.deepest = 1
        value = self.attribute() if name[0] == "#" else self.type()
        text = self.text[offset : self.end]
        inner = [self.aliases[n] for n in _REFERENCE.findall(text) if n in self.aliases]
        size = len(text) + sum(alias.size for alias in inner)
        depth = max(self.deepest - 1, 1) + max((a.depth for a in inner), default=0)
        if depth > MAX_NESTING:
            self.fail(f"'{name}' is nested more than {MAX_NESTING} deep", start)
        if isinstance(value, str) and value.startswith(_KEPT):
            size = len(name)
        self.charge(name, size, lambda: self.text, start)
        self.aliases[name] = Alias(value, offset, size, depth)

    def charge(self, alias: str, size: int, text: Callable[[], str], offset: int) -> None:
        """Count what the uses of a large alias will add to the output. Only then is `text` made."""
        if size > 1 << 17:
            self._budget -= size * len(re.findall(rf"{re.escape(alias)}(?![\w$.-])", text()))
            if self._budget < 0:
                self.fail("this expands to a size out of all proportion to the file", offset)

    def type_alias(self, name: str, start: int) -> Type:
        alias = self.aliases.get(name)
        if alias is None or isinstance(alias.value, str):
            return super().type_alias(name, start)
        return alias.value

    def foreign_type(self, name: str, start: int) -> Type:
        known = name[0] != "!" or self.check_dialect("type", name[1:], start)
        # `<{` opens the properties of the op, as in `fir.alloca !llvm.ptr <{pinned}>`.
        has_parameters = self.at("<") and not self.text.startswith("<{", self.pos)
        text = name + (self.bracketed() if has_parameters else "")
        if not known:
            return Plain(name, text[len(name) :])
        if text not in self._foreign:
            try:
                native = ir.Type.parse(self.expand(self.substitute(text, start)), self.context)
            except NativeError as error:
                self.fail(from_native(error).diagnostic.message, start)
            self._foreign[text] = Plain(name, str(native)[len(name) :])
        return self._foreign[text]

    def layout_map(self) -> str:
        start = self.pos
        try:
            return str(ir.Attribute.parse(self.expand(self.attribute()), self.context))
        except NativeError as error:
            self.fail(from_native(error).diagnostic.message, start)

    def expand(self, text: str) -> str:
        """Translated text without aliases."""

        def replacement(found: re.Match[str]) -> str:
            if made_up := self.made_up.get(found[0]):
                return str(made_up[0])
            if alias := self.aliases.get(found[0]):
                return self.expand(str(alias.value))
            return found[0]

        return _REFERENCE.sub(replacement, text)

    def substitute(self, text: str, start: int) -> str:
        """Translate the Flang types and attributes inside text that is otherwise MLIR's."""
        if not any(f"{sigil}{dialect}" in text for sigil in "!#" for dialect in DIALECTS):
            return clean(text)
        saved = self.text, self.pos, self.end
        pieces, done = [], 0
        try:
            while found := _REFERENCE.search(text, done):
                pieces.append(text[done : found.start()])
                self.reset(text, found.start())
                if not is_flang(found[0], text, found.end()):
                    self.advance(found.end())
                    pieces.append(found[0])
                else:
                    pieces.append(self.attribute() if found[0][0] == "#" else str(self.type()))
                done = self.end
        except ParseError as error:
            raise ParseError(error.message, start + error.offset) from None
        finally:
            self.text, self.pos, self.end = saved
        return clean("".join(pieces) + text[done:])

    def attribute(self) -> str:
        """Any attribute."""
        start = self.pos
        first = self.text[start : start + 1]
        if first == '"':
            return clean(self.string()) + self._optional_type()
        if first == "#":
            return self._hash_attribute()
        if first == "@":
            return str(self.symbol())
        if number := self.match(_NUMBER):
            return number + self._optional_type()
        if first in ("[", "{"):
            self.descend("attributes")
            if first == "[":
                text = array(self.listed("[", self.attribute, "]"))
            else:
                text = dictionary_text(self.dictionary({}))
            self.depth -= 1
            return text
        word = WORD.match(self.text, start)
        if word is None and first not in ("!", "("):
            self.expected("attribute value")
        if word is None or word[0] not in _BRACKETS_AFTER:
            return self.spell(self.type())
        self.advance(word.end())
        text = word[0]
        for opener in _BRACKETS_AFTER[text]:
            text += self.bracketed() if self.at(opener) else self.expected(f"'{opener}'")
        return self.substitute(text, start) + (self._optional_type() if word[0] in _TYPED else "")

    def _optional_type(self) -> str:
        return f" : {self.spell(self.type())}" if self.accept(":") else ""

    def _hash_attribute(self) -> str:
        start = self.pos
        if attribute := self.dialect_attribute():
            return str(attribute)
        name = self.need(SIGIL_NAME, "attribute value")
        if "." not in name and not self.text.startswith("<", self.end):
            if name not in self.aliases:
                self.fail(f"undefined symbol alias id '{name[1:]}'", start)
            value = str(self.aliases[name].value)
            return value if len(value) < 200 and not value.startswith(_KEPT) else name
        known = self.check_dialect("attribute", name[1:], start)
        text = name + (self.bracketed() if self.text.startswith("<", self.end) else "")
        return self.substitute(text, start) if known else text

    def dictionary(self, entries: dict[str, str]) -> dict[str, str]:
        """Read `{...}` into `entries`."""

        def entry() -> None:
            start = self.pos
            if self.at('"') and not self.probing:
                key = bare_or_quoted(unquote(self.string()))
            else:
                key = self.need(WORD, "attribute name")
            if key in entries:
                self.fail(f"duplicate key '{key}' in dictionary attribute", start)
            entries[key] = self.attribute() if self.accept("=") else UNIT

        self.listed("{", entry, "}")
        return entries

    def location_value(self) -> str:
        """A location inside an opaque attribute, where MLIR would not resolve an alias."""
        start = self.pos
        text = self.attribute()
        while any(name in self.aliases for name in _REFERENCE.findall(text)):
            text = _REFERENCE.sub(self._location_alias, text)
            if len(text) > _LONGEST_LOCATION:
                self.fail("this location expands to a size out of all proportion", start)
        return text if text.startswith("loc(") else self.fail("expected a location", start)

    def _location_alias(self, found: re.Match[str]) -> str:
        """What an alias stands for. Inside another location, that has no `loc()` of its own."""
        value = str(self.aliases[found[0]].value) if found[0] in self.aliases else found[0]
        return value[4:-1] if found.start() and value.startswith("loc(") else value

    def location(self) -> str:
        """An optional `loc(...)`, with a space before it."""
        start = self.pos
        if not self.accept("loc"):
            return ""
        text = self.bracketed() if self.at("(") else self.expected("'(' in location")
        return " " + self.substitute("loc" + text, start)


# MLIR prints these through aliases again, so they never expand.
_KEPT = ("loc", "#llvm.", "distinct")


def is_flang(name: str, text: str, end: int) -> bool:
    """Whether a token like `!fir.ref` or `#acc`, which ends at `end`, is of Flang's dialects."""
    dialect, dot, _ = name[1:].partition(".")
    return name[0] != '"' and dialect in DIALECTS and bool(dot or text.startswith("<", end))


def clean(text: str) -> str:
    """Escape what is not ASCII in strings; the bindings take no stray bytes."""
    return text if text.isascii() else STRING.sub(lambda m: quote(unquote(m[0])), text)
