"""flang-py-sim passes a program's arguments, streams and status through, and keeps a cache."""

import signal

import pytest


def test_passes_everything_through(simulator):
    done = simulator("sh", "-c", 'cat; echo "$@" >&2; exit 3', "-", "--help", "a b", input="in")
    assert (done.returncode, done.stdout, done.stderr) == (3, "in", "--help a b\n")


def test_a_crash_of_the_host_stays_one(simulate):
    done = simulate("Device(); view(8, 1)[0]")
    assert (done.returncode, done.stderr) == (-signal.SIGSEGV, "")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent"], 127, "cannot find the program 'absent'\n"),
        (["text"], 127, "did you mean './text'?\n"),
        (["./text"], 126, "./text: Permission denied\n"),
        (["--arch=90", "true"], 2, "'90' is not a name like sm_90\n"),
    ],
)
def test_bad_command(simulator, tmp_path, arguments, status, message):
    (tmp_path / "text").touch()
    done = simulator(*arguments, cwd=tmp_path)
    assert done.returncode == status and done.stderr.endswith(message)


def test_device_code_is_translated_once(simulate):
    assert simulate("Device()").returncode == 0
    assert simulate("os.environ['FLANG_PY_SIM_PYTHON'] = '/bin/false'; Device()").returncode == 0


def test_needs_no_cache(simulate):
    done = simulate("Device().launch('print', 0)", environment={"XDG_CACHE_HOME": "/dev/null"})
    assert done.stdout.startswith("50%")
