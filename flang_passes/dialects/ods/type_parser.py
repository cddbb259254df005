"""From the text of a type, or from an `ir.Type`, to its structure, and back to MLIR."""

from __future__ import annotations

import re
from collections.abc import Callable

from mlir import ir

from flang_passes.dialects.ods.lexer import SUFFIX, Lexer
from flang_passes.dialects.ods.spec import DIALECTS
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.types import (
    Array,
    Box,
    Character,
    Expr,
    Float,
    Function,
    Integer,
    Numbered,
    Plain,
    Pointer,
    Record,
    Shape,
    Tuple,
    Type,
    Vector,
    Wrapper,
)
from flang_passes.ir import Value
from flang_passes.ir.context import Context, caches
from flang_passes.ir.recursion import deep_recursion

_NAME = re.compile(rf"!{SUFFIX}|[A-Za-z_][\w$.]*", re.ASCII)
_HEAD = re.compile(r"[!\w][^\s,){]{0,200}(?:,[\d?][^\s,){]{0,40})?")
"""The key of the caches: all of a short type, or the text before a record's fields."""
_INTEGER = re.compile(r"([su]?)i([0-9]{1,7})")
_FLOAT = re.compile(r"[bt]?f(16|32|64|80|128)|f([468])E\w+")
_EXTENT = re.compile(r"\?|[0-9]{1,18}")
_X = re.compile("x")


def _fir(names: str) -> frozenset[str]:
    return frozenset(f"!fir.{name}" for name in names.split())


_PLAIN = _fir("dscope field len void") | set(
    "index none !acc.data_bounds_ty !acc.declare_token !omp.cli !omp.map_bounds_ty".split()
)
_NUMBERED = _fir("boxchar int logical unsigned shape shapeshift shift slice")
_WRAPPERS: dict[str, type[Wrapper]] = {
    **dict.fromkeys(("!fir.ref", "!fir.heap", "!fir.ptr", "!fir.llvm_ptr"), Pointer),
    **dict.fromkeys(("!fir.box", "!fir.class"), Box),
    **dict.fromkeys(("complex", "!fir.boxproc", "!fir.tdesc"), Wrapper),
    **dict.fromkeys(("!acc.private_type", "!omp.iterated"), Wrapper),
}
_AFFINITY_ENTRY = "!omp.affinity_entry_ty"
LATER_TYPES = {
    "!acc.private_type": MAIN,
    "!omp.iterated": MAIN,
    _AFFINITY_ENTRY: "omp-affinity",
    ", corank:": "fir-corank",
}
"""The text that marks a type as newer than LLVM 22, with the change that brought it."""

_NOT_DATA = _fir("shape shapeshift slice field len ref tdesc")
_NOT_FIELD = _NOT_DATA | _fir("boxchar shift")
_CLASS_ELEMENTS = _fir("type heap ptr array char logical") | {"none", "integer", "float", "complex"}
# The element checks that fir-opt makes on reading. Its other types take any element.
_HOLDS: dict[str, Callable[[str], bool]] = {
    "!fir.ref": lambda name: name not in _NOT_DATA,
    "!fir.box": lambda name: name not in ("!fir.box", "!fir.class"),
    "!fir.class": lambda name: name in _CLASS_ELEMENTS,
    "complex": lambda name: name in ("integer", "float"),
}


class TypeTable:
    """The types that one context has seen."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.spellings: dict[str, list[str]] = {}
        """The texts in which each record was met, so that the next one is skipped at once."""
        self.by_text: dict[str, Type] = {}
        self.around_record: dict[str, tuple[str, Type]] = {}
        """For the head of a type such as `!fir.ref<!fir.type<t{...}>>`, its text and the type."""


def type_table(context: ir.Context) -> TypeTable:
    assert isinstance(context, Context)
    known = context.plain_data
    table: TypeTable = known.get("types") or known.setdefault("types", TypeTable())
    return table


def type_of(subject: ir.Type | Value | str) -> Type:
    """The structure of a type, of a value's type, or of the text of a type."""
    if isinstance(subject, str):
        return _parse(subject, TypeTable())
    native = subject if isinstance(subject, ir.Type) else subject.type
    try:
        known: Type = caches(native.context)["structured types"][native]
    except KeyError:
        known = _parse(str(native), type_table(native.context))
        caches(native.context).setdefault("structured types", {})[native] = known
    return known


def _parse(text: str, table: TypeTable) -> Type:
    if known := table.by_text.get(text):
        return known
    with deep_recursion():
        return TypeParser(text, table).whole_type()


def native_type(structure: Type, context: ir.Context) -> ir.Type:
    """The `ir.Type` of a structured type."""
    natives: dict[Type, ir.Type] = caches(context).setdefault("native types", {})
    if (known := natives.get(structure)) is None:
        known = natives[structure] = ir.Type.parse(str(structure), context)
    return known


def _is_simply_around_record(type: Type) -> bool:
    """Whether nothing outside the record's fields calls one of a parser's hooks."""
    while (isinstance(type, Array) and not type.layout) or isinstance(type, Pointer | Box):
        if isinstance(type, Box) and type.corank:
            return False
        type = type.element
    return isinstance(type, Record)


class TypeParser(Lexer):
    def __init__(self, text: str, table: TypeTable) -> None:
        super().__init__(text)
        self.table = table

    def whole_type(self) -> Type:
        found = self.type()
        if self.pos < len(self.text):
            self.fail("unexpected text after the type")
        return found

    def type_alias(self, name: str, start: int) -> Type:
        self.fail(f"undefined symbol alias id '{name[1:]}'", start)

    def foreign_type(self, name: str, start: int) -> Type:
        """A builtin container, or a type of an upstream dialect. MLIR looks inside it."""
        return Plain(name, self.bracketed() if self.at("<") else "")

    def met(self, change: str) -> None:
        """Called for whatever LLVM 22 could not read, with the change that brought it."""

    def types(self) -> list[Type]:
        return self.commas(self.type)

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or a list in parentheses."""
        return self.listed("(", self.type, ")") if self.at("(") else [self.type()]

    def function_type(self) -> Function:
        inputs = self.listed("(", self.type, ")")
        self.expect("->")
        return Function(tuple(inputs), tuple(self.result_types()))

    def type(self) -> Type:
        start = self.pos
        text, table = self.text, self.table
        head = matched[0] if (matched := _HEAD.match(text, start)) else ""
        if known := table.by_text.get(head):
            self.advance(start + len(head))
            return known
        if (seen := table.around_record.get(head)) and text.startswith(seen[0], start):
            self.advance(start + len(seen[0]))
            return seen[1]
        self.descend("types")
        found = self.function_type() if self.at("(") else self._named_type()
        self.depth -= 1
        if self.end == start + len(head):
            table.by_text[head] = found
        elif "!fir.type<" in head and _is_simply_around_record(found):
            table.around_record[head] = text[start : self.end], found
        return found

    def _named_type(self) -> Type:
        start = self.pos
        name = self.need(_NAME, "non-function type")
        if name[0] == "!" and name[1:] in DIALECTS and self.text.startswith("<", self.end):
            self.expect("<")
            found = self._type_named(f"{name}.{self.word()}", start)
            self.expect(">")
            return found
        return self._type_named(name, start)

    def _type_named(self, name: str, start: int) -> Type:
        if name in _PLAIN:
            return Plain(name)
        if found := _INTEGER.fullmatch(name):
            return Integer(int(found[2]), found[1])
        if found := _FLOAT.fullmatch(name):
            return Float(name, int(found[1] or found[2]))
        if name == "tuple":
            return Tuple(tuple(self.listed("<", self.type, ">")))
        if name == "!fir.type":
            return self._record()
        if name == "complex" or (name[1:].partition(".")[0] in DIALECTS and "." in name):
            return self.parametric_type(name, start)
        if name[0] == "!" and "." not in name and not self.text.startswith("<", self.end):
            return self.type_alias(name, start)
        if name[0] != "!" and name not in ("memref", "tensor", "vector"):
            self.fail("expected non-function type", start)
        return self.foreign_type(name, start)

    def parametric_type(self, name: str, start: int) -> Type:
        """The `<...>` of a type whose name has been read."""
        known = ("!fir.char", "!fir.array", "!fir.vector", "!hlfir.expr", _AFFINITY_ENTRY)
        if name not in _NUMBERED and name not in _WRAPPERS and name not in known:
            dialect, _, mnemonic = name[1:].partition(".")
            self.fail(f"unknown type '{mnemonic}' in dialect '{dialect}'", start)
        if name in LATER_TYPES:
            self.met(LATER_TYPES[name])
        self.expect("<")
        found: Type
        if name in _NUMBERED:
            found = Numbered(name, self._count())
        elif name in _WRAPPERS:
            found = self._wrapper(name)
        elif name == _AFFINITY_ENTRY:
            address = self.type()
            self.expect(",")
            found = Plain(name, f"<{address}, {self.type()}>")
        elif name == "!fir.char":
            kind = self._count()
            length = (None if self.accept("?") else self.integer()) if self.accept(",") else 1
            found = Character(kind, length)
        elif name == "!fir.vector":
            length = self._count()
            self.expect(":")
            found = Vector(length, self.type())
        elif name == "!hlfir.expr":
            found = Expr(self._shape(), self.type(), self.accept("?"))
        else:
            found = self._array()
        self.expect(">")
        return found

    def _wrapper(self, name: str) -> Wrapper:
        element, volatile, corank = self._element(name), False, 0
        is_box = _WRAPPERS[name] is Box
        while (is_box or name == "!fir.ref") and self.accept(","):
            if is_box and not corank and self.accept("corank"):
                self.met("fir-corank")
                self.expect(":")
                corank = self._count()
            else:
                if volatile:
                    self.expected("'>'")
                self.expect("volatile")
                volatile = True
        return _WRAPPERS[name](name, element, volatile, corank)

    def _count(self) -> int:
        start = self.pos
        if not 0 <= (count := self.integer()) < 1 << 32:
            self.fail("integer value too large", start)
        return count

    def _shape(self) -> Shape:
        extents = []
        while extent := self.match(_EXTENT):
            extents.append(None if extent == "?" else int(extent))
            self.need(_X, "'x' in dimension list")
        return tuple(extents)

    def _array(self) -> Array:
        shape = None
        if self.accept("*"):
            self.expect(":")
        else:
            shape = self._shape() or None
        element = self.type()
        return Array(shape, element, self.layout_map() if self.accept(",") else "")

    def layout_map(self) -> str:
        self.expect("affine_map")
        return "affine_map" + (self.bracketed() if self.at("<") else self.expected("'<'"))

    def _element(self, container: str) -> Type:
        start = self.pos
        element = self.type()
        self.check_element(container, element, start)
        return element

    def check_element(self, container: str, element: Type, start: int) -> None:
        if container in _HOLDS and not _HOLDS[container](element.name):
            self.fail(f"invalid element type: '{container}' cannot hold '{element.name}'", start)

    def _record(self) -> Record:
        self.expect("<")
        symbol = self.word()
        table = self.table
        record = table.records.get(symbol) or table.records.setdefault(symbol, Record(symbol))
        if self.accept(">"):
            return record
        start = self.pos
        for text in table.spellings.get(symbol, ()):
            if self.text.startswith(text, start):
                self.advance(start + len(text))
                return record
        parameters = self._members("(", ")") if self.at("(") else []
        packed = self.accept("<")
        fields = self._members("{", "}") if self.at("{") else []
        self.expect(*">>"[: 1 + packed])
        if not parameters and not fields:
            return record
        if not record.is_defined:
            record.parameters, record.fields, record.packed = parameters, fields, packed
            for other in table.records.values() if record.text else ():
                other.text = None
        elif (record.parameters, record.fields) != (parameters, fields):
            self.fail(f"cannot redefine record type members of '{symbol}'", start)
        table.spellings.setdefault(symbol, []).append(self.text[start : self.end])
        return record

    def _members(self, opener: str, closer: str) -> list[tuple[str, Type]]:
        def member() -> tuple[str, Type]:
            name = self.word()
            self.expect(":")
            start = self.pos
            found = self.type()
            if opener == "(" and found.name not in ("integer", "!fir.int"):
                self.fail("LEN parameter must be integral type", start)
            if found.name in _NOT_FIELD:
                self.fail("field parameter has invalid type", start)
            return name, found

        start = self.pos
        members = self.listed(opener, member, closer)
        if len(dict(members)) < len(members):
            self.fail("field cannot have same name as another field", start)
        return members
