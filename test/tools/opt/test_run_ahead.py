"""A large module's passes run while it is verified. The user sees what one core would give."""

import faulthandler
import os
import time
from pathlib import Path

import pytest
from recording import recorded

from flang_passes import find, fir, set_attribute
from flang_passes.cuda.passes.cuf_alloc_delay import CufAllocDelay
from flang_passes.cuda.passes.cuf_function_rewrite import CufFunctionRewrite
from flang_passes.processes import Fork
from flang_passes.syntax import reader
from flang_passes.tools.opt import ahead, command
from flang_passes.tools.opt.console import Console

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

BOX = "!fir.box<!fir.heap<f32>>"
FUNCTION = f"""\
  func.func @NAME(%n: index) {{
    %0 = cuf.alloc {BOX} {{data_attr = #cuf.cuda<device>}} -> !fir.ref<{BOX}>
    %1 = fir.declare %0 {{uniq_name = "_QFEa"}} : (!fir.ref<{BOX}>) -> !fir.ref<{BOX}>
    %2 = fir.shape %n : (index) -> !fir.shape<1>
    fir.call @use(%1, %2) : (!fir.ref<{BOX}>, !fir.shape<1>) -> ()
    return
  }}
"""
GOOD = "module {\n" + "".join(FUNCTION.replace("NAME", f"f{n}") for n in range(8)) + "}\n"
BAD = GOOD.replace("shape<1>", "shape<2>")
PASSES = "--cuf-alloc-delay", "--cuf-function-rewrite", "--remarks-filter=."


@pytest.fixture
def on_two_cores(monkeypatch, capfd):
    """Gives the status, the output and the messages, and whether they came from the fork."""
    monkeypatch.setattr(reader, "MIN_PART", 1)
    monkeypatch.setattr(command, "_cores", lambda: 2)
    taken = recorded(monkeypatch, ahead.RunAhead, "lines")

    def run(text, *flags):
        Path("in.mlir").write_text(text)
        status = command.run(["in.mlir", *flags])
        with pytest.raises(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
        return (status, *capfd.readouterr()), bool(taken and taken.pop())

    return run


@pytest.mark.parametrize(
    ("text", "status"),
    [(GOOD, 0), (BAD, 1), (GOOD.replace("@f7", "@f0"), 1)],
    ids=["good", "bad op", "one name twice"],
)
def test_the_result_and_the_messages_are_those_of_one_core(on_two_cores, text, status):
    seen, ran_ahead = on_two_cores(text, *PASSES)
    assert on_two_cores(text, *PASSES, "--mlir-disable-threading") == (seen, False)
    assert (seen[0], ran_ahead) == (status, status == 0)
    assert ("error:" if status else "remark:") in seen[2]


@pytest.mark.parametrize("fault", [os.abort, lambda: time.sleep(600)], ids=["abort", "hang"])
def test_a_pass_that_fails_on_bad_input_is_not_noticed(on_two_cores, monkeypatch, fault):
    expected = on_two_cores(BAD, "--mlir-disable-threading")

    def run(*arguments):
        faulthandler.disable()  # pytest's writes to a descriptor of its own.
        os.write(2, b"Assertion failed")
        fault()

    monkeypatch.setattr(CufAllocDelay, "run", run)
    assert on_two_cores(BAD, *PASSES) == expected


@pytest.mark.parametrize("later", [(), PASSES[1:]], ids=["last pass", "before one that hangs"])
def test_invalid_ir_is_put_down_to_its_pass(on_two_cores, monkeypatch, later):
    def spoil(self, function, report):
        set_attribute(find(function, fir.Declare)[0], "uniq_name", None)

    monkeypatch.setattr(CufAllocDelay, "run", spoil)
    monkeypatch.setattr(CufFunctionRewrite, "run", lambda *arguments: time.sleep(600))
    (status, output, messages), ran_ahead = on_two_cores(GOOD, PASSES[0], *later)
    assert (status, output, ran_ahead) == (1, "", False)
    assert "in.mlir:4:10: error: pass 'cuf-alloc-delay' left invalid IR" in messages


@pytest.mark.parametrize(
    ("flag", "sign"),
    [
        ("--mlir-timing", "CufAllocDelay"),
        ("--mlir-pass-statistics", "descriptors delayed"),
        ("--mlir-print-ir-after-all", "IR Dump After"),
        ("--diff", "\n+    %"),
    ],
)
def test_a_run_that_reports_on_its_passes_does_them_itself(on_two_cores, flag, sign):
    (status, output, messages), ran_ahead = on_two_cores(GOOD, PASSES[0], flag)
    assert (status, ran_ahead) == (0, False)
    assert sign in output + messages


def test_the_progress_line_follows_the_fork():
    console = Console()
    console.share_stage()
    with Fork(lambda: console.stage("printing") or console.progress(0.5) or True) as fork:
        assert fork.result()
    assert (console._stage.name, console._stage.fraction) == (b"printing", 0.5)


def test_a_fork_ends_with_its_parent():
    ours, theirs = os.pipe()

    def start_a_sleeper():
        Fork(lambda: os.write(theirs, b"!") and time.sleep(600))
        return os.read(ours, 1)

    with Fork(start_a_sleeper) as fork:
        os.close(theirs)
        assert fork.result() == b"!"
    assert os.read(ours, 1) == b""  # The sleeper held the last open end.
    os.close(ours)
