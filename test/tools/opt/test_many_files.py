"""`--output-dir` and `-j`."""

import os
import re
from pathlib import Path

import pytest
from command import PLUGIN, on_terminal, run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def write(**bodies):
    os.makedirs("in", exist_ok=True)
    for name, body in bodies.items():
        Path("in", name).write_text(f"func.func @{name}() {{\n{body}\nreturn\n}}")
    return [f"in/{name}" for name in bodies]


@pytest.mark.parametrize("jobs", [[], ["-j3"]])
def test_bad_files_stop_no_others_and_messages_keep_their_order(jobs):
    calls = "fir.call @g() : () -> ()\n"
    paths = write(slow=calls * 300, typo="fir.stor", aborts="%0 = fir.alloca i32", last=calls)
    flags = PLUGIN, "--complain", "--fail-on=op=fir.alloca how=abort", "--mark"
    done = run(*flags, "--output-dir=out/new", *jobs, *paths, "absent", status=1)
    heads = re.findall(r"(?m)^(?:in/(\w+):\d|fir-opt-py: (.*))", done.stderr)
    assert list(dict.fromkeys(file or message for file, message in heads)) == [
        "slow",
        "typo",
        "error: the work on 'in/aborts' ended with SIGABRT",
        "last",
        "error: cannot read input file 'absent': No such file or directory",
        "note: 3 of 5 files failed: in/typo, in/aborts, absent",
    ]
    assert sorted(os.listdir("out/new")) == ["last", "slow"]
    assert Path("out/new/last").read_text() == run(*flags, "in/last").stdout


def test_what_a_plugin_prints_keeps_the_order_too():
    paths = write(**{f"f{n}": "" for n in range(9)})
    pipeline = "builtin.module(func.func(visit{tag=saw}))"
    done = run(PLUGIN, "-p", pipeline, "--output-dir", "out", "-j", "4", *paths)
    assert done.stdout == "".join(f"saw: func.func f{n}\n" for n in range(9))


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["in/a", "other/a"], "'in/a' and 'other/a' would both be written to 'out/a'"),
        ([], "'--output-dir' needs input files"),
        (["in/a", "-j", "0"], "'--jobs': 0 is not in the range"),
    ],
)
def test_refusals_come_before_anything_is_written(arguments, message):
    write(a="")
    assert message in run("--output-dir=out", *arguments, status=1).stderr
    assert os.listdir() == ["in"]


def test_a_terminal_shows_progress():
    assert b"fir-opt-py: 0 of 2 files" in on_terminal("--output-dir=out", *write(a="", b=""))
