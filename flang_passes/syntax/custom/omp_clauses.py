"""The OpenMP clauses that declare no block arguments."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeVar

from flang_passes.dialects.ods.attributes import enum_attribute, enum_words
from flang_passes.dialects.ods.spec import Enum, attribute_spec, enum_spec
from flang_passes.syntax.form import UNIT, Form, array
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

T = TypeVar("T")

MAP_FLAGS = "omp-map-flags"
"""The change that renamed `attach_none`, and made two flags of `ref_ptr_ptee`."""

_HINTS = ("uncontended", "contended", "nonspeculative", "speculative")
_CHUNKED = ("static", "dynamic", "guided")
# Each word of `map_clauses` with its flags, in the order of printing.
_MAP_WORDS = {
    **{word: (word,) for word in ("always", "implicit", "ompx_hold", "close", "present")},
    "tofrom": ("to", "from"),
    "from": ("from",),
    "to": ("to",),
    "delete": ("del",),
    **{word: (word,) for word in ("return_param", "storage")},
    "private": ("priv",),
    **{word: (word,) for word in ("literal", "attach", "attach_always", "attach_none")},
    **{word: (word,) for word in ("attach_auto", "ref_ptr", "ref_ptee", "ref_ptr_ptee")},
    "is_device_ptr": ("is_device_ptr",),
}
_NO_MAP_FLAGS = ("none", "exit_release_or_enter_alloc")


def _attribute_name(op: Form, name: str) -> str:
    """Of an op's enum attribute, or of those in its array."""
    return op.spec.attributes[name].kind.strip("[#]")


def _enum(op: Form, name: str) -> Enum:
    spec = attribute_spec(_attribute_name(op, name))
    assert spec
    return enum_spec("omp", spec.parameters["value"].kind)


def enum_text(op: Form, name: str, value: str | tuple[str, ...]) -> str:
    return str(enum_attribute(_attribute_name(op, name), value))


def _word(p: OpParser, words: Collection[str], what: str) -> str:
    start = p.pos
    if (word := p.word()) not in words:
        p.fail(f"invalid {what}: '{word}'; expected one of: {', '.join(words)}", start)
    return word


@parses("omp.ClauseAttr", "omp.CaptureType")
def parse_enum(p: OpParser, op: Form, name: str) -> None:
    op.attributes[name] = enum_text(op, name, _word(p, _enum(op, name).cases, "clause value"))


@prints("omp.ClauseAttr", "omp.CaptureType")
def print_enum(w: Writer, op: Form, name: str) -> None:
    w.write(w.value(op.attributes[name]))


def _entries(op: Form, group: str, items: list[T]) -> list[tuple[str, object, T]]:
    """Each operand with its type and its item. The custom form needs one item for each."""
    return list(zip(op.operands[group], op.types[group], items, strict=True))


@parses("omp.AllocateAndAllocator")
def _parse_allocate(p: OpParser, op: Form, variables: str, allocators: str) -> None:
    def entry() -> None:
        p.typed_value(op, allocators)
        p.expect("->")
        p.typed_value(op, variables)

    p.commas(entry)


@prints("omp.AllocateAndAllocator")
def _print_allocate(w: Writer, op: Form, variables: str, allocators: str) -> None:
    entries = _entries(op, allocators, op.typed(variables))
    w.entries([f"{by} : {kind} -> {value} : {type}" for by, kind, (value, type) in entries])


@parses("omp.AlignedClause")
def _parse_aligned(p: OpParser, op: Form, group: str, alignments: str) -> None:
    def entry() -> str:
        p.typed_value(op, group)
        p.expect("->")
        return p.attribute()

    op.attributes[alignments] = array(p.commas(entry))


@prints("omp.AlignedClause")
def _print_aligned(w: Writer, op: Form, group: str, alignments: str) -> None:
    # MLIR leaves out the type of an i64 in an array, and only there.
    items = [i if ":" in i else f"{i} : i64" for i in w.items(op.attributes.get(alignments))]
    w.entries([f"{value} : {type} -> {i}" for value, type, i in _entries(op, group, items)])


@parses("omp.Copyprivate")
def _parse_copyprivate(p: OpParser, op: Form, group: str, functions: str) -> None:
    def entry() -> str:
        value = p.value()
        p.expect("->")
        function = p.symbol()
        op.add(group, value, p.colon_type())
        return str(function)

    op.attributes[functions] = array(p.commas(entry))


@prints("omp.Copyprivate")
def _print_copyprivate(w: Writer, op: Form, group: str, functions: str) -> None:
    entries = _entries(op, group, w.items(op.attributes.get(functions)))
    w.entries([f"{value} -> {function} : {type}" for value, type, function in entries])


@parses("omp.DependVarList")
def _parse_depend(
    p: OpParser, op: Form, plain: str, plain_kinds: str, iterated: str, iterated_kinds: str
) -> None:
    def entry() -> tuple[str, str]:
        word = _word(p, _enum(op, plain_kinds).cases, "dependence type")
        p.expect("->")
        value, type = p.value(), p.colon_type()
        is_iterated = type.name == "!omp.iterated"
        op.add(iterated if is_iterated else plain, value, type)
        return iterated_kinds if is_iterated else plain_kinds, word

    entries = p.commas(entry)
    for name in plain_kinds, iterated_kinds:
        if kinds := [enum_text(op, name, word) for owner, word in entries if owner == name]:
            op.attributes[name] = array(kinds)


@prints("omp.DependVarList")
def _print_depend(w: Writer, op: Form, *names: str) -> None:
    entries = [
        f"{w.value(kind)} -> {value} : {type}"
        for group, kinds in (names[:2], names[2:])
        for value, type, kind in _entries(op, group, w.items(op.attributes.get(kinds)))
    ]
    w.entries(entries)


@parses("omp.OrderClause")
def _parse_order(p: OpParser, op: Form, kind: str, modifier: str) -> None:
    if p.next_word() in _enum(op, modifier).cases:
        parse_enum(p, op, modifier)
        p.expect(":")
    parse_enum(p, op, kind)


@prints("omp.OrderClause")
def _print_order(w: Writer, op: Form, kind: str, modifier: str) -> None:
    if op.has(modifier):
        w.write(w.value(op.attributes[modifier]), ":")
    print_enum(w, op, kind)


@parses("omp.GrainsizeClause", "omp.NumTasksClause")
def _parse_granularity(p: OpParser, op: Form, modifier: str, group: str) -> None:
    if p.next_word():
        parse_enum(p, op, modifier)
        p.expect(",")
    p.typed_value(op, group)


@prints("omp.GrainsizeClause", "omp.NumTasksClause")
def _print_granularity(w: Writer, op: Form, modifier: str, group: str) -> None:
    if op.has(modifier):
        w.write(w.value(op.attributes[modifier]), ", ")
    w.write(f"{op.operands[group][0]}: {op.types[group][0]}")


@parses("omp.ScheduleClause")
def _parse_schedule(p: OpParser, op: Form, kind: str, modifier: str, simd: str, chunk: str) -> None:
    chunked = p.next_word() in _CHUNKED
    parse_enum(p, op, kind)
    if chunked and p.accept("="):
        p.typed_value(op, chunk)
    if not p.accept(","):
        return
    start = p.pos
    words = p.commas(lambda: _word(p, _enum(op, modifier).cases, "schedule modifier"))
    first, *others = ["none", "simd"] if words == ["simd"] else words
    if first == "simd" or others not in ([], ["simd"]):
        p.fail("incorrect modifier order: only 'simd' may follow, and only another modifier", start)
    op.attributes[modifier] = enum_text(op, modifier, first)
    if others:
        op.attributes[simd] = UNIT


@prints("omp.ScheduleClause")
def _print_schedule(w: Writer, op: Form, kind: str, modifier: str, simd: str, chunk: str) -> None:
    word = w.value(op.attributes[kind])
    w.write(word)
    for value, type in op.typed(chunk):
        if word not in _CHUNKED:
            raise ValueError("a schedule that takes no chunk size")
        w.write(f" = {value} : {type}")
    words = [w.value(op.attributes[modifier])] if op.has(modifier) else []
    if words == ["simd"] and op.has(simd):
        raise ValueError("simd twice")
    w.write(*[f", {word}" for word in words], ", simd" * op.has(simd))


@parses("omp.SynchronizationHint")
def _parse_hint(p: OpParser, op: Form, name: str) -> None:
    words = [] if p.accept("none") else p.commas(lambda: _word(p, _HINTS, "hint"))
    op.attributes[name] = f"{sum(1 << _HINTS.index(word) for word in set(words))} : i64"


@prints("omp.SynchronizationHint")
def _print_hint(w: Writer, op: Form, name: str) -> None:
    bits = int(w.short_attribute(op, name))
    if bits >> len(_HINTS):
        raise ValueError("a hint without a name")
    w.entries([word for bit, word in enumerate(_HINTS) if bits >> bit & 1])


@parses("omp.MapClause")
def _parse_map_type(p: OpParser, op: Form, name: str) -> None:
    def flags() -> tuple[str, ...]:
        if p.accept("attach_never"):
            p.met(MAP_FLAGS)
            return ("attach_none",)
        return _MAP_WORDS.get(_word(p, [*_MAP_WORDS, *_NO_MAP_FLAGS], "map type"), ())

    op.attributes[name] = map_type_text(op, name, set().union(*p.commas(flags)))


def map_type_text(op: Form, name: str, flags: set[str]) -> str:
    enum = _enum(op, name)
    return enum_text(op, name, enum_words(enum, sum(enum.cases[flag] for flag in flags)))


@prints("omp.MapClause")
def _print_map_type(w: Writer, op: Form, name: str) -> None:
    left, words = set(w.value(op.attributes[name])), []
    for word, flags in _MAP_WORDS.items():
        if left.issuperset(flags):
            left.difference_update(flags)
            words.append(_enum(op, name).spelt(word, w.spelling))
    w.write(", ".join(words) or "none")


@parses("omp.MembersIndex")
def _parse_members_index(p: OpParser, op: Form, name: str) -> None:
    def path() -> str:
        return array([str(index) for index in p.enclosed("[", lambda: p.commas(p.integer), "]")])

    # Flang prints `members( :  : )` for an empty list of indices.
    if not p.at(":"):
        op.attributes[name] = array(p.commas(path))
    elif not op.has("members"):
        op.attributes[name] = array([])


@prints("omp.MembersIndex")
def _print_members_index(w: Writer, op: Form, name: str) -> None:
    paths = w.items(op.attributes.get(name))
    if "[]" in paths:
        raise ValueError("an empty path to a member")
    w.write(", ".join(paths))


@parses("omp.DynGroupprivate")
def _parse_dyn_groupprivate(p: OpParser, op: Form, access: str, fallback: str, size: str) -> None:
    def part() -> None:
        name = {"cgroup": access, "fallback": fallback}.get(p.next_word(), size)
        if op.has(name):
            p.fail(f"duplicate {name.removeprefix('dyn_groupprivate_').replace('_', ' ')}")
        if name == size:
            p.typed_value(op, size)
        elif name == access:
            parse_enum(p, op, access)
        else:
            p.expect("fallback", "(")
            parse_enum(p, op, fallback)
            p.expect(")")

    p.commas(part)
    if not op.has(size):
        p.op_error(op, "dyn_groupprivate modifiers require a size operand")


@prints("omp.DynGroupprivate")
def _print_dyn_groupprivate(w: Writer, op: Form, access: str, fallback: str, size: str) -> None:
    if op.has(access):
        w.write(w.value(op.attributes[access]), ", ")
    if op.has(fallback):
        w.write(f"fallback({w.value(op.attributes[fallback])}), ")
    w.write(f"{op.operands[size][0]} : {op.types[size][0]}")
