"""`--print-checks`: a lit test of what the passes do to the input."""

from __future__ import annotations

import os
import re
import shlex

from flang_passes.ir.errors import Diagnostic, Error
from flang_passes.ir.strings import STRING
from flang_passes.tools import files
from flang_passes.tools.opt.chunks import Chunk
from flang_passes.tools.opt.console import PROGRAM, Console
from flang_passes.tools.opt.debugging.check_lines import check_lines
from flang_passes.tools.opt.job import Job

_KEPT_FLAGS = (
    "allow-unregistered-dialect source-extent-last split-input-file syntax mlir-print-op-generic"
    " mlir-print-debuginfo mlir-pretty-debuginfo mlir-print-local-scope verify-each"
    " verify-diagnostics run-reproducer pass-pipeline"
)
_DIRECTIVE = r"(?<![\w-])CHECK(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:"
_CHECK_COMMENT = re.compile(rf"//(?:(?!COM:|RUN:).)*?{_DIRECTIVE}.*")
# Strings are matched only to be stepped over.
_COMMENT = re.compile(rf"{STRING.pattern}|[ \t]*(//.*)")
_LIKE_A_DIRECTIVE = re.compile(
    rf"(?:{_DIRECTIVE}|CHECK-[A-Z-]+:|RUN:|REQUIRES:|XFAIL:|UNSUPPORTED:|DEFINE:|END\.)"
)
_RUN = re.compile(r"^[ \t]*//+ *RUN:(?:.*\\[ \t]*\n[ \t]*//+ *RUN:)*.*\n?", re.MULTILINE)
_OTHER_PREFIX = re.compile(r"-check-prefix(?:es)?[= ]+(?!CHECK(?![\w,-]))")
_OTHER_NAME = "a/test/that/has/moved.mlir"


def run(job: Job, text: str, console: Console) -> int:
    """The exit status."""
    console.stage("writing checks")
    test, tells = "", False
    for chunk in job.chunks(_with_run_line(text, _run_line(job)), lambda diagnostic: None):
        if chunk.first_column:
            test += job.settings.split_input_file
        body = _without_checks(chunk.text[max(chunk.first_column - 1, 0) :])
        # The checks follow their input, so that they do not move the lines that they may name.
        checks, differs = _checks(job, Chunk(body, test.count("\n") + 1, chunk.first_column))
        test += f"{body}\n{''.join(checks)}\n"
        tells |= differs
    console.stage("")
    if not tells:
        message = "the passes change nothing, so this test also passes without them"
        console.emit(Diagnostic("warning", message))
    files.write_output(job.settings.output, [test.rstrip("\n") + "\n"])
    return 0


def _checks(job: Job, chunk: Chunk) -> tuple[list[str], bool]:
    """The checks of a chunk, and whether they tell its result from its input."""
    job = job.for_chunk(chunk)
    results = []
    try:
        for named in job, job.changed(input=_OTHER_NAME):
            module = named.read(chunk)
            named.run(module)
            results.append(_lines(named.print(module)))
        unchanged = _lines(job.print(job.read(chunk)))
    except Error:
        if job.settings.verify_diagnostics:  # The error is expected, and nothing is printed.
            return [], True
        raise
    return check_lines(results[0], results[1], unchanged), results[0] != unchanged


def _lines(printed: list[str]) -> list[str]:
    return [f"{line}\n" for line in "".join(printed).rstrip("\n").split("\n")]


def _run_line(job: Job) -> str:
    settings = job.settings
    words = [_word(*word[2:].partition("=")[::2]) for word in settings.words(_KEPT_FLAGS)]
    plugins = [f"--load-pass-plugin={_path(path, job)}" for path in settings.load_pass_plugin]
    passes = [_word(name, options) for name, options in settings.pass_flags]
    return f"// RUN: {' '.join([PROGRAM, '%s', *plugins, *words, *passes])} | FileCheck %s\n"


def _word(name: str, value: str) -> str:
    return f"--{name}={_quoted(value)}" if value else f"--{name}"


def _quoted(text: str) -> str:
    """One word of a RUN line, where `%` starts a substitution."""
    return shlex.quote(text.replace("\n", " ")).replace("%", "%%")


def _path(path: str, job: Job) -> str:
    """Lit runs a test in another folder. From the test's own, `%S`, the path holds anywhere."""
    output = job.settings.output
    if os.path.isabs(path) or output == files.STANDARD_STREAM or files.is_stream(output):
        return _quoted(os.path.abspath(path))
    return f"%S/{_quoted(os.path.relpath(path, os.path.dirname(os.path.abspath(output))))}"


def _with_run_line(text: str, run_line: str) -> str:
    """The new RUN line takes the place of those that use the CHECK lines."""
    pending = [run_line]

    def replacement(found: re.Match[str]) -> str:
        if "filecheck" not in found[0].lower() or _OTHER_PREFIX.search(found[0]):
            return found[0]
        return pending.pop() if pending else ""

    text = _RUN.sub(replacement, text)
    return f"{run_line}\n{text}" if pending else text


def _without_checks(text: str) -> str:
    """The text without its CHECK comments, and with nothing else that looks like a directive."""
    lines: list[str] = []
    dropped = False
    for line in text.split("\n"):
        comment = next((found for found in _COMMENT.finditer(line) if found[1]), None)
        code, rest = (line[: comment.start()], comment[0]) if comment else (line, "")
        if comment and _CHECK_COMMENT.match(comment[1]):
            rest, dropped = "", True
            if not code:
                continue
        if line.strip() or not (dropped and lines and not lines[-1]):
            lines.append(_disguised(code) + rest)
        dropped = dropped and not line.strip()
    return "\n".join(lines).rstrip() + "\n"


def _disguised(code: str) -> str:
    """The same IR, with an escape in a string and a space before the colon after a name."""

    def disguise(token: re.Match[str]) -> str:
        if token[0][0] != '"':
            return f"{token[0][:-1]} :" if token[0][-1] == ":" else token[0]
        return _LIKE_A_DIRECTIVE.sub(lambda m: f"{m[0][:-1]}\\{ord(m[0][-1]):02X}", token[0])

    return re.sub(rf"{STRING.pattern}|{_LIKE_A_DIRECTIVE.pattern}", disguise, code)
