"""The OpenMP clauses that declare block arguments, with the region that has them.

keyword(mod: task, byref @symbol %operand -> %argument [map_idx=0], ... : types) private_barrier
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.types import INDEX, Pointer, Record, Type, has_dynamic_size
from flang_passes.syntax.custom.omp_clauses import parse_enum
from flang_passes.syntax.form import Argument, Form, array, dense_array, dense_items
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer, types_text

_DIRECTIVES = [
    f"omp.{clauses}Region"
    for clauses in (
        *("InReductionPrivate", "InReductionPrivateReduction", "Private", "PrivateReduction"),
        *("TargetOp", "TaskReduction", "UseDeviceAddrUseDevicePtr"),
    )
]
_MAPPING = ("map_entries", "has_device_addr", "use_device_addr", "use_device_ptr")
_NO_MAP = -1


class _Clause(NamedTuple):
    """Its operand group, and the names of its attributes, empty for those that it lacks."""

    keyword: str
    group: str
    symbols: str
    by_reference: str
    modifier: str
    maps: str
    barrier: str


@cache
def _clauses(names: tuple[str, ...]) -> list[_Clause]:
    """The clauses among the names that a format passes to its directive."""
    clauses = []
    for stem in [name.removesuffix("_vars") for name in names if name.endswith("_vars")]:
        parts = [f"{stem}_{p}" for p in ("vars", "syms", "byref", "mod", "maps", "needs_barrier")]
        keyword = "map_entries" if stem == "map" else stem
        clauses.append(_Clause(keyword, *[part if part in names else "" for part in parts]))
    return clauses


(_IN_REDUCTION,) = _clauses(("in_reduction_vars", "in_reduction_syms", "in_reduction_byref"))


def lacks_reduction_arguments(op: Form) -> bool:
    """Whether the `in_reduction` of an `omp.target` is as on LLVM main."""
    if not op.has("in_reduction_vars"):
        return False
    others = ("has_device_addr_vars", "host_eval_vars", "map_vars", "private_vars")
    return len(op.regions["region"].arguments) == sum(len(op.operands[g]) for g in others)


def _next_declares_arguments(p: OpParser) -> bool:
    """Look ahead into an `in_reduction` clause, whose first entry decides for all."""
    end = p.end
    p.expect("in_reduction", "(")
    p.accept("byref")
    p.symbol()
    p.value()
    declares = p.at("->")
    p.advance(end)
    return declares


@parses("omp.ReductionWithoutArguments")
def _parse_plain_reduction(p: OpParser, op: Form, keyword: str) -> None:
    if p.at(keyword) and not _next_declares_arguments(p):
        p.met(MAIN)
        _parse_clause(p, op, _IN_REDUCTION, declares=False)


@prints("omp.ReductionWithoutArguments")
def _print_plain_reduction(w: Writer, op: Form, keyword: str) -> None:
    _print_clause(w, op, _IN_REDUCTION, [""] * len(op.operands[keyword]))


def _may_stand_for_descriptor(type: Type) -> bool:
    """Flang 22 prints the type of a dummy argument's data where the argument is its descriptor."""
    if not isinstance(type, Pointer):
        return False
    data = type.element
    return isinstance(data, Record) or data.name == "none" or has_dynamic_size(data)


@parses(*_DIRECTIVES)
def _parse(p: OpParser, op: Form, region: str, *names: str) -> None:
    arguments: list[Argument] = []
    descriptors: list[str] = []
    for clause in _clauses(names):
        if clause == _IN_REDUCTION and op.spec.name == "omp.target":
            _parse_plain_reduction(p, op, clause.keyword)
        if p.at(clause.keyword):
            arguments += (declared := _parse_clause(p, op, clause))
            if clause.keyword in _MAPPING:
                descriptors += [a.name for a in declared if _may_stand_for_descriptor(a.type)]
    p.region(op, region, arguments, descriptors=descriptors)


def _parse_clause(p: OpParser, op: Form, clause: _Clause, declares: bool = True) -> list[Argument]:
    values: list[str] = []
    symbols: list[str] = []
    by_reference: list[bool] = []
    maps: list[int] = []
    arguments: list[Argument] = []

    def entry() -> None:
        if clause.by_reference:
            by_reference.append(p.accept("byref"))
        if clause.symbols:
            symbols.append(str(p.symbol()))
        values.append(p.value())
        if declares:
            p.expect("->")
            arguments.append(p.argument(INDEX))
        if clause.maps:
            maps.append(_parse_map_index(p))

    if op.has(clause.group):
        p.fail(f"`{clause.keyword}` clause can appear at most once")
    p.expect(clause.keyword, "(")
    if clause.modifier and p.accept("mod"):
        p.expect(":")
        parse_enum(p, op, clause.modifier)
        p.expect(",")
    p.commas(entry)
    types = p.colon_types(values)
    p.expect(")")
    op.operands[clause.group], op.types[clause.group] = values, list(types)
    if symbols:
        op.attributes[clause.symbols] = array(symbols)
    if by_reference:
        op.attributes[clause.by_reference] = dense_array("i1", by_reference)
    if maps:
        op.attributes[clause.maps] = dense_array("i64", maps)
    if clause.barrier:
        p.optional_unit(op, "private_barrier", clause.barrier)
    return [a._replace(type=type) for a, type in zip(arguments, types, strict=False)]


def _parse_map_index(p: OpParser) -> int:
    if not p.accept("["):
        return _NO_MAP
    p.expect("map_idx", "=")
    index = p.integer()
    p.expect("]")
    return index


@prints(*_DIRECTIVES)
def _print(w: Writer, op: Form, region: str, *names: str) -> None:
    body = op.regions[region]
    done = 0
    for clause in _clauses(names):
        count = len(op.operands[clause.group])
        if count and not (clause == _IN_REDUCTION and op.has(clause.keyword)):
            arguments = body.arguments[done : done + count]
            _print_clause(w, op, clause, [f" -> {argument.name}" for argument in arguments])
            w.write(" private_barrier " if clause.barrier in op.attributes else " ")
            done += count
    if done != len(body.arguments):
        raise ValueError("a block argument that no clause declares")
    w.region(body, arguments=False)


def _print_clause(w: Writer, op: Form, clause: _Clause, arguments: Sequence[str]) -> None:
    values, given = op.operands[clause.group], op.attributes.get
    count = len(values)
    columns = (
        ["byref " * flag for flag in dense_items(given(clause.by_reference)) or [0] * count],
        [f"{s} " for s in w.items(given(clause.symbols))] if clause.symbols else [""] * count,
        values,
        arguments,
        [
            "" if index == _NO_MAP else f" [map_idx={index}]"
            for index in dense_items(given(clause.maps)) or [_NO_MAP] * count
        ],
    )
    entries = ", ".join(["".join(parts) for parts in zip(*columns, strict=True)])
    modifier = f"mod: {w.value(text)}, " if (text := given(clause.modifier)) else ""
    w.write(f"{clause.keyword}({modifier}{entries} : {types_text(op.types[clause.group])})")
