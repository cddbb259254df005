"""Several cores, and what earlier files have taught, change nothing but the time."""

import os

import pytest
from large_modules import outcome, recorded

from flang_passes.syntax import shortcuts
from flang_passes.syntax.parse import in_parts as parallel_parser
from flang_passes.syntax.printer import print_lines
from flang_passes.syntax.reader import read
from flang_passes.syntax.shortcuts import Shortcuts
from flang_passes.verifier import run as verifier

CELL = "!fir.type<cell{x:i32,next:!fir.box<!fir.ptr<!fir.type<cell>>>}>"
PLAIN = "%0 = fir.alloca !fir.array<3xf32>"
MAIN_BOUNDS = "%0 = acc.bounds extent(%n : index) sourceExtent(%n : index)"


def module(*bodies):
    functions = (
        f"  func.func @f{number}(%n: index) {{\n    {body}\n    return\n  }}\n"
        for number, body in enumerate(bodies)
    )
    return f"module {{\n{''.join(functions)}}}\n"


@pytest.fixture
def adopted(monkeypatch):
    """Splits even a small file, and tells which parts the reader took from its forks."""
    monkeypatch.setattr(shortcuts, "MIN_PART", 1)
    monkeypatch.setattr(verifier, "_MIN_SHARE", 0)
    return recorded(monkeypatch, parallel_parser.ParallelParser, "_adopt")


@pytest.mark.parametrize(
    ("first", "last", "is_adopted"),
    [
        (PLAIN, f"%0 = fir.alloca {CELL}", True),
        (f"%0 = fir.alloca {CELL}", f"%0 = fir.alloca {CELL}", True),
        ("%0 = fir.alloca !fir.type<cell>", f"%0 = fir.alloca {CELL}", True),
        (PLAIN, MAIN_BOUNDS, True),
        (PLAIN, f"{PLAIN} %1 = fir.load %0 : !fir.ref<!fir.array<3xf32>>", True),
        (PLAIN, "%0 = arith.constant 0.1 : f128", True),
        (PLAIN, "%0 = fir.load %missing : !fir.ref<i32>", True),
        (PLAIN, "%0 = fir.shape %n : (index) -> !fir.shape<2>", True),
        (PLAIN, "acc.serial { %0 = arith.addi %0, %n : index\n acc.yield }", True),
        (f"%0 = fir.alloca {CELL}", "%0 = fir.alloca !fir.type<cell>", False),
        (f"%0 = fir.alloca {CELL}", "%0 = fir.alloca !fir.type<cell{y:f32}>", False),
        (PLAIN, "fir.allocate", False),
    ],
)
def test_forks_change_nothing(adopted, first, last, is_adopted):
    text = module(first, *[PLAIN] * 120, last)
    assert outcome(text, Shortcuts(cores=3)) == outcome(text)
    assert adopted == [True, is_adopted]
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_the_work_is_done_if_no_process_can_be_started(adopted, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    text = module(*[PLAIN] * 80)
    assert outcome(text, Shortcuts(cores=2)) == outcome(text)
    assert adopted == [False]


def test_earlier_files_change_nothing():
    files = [
        module(PLAIN, MAIN_BOUNDS),
        module("%0 = fir.alloca !fir.logical<4>", PLAIN),
        module(MAIN_BOUNDS),
        module(MAIN_BOUNDS, PLAIN),
        "!t = i32\n" + module("%0 = fir.alloca !t"),
        "!t = f32\n" + module("%0 = fir.alloca !t"),
        module("%0 = fir.alloca !t"),
        module(f"%0 = fir.alloca {CELL}", "%0 = fir.alloca !fir.type<cell>"),
        module("%0 = fir.alloca !fir.type<cell>"),
        *[module("%0 = fir.shape %n : (index) -> !fir.shape<2>")] * 2,
    ]
    helped = Shortcuts(has_more_files=True)
    assert [outcome(text, helped) for text in files] == list(map(outcome, files))
    assert any("fir.alloca" in shape for shape in helped.read)


def test_each_record_is_printed_as_itself_by_one_shape():
    fields = ",".join(f"field{number}:i32" for number in range(40))
    first, second = (f"!fir.ref<!fir.type<{name}{{{fields}}}>>" for name in "ab")
    converts = [
        f"%0 = fir.zero_bits {source}\n    %1 = fir.convert %0 : ({source}) -> {result}"
        for source, result in [(first, second), (second, first), (first, first)]
    ]
    found = read(module(*converts))
    assert print_lines(found.operation) == print_lines(found.operation, cache_lines=False)


def test_one_function_is_shared_out_too(adopted):
    slots = "".join(f"%{number} = fir.alloca i32\n" for number in range(500))
    text = f"func.func @f() {{\n{slots}return\n}}\n"
    assert outcome(text, Shortcuts(cores=4)) == outcome(text)
    assert adopted == [True] * 3
