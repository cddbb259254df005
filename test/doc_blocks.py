"""Runs the fenced blocks of a page of the documentation, top to bottom, in one scratch folder.

console      `$ command` lines, each with its output, in which `...` stands for any text.
             A command must succeed, unless that output has an error.
sh           commands that must succeed
python       code, run in one namespace for the page
pycon        a doctest in that namespace
mlir         IR that fir-opt-py must read
fortran      a program that Flang must accept
text, diff, toml    not run

`<!-- file: NAME -->` above a block writes it to a file or, if there is one, looks for it there.
`<!-- not run: WHY -->` above a block skips it.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parent.parent

_BLOCK = re.compile(
    r"^(?: *<!-- (?P<directive>file|not run): (?P<argument>.*) -->\n+)?"
    r" *```(?P<language>\w*)\n(?P<body>(?s:.*?))^ *```$",
    re.MULTILINE,
)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_USES_FLANG = re.compile(r"(?<![\w/-])(flang|flang-py|fir-opt)(-22)? |--(canonicalize|cse)\b")


def pages(*, with_flang):
    every = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    return [page for page in every if any(map(_needs_flang, _blocks(page))) == with_flang]


def _blocks(page):
    return [block for block in _BLOCK.finditer(page.read_text()) if block["directive"] != "not run"]


def _needs_flang(block):
    is_shell = block["language"] in ("console", "sh")
    return block["language"] == "fortran" or (is_shell and bool(_USES_FLANG.search(block["body"])))


def run_page(page, folder, monkeypatch):
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name in "test", "tools":
        (folder / name).symlink_to(ROOT / name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setitem(sys.modules, "page", module := ModuleType("page"))
    for block in _blocks(page):
        body, language = textwrap.dedent(block["body"]), block["language"]
        if block["directive"]:
            _file(Path(block["argument"]), body)
        elif language == "console":
            assert body.startswith("$ "), f"a console block starts with a command:\n{body}"
            for command, expected in _COMMAND.findall(body):
                _console(command, expected)
        elif language == "sh":
            _succeed(body)
        elif language == "python":
            exec(compile(body, page.name, "exec"), vars(module))
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, vars(module), page.name, None, 0)
            result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                test, clear_globs=False
            )
            assert result.attempted and not result.failed
            vars(module).update(test.globs)
        elif language == "mlir":
            _succeed("fir-opt-py", body)
        elif language == "fortran":
            Path("block.cuf").write_text(body)
            _succeed("flang -fc1 -x cuda -fsyntax-only block.cuf")
        else:
            assert language in ("text", "diff", "toml"), f"what language is this?\n{body}"


def _file(path, body):
    if path.exists():
        assert textwrap.dedent(body) in path.read_text() or any(
            textwrap.indent(body, " " * width) in path.read_text() for width in (2, 4, 8, 12)
        ), f"{path} does not hold:\n{body}"
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(body)


def _shell(command, text=""):
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def _succeed(command, text=""):
    done = _shell(command, text)
    assert done.returncode == 0, f"{command}\n{text}\n{done.stdout}"


def _console(command, expected):
    done = _shell(command)
    want, got = (re.sub(r"(?m) +$", "", text).rstrip() for text in (expected, done.stdout))
    pattern = ".*?".join(map(re.escape, re.split(r"(?m)^ *\.\.\.\n|\.\.\.", want)))
    assert re.fullmatch(pattern, got, re.DOTALL), f"$ {command}\n{got}\n-- expected:\n{want}"
    assert (done.returncode != 0) == ("error:" in want), f"$ {command}\nexit {done.returncode}"
