"""A build that is stopped leaves no files and no processes."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "Inputs" / "scaling.f90"
WAITING_PLUGIN = """
import os, pathlib, time
pathlib.Path("pid.new").write_text(str(os.getpid()))
os.rename("pid.new", "pid")
time.sleep(60)
"""


def start(folder, *arguments):
    (folder / "tmp").mkdir()
    return subprocess.Popen(
        ["flang-py", "-fopenacc", "-c", *arguments],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_until(condition):
    deadline = time.monotonic() + 40
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def child_with(build, file, text):
    """A child of the build that has the text in this file of /proc."""
    for child in Path(f"/proc/{build.pid}/task/{build.pid}/children").read_text().split():
        with suppress(OSError):
            if text in Path(f"/proc/{child}/{file}").read_bytes():
                return child
    return None


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_while_the_bindings_load(tmp_path, number):
    (tmp_path / "wait.py").write_text(WAITING_PLUGIN)
    build = start(tmp_path, SOURCE, "-Xhlfir-opt", "--load-pass-plugin=wait.py")
    worker = wait_until(lambda: child_with(build, "maps", b"_mlir."))
    build.send_signal(number)
    assert build.wait(30) == -number
    wait_until(lambda: has_ended(worker))
    assert not list((tmp_path / "tmp").iterdir())


def test_the_passes_end_with_a_build_that_is_killed(tmp_path):
    (tmp_path / "wait.py").write_text(WAITING_PLUGIN)
    build = start(tmp_path, SOURCE, "-Xhlfir-opt", "--load-pass-plugin=wait.py")
    wait_until((tmp_path / "pid").exists)
    build.kill()
    build.wait()
    wait_until(lambda: has_ended((tmp_path / "pid").read_text()))


def test_flang_ends_with_a_build_that_is_killed(tmp_path):
    os.mkfifo(tmp_path / "slow.h")
    (tmp_path / "waits.F90").write_text('#include "slow.h"\nend\n')
    build = start(tmp_path, "waits.F90")
    child = wait_until(lambda: child_with(build, "cmdline", b"-fc1"))
    build.kill()
    build.wait()
    wait_until(lambda: has_ended(child))
