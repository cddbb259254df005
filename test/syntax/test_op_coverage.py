"""Every op of the tables has a syntax test, and every hand-written part that they name exists."""

import re
from pathlib import Path

import pytest

from flang_passes.dialects.ods.spec import DIALECTS, op_spec, table
from flang_passes.dialects.ods.spelling import SPELLINGS
from flang_passes.syntax.parse.formats import format_parser
from flang_passes.syntax.print.formats import format_printer
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

SYNTAX = Path(__file__).parent.parent / "syntax"
OPS = [name for dialect in DIALECTS for name in table(dialect)["ops"]]


def test_llvm_22_has_286_ops():
    assert sum(not op_spec(name).since for name in OPS) == 286


def test_every_op_is_in_a_round_trip_test():
    tested = set()
    for path in SYNTAX.glob("*/*.mlir"):
        if "roundtrip.py" in (text := path.read_text(encoding="utf-8")):
            module = read(text)
            generic = "".join(print_lines(module.operation, PrintOptions(generic=True)))
            tested.update(re.findall(r'"([\w.]+)"\(', generic))
    assert sorted(set(OPS) - tested) == []


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_format_compiles(dialect):
    for spec in map(op_spec, table(dialect)["ops"]):
        if spec.format:
            assert callable(format_parser(spec))
            assert all(callable(format_printer(spec, each)) for each in SPELLINGS.values())
