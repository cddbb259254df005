"""The command's files, pipes, signals and terminal."""

import os
import re
import resource
import select
import signal
import stat
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from command import PLUGIN, TOOL, on_terminal

GOOD = b"func.func private @f()\n"
PRINTED = b"module {\n  func.func private @f()\n}\n\n"
BAD = b"func.func private @f(?)\n"

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def run(*arguments, text=GOOD, stdout=subprocess.PIPE, **options):
    command = [TOOL, *arguments]
    return subprocess.run(command, input=text, stdout=stdout, stderr=subprocess.PIPE, **options)


def failure(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 1
    return done.stderr.decode()


@pytest.mark.parametrize(
    "text, flags", [(BAD, []), (GOOD + b"// -----\n" + BAD, []), (GOOD, [PLUGIN, "--refuse"])]
)
def test_failure_leaves_the_output_file(text, flags):
    Path("out").write_text("old")
    failure("--split-input-file", "-o", "out", *flags, text=text)
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == "old"


def test_output_may_be_the_input_behind_a_link():
    Path("in").write_bytes(GOOD)
    os.chmod("in", 0o640)
    os.symlink("in", "link")
    assert run("in", "-o", "link").returncode == 0
    assert Path("in").read_bytes() == PRINTED
    assert os.path.islink("link")
    assert stat.S_IMODE(os.stat("in").st_mode) == 0o640


def test_output_may_be_a_pipe():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert run("-o", "pipe").returncode == 0
        assert pipe.read() == PRINTED
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_dev_stdout_keeps_what_a_redirected_file_holds():
    Path("log").write_bytes(b"earlier\n")
    with open("log", "ab") as log:
        run("-o", "/dev/stdout", stdout=log)
    assert Path("log").read_bytes() == b"earlier\n" + PRINTED


def test_input_may_be_a_pipe_and_is_still_quoted():
    assert failure("/dev/stdin", text=BAD).splitlines()[1] == BAD.decode().strip()


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["no.fir"], "cannot read input file 'no.fir': No such file or directory"),
        (["."], "cannot read input file '.': Is a directory"),
        (["-o", "no/out"], "cannot write output file 'no/out': No such file or directory"),
        (["-o", "."], "cannot write output file '.': Is a directory"),
        (["--load-pass-plugin=no.py"], "cannot read plugin 'no.py': No such file or directory"),
    ],
)
def test_a_missing_file_is_one_line(arguments, message):
    assert failure(*arguments) == f"fir-opt-py: error: {message}\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_device_is_one_line():
    with open("/dev/full", "wb") as full:
        for message in failure("-o", "/dev/full"), failure(stdout=full):
            assert re.fullmatch(r"fir-opt-py: error: cannot write .*: No space left.*\n", message)


def size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("old", ["old", "old" * 1000])
@pytest.mark.parametrize("links", [[], ["link"]])
def test_a_write_that_fails_halfway_leaves_the_output_file(old, links):
    Path("out").write_text(old)
    os.utime("out", (1, 1))
    for link in links:
        os.link("out", link)
    text = (GOOD + b"// -----\n") * 10
    message = failure("-o", "out", "--split-input-file", text=text, preexec_fn=size_limit(200))
    assert message == "fir-opt-py: error: cannot write output file 'out': File too large\n"
    assert sorted(os.listdir()) == [*links, "out"]
    assert (Path("out").read_text(), os.stat("out").st_mtime) == (old, 1)


@pytest.mark.parametrize("old", ["old", "old" * 1000])
def test_the_output_file_keeps_its_hard_links(old):
    Path("out").write_text(old)
    os.link("out", "link")
    assert run("-o", "out").returncode == 0
    assert Path("link").read_bytes() == PRINTED
    assert os.path.samefile("out", "link")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_output_file_keeps_its_owner():
    Path("out").write_text("old")
    os.chown("out", 12345, 54321)
    assert run("-o", "out").returncode == 0
    assert (os.stat("out").st_uid, os.stat("out").st_gid) == (12345, 54321)
    assert Path("out").read_bytes() == PRINTED


def plugin(body):
    """The flags of a pass with this body."""
    Path("plugin.py").write_text(
        "import os, signal, flang_passes\n"
        "class Test(flang_passes.Pass):\n"
        "    name = 'test'\n"
        f"    def run(self, op, report): {body}\n"
    )
    return "--load-pass-plugin=plugin.py", "--test"


def test_the_output_file_may_be_in_a_read_only_folder():
    # Only its owner may enter the temporary folder that lit gives a test.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        out = Path(folder, "out")
        out.write_text("old")
        out.chmod(0o666)
        out.parent.chmod(0o555)
        # Root may write anywhere, so the command stops being root.
        flags = plugin("os.geteuid() or os.seteuid(12345)")
        assert run("-o", out, "--verify-each=false", *flags).stderr == b""
        assert out.read_bytes() == PRINTED


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGUSR1"])
def test_a_signal_during_the_write_leaves_no_other_file(name):
    Path("out").write_text("old")
    kill = f"os.kill(os.getpid(), signal.{name})"
    flags = plugin(f"os.write = lambda *arguments, write=os.write: {kill} or write(*arguments)")
    number = getattr(signal, name)
    done = run("-o", "out", *flags, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    assert done.returncode == -number
    assert sorted(os.listdir()) == ["out", "plugin.py"]
    assert Path("out").read_bytes() == PRINTED


def test_a_pipe_is_not_subject_to_the_limit_on_file_sizes():
    done = run("--mlir-print-ir-after-all", "--cuf-alloc-delay", preexec_fn=size_limit(0))
    assert (done.returncode, done.stdout) == (0, PRINTED)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_non_blocking_pipe_gets_everything(stream):
    text = b'func.func private @f() attributes {a = "%b"}' % (b"x" * 300_000)
    flags = "--cuf-alloc-delay", "--mlir-print-ir-after-all"
    Path("in").write_bytes(text)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: writer}
    with subprocess.Popen([TOOL, "in", *flags], **streams) as process, open(reader, "rb") as pipe:
        while select.select([], [writer], [], 0)[1] and process.poll() is None:
            time.sleep(0.01)  # Until the pipe is full.
        os.close(writer)
        assert pipe.read() == getattr(run(*flags, text=text), stream)
    assert process.returncode == 0


def test_a_non_blocking_input_is_read_to_its_end():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with subprocess.Popen([TOOL], stdin=reader, stdout=subprocess.PIPE) as process:
        os.write(writer, GOOD[:9])
        while select.select([reader], [], [], 0)[0] and process.poll() is None:
            time.sleep(0.01)  # Until the pipe is empty.
        os.write(writer, GOOD[9:])
        os.close(writer)
        assert process.stdout.read() == PRINTED
    os.close(reader)


@pytest.mark.parametrize("flags", [[], ["--help"], [PLUGIN, "--visit=tag=a"]])
def test_a_closed_pipe_is_quiet(flags):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*flags, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


def test_ctrl_c_is_quiet():
    os.mkfifo("pipe")
    process = subprocess.Popen(
        [TOOL, "pipe", "-o", "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open("pipe", "wb"):  # Returns once the command is reading.
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == -signal.SIGINT
    assert os.listdir() == ["pipe"]


def test_the_locale_does_not_matter():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    Path("é.fir").write_text('func.func private @f() attributes {a = "é"}\n', "utf-8")
    done = run("é.fir", "--mlir-print-debuginfo", env=ascii_only)
    assert rb'a = "\C3\A9"' in done.stdout
    assert rb'"\C3\A9.fir":1:1' in done.stdout

    line = 'module attributes {a = "éé", b =?} {}'
    Path("é.fir").write_text(line, "utf-8")
    head, *rest = failure("é.fir", env=ascii_only).splitlines()
    assert head.startswith("é.fir:1:33: error: ")
    assert rest == [line, " " * line.index("?") + "^"]


def test_a_file_name_need_not_be_utf_8():
    name = b"caf\xe9.fir"
    Path(os.fsdecode(name)).write_bytes(GOOD + GOOD)
    assert run(name).stderr.startswith(rb"caf\xe9.fir:2:1: error: redefinition")


def test_an_error_in_a_long_line_is_short():
    start = b"func.func private @f(" + b"i32," * 5000
    head, line, caret = failure(text=start + b"?" + b", i32" * 5000 + b")").splitlines()
    assert head.startswith(f"<stdin>:1:{len(start) + 1}: error: ")
    assert len(line) <= 120
    assert line[caret.index("^")] == "?"


def test_an_error_about_a_long_type_is_short():
    long = b"tuple<" + b"i32, " * 5000 + b"i32>"
    message = failure(text=b"func.func @f(%%a: %b) -> i1 {\n  return %%a : i1\n}" % long)
    assert "<stdin>:2:10: error: " in message
    assert len(message) < 1000


def test_the_caret_follows_tabs_and_control_characters_are_not_echoed():
    lines = failure(text=b"\tmodule\t{fir.no // \x1b[2J\r\n").split("\n")
    assert lines[1:] == ["\tmodule\t{fir.no // ?[2J", "\t      \t ^", ""]


@pytest.mark.parametrize(
    "broken",
    [
        "flang_passes.cuda.passes.cuf_alloc_delay.CufAllocDelay.run",
        "flang_passes.tools.opt.job.read",
    ],
)
def test_a_bug_of_ours_has_a_traceback_only_in_development_mode(broken):
    Path("bug.py").write_text(
        "import flang_passes, unittest.mock\n"
        f"unittest.mock.patch({broken!r}, side_effect=KeyError('oops')).start()\n"
        "class Unused(flang_passes.Pass):\n"
        "    name = 'unused'\n"
        "    def run(self, op, report): pass\n"
    )
    flags = "--load-pass-plugin=bug.py", "--cuf-alloc-delay", "--verify-diagnostics=only-expected"
    assert re.match(r"\S+ error: internal error: .*KeyError: 'oops'\n", failure(*flags))
    assert "Traceback" in failure(*flags, env=os.environ | {"PYTHONDEVMODE": "1"})


def test_a_diff_is_coloured_on_a_terminal_only():
    Path("in").write_bytes(GOOD)
    seen = on_terminal("in", PLUGIN, "--mark", "--diff")
    assert b"\x1b[32m+  func.func private @f() attr" in seen
    assert b"\x1b" not in run(PLUGIN, "--mark", "--diff").stdout


def test_a_long_run_shows_its_stage_and_takes_it_away():
    Path("wait.py").write_text(
        "import select, flang_passes\n"
        "class Wait(flang_passes.Pass):\n"
        "    name = 'wait'\n"
        "    def run(self, op, report): select.select([0], [], [], 60)\n"
    )
    Path("in").write_bytes(GOOD)
    seen = on_terminal("in", "--load-pass-plugin=wait.py", "--wait", until=b": running wait (")
    assert re.search(rb"running wait \(\d+ s\).*\r\x1b\[Kmodule \{", seen, re.DOTALL)


def test_start_up_imports_only_what_the_run_needs():
    text = b"func.func @f() {\n %0 = arith.constant 0 : i32\n %1 = fir.alloca i32\n return\n}"
    done = run("--cuf-alloc-delay", text=text, env=os.environ | {"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr.decode()))
    assert "flang_passes.cuda.passes.cuf_alloc_delay" in imported
    unwanted = r"mlir\.dialects\..*|flang_passes\.(openacc.*|.*\.(acc|omp)(_\w+)?)"
    unwanted += r"|.*\.(debugging|batch|workers|fir_opt|help)|importlib\.metadata|difflib"
    assert [name for name in imported if re.fullmatch(unwanted, name)] == []


def test_a_large_file_may_be_its_own_output():
    Path("in").write_bytes(b"\xef\xbb\xbf" + b"// A long comment.\r\n" * 60_000 + GOOD)
    os.link("in", "other name")  # So it is written in place.
    assert run("in", "-o", "in").returncode == 0
    assert Path("in").read_bytes() == PRINTED


@pytest.mark.parametrize("flags", [[], ["--mlir-timing"]])
@pytest.mark.parametrize("closed", [0, 2])
def test_a_large_module_needs_no_other_standard_stream(closed, flags):
    functions = "".join(f"  func.func private @f{number}()\n" for number in range(9000))
    Path("in").write_text(text := f"module {{\n{functions}}}\n")
    done = run("in", *flags, text=None, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout.decode()) == (0, text + "\n")
