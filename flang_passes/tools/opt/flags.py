"""The flags of the command, read the way LLVM's tools read theirs."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

from flang_passes.ir.errors import Error
from flang_passes.pass_manager.pass_options import BOOLEANS
from flang_passes.tools.files import STANDARD_STREAM
from flang_passes.tools.opt.chunks import DEFAULT_MARKER
from flang_passes.tools.opt.settings import Settings


class Flag:
    """A flag with a value. `usage` is as the help shows it, such as `-p, --pass-pipeline=TEXT`."""

    def __init__(
        self,
        usage: str,
        help: str,
        *,
        default: Any = None,
        convert: Callable[[str], Any] = str,
        implied: str | None = None,
        setting: str = "",
    ) -> None:
        self.usage, self.help, self.default, self.convert = usage, help, default, convert
        self.implied = implied
        """Its value when it stands alone. Such a flag never takes the next word for its value."""
        self.names = [_name(spelling) for spelling in usage.split(", ")]
        self.setting = setting or self.names[-1].replace("-", "_")


def _name(spelling: str) -> str:
    return spelling.lstrip("-").partition("=")[0].partition(" ")[0].rstrip("[")


def _switch(usage: str, help: str, *, default: bool = False) -> Flag:
    return Flag(usage, help, default=default, convert=_boolean, implied="true")


def _repeatable(usage: str, help: str, *, separator: str = "\0") -> Flag:
    return Flag(usage, help, default=(), convert=lambda text: tuple(text.split(separator)))


def _boolean(text: str) -> bool:
    if text.lower() not in BOOLEANS:
        raise ValueError(f" must be true or false, not '{text}'")
    return BOOLEANS[text.lower()]


def _one_of(*choices: str) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text not in choices:
            raise ValueError(f": '{text}' is not one of {', '.join(choices)}")
        return text

    return convert


def _regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise ValueError(f": invalid regular expression: {error}") from None


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise ValueError(f" must be a whole number from 1 up, not '{text}'")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}", text) or not float(text):
        raise ValueError(f" must be a number of seconds above 0, not '{text}'")
    return float(text)


def _not_empty(text: str) -> str:
    if not text.strip():
        raise ValueError(" is empty")
    return text


GROUPS = {
    "Input and output": [
        Flag("-o FILE", "Write the result to FILE.", default=STANDARD_STREAM, setting="output"),
        Flag(
            "--output-dir=DIR",
            "Take many files, and write each result to DIR under its file's name.",
            convert=_not_empty,
        ),
        Flag("-j, --jobs=N", "Work on N of those files at a time.", default=1, convert=_count),
        _switch(
            "--allow-unregistered-dialect", "Accept ops, types and attributes of other dialects."
        ),
        _switch("--source-extent-last", "Read generic acc.bounds as flang-passes 0.1 printed it."),
        Flag(
            "--split-input-file[=MARKER]",
            f"Process the chunks between markers apart (default: '{DEFAULT_MARKER}').",
            default="",
            implied=DEFAULT_MARKER,
        ),
        Flag(
            "--output-split-marker=MARKER",
            "The line to print between chunks.",
            default=DEFAULT_MARKER,
        ),
        Flag(
            "--syntax=auto|22|main|latest",
            "The spelling to print; auto keeps to that of the input if it can.",
            default="auto",
            convert=_one_of("auto", "22", "main", "latest"),
        ),
        _switch("--mlir-print-op-generic", "Print ops in generic form."),
        _switch("--mlir-print-debuginfo", "Print locations."),
        _switch("--mlir-pretty-debuginfo", "Print them in a short form that cannot be read back."),
        _switch("--mlir-print-local-scope", "Print without aliases."),
    ],
    "Running passes": [
        Flag(
            "-p, --pass-pipeline=PIPELINE",
            "Run a pipeline like 'builtin.module(func.func(a), b{x=1})'.",
        ),
        _repeatable("--load-pass-plugin=FILE.py", "Add the passes of a file."),
        Flag("--fir-opt=PATH", "The fir-opt that runs the passes we lack."),
        _switch("--verify-each", "Verify the IR after each pass (default: true).", default=True),
        _switch("--verify-roundtrip", "Check that the input can be printed and read back."),
        Flag(
            "--verify-diagnostics[=only-expected]",
            "Check diagnostics against the expected-* comments of the input.",
            convert=_one_of("all", "only-expected"),
            implied="all",
        ),
        _switch("--mlir-disable-threading", "Work on a large module on one core."),
    ],
    "Seeing what passes do": [
        _switch("--diff", "Print a unified diff of the input and the result."),
        _switch("--view-cfg", "Print the control flow of each function as Graphviz DOT."),
        Flag(
            "--remarks-filter=REGEX",
            "Show what the passes with a matching name did and did not do.",
            convert=_regex,
        ),
        Flag("--remarks-filter-passed=REGEX", "Show only what they did.", convert=_regex),
        Flag("--remarks-filter-missed=REGEX", "Show only what they left alone.", convert=_regex),
        _repeatable("--mlir-print-ir-before=PASS,...", "Dump the IR before these.", separator=","),
        _repeatable("--mlir-print-ir-after=PASS,...", "Dump the IR after these.", separator=","),
        _switch("--mlir-print-ir-before-all", "Dump the IR before each pass."),
        _switch("--mlir-print-ir-after-all", "Dump the IR after each pass."),
        _switch("--mlir-print-ir-after-change", "Dump after a pass only if it changed the IR."),
        _switch("--mlir-print-ir-after-failure", "Dump after a pass only if it failed."),
        _switch("--mlir-print-ir-module-scope", "Dump the whole module, not the pass's op."),
        Flag("--mlir-print-ir-tree-dir=DIR", "Write each dump to a file of its own under DIR."),
        _switch("--mlir-print-op-on-diagnostic", "Add the op to a diagnostic, as a note."),
        _switch("--mlir-timing", "Report the time of reading, each pass and printing."),
        _switch("--mlir-pass-statistics", "Report what each pass counted."),
        _switch("--dump-pass-pipeline", "Show the pipeline before it runs."),
    ],
    "From a failure to a test": [
        _switch("--reduce", "Print a small module on which the passes fail in the same way."),
        Flag(
            "--reduce-test=COMMAND",
            "Print a small module for which 'COMMAND FILE' still exits with 0.",
            convert=_not_empty,
        ),
        Flag("--reduce-timeout=SECONDS", "The time limit of each try.", convert=_seconds),
        Flag(
            "--against=PATH",
            "Run the passes in that fir-opt too, and show where the results first differ.",
            convert=_not_empty,
        ),
        _switch("--print-checks", "Print a lit test of what the passes do to the input."),
        Flag(
            "--mlir-pass-pipeline-crash-reproducer=FILE",
            "If a pass fails or crashes, write the input and the pipeline to FILE.",
        ),
        _switch("--run-reproducer", "Run the pipeline that such a file holds."),
    ],
    "Information": [
        _switch("--list-passes", "List the passes and exit."),
        _switch("--show-dialects", "List the dialects and exit."),
        _switch("--version", "Show the version and exit."),
        _switch("-h, --help", "Show this help and exit."),
    ],
}

BY_NAME = {name: flag for group in GROUPS.values() for flag in group for name in flag.names}

RESERVED = frozenset(
    "o p h help version list-passes show-dialects pass-pipeline load-pass-plugin fir-opt syntax"
    " verify-each verify-diagnostics allow-unregistered-dialect split-input-file dump-pass-pipeline"
    " output-split-marker remarks-filter remarks-filter-passed remarks-filter-missed mlir-timing"
    " mlir-print-op-generic mlir-print-debuginfo mlir-print-local-scope mlir-print-ir-before"
    " mlir-print-ir-after mlir-print-ir-before-all mlir-print-ir-after-all mlir-pass-statistics"
    " mlir-print-ir-after-change mlir-print-ir-after-failure mlir-print-ir-module-scope"
    " mlir-disable-threading diff".split()
)
"""A plugin's pass wins over any other flag, so that a new flag breaks no plugin."""

_WATCHING = (
    "mlir-print-ir-before mlir-print-ir-after mlir-print-ir-before-all mlir-print-ir-after-all"
    " mlir-print-ir-after-failure mlir-timing mlir-pass-statistics"
    " mlir-pass-pipeline-crash-reproducer"
)
_NOT_WITH_REDUCE = "diff view-cfg print-checks output-dir split-input-file verify-diagnostics"
_CONFLICTS = {
    "output-dir": "o mlir-pass-pipeline-crash-reproducer",
    "diff": "view-cfg mlir-pretty-debuginfo",
    "reduce": f"{_NOT_WITH_REDUCE} mlir-pretty-debuginfo {_WATCHING}",
    "reduce-test": f"{_NOT_WITH_REDUCE} mlir-pretty-debuginfo {_WATCHING} against pass-pipeline",
    "against": f"diff view-cfg print-checks verify-diagnostics {_WATCHING}",
    "print-checks": "diff view-cfg",
}


def plugin_files(arguments: list[str]) -> list[str]:
    """These are loaded first, since the names of their passes bear on the other arguments."""
    found, words = [], iter(arguments)
    for word in words:
        if word == "--":
            break
        flag, equals, value = word.partition("=")
        if flag in ("-load-pass-plugin", "--load-pass-plugin"):
            found += [value] if equals else list(islice(words, 1))
    return found


def parse(
    arguments: list[str], is_plugin: Callable[[str], object] = lambda name: False
) -> Settings:
    values = {flag.setting: flag.default for flag in BY_NAME.values()}
    files: list[str] = []
    passes: list[tuple[str, str]] = []
    words = iter(arguments)
    for word in words:
        if word.startswith("-j") and word[2:].isdigit() and not is_plugin(word[1:]):
            word = f"-j={word[2:]}"
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if word == "--":
            files += words
        elif word == STANDARD_STREAM or not word.startswith("-"):
            files.append(word)
        elif (flag := BY_NAME.get(name)) and not is_plugin(name):
            text = value if equals else flag.implied or next(words, None)
            if text is None:
                raise Error(f"'{word}' needs a value")
            try:
                new = flag.convert(text)
            except ValueError as error:
                raise Error(f"the value of '{_spelt(name)}'{error}") from None
            values[flag.setting] = values[flag.setting] + new if isinstance(new, tuple) else new
        else:
            passes.append((name, value))
    _check_conflicts(values)
    if len(files) > 1 and not values["output_dir"]:
        hint = f"; a flag's value follows '=', as in '--{passes[-1][0]}=...'" if passes else ""
        raise Error(
            f"there can be only one input file, not '{files[0]}' and '{files[1]}',"
            f" unless there is an '--output-dir'{hint}"
        )
    inputs = files or [STANDARD_STREAM]
    return Settings(**values, input=inputs[0], inputs=inputs, pass_flags=passes)


def _spelt(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def _check_conflicts(values: dict[str, Any]) -> None:
    given = {name for name, flag in BY_NAME.items() if values[flag.setting] != flag.default}
    for name, others in _CONFLICTS.items():
        for other in others.split() if name in given else ():
            if other in given:
                raise Error(f"'{_spelt(name)}' can't be used with '{_spelt(other)}'")
