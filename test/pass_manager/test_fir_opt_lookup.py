"""How `fir-opt` is found and called, with scripts in its place. test/flang has the real one."""

import re
import sys

import pytest

from flang_passes import Error, parse, run, to_text

ECHO = "print(sys.stdin.read())"


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, action=ECHO):
        (tmp_path / name).write_text(
            f"#!{sys.executable}\nimport os, sys\n"
            "if '--list-passes' in sys.argv:\n"
            "    print('Passes:\\n  --cse - a\\n  --sccp - b\\n  --cuf-alloc-delay - c')\n"
            "    sys.exit()\n"
            f"print({name!r}, *sys.argv[1:], file=open({str(tmp_path / 'calls')!r}, 'a'))\n{action}"
        )
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    return write


def calls(tmp_path):
    return re.split(r"(?m)^(?=fir-opt|own)", (tmp_path / "calls").read_text())[1:]


def test_neighbours_go_in_one_call_and_our_passes_stay_with_us(install, tmp_path):
    install("fir-opt")
    module = parse("func.func private @f()", "a.fir")
    run(module, "cse, sccp{a=1}, cuf-alloc-delay, func.func(cse, sccp)")
    first, second = calls(tmp_path)
    assert first.endswith(" --cse --sccp=a=1\n")
    assert "".join(second.split()).endswith("--pass-pipeline=builtin.module(func.func(cse,sccp))")
    assert '"a.fir":1:1' in to_text(module, debug_info=True)


@pytest.mark.parametrize(
    "present, chosen",
    [
        (["fir-opt", "fir-opt-22", "fir-opt-23"], "fir-opt-22"),
        (["fir-opt", "fir-opt-23"], "fir-opt"),
        (["fir-opt-23"], "fir-opt-23"),
    ],
)
def test_which_version_is_taken(install, tmp_path, present, chosen):
    for name in present:
        install(name)
    run(parse(""), "cse")
    assert calls(tmp_path)[0].split()[0] == chosen


def test_a_named_program_is_needed_only_for_its_passes(install, tmp_path):
    install("fir-opt")
    run(parse(""), "cuf-alloc-delay", fir_opt=tmp_path / "own")
    with pytest.raises(Error, match=r"cannot run '.*own': No such file.*install Flang 22"):
        run(parse(""), "cse", fir_opt=tmp_path / "own")
    run(parse(""), "cse", fir_opt=install("own"))
    assert [call.split()[0] for call in calls(tmp_path)] == ["own"]


@pytest.mark.parametrize(
    "action, message",
    [
        ("os.kill(os.getpid(), 9)", "crashed while it ran cse"),
        ("sys.exit(1)", "fir-opt' failed while it ran cse"),
        (
            "sys.exit('a.f90:3:4: error: no\\n  x = 1\\n  ^')",
            r"^a.f90:3:4: error: no \[cse, run by fir-opt\]$",
        ),
        ("print('?')", r"<output of .*fir-opt>:1:1: error"),
    ],
)
def test_failures(install, action, message):
    install("fir-opt", action)
    with pytest.raises(Error, match=message):
        run(parse(""), "cse")
