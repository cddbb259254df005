"""One op of Flang's dialects, in either form, turned into the generic form that MLIR holds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NoReturn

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
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.types import Box, Function, Type
from flang_passes.ir.context import Context
from flang_passes.ir.strings import quote
from flang_passes.syntax import custom, respelling
from flang_passes.syntax.form import (
    Argument,
    Form,
    default_text,
    dense_array,
    dictionary_text,
)
from flang_passes.syntax.parse.attributes import SourceParser, clean
from flang_passes.syntax.parse.formats import format_parser
from flang_passes.syntax.parse.translation import Translation

_ARGUMENT = re.compile(rf"%{SUFFIX}", re.ASCII)
_RECURRING = re.compile(rf"#(?:{'|'.join(DIALECTS)})[.<][\w<>,| .]*|array<i32: \d(?:, \d)*>")
_NAMES = re.compile(r'(?<== )(?:(?<=sym_name = )"\w+"|@[\w$.]+)')


class OpenOp:
    """An op whose text is not finished. Its regions are written first, around gaps."""

    def __init__(self, form: Form, start: int) -> None:
        self.form = form
        self.start = start
        self.position: tuple[int, int] | None = None
        self.gaps: dict[int, int] = {}
        """For each region that was read, the piece before it."""


class OpParser(SourceParser):
    """What the formats and the hand-written syntax are read with."""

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
        self.fresh = bytearray()
        """For each op, whether its shape is new to the verifier."""
        self.last_op = ""
        self.watched: dict[str, Type | None] = {}
        """Block arguments, each with the type of its first use once that is met."""
        self._open: list[OpenOp] = []
        self._signatures: set[tuple[object, ...]] = set()
        self._terminators: dict[str, str] = {}
        """The text of each that the custom form has left out."""

    def region_contents(self) -> bool:
        """Read up to the closing brace; False if there was nothing."""
        raise NotImplementedError

    def mention(self, values: Iterable[str]) -> None:
        raise NotImplementedError

    def value(self) -> str:
        return self.need(VALUE, "SSA operand")

    def values(self) -> list[str]:
        """Zero or more operands."""
        return self.commas(self.value) if self.at("%") else []

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def typed_value(self, op: Form, group: str) -> None:
        """`%value : type`, added to a group."""
        op.add(group, self.value(), self.colon_type())

    def typed_values(self, op: Form, group: str) -> None:
        """`%a, %b : A, B`, added to a group."""
        values = self.values()
        self.expect(":")
        start = self.pos
        types = self.types()
        self.check_count(values, types, start)
        op.operands[group] += values
        op.types[group] += types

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
        self._region(index, arguments, terminator, block, descriptors, located)

    def _region(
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
        current, pieces = self._open[-1], self.out.pieces
        if not self.accept("{"):
            self.expected("'{' to begin a region")
        if arguments and self.at("^"):
            self.fail("invalid block name in region with named arguments")
        current.gaps[index] = gap = len(pieces)
        pieces += "", ""
        self.watched.update(dict.fromkeys(descriptors))
        self.last_op = ""
        filled = self.region_contents()
        used = {name: self.watched.pop(name, None) for name in descriptors}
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
        self.fresh.append(terminator not in self._terminators)
        if terminator not in self._terminators:
            op = Form(op_spec(terminator) or self.fail(f"no op '{terminator}'"))
            self._terminators[terminator] = f' "{terminator}"(){self._attributes(op)} : () -> ()'
        return self._terminators[terminator]

    def flang_op(self, spec: OpSpec, end: int, generic: bool) -> None:
        """Translate the op whose name is the next token and ends at `end`."""
        op = Form(spec)
        current = OpenOp(op, self.pos)
        if spec.regions and not self.probing:
            current.position = self.out.position(self.pos)
        self._open.append(current)
        index = len(self.fresh)
        self.fresh.append(1)
        self.advance(end)
        if generic:
            self._generic(op)
        elif spec.format is None:
            self.fail(f"custom op '{spec.name}' has no custom assembly form", current.start)
        else:
            format_parser(spec)(self, op)
        for change, _ in respelling.needed_by_operands(op):
            self.met(change)
        if hook := custom.after_reading.get(spec.name):
            hook(self, op)
        self._write(current, self.location())
        self._open.pop()
        if spec.regions and not self.probing:
            self.fresh[index] = self._is_new(op)
        self.last_op = spec.name

    def _is_new(self, op: Form) -> bool:
        """Whether no op had this signature yet. For ops that the line cache cannot tell it of."""
        attributes = _NAMES.sub("@", dictionary_text(op.attributes))
        signature = (op.spec, attributes, len(op.successors), *op.operand_types(), None)
        count = len(self._signatures)
        self._signatures.add((*signature, *op.result_types()))
        return len(self._signatures) > count

    def warn(self, message: str) -> None:
        """Warn at the op's name, once for each file."""
        self.warnings.setdefault(message, self.offset() if self.probing else self._open[-1].start)

    def op_error(self, op: Form, message: str) -> NoReturn:
        """Fail at the op's name."""
        self.fail(f"'{op.spec.name}' op {message}", self._open[-1].start)

    def _generic(self, op: Form) -> None:
        spec = op.spec
        values = self.listed("(", self.value, ")")
        if self.at("["):
            op.successors = self.listed("[", self.successor, "]")
        has_own = spec.attributes or "segments" in spec.traits
        if self.at("<") and self.properties(op) and not has_own:
            self.op_error(op, "does not support properties")
        regions = self._open[-1].gaps
        if self.at("("):
            self.listed("(", lambda: self._region(len(regions)), ")")
        if self.at("{"):
            op.attributes = self.dictionary({}) | op.attributes
        self.expect(":")
        start = self.pos
        signature = self.type()
        if not isinstance(signature, Function):
            self.fail("expected function type", start)
        self.check_count(values, signature.inputs, start)
        if len(regions) != len(spec.regions):
            self.op_error(op, f"requires {len(spec.regions)} regions, but has {len(regions)}")
        sizes = self._generic_layout(op, len(values))
        if hook := custom.generic_layout.get(spec.name):
            sizes = hook(self, sizes)
        op.set_operands(sizes, values, signature.inputs)
        self.assign_results(op, signature.results)

    def _generic_layout(self, op: Form, count: int) -> dict[str, int]:
        spec = op.spec
        if "segments" not in spec.traits:
            if (sizes := group_sizes(spec.operands, count)) is None:
                self.op_error(op, _count_message("operand", spec, count))
            return dict(zip(spec.operands, sizes, strict=True))
        text = op.attributes.get(SEGMENTS) or op.attributes.pop("operand_segment_sizes", "")
        if not text and "segments-on-main" in spec.traits:
            return {spec.operands_22[0]: count}
        if not re.fullmatch(r"array<\s*i32\s*(:\s*\d{1,9}(\s*,\s*\d{1,9})*\s*)?>", text):
            self.op_error(op, f"requires dense i32 array attribute '{SEGMENTS}'")
        sizes = [int(size) for size in re.findall(r"\b\d+", text)]
        groups = spec.operands_22 if len(sizes) == len(spec.operands_22) else list(spec.operands)
        if len(sizes) != len(groups):
            self.op_error(
                op,
                f"'{SEGMENTS}' attribute for specifying operand segments must have"
                f" {len(spec.operands_22)} elements, but got {len(sizes)}",
            )
        if sum(sizes) != count:
            self.op_error(
                op,
                f"operand count ({count}) does not match with the total size ({sum(sizes)})"
                f" specified in attribute '{SEGMENTS}'",
            )
        if groups != spec.operands_22:
            self.met(MAIN)
        return dict(zip(groups, sizes, strict=True))

    def assign_results(self, op: Form, types: Sequence[Type]) -> None:
        """Share out result types among the result groups."""
        sizes = group_sizes(op.spec.results, len(types))
        if sizes is None:
            self.op_error(op, _count_message("result", op.spec, len(types)))
        op.set_types(dict(zip(op.spec.results, sizes, strict=True)), types)

    def assign_operand_types(self, op: Form, types: Sequence[Type], offset: int) -> None:
        """Share out the types of all operands among their groups."""
        self.check_count(op.all_operands(), types, offset)
        op.set_types({group: len(op.operands[group]) for group in op.spec.operands}, types)

    def _attributes(self, op: Form) -> str:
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

    def _write(self, current: OpenOp, location: str) -> None:
        op, spec, pieces = current.form, current.form.spec, self.out.pieces
        for group in spec.operands:
            self.check_count(op.operands[group], op.types[group], current.start)
        values, types = op.all_operands(), op.operand_types()
        self.mention(values)
        for value, type in zip(values, types, strict=True) if self.watched else ():
            if value in self.watched and self.watched[value] is None:
                self.watched[value] = type
        text = f'"{spec.name}"({", ".join(values)})'
        if op.successors:
            text += f"[{', '.join(op.successors)}]"
        # MLIR would take an unregistered op with one region for a symbol table.
        for index in range(max(len(spec.regions), 2) if spec.regions else 0):
            text += ", " if index else " ("
            if index in current.gaps:
                pieces[current.gaps[index]], text = text, ""
            else:
                text += "{}"
        signature = self.generic_signature(types, op.result_types())
        closer = ")" if spec.regions else ""
        pieces.append(f"{text}{closer}{self._attributes(op)}{signature}{location}")

    def generic_signature(self, inputs: Iterable[Type], results: Iterable[Type]) -> str:
        spell = self.spell
        return f" : ({', '.join(map(spell, inputs))}) -> ({', '.join(map(spell, results))})"


def _count_message(what: str, spec: OpSpec, count: int) -> str:
    groups = (spec.operands if what == "operand" else spec.results).values()
    fixed = sum(1 for group in groups if not group.arity)
    more = " or more" if fixed < len(groups) else ""
    return f"expected {fixed}{more} {what}s, but found {count}"
