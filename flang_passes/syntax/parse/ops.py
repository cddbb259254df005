"""The parser's state, and the parts of an op that formats and hand-written syntax read."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NoReturn, TypeVar

from flang_passes.dialects.ods.lexer import BLOCK, SUFFIX, VALUE
from flang_passes.dialects.ods.spec import (
    DIALECTS,
    NUMBER_KINDS,
    SEGMENTS,
    OpSpec,
    enum_spec,
    group_sizes,
    op_spec,
)
from flang_passes.dialects.types import INDEX, Box, Type
from flang_passes.ir.context import Context
from flang_passes.ir.recursion import MAX_NESTING
from flang_passes.ir.strings import quote
from flang_passes.syntax import respelling
from flang_passes.syntax.form import (
    UNIT,
    Argument,
    Form,
    default_text,
    dense_array,
    dictionary_text,
)
from flang_passes.syntax.parse.attributes import SourceParser, clean
from flang_passes.syntax.parse.translation import Translation
from flang_passes.syntax.resources import Resource

T = TypeVar("T")
_ARGUMENT = re.compile(rf"%{SUFFIX}", re.ASCII)
_RECURRING = re.compile(rf"#(?:{'|'.join(DIALECTS)})[.<][\w<>,| .]*|array<i32: \d(?:, \d)*>")


class OpenOp:
    """An op whose text is not finished. Its regions are written first, around gaps."""

    def __init__(self, form: Form, start: int) -> None:
        self.form = form
        self.start = start
        self.position: tuple[int, int] | None = None
        self.gaps: dict[int, int] = {}
        """For each region that was read, the piece before it."""


class Scope:
    """What is between a pair of braces."""

    def __init__(self, flang: bool, parent: Scope | None) -> None:
        self.flang = flang
        """Whether it is a region of a Flang op, in which MLIR does not check dominance."""
        self.tracked: bool = flang or bool(parent and parent.tracked)
        self.depth: int = parent.depth + 1 if parent else 0
        self.mentioned: set[str] = set()
        self.defined: list[str] = []
        """The results of the op being read."""


class OpParser(SourceParser):
    def __init__(self, text: str, name: str, context: Context, allow_unregistered: bool) -> None:
        super().__init__(text, context, allow_unregistered)
        self.out = Translation(text)
        self.file = quote(name)
        self.line_offset = 0
        self.keep_locations = True
        self.source_extent_last = False
        """Whether generic `acc.bounds` has its operands in the order that version 0.1 printed."""
        self.warnings: dict[str, int] = {}
        """Each message, with the offset at which it first arose."""
        self.is_new_signature = bytearray()
        """For each of Flang's ops, 0 if an earlier one has its types and attributes."""
        self.last_op = ""
        self.first_use_types: dict[str, Type | None] = {}
        """Block arguments, each with the type of its first use once that is met."""
        self.open_ops: list[OpenOp] = []
        self.signatures: set[tuple[object, ...]] = set()
        self._terminators: dict[str, str] = {}
        """The text of each that the custom form has left out."""
        self.scope = Scope(False, None)
        self.forward_references = False
        """Whether a value may be used, in a region of a Flang op, before it is defined."""
        self.metadata = ""
        """The `{-# ... #-}` sections, for MLIR."""
        self.resources: list[Resource] = []
        self.progress: Callable[[float], None] | None = None
        self.pause = len(text)
        """A run of lines from the line cache ends before this offset."""

    def translate_file(self, next_ops: NextOps) -> None:
        """Translate the whole text into `out`."""
        self._next_ops = next_ops
        self.out.pieces.append("")
        self._contents()
        del self._next_ops  # It may hold large caches.
        if self.pos < len(self.text):
            self.fail("expected operation name in quotes")

    def mention(self, values: Iterable[str]) -> None:
        if self.scope.tracked:
            self.scope.mentioned.update([value[1:].partition("#")[0] for value in values])

    def nested(self, flang: bool) -> None:
        """Translate what is between braces, up to the closing one."""
        outer = self.scope
        self.scope = Scope(flang, outer)
        if self.scope.depth > MAX_NESTING:
            self.fail(f"regions are nested more than {MAX_NESTING} deep")
        self._contents()
        if not self.at("}"):
            self.expected("'}' to close the region that is still open")
        self.settle()
        if outer.tracked:
            outer.mentioned |= self.scope.mentioned
        self.scope = outer

    def settle(self) -> None:
        """At the end of an op, note whether one of its results was used before it."""
        scope = self.scope
        if scope.defined:
            if scope.flang and not scope.mentioned.isdisjoint(scope.defined):
                self.forward_references = True
            scope.defined = []

    def _contents(self) -> None:
        """Translate from the next token up to a closing brace or the end of the text."""
        while self.pos < len(self.text) and self.text[self.pos] != "}":
            self._next_ops(self)

    def value(self) -> str:
        return self.need(VALUE, "SSA operand")

    def values(self) -> list[str]:
        """Zero or more operands."""
        return self.commas(self.value) if self.at("%") else []

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def type_of_class(self, kind: builtins.type[T], problem: str) -> T:
        start = self.pos
        return found if isinstance(found := self.type(), kind) else self.fail(problem, start)

    def typed_value(self, op: Form, group: str) -> None:
        """`%value : type`, added to a group."""
        op.add(group, self.value(), self.colon_type())

    def typed_values(self, op: Form, group: str) -> None:
        """`%a, %b : A, B`, added to a group."""
        values = self.values()
        op.operands[group] += values
        op.types[group] += self.colon_types(values)

    def colon_types(self, values: Sequence[str]) -> list[Type]:
        """`: A, B`, with a type for each value."""
        self.expect(":")
        start = self.pos
        types = self.types()
        self.check_count(values, types, start)
        return types

    def bounds(self, op: Form, group: str, types: list[Type]) -> None:
        """`(%a, %b)`, with a value for each induction variable."""
        start = self.pos
        op.operands[group], op.types[group] = self.listed("(", self.value, ")"), types
        if len(op.operands[group]) != len(types):
            self.fail(f"expected {len(types)} operands", start)

    def assignment(self, op: Form, group: str) -> Argument:
        """`%argument = %operand`. The caller gives both their types."""
        argument = self.argument(INDEX)
        self.expect("=")
        op.operands[group].append(self.value())
        return argument

    def optional_unit(self, op: Form, keyword: str, name: str = "") -> None:
        """A keyword that stands for a unit attribute, of its own name unless another is given."""
        if self.accept(keyword):
            op.attributes[name or keyword] = UNIT

    def optional_clause(self, op: Form, keyword: str, name: str = "") -> bool:
        """`keyword(attribute)`, if it comes next. The name is as for `optional_unit`."""
        if found := self.accept(keyword):
            name = name or keyword
            op.attributes[name] = self.enclosed("(", lambda: self.attribute_of_kind(op, name), ")")
        return found

    def check_count(self, values: Sequence[str], types: Sequence[Type], offset: int) -> None:
        if len(values) != len(types):
            self.fail(
                "number of operands and types do not match:"
                f" got {len(values)} operands and {len(types)} types",
                offset,
            )

    def successor(self) -> str:
        return self.need(BLOCK, "block name")

    def argument(self, type: Type | None = None) -> Argument:
        """A region's argument: `%name`, or without `type` also `: type loc(...)`."""
        here = self._location_at(self.pos)
        name = self.need(_ARGUMENT, "SSA operand")
        known = type or self.colon_type()
        return Argument(name, known, self.location() or here)

    def location(self) -> str:
        text = super().location()
        return text if self.keep_locations else ""

    def _location_at(self, offset: int) -> str:
        if self.probing:
            self.fail("a region")
        return self._file_location(*self.out.position(offset))

    def _file_location(self, line: int, column: int) -> str:
        return f" loc({self.file}:{line + self.line_offset}:{column})"

    def optional_dictionary(self, op: Form, keyword: str = "") -> None:
        """An op's `{...}`, or with `keyword` its `keyword {...}`, if it comes next."""
        if self.accept(keyword) if keyword else self.at("{"):
            self.dictionary(op.attributes)

    def properties(self, op: Form) -> list[str]:
        """Read `<{...}>`, and give the names in it."""
        self.expect("<")
        earlier = len(op.attributes)
        names = list(self.dictionary(op.attributes))[earlier:]
        self.expect(">")
        for name in names:
            if (field := op.spec.attributes.get(name)) and field.discardable:
                self.met(field.since)
        return names

    def attribute_of_kind(self, op: Form, name: str) -> str:
        """One of the op's own attributes, in the short form that a format gives it."""
        kind = op.spec.attributes[name].kind
        if kind == "name":
            return quote(self.symbol_part())
        if self.at("#"):
            return self.attribute()
        if kind == "string":
            return clean(self.string())
        if kind == "type":
            return self.spell(self.type())
        if kind in NUMBER_KINDS:
            return f"{self.integer()} : {kind}"
        if kind.startswith("array<") and self.at("["):
            item = self.boolean if kind == "array<i1>" else self.integer
            return dense_array(kind[6:-1], self.listed("[", item, "]"))
        if kind.startswith("enum:"):
            enum = enum_spec(op.spec.dialect, kind)
            return f"{enum.cases[self.enum_word(enum)]} : {enum.type}"
        if kind[0] == "#" and kind[1:].partition(".")[0] not in ("arith", "llvm"):
            return str(self.attribute_body(kind[1:]))
        if kind[0] == "#":
            return kind + (self.bracketed() if self.at("<") else self.expected("'<'"))
        return self.attribute()

    def region(
        self,
        op: Form,
        name: str,
        arguments: Sequence[Argument] = (),
        *,
        terminator: str | None = None,
        block: bool = False,
        descriptors: Collection[str] = (),
        located: bool = True,
    ) -> None:
        """Read a region. An op's regions must be read in their order.

        `terminator` is added unless the region ends in one, at the op's location if `located`.
        `block` makes a block if there is none. An argument named in `descriptors` takes the type
        of its first use, if that is a box.
        """
        index = list(op.spec.regions).index(name)
        self.region_at(index, arguments, terminator, block, descriptors, located)

    def region_at(
        self,
        index: int,
        arguments: Sequence[Argument] = (),
        terminator: str | None = None,
        block: bool = False,
        descriptors: Collection[str] = (),
        located: bool = True,
    ) -> None:
        if self.probing:
            self.fail("a region")
        current, pieces = self.open_ops[-1], self.out.pieces
        if not self.accept("{"):
            self.expected("'{' to begin a region")
        if arguments and self.at("^"):
            self.fail("invalid block name in region with named arguments")
        current.gaps[index] = gap = len(pieces)
        pieces += "", ""
        self.first_use_types.update(dict.fromkeys(descriptors))
        self.last_op = ""
        filled = not self.at("}")
        self.nested(flang=True)
        used = {name: self.first_use_types.pop(name, None) for name in descriptors}
        listed = ", ".join(
            f"{name}: {self.spell(use if isinstance(use := used.get(name), Box) else type)}{where}"
            for name, type, where in arguments
        )
        pieces[gap + 1] = f"{{^$entry({listed}):" if listed else "{"
        if block and not (filled or listed):
            pieces[gap + 1] += "^$entry:"
        last = op_spec(self.last_op)
        if terminator and not (last and "terminator" in last.traits):
            where = self._file_location(*current.position or (0, 0)) if located else " loc(unknown)"
            pieces.append(self._implied(terminator) + where)
        self.out.place(self.pos, exactly=False)
        pieces.append("}")
        self.expect("}")

    def _implied(self, terminator: str) -> str:
        self.is_new_signature.append(terminator not in self._terminators)
        if terminator not in self._terminators:
            op = Form(op_spec(terminator) or self.fail(f"no op '{terminator}'"))
            self._terminators[terminator] = (
                f' "{terminator}"(){self.generic_attributes(op)} : () -> ()'
            )
        return self._terminators[terminator]

    def warn(self, message: str) -> None:
        """Warn at the op's name, once for each file."""
        self.warnings.setdefault(
            message, self.offset() if self.probing else self.open_ops[-1].start
        )

    def op_error(self, op: Form, message: str) -> NoReturn:
        """Fail at the op's name."""
        self.fail(f"'{op.spec.name}' op {message}", self.open_ops[-1].start)

    def assign_results(self, op: Form, types: Sequence[Type]) -> None:
        """Share out result types among the result groups."""
        sizes = group_sizes(op.spec.results, len(types))
        if sizes is None:
            self.op_error(op, count_message("result", op.spec, len(types)))
        op.set_types(dict(zip(op.spec.results, sizes, strict=True)), types)

    def assign_operand_types(self, op: Form, types: Sequence[Type], offset: int) -> None:
        """Share out the types of all operands among their groups."""
        self.check_count(op.all_operands(), types, offset)
        op.set_types({group: len(op.operands[group]) for group in op.spec.operands}, types)

    def generic_attributes(self, op: Form) -> str:
        """The dictionary of the generic form, with defaults and segment sizes filled in."""
        spec, attributes = op.spec, op.attributes
        for change, _ in respelling.needed_by_attributes(op):
            self.met(change)
        for name, field in spec.attributes.items():
            if not field.optional and (default := default_text(field)):
                attributes.setdefault(name, default)
        if "segments" in spec.traits:
            sizes = [len(op.operands[group]) for group in spec.operands]
            attributes[SEGMENTS] = dense_array("i32", sizes)
        # MLIR compiles a regular expression whenever it reads an attribute of an unknown dialect.
        spelt = {
            name: self.spell(text) if _RECURRING.fullmatch(text) else text
            for name, text in attributes.items()
        }
        return f" {dictionary_text(spelt)}" if spelt else ""


NextOps = Callable[[OpParser], None]
"""Translates one op or more, from the parser's next token on."""


def count_message(what: str, spec: OpSpec, count: int) -> str:
    groups = (spec.operands if what == "operand" else spec.results).values()
    fixed = sum(1 for group in groups if not group.arity)
    more = " or more" if fixed < len(groups) else ""
    return f"expected {fixed}{more} {what}s, but found {count}"
