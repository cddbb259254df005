"""The two layouts of `acc.kernel_environment`.

LLVM 22 has `async` and `wait` clauses for each device type, and LLVM main just one of each. In
memory a clause has main's layout if that can say it, and else LLVM 22's, as the overlay describes.
An op with a clause of the second kind is printed in LLVM 22's layout whatever the spelling.
"""

from __future__ import annotations

from flang_passes.dialects.ods.spelling import LLVM_22, MAIN
from flang_passes.syntax.custom import acc_clauses
from flang_passes.syntax.custom.acc_clauses import ANY_DEVICE
from flang_passes.syntax.form import UNIT, Form, array, dense_array
from flang_passes.syntax.hooks import after_reading, before_printing, parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_ANY = array([ANY_DEVICE])
_ASYNC_DEVICES = "asyncOperandsDeviceType"
_WAIT_LISTS = ("waitOperandsDeviceType", "waitOperandsSegments", "hasWaitDevnum")
_HELD = {"asyncOnly": "asyncOnlyDeviceType", "waitOnly": "waitOnlyDeviceType"}


@prints("acc.EnvironmentAsync")
def _print_async(w: Writer, op: Form, group: str, devices: str, bare: str) -> None:
    if w.spelling.has(MAIN):
        acc_clauses.print_operands_or_unit(w, op, group, bare)
    else:
        acc_clauses.print_optional_operands(w, op, group, devices, bare)


@parses("acc.EnvironmentWait")
def _parse_wait(p: OpParser, op: Form, group: str, *lists: str) -> None:
    end = p.end
    plain = p.accept("(") and p.at("%")
    p.advance(end)
    if plain:
        p.met(MAIN)
        acc_clauses.parse_operands_or_unit(p, op, group, lists[-1])
    else:
        acc_clauses.parse_wait(p, op, group, *lists)


@prints("acc.EnvironmentWait")
def _print_wait(w: Writer, op: Form, group: str, *lists: str) -> None:
    if w.spelling.has(MAIN):
        acc_clauses.print_operands_or_unit(w, op, group, lists[-1])
    else:
        acc_clauses.print_wait(w, op, group, *lists)


def _wait_lists(count: int, numbered: bool) -> dict[str, str]:
    """How LLVM 22 describes one `wait` clause that has `count` operands."""
    texts = _ANY, dense_array("i32", [count]), "[true]" if numbered else "[false]"
    return dict(zip(_WAIT_LISTS, texts, strict=True))


@after_reading("acc.kernel_environment")
def _to_main(p: OpParser, op: Form) -> None:
    _async_to_main(p, op)
    _wait_to_main(p, op)
    for name, held in _HELD.items():
        if op.attributes.get(name, UNIT) != UNIT:
            op.attributes[held] = op.attributes.pop(name)


def _async_to_main(p: OpParser, op: Form) -> None:
    attributes, count = op.attributes, len(op.operands["asyncOperand"])
    found = count, attributes.get(_ASYNC_DEVICES), attributes.get("asyncOnly")
    if found == (1, _ANY, None):
        del attributes[_ASYNC_DEVICES]
    elif found == (0, None, _ANY):
        attributes["asyncOnly"] = UNIT
    elif count > 1 and _ASYNC_DEVICES not in attributes:
        p.op_error(op, f"requires 0 or 1 async operand, but found {count}")


def _wait_to_main(p: OpParser, op: Form) -> None:
    attributes, count = op.attributes, len(op.operands["waitOperands"])
    lists = {name: attributes[name] for name in _WAIT_LISTS if name in attributes}
    if lists and op.operands["waitDevnum"]:
        p.op_error(op, "cannot have 'wait_devnum' and a 'wait' clause with device types")
    if not count and not lists and attributes.get("waitOnly") == _ANY:
        attributes["waitOnly"] = UNIT
    numbered = lists.get("hasWaitDevnum") == "[true]"
    if count and lists == _wait_lists(count, numbered) and attributes.get("waitOnly", "[]") == "[]":
        for name in (*lists, "waitOnly"):
            attributes.pop(name, None)
        if numbered:
            op.add(
                "waitDevnum", op.operands["waitOperands"].pop(0), op.types["waitOperands"].pop(0)
            )


@before_printing("acc.kernel_environment")
def _to_22(w: Writer, op: Form) -> None:
    attributes = op.attributes
    if any(name in attributes for name in (_ASYNC_DEVICES, *_WAIT_LISTS, *_HELD.values())):
        w.spelling = LLVM_22
    if w.spelling.has(MAIN):
        return
    for name, held in _HELD.items():
        if held in attributes and name in attributes:
            raise ValueError("a clause in both layouts")
        if held in attributes or name in attributes:
            attributes[name] = attributes.pop(held, _ANY)
    if op.operands["asyncOperand"]:
        attributes.setdefault(_ASYNC_DEVICES, _ANY)
    number = op.operands.pop("waitDevnum", [])
    op.operands["waitOperands"][:0] = number
    op.types["waitOperands"][:0] = op.types.pop("waitDevnum", [])
    if (count := len(op.operands["waitOperands"])) and attributes.keys().isdisjoint(_WAIT_LISTS):
        attributes |= _wait_lists(count, bool(number))
        attributes.setdefault("waitOnly", "[]")
    elif number:
        raise ValueError("a clause in both layouts")
