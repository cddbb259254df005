"""`--against`, with a script for the other program. docs/debugging.md uses the real one."""

import pytest
from command import PLUGIN, TOOL, run, script

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

TEXT = """func.func private @other()
func.func @f(%p: !fir.ref<i32>) {
  %0 = fir.alloca i32
  %1 = fir.load %p : !fir.ref<i32>
  fir.store %1 to %p : !fir.ref<i32>
  return
}
"""
PASSES = PLUGIN, "--mark", "--erase-allocas", "--hoist-allocas"
SKIPS = "flags = [flag for flag in flags if flag != '--erase-allocas']"


def peer(action=""):
    """This tool itself, after an action that may change `flags`."""
    start = f"os.execv({TOOL!r}, ['fir-opt-py', {PLUGIN!r}, *flags])"
    return "--against=" + script("peer", f"flags = sys.argv[1:]\n{action}\n{start}")


@pytest.mark.parametrize(
    "flags",
    [
        [*PASSES, "--mlir-print-debuginfo"],
        [PLUGIN, "-p", "builtin.module(func.func(fail-on{op=fir.load}))"],
    ],
)
def test_the_same_result_or_error_is_agreement(flags):
    done = run(peer(), *flags, text=TEXT)
    assert (done.stdout, done.stderr) == ("", "")


def test_the_first_pass_that_differs_is_named():
    done = run(peer(SKIPS), *PASSES, text=TEXT, status=1)
    assert "first differs after pass 'erase-allocas'" in done.stderr
    changed = [line for line in done.stdout.splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-    %0 = fir.alloca i32"]


@pytest.mark.parametrize(
    "action, message",
    [
        ("'--mark' in flags and os.abort()", "peer': it crashed"),
        ("'--mark' in flags and sys.exit('<stdin>:2:1: error: no')", "<stdin>:2:1: note: in"),
        ("sys.exit(print('module {}'))", "first differs before any pass"),
        ("sys.exit(\"Unknown command line argument '--mark'.\")", "cannot run these passes"),
    ],
)
def test_other_ways_to_differ(action, message):
    assert message in run(peer(action), PLUGIN, "--mark", text=TEXT, status=1).stderr


def test_a_missing_program_is_no_difference():
    assert "cannot run './absent'" in run("--against=./absent", status=1).stderr


def test_agreement_cannot_be_reduced():
    done = run(peer(), "--reduce", text=TEXT, status=1)
    assert "nothing to reduce" in done.stderr
