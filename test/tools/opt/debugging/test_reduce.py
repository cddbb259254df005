"""`--reduce` and `--reduce-test`."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import PLUGIN, TOOL, on_terminal, run, script

from flang_passes import parse

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

NESTED = """
fir.global @"odd \\22 name" : i32 {
  %0 = arith.constant 1 : i32
  fir.has_value %0 : i32
}
func.func @f(%c: i1 {fir.bindc_name = "c"}, %n: index) {
  %p = fir.address_of(@"odd \\22 name") : !fir.ref<i32>
  cf.cond_br %c, ^a, ^b
^a:
  fir.if %c {
    fir.do_loop %i = %n to %n step %n {
      %x = fir.load %p : !fir.ref<i32>
      fir.store %x to %p : !fir.ref<i32>
    }
  }
  cf.br ^b
^b:
  return
}
"""
SMALL = "func.func @f() {\n %a = fir.alloca i32\n %b = fir.load %a : !fir.ref<i32>\n return\n}\n"


def op_names(text):
    lines = (line.split(" = ")[-1].split() for line in text.splitlines())
    return " ".join(words[0] for words in lines if words[0] != "}" and words[0][0] != "^")


@pytest.mark.parametrize("how", ["error", "raise", "abort"])
def test_only_what_the_failure_needs_is_left(how):
    fail = f"--fail-on=op=fir.load inside=fir.do_loop how={how}"
    done = run(PLUGIN, fail, "--reduce", text=NESTED)
    assert op_names(done.stdout.replace("%arg", "")).split()[-2:] == ["fir.load", "return"]
    assert "fir.do_loop" in done.stdout
    assert (len(done.stdout.splitlines()), done.stderr) == (8, "")


def test_the_failure_does_not_slip_into_another():
    # Without the load the second pass fails, which would take less.
    flags = PLUGIN, "--fail-on=op=fir.load", "--refuse", "--reduce"
    assert "fir.load" in run(*flags, text=SMALL).stdout


def test_branches_are_cut_down():
    blocks = "".join(f"^b{n}:\n cf.cond_br %c, ^b{n + 1}, ^b{n}\n" for n in range(4))
    text = f"func.func @f(%c: i1) {{\n cf.br ^b0\n{blocks}^b4:\n return\n}}"
    result = run(PLUGIN, "--fail-on=op=cf.cond_br", "--reduce", text=text).stdout
    assert (result.count("cf.cond_br"), result.count("pred")) == (1, 2)


def test_clauses_go_with_their_block_arguments():
    map_info = "omp.map.info var_ptr(%{0} : !fir.ref<{1}>, {1}) map_clauses(to) capture(ByRef)"
    text = f"""func.func @f(%a: !fir.ref<i32>, %b: !fir.ref<f32>) {{
      %0 = {map_info.format("a", "i32")} -> !fir.ref<i32>
      %1 = {map_info.format("b", "f32")} -> !fir.ref<f32>
      omp.target map_entries(%0 -> %x, %1 -> %y : !fir.ref<i32>, !fir.ref<f32>) {{
        %2 = fir.load %y : !fir.ref<f32>
        omp.terminator
      }}
      return
    }}"""
    result = run(PLUGIN, "--fail-on=op=fir.load inside=omp.target", "--reduce", text=text).stdout
    assert "omp.target " in result
    assert "i32" not in result


def test_a_hang_is_reduced_within_a_given_limit():
    flags = PLUGIN, "--fail-on=op=fir.load how=hang", "--reduce", "--reduce-timeout=0.5"
    result = run(*flags, text=SMALL).stdout
    assert "fir.load" in result


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--reduce"], "nothing to reduce: the passes do not fail"),
        (["--reduce-test=false"], "nothing to reduce: the command does not exit with 0"),
        (["--reduce-test=./absent"], "cannot run './absent': No such file"),
        (["--reduce-test=a 'b"], "cannot split '--reduce-test' into words"),
        (["--reduce-test=tail -f", "--reduce-timeout=0.1"], "the command takes over 0.1 s"),
        (["--reduce-test=grep -q %b"], "printing the input loses the symptom"),
        (["--reduce-test=true", "--cuf-alloc-delay"], "runs no passes of its own"),
    ],
)
def test_refusals(flags, message):
    done = run(*flags, text=SMALL, status=1)
    assert message in done.stderr
    assert not done.stdout


def test_a_command_gets_its_words_and_only_valid_files():
    body = "text = open(sys.argv[2]).read(); open('log', 'a').write(text + '\\0')\n"
    command = script("a test", body + "sys.exit(sys.argv[1] != '$x;' or 'fir.store' not in text)")
    result = run(f"--reduce-test='{command}' $x;", text=NESTED).stdout
    assert op_names(result) == "module func.func fir.store return"
    candidates = Path("log").read_text().split("\0")
    assert len(candidates) > 10
    for candidate in candidates:
        parse(candidate)


def test_locations_stay_if_the_symptom_needs_them():
    text = SMALL.replace("!fir.ref<i32>", '!fir.ref<i32> loc("here.f90":1:1)')
    assert "here.f90" in run("--reduce-test=grep -q here.f90", text=text).stdout


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().split()[2] != "Z"


def test_ctrl_c_gives_the_best_so_far_and_ends_the_command():
    Path("in.fir").write_text(NESTED)
    os.mkfifo("pid")
    command = script(
        "test",
        "text = open(sys.argv[1]).read()\n"
        "if 'fir.has_value' not in text and 'fir.store' in text and os.path.exists('seen'):\n"
        "    print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(600)\n"
        "if 'fir.has_value' not in text and 'fir.store' in text: open('seen', 'w')\n"
        "sys.exit('fir.store' not in text)",
    )
    with subprocess.Popen(
        [TOOL, "in.fir", f"--reduce-test={command}", "--reduce-timeout=600", "-o", "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        with open("pid") as pipe:
            pid = int(pipe.readline())
        process.send_signal(signal.SIGINT)
        assert b"note: interrupted" in process.stderr.read()
    assert process.returncode == 130
    best = Path("out").read_text()
    assert "fir.store" in best
    assert "fir.has_value" not in best
    deadline = time.monotonic() + 10
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(pid)


def test_a_terminal_shows_progress():
    Path("in.fir").write_text(NESTED)
    seen = on_terminal("in.fir", "--reduce-test=grep -q fir.load", "-o", "out")
    assert b"fir-opt-py: reducing: " in seen
    assert b"lines came down to 6 in" in seen
