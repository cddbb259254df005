"""What is done differently for a large module gives what the general code gives."""

import random
import re
import threading
from pathlib import Path

import pytest
from large_modules import outcome, recorded

from flang_passes.processes import Fork
from flang_passes.syntax import native, native_parts, reader, shortcuts
from flang_passes.syntax.region_parser import RegionParser
from flang_passes.syntax.shortcuts import Shortcuts

OPS = sorted((Path(__file__).parent.parent / "syntax").glob("ops/*.mlir"))


@pytest.fixture
def outlines(monkeypatch):
    monkeypatch.setattr(reader, "_LARGE", 0)
    return recorded(monkeypatch, RegionParser, "_from_outline")


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr(shortcuts, "MIN_PART", 1)
    return recorded(monkeypatch, native_parts, "parse_in_parts")


def test_every_op_is_read_alike_from_its_outline(outlines):
    for path in OPS:
        text = path.read_text(encoding="utf-8")
        assert outcome(text) == outcome(text, cache_lines=False), path
    assert outlines.count(True) > 100


def function(body):
    return f"func.func @f(%c: i1, %n: index) {{\n{body}\n  return\n}}\n"


LOOPS = function("""\
  %0 = fir.do_loop %i = %n to %n step %n iter_args(%a = %c) -> (i1) {
    fir.result %a : i1
  }
  %longer = fir.do_loop %index = %n to %n step %n iter_args(%carried = %0) -> (i1) {
    fir.if %c {
    } else {
      fir.if %carried {
        fir.result
      } else {
      }
    }
    fir.result %carried : i1
  }""")


def test_ops_of_one_outline_keep_their_own_names_and_locations(outlines):
    assert outcome(LOOPS) == outcome(LOOPS, cache_lines=False)
    assert outlines == [True] * 4


@pytest.mark.parametrize(
    "text",
    [
        re.sub("\n +", "\n", LOOPS),
        function("  fir.if %c {\n   } else {\n  }"),
        function("  fir.if %c {\n  }\n  else {\n  }"),
        function("  fir.if %c { // {\n  }"),
        function("  fir.if %c {\2} else {\n  }"),
        function("  fir.if %c {\n    fir.if %late {\n    }\n    %late = fir.undefined i1\n  }"),
        "fir.global @g : i32 {\n",
    ],
    ids=["flat", "shifted", "broken line", "comment", "mark", "used early", "open"],
)
def test_the_indentation_is_only_a_hint(outlines, text):
    assert outcome(text) == outcome(text, cache_lines=False)


def test_damage_beside_a_brace_is_met_alike(outlines):
    rng, spots = random.Random(0), list(re.finditer(r"[{}]|\n *|%\w+", LOOPS))
    for _ in range(300):
        spot, new = rng.choice(spots), rng.choice(spots)[0] * rng.randrange(3)
        text = LOOPS[: spot.start()] + new + LOOPS[spot.end() :]
        cached, general = outcome(text), outcome(text, cache_lines=False)
        if isinstance(general, str):
            cached, general = cached.partition(" ")[0], general.partition(" ")[0]
        assert cached == general, text
    assert True in outlines


def module(first, last):
    middle = "".join(f"  func.func private @m{number}()\n" for number in range(60))
    return f"module {{\n  {first}\n{middle}  {last}\n}}\n"


DEFINED = "func.func private @f()"
CALLER = "func.func @g() {\n    fir.call @f() : () -> ()\n    return\n  }"
VALUE = "%0 = arith.constant 0 : i32"


@pytest.mark.parametrize(
    ("text", "is_divided"),
    [
        (module(DEFINED, CALLER), True),
        ("#a = 1 : i8\n" + module(DEFINED, "fir.global @g {a.b = #a} : i32") + DEFINED, True),
        (module(DEFINED, CALLER.replace("fir.call", "func.call")), False),
        (module(DEFINED, CALLER.replace("fir.call @f() :", "%0 = func.constant @f :")), False),
        (module(DEFINED, DEFINED), True),
        (module(DEFINED, "func.func @g() {\n    return %missing : i32\n  }"), False),
        (module(VALUE, VALUE), False),
        (module(VALUE, "%1 = arith.addi %0, %0 : i32"), False),
        (module(*(f"fir.global @{n} {{a.b = distinct[0]<unit>}} : i32" for n in "ab")), False),
        (module(DEFINED, DEFINED).replace("@m50()", "@m50()\n}\nmodule {"), False),
        (module(DEFINED, CALLER).replace("@m50()", "@m50()\n^next:"), False),
        (module(DEFINED, CALLER).replace("module", "gpu.module @device"), False),
    ],
)
def test_mlir_parses_in_parts_what_it_would_parse_whole(in_parts, text, is_divided):
    assert outcome(text, shortcuts=Shortcuts(cores=3)) == outcome(text)
    assert in_parts[0] == is_divided


def test_the_module_is_parsed_if_no_thread_can_be_started(in_parts, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    text = module(DEFINED, CALLER)
    assert outcome(text, shortcuts=Shortcuts(cores=2)) == outcome(text)
    assert in_parts == [False]


@pytest.mark.parametrize(
    ("opener", "closer"),
    [("func.func @f() {", "return }"), ("fir.global @g : i8 {", "fir.has_value %0 : i8 }")],
)
def test_printing_may_be_cut_inside_the_only_op(in_parts, opener, closer):
    body = "".join(f"%{number} = fir.undefined i8\n" for number in range(400))
    text = f"{opener}\n{body}{closer}\n"
    assert outcome(text, shortcuts=Shortcuts(cores=3)) == outcome(text)


@pytest.mark.parametrize("fails", [False, True])
def test_lines_are_translated_while_they_are_printed(in_parts, monkeypatch, fails):
    """The fork seems to be still at work until a few hundred bytes have been read."""
    text = LOOPS + LOOPS.replace("@f", "@g") + LOOPS.replace("@f", "@h")
    expected = outcome(text)
    monkeypatch.setattr(native, "_BATCH", 400)
    has_ended, answers = Fork.has_ended, iter([False] * 4 + [True])
    monkeypatch.setattr(
        Fork, "has_ended", lambda fork, within: has_ended(fork, 60) and next(answers)
    )
    if fails:
        monkeypatch.setattr(Fork, "result", lambda fork: None)
    assert outcome(text, shortcuts=Shortcuts(cores=2)) == expected
    assert next(answers, None) is None
