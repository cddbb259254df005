"""Translating a text on several cores changes nothing but the time."""

import os

import pytest
from recording import recorded

from flang_passes import Error, to_text
from flang_passes.syntax.parse import in_parts
from flang_passes.syntax.reader import read

CELL = "!fir.type<cell{x:i32,next:!fir.box<!fir.ptr<!fir.type<cell>>>}>"
PLAIN = "%0 = fir.alloca !fir.array<3xf32>"
MAIN_BOUNDS = "%0 = acc.bounds extent(%n : index) sourceExtent(%n : index)"


def module(*bodies):
    functions = (
        f"  func.func @f{number}(%n: index) {{\n    {body}\n    return\n  }}\n"
        for number, body in enumerate(bodies)
    )
    return f"module {{\n{''.join(functions)}}}\n"


def outcome(text, parts=1):
    """The print with its locations, or else the error."""
    try:
        return to_text(read(text, "f.mlir", parts=parts), debug_info=True)
    except Error as error:
        return str(error)


@pytest.fixture
def adopted(monkeypatch):
    """Tells which parts the reader took from its forks."""
    return recorded(monkeypatch, in_parts._Parts, "_adopt")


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
    assert outcome(text, parts=3) == outcome(text)
    assert adopted == [True, is_adopted]
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_the_work_is_done_if_no_process_can_be_started(adopted, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    text = module(*[PLAIN] * 80)
    assert outcome(text, parts=2) == outcome(text)
    assert adopted == [False]


def test_one_function_is_shared_out_too(adopted):
    slots = "".join(f"%{number} = fir.alloca i32\n" for number in range(500))
    text = f"func.func @f() {{\n{slots}return\n}}\n"
    assert outcome(text, parts=4) == outcome(text)
    assert adopted == [True] * 3
