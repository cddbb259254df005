"""Runs `fir-opt-py` for the tests of the command."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

TOOL = str(Path(sys.executable).with_name("fir-opt-py"))
PLUGIN = f"--load-pass-plugin={Path(__file__).parent}/Inputs/plugin.py"


def run(*arguments, text="", status=0):
    done = subprocess.run([TOOL, *arguments], input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done


def script(name, body):
    """An executable Python program in the current folder."""
    Path(name).write_text(f"#!{sys.executable} -S\nimport os, sys, time\n{body}\n")
    Path(name).chmod(0o755)
    return os.path.abspath(name)


def on_terminal(*arguments, until=None):
    """What the command writes to a terminal. It is sent a line once `until` has appeared."""
    ours, theirs = pty.openpty()
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    with subprocess.Popen([TOOL, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        seen = b""
        with suppress(OSError):  # Linux ends a terminal's output with EIO.
            while data := os.read(ours, 4096):
                seen += data
                if until and until in seen:
                    until = None
                    os.write(ours, b"\n")
    os.close(ours)
    return seen
