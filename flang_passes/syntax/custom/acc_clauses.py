"""OpenACC's clauses, most of which hold a value for each device type.

A clause's operands and its attributes are parallel lists. Where they do not agree, its printer
raises ValueError, and the op is printed in generic form. Some parsers set the lists that they do
not fill to empty ones, because fir-opt's do and the generic form shows it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate

from flang_passes.syntax.form import UNIT, Form, array, dense_array, dense_items
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

ANY_DEVICE = "#acc.device_type<none>"
"""The device type of a clause that follows no `device_type`."""

_GANG_ARGUMENTS = ("num", "dim", "static")


def _device_type(p: OpParser) -> str:
    start = p.pos
    if not (text := p.attribute()).startswith("#acc.device_type<"):
        p.fail("invalid kind of attribute specified", start)
    return text


def _device_list(p: OpParser) -> list[str]:
    return p.enclosed("[", lambda: p.commas(lambda: _device_type(p)), "]")


def _entries(p: OpParser, op: Form, devices: str, entry: Callable[[], object]) -> None:
    """`entry [device], ...`, where the device type may be left out."""

    def tagged() -> str:
        entry()
        return _optional_device(p)

    op.attributes[devices] = array(p.commas(tagged))


def _optional_device(p: OpParser) -> str:
    return p.enclosed("[", lambda: _device_type(p), "]") if p.at("[") else ANY_DEVICE


def _tagged(w: Writer, op: Form, devices: str, entries: Sequence[str]) -> list[str]:
    pairs = zip(entries, w.items(op.attributes.get(devices)), strict=True)
    return [entry if device == ANY_DEVICE else f"{entry} [{device}]" for entry, device in pairs]


def _parse_clause(p: OpParser, op: Form, bare: str, entries: Callable[[], None]) -> None:
    """Nothing, or `([device, ...], entries)`: the device types without a value, then the rest."""
    if not p.accept("("):
        op.attributes[bare] = array([ANY_DEVICE])
        return
    if listed := p.at("["):
        op.attributes[bare] = array(_device_list(p))
    if not listed or p.accept(","):
        entries()
    p.expect(")")


def _print_clause(w: Writer, op: Form, bare: str, devices: str, entries: Sequence[str]) -> None:
    listed, parts = w.items(op.attributes.get(bare)), _tagged(w, op, devices, entries)
    if not listed and not parts:
        raise ValueError("an empty clause")
    if parts or listed != [ANY_DEVICE]:
        w.write(f"({', '.join([array(listed), *parts] if listed else parts)})")


def _operands(op: Form, group: str) -> list[str]:
    return [f"{value} : {type}" for value, type in op.typed(group)]


def _segments(p: OpParser, op: Form, devices: str, sizes: str, body: Callable[[], int]) -> None:
    """`{body} [device], ...`, where `body` says how many operands it read."""
    counts: list[int] = []
    _entries(p, op, devices, lambda: counts.append(p.enclosed("{", body, "}")))
    op.attributes[sizes] = dense_array("i32", counts)


def _operand_list(p: OpParser, op: Form, group: str) -> int:
    return len(p.commas(lambda: p.typed_value(op, group)))


def _split(op: Form, sizes: str, items: Sequence[str]) -> list[str]:
    """The text of each segment, without its braces."""
    counts = dense_items(op.attributes.get(sizes))
    if sum(counts) != len(items) or min(counts, default=1) < 1:
        raise ValueError("the segments do not fit the operands")
    ends = accumulate(counts)
    return [", ".join(items[end - count : end]) for count, end in zip(counts, ends, strict=True)]


def _braced(segments: Sequence[str]) -> list[str]:
    return [f"{{{segment}}}" for segment in segments]


@parses("acc.DeviceTypeOperands")
def _parse_operands(p: OpParser, op: Form, group: str, devices: str) -> None:
    _entries(p, op, devices, lambda: p.typed_value(op, group))


@prints("acc.DeviceTypeOperands")
def _print_operands(w: Writer, op: Form, group: str, devices: str) -> None:
    w.entries(_tagged(w, op, devices, _operands(op, group)))


@parses("acc.DeviceTypeOperandsWithKeywordOnly", "acc.EnvironmentAsync")
def _parse_optional_operands(p: OpParser, op: Form, group: str, devices: str, bare: str) -> None:
    _parse_clause(p, op, bare, lambda: _parse_operands(p, op, group, devices))


@prints("acc.DeviceTypeOperandsWithKeywordOnly")
def print_optional_operands(w: Writer, op: Form, group: str, devices: str, bare: str) -> None:
    _print_clause(w, op, bare, devices, _operands(op, group))


@parses("acc.NumGangs", "acc.DeviceTypeOperandsWithSegment")
def _parse_segments(p: OpParser, op: Form, group: str, devices: str, sizes: str) -> None:
    _segments(p, op, devices, sizes, lambda: _operand_list(p, op, group))


@prints("acc.NumGangs", "acc.DeviceTypeOperandsWithSegment")
def _print_segments(w: Writer, op: Form, group: str, devices: str, sizes: str) -> None:
    w.entries(_tagged(w, op, devices, _braced(_split(op, sizes, _operands(op, group)))))


@parses("acc.WaitClause")
def parse_wait(
    p: OpParser, op: Form, group: str, devices: str, sizes: str, numbered: str, bare: str
) -> None:
    flags = []

    def body() -> int:
        if has_number := p.accept("devnum"):
            p.expect(":")
        flags.append("true" if has_number else "false")
        return _operand_list(p, op, group)

    _parse_clause(p, op, bare, lambda: _segments(p, op, devices, sizes, body))
    if flags:
        op.attributes[numbered] = array(flags)
        op.attributes.setdefault(bare, "[]")


@prints("acc.WaitClause")
def print_wait(
    w: Writer, op: Form, group: str, devices: str, sizes: str, numbered: str, bare: str
) -> None:
    segments = _split(op, sizes, _operands(op, group))
    flags = w.items(op.attributes.get(numbered))
    texts = ["devnum: " * (f == "true") + text for f, text in zip(flags, segments, strict=True)]
    _print_clause(w, op, bare, devices, _braced(texts))


@parses("acc.GangClause")
def _parse_gang(
    p: OpParser, op: Form, group: str, kinds: str, devices: str, sizes: str, bare: str
) -> None:
    words = []

    def argument(problem: str) -> None:
        if p.next_word() not in _GANG_ARGUMENTS:
            p.fail(problem)
        words.append(p.word())
        p.expect("=")
        p.typed_value(op, group)

    def body() -> int:
        before = len(words)
        argument("expect at least one of num, dim or static values")
        while p.accept(","):
            argument("new value expected after comma")
        return len(words) - before

    if has_lists := p.at("("):
        op.attributes |= {bare: "[]", devices: "[]", sizes: dense_array("i32", [])}
    _parse_clause(p, op, bare, lambda: _segments(p, op, devices, sizes, body))
    if has_lists:
        op.attributes[kinds] = array([f"#acc.gang_arg_type<{word.title()}>" for word in words])


@prints("acc.GangClause")
def _print_gang(
    w: Writer, op: Form, group: str, kinds: str, devices: str, sizes: str, bare: str
) -> None:
    pairs = zip(w.items(op.attributes.get(kinds)), _operands(op, group), strict=True)
    arguments = [f"{w.value(kind).lower()}={operand}" for kind, operand in pairs]
    _print_clause(w, op, bare, devices, _braced(_split(op, sizes, arguments)))


@parses("acc.OperandWithKeywordOnly", "acc.OperandsWithKeywordOnly")
def parse_operands_or_unit(p: OpParser, op: Form, group: str, bare: str) -> None:
    if not p.accept("("):
        op.attributes[bare] = UNIT
        return
    (p.typed_values if op.spec.operands[group].arity == "*" else p.typed_value)(op, group)
    p.expect(")")


@prints("acc.OperandWithKeywordOnly", "acc.OperandsWithKeywordOnly")
def print_operands_or_unit(w: Writer, op: Form, group: str, bare: str) -> None:
    if op.operands[group]:
        if bare in op.attributes:
            raise ValueError("a clause both with and without operands")
        w.write(f"({op.typed_text(group)})")


@parses("acc.DeviceTypeArrayAttr")
def _parse_devices(p: OpParser, op: Form, name: str) -> None:
    devices = p.enclosed("(", lambda: _device_list(p), ")") if p.at("(") else [ANY_DEVICE]
    op.attributes[name] = array(devices)


@prints("acc.DeviceTypeArrayAttr")
def _print_devices(w: Writer, op: Form, name: str) -> None:
    if not (devices := w.items(op.attributes[name])):
        raise ValueError("an empty clause")
    if devices != [ANY_DEVICE]:
        w.write(f"({array(devices)})")


@parses("acc.RoutineGangClause")
def _parse_routine_gang(p: OpParser, op: Form, bare: str, dimensions: str, devices: str) -> None:
    numbers = []

    def dimension() -> None:
        p.expect("dim", ":")
        numbers.append(p.attribute())

    _parse_clause(p, op, bare, lambda: _entries(p, op, devices, dimension))
    if numbers:
        op.attributes[dimensions] = array(numbers)
        op.attributes.setdefault(bare, "[]")


@prints("acc.RoutineGangClause")
def _print_routine_gang(w: Writer, op: Form, bare: str, dimensions: str, devices: str) -> None:
    # In an array, MLIR leaves out the type of an i64.
    numbers = [n if ":" in n else f"{n} : i64" for n in w.items(op.attributes.get(dimensions))]
    _print_clause(w, op, bare, devices, [f"dim: {number}" for number in numbers])


@parses("acc.BindName")
def _parse_bind(p: OpParser, op: Form, *names: str) -> None:
    """`names` are those of the symbols, the strings, and the device types of each."""

    def entry() -> tuple[str, str]:
        if not p.at("@") and not p.at('"'):
            p.fail("expected symbol reference or string attribute")
        return p.attribute(), _optional_device(p)

    entries = p.commas(entry)
    for sigil, targets, devices in zip('@"', names[:2], names[2:], strict=True):
        op.attributes[targets] = array([target for target, _ in entries if target[0] == sigil])
        op.attributes[devices] = array([device for target, device in entries if target[0] == sigil])


@prints("acc.BindName")
def _print_bind(w: Writer, op: Form, *names: str) -> None:
    entries = []
    for targets, devices in zip(names[:2], names[2:], strict=True):
        entries += _tagged(w, op, devices, w.items(op.attributes.get(targets)))
    w.entries(entries)
