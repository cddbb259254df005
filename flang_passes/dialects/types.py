"""Types as structured values. To MLIR a FIR type is opaque text; `str` gives that text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from flang_passes.ir.recursion import MAX_NESTING

Shape = tuple[int | None, ...]
"""Extents, with None for one that is only known at run time."""

_TRIVIAL = ("integer", "index", "float", "vector", "!fir.int", "!fir.logical", "!fir.vector")

MAX_TEXT = 1 << 24
"""The longest text of a type. Each record that holds another twice can double the length."""


class TypeTooLong(Exception):
    """A type's text would be longer than `MAX_TEXT`, or nested deeper than `MAX_NESTING`."""


class Type:
    """The base of all types. They are compared by their fields, and must not be changed.

    The methods are written out here because having `dataclass` generate them would slow start-up.
    """

    __slots__ = ("__dict__", "_hash")

    name: str
    """What kind of type it is: `!fir.ref`, `!llvm.ptr`, `integer`, `memref`, ..."""

    def spell(self, enclosing: frozenset[Record]) -> str:
        """The type's text. The `enclosing` records, which it is inside, appear by name alone."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.spell(frozenset())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and vars(self) == vars(other))

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            self._hash: int = hash(tuple(vars(self).values()))
            return self._hash

    def __getstate__(self) -> dict[str, object]:
        return vars(self)  # Without the hash, which another process computes differently.


@dataclass(eq=False, repr=False)
class Plain(Type):
    """A type with nothing in it that concerns FIR: `index`, `!fir.field`, `memref<4xf32>`."""

    name: str
    body: str = ""

    def spell(self, enclosing: frozenset[Record]) -> str:
        return self.name + self.body


@dataclass(eq=False, repr=False)
class Integer(Type):
    """`i32`, `ui8`."""

    name = "integer"
    width: int
    sign: str = ""
    """Empty for signless, else `s` or `u`."""

    def spell(self, enclosing: frozenset[Record]) -> str:
        return f"{self.sign}i{self.width}"


@dataclass(eq=False, repr=False)
class Float(Type):
    """`f64`, `bf16`."""

    name = "float"
    keyword: str
    width: int

    def spell(self, enclosing: frozenset[Record]) -> str:
        return self.keyword


@dataclass(eq=False, repr=False)
class Numbered(Type):
    """A kind, as in `!fir.logical<4>`, or a rank, as in `!fir.shape<2>`."""

    name: str
    number: int

    def spell(self, enclosing: frozenset[Record]) -> str:
        return f"{self.name}<{self.number}>"


@dataclass(eq=False, repr=False)
class Character(Type):
    """`!fir.char<kind,length>`. The length is None if only known at run time."""

    name = "!fir.char"
    kind: int
    length: int | None = 1

    def spell(self, enclosing: frozenset[Record]) -> str:
        length = "" if self.length == 1 else f",{_extent(self.length)}"
        return f"!fir.char<{self.kind}{length}>"


@dataclass(eq=False, repr=False)
class Wrapper(Type):
    """A type around one other: `complex`, `!fir.boxproc`, `!acc.private_type`, ..."""

    name: str
    element: Type
    volatile: bool = False
    corank: int = 0
    """Of a coarray's descriptor."""

    def spell(self, enclosing: frozenset[Record]) -> str:
        volatile = ", volatile" if self.volatile else ""
        corank = f", corank:{self.corank}" if self.corank else ""
        return f"{self.name}<{self.element.spell(enclosing)}{volatile}{corank}>"


class Pointer(Wrapper):
    """An address: `!fir.ref`, `!fir.heap`, `!fir.ptr` or `!fir.llvm_ptr`."""


class Box(Wrapper):
    """A descriptor: `!fir.box`, or `!fir.class` if it is polymorphic."""


@dataclass(eq=False, repr=False)
class Array(Type):
    """`!fir.array<10x?xf32>`."""

    name = "!fir.array"
    shape: Shape | None
    """In Fortran's order; None for an assumed rank."""
    element: Type
    layout: str = ""

    def spell(self, enclosing: frozenset[Record]) -> str:
        shape = "*:" if self.shape is None else _extents(self.shape)
        layout = f", {self.layout}" if self.layout else ""
        return f"!fir.array<{shape}{self.element.spell(enclosing)}{layout}>"


@dataclass(eq=False, repr=False)
class Vector(Type):
    """`!fir.vector<4:f32>`."""

    name = "!fir.vector"
    length: int
    element: Type

    def spell(self, enclosing: frozenset[Record]) -> str:
        return f"!fir.vector<{self.length}:{self.element.spell(enclosing)}>"


@dataclass(eq=False, repr=False)
class Expr(Type):
    """`!hlfir.expr<?xf32>`: a value that has no place in memory yet."""

    name = "!hlfir.expr"
    shape: Shape
    element: Type
    polymorphic: bool = False

    def spell(self, enclosing: frozenset[Record]) -> str:
        element = self.element.spell(enclosing)
        return f"!hlfir.expr<{_extents(self.shape)}{element}{'?' * self.polymorphic}>"


@dataclass(eq=False, repr=False)
class Tuple(Type):
    """`tuple<i32, f64>`."""

    name = "tuple"
    members: tuple[Type, ...]

    def spell(self, enclosing: frozenset[Record]) -> str:
        return f"tuple<{', '.join([t.spell(enclosing) for t in self.members])}>"


@dataclass(eq=False, repr=False)
class Function(Type):
    """`(i32, f64) -> i1`."""

    name = "function"
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def spell(self, enclosing: frozenset[Record]) -> str:
        results = ", ".join([t.spell(enclosing) for t in self.results])
        if len(self.results) != 1 or isinstance(self.results[0], Function):
            results = f"({results})"
        return f"({', '.join([t.spell(enclosing) for t in self.inputs])}) -> {results}"


class Record(Type):
    """A derived type. A context has one for each name, and its fields may lead back to it."""

    name = "!fir.type"

    def __init__(self, symbol: str) -> None:
        self.symbol = symbol
        self.parameters: list[tuple[str, Type]] = []
        self.fields: list[tuple[str, Type]] = []
        self.packed = False
        self.text: str | None = None

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def is_defined(self) -> bool:
        """Whether more than its name is known."""
        return bool(self.parameters or self.fields)

    def __repr__(self) -> str:
        return f"Record({self.symbol!r})"

    def spell(self, enclosing: frozenset[Record]) -> str:
        if self in enclosing:
            return f"!fir.type<{self.symbol}>"
        if self.text and not enclosing:
            return self.text
        if len(enclosing) >= MAX_NESTING:
            raise TypeTooLong
        inside = enclosing | {self}
        text = self.symbol
        if self.parameters:
            text += f"({_members(self.parameters, inside)})"
        if self.fields:
            fields = _members(self.fields, inside)
            text += f"<{{{fields}}}>" if self.packed else f"{{{fields}}}"
        text = f"!fir.type<{text}>"
        if not enclosing:
            self.text = text
        return text


def _members(members: list[tuple[str, Type]], enclosing: frozenset[Record]) -> str:
    texts, length = [], 0
    for name, member in members:
        texts.append(f"{name}:{member.spell(enclosing)}")
        length += len(texts[-1])
        if length > MAX_TEXT:
            raise TypeTooLong
    return ",".join(texts)


def _extent(extent: int | None) -> str:
    return "?" if extent is None else str(extent)


def _extents(shape: Shape) -> str:
    return "".join([f"{_extent(extent)}x" for extent in shape])


INDEX = Plain("index")
NONE = Plain("none")
I1, I8, I32, I64 = Integer(1), Integer(8), Integer(32), Integer(64)
F32, F64 = Float("f32", 32), Float("f64", 64)
LLVM_PTR = Plain("!llvm.ptr")
LLVM_VOID = Plain("!llvm.void")


def reference_to(element: Type) -> Pointer:
    return Pointer("!fir.ref", element)


def heap_of(element: Type) -> Pointer:
    return Pointer("!fir.heap", element)


def llvm_pointer_to(element: Type) -> Pointer:
    return Pointer("!fir.llvm_ptr", element)


def box_of(element: Type) -> Box:
    return Box("!fir.box", element)


def llvm_function(inputs: Sequence[Type] = (), result: Type = LLVM_VOID) -> Plain:
    """The type of an `llvm.func`."""
    return Plain("!llvm.func", f"<{_inside_llvm([result])} ({_inside_llvm(inputs)})>")


def llvm_struct(members: Sequence[Type]) -> Plain:
    return Plain("!llvm.struct", f"<({_inside_llvm(members)})>")


def llvm_array(length: int, element: Type) -> Plain:
    return Plain("!llvm.array", f"<{length} x {_inside_llvm([element])}>")


def _inside_llvm(types: Sequence[Type]) -> str:
    """Inside one of LLVM's types, MLIR prints another without its prefix."""
    return ", ".join(str(type).removeprefix("!llvm.") for type in types)


def pointee(type: Type) -> Type:
    """What an address points to; any other type itself."""
    return type.element if isinstance(type, Pointer) else type


def unwrap_ref(type: Type) -> Type:
    """What a descriptor describes or an address points to; any other type itself."""
    return pointee(type.element) if isinstance(type, Box) else pointee(type)


def element_type(type: Type) -> Type:
    """The element of an array; any other type itself."""
    return type.element if isinstance(type, Array) else type


# Each has two names: Flang's, and one that says what comes back.
contents, scalar = unwrap_ref, element_type


def address_type(box: Box) -> Pointer:
    """The type of the address in a descriptor."""
    return box.element if isinstance(box.element, Pointer) else reference_to(box.element)


def is_trivial(type: Type) -> bool:
    """Whether it is a number, a logical or a vector: an intrinsic type without a length."""
    if isinstance(type, Wrapper):
        return type.name == "complex" and isinstance(type.element, Float)
    return type.name in _TRIVIAL


def is_reference(type: Type) -> bool:
    return type.name == "!fir.ref"


def is_boxchar(type: Type) -> bool:
    return type.name == "!fir.boxchar"


def is_class(type: Type) -> bool:
    """Whether it is the descriptor of something polymorphic."""
    return type.name == "!fir.class"


def declared_type(type: Type) -> Type:
    """The type of a variable's elements, behind its reference, its descriptor and its array."""
    return element_type(unwrap_ref(pointee(type)))


def is_allocatable(type: Type) -> bool:
    """Whether it is the descriptor of an allocatable."""
    return isinstance(type, Box) and type.element.name == "!fir.heap"


def is_fortran_pointer(type: Type) -> bool:
    """Whether it is the descriptor of a pointer."""
    return isinstance(type, Box) and type.element.name == "!fir.ptr"


def rank(type: Type) -> int:
    """The rank of an array, also behind an address or a descriptor. 0 if scalar or assumed."""
    data = unwrap_ref(pointee(type))
    return len(data.shape or ()) if isinstance(data, Array) else 0


def is_box_address(type: Type) -> bool:
    return isinstance(type, Pointer) and isinstance(type.element, Box)


def components_of(type: Type) -> list[Type]:
    """The types of the components, at any depth, of a derived type or an array of one."""
    found, seen = [type], set()
    for part in found:
        if isinstance(record := element_type(part), Record) and record not in seen:
            seen.add(record)
            found += [field for _, field in record.fields]
    return found[1:]


def has_allocatable_component(type: Type) -> bool:
    return any(map(is_allocatable, components_of(type)))


def has_dynamic_size(type: Type) -> bool:
    """Whether an extent, a length or a length parameter is only known at run time."""
    return any(map(has_dynamic_extent_or_length, (type, *components_of(type))))


def has_dynamic_extent_or_length(type: Type) -> bool:
    """The same, without looking into components."""
    if isinstance(type, Array) and (type.shape is None or None in type.shape):
        return True
    if isinstance(element := element_type(type), Character):
        return element.length is None
    return isinstance(element, Record) and bool(element.parameters)
