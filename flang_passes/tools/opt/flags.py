"""Reads the command line: LLVM's spellings of flags are rewritten, and click does the rest."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

import click

from flang_passes.ir.errors import Error
from flang_passes.tools.files import STANDARD_STREAM
from flang_passes.tools.opt.settings import BY_NAME, FLAGS, Settings

_COMMAND = click.Command(None, params=list(FLAGS), add_help_option=False)

_REPORTS = (
    "mlir-print-ir-before mlir-print-ir-after mlir-print-ir-before-all mlir-print-ir-after-all"
    " mlir-print-ir-after-failure mlir-timing mlir-pass-statistics"
    " mlir-pass-pipeline-crash-reproducer"
)
_NOT_WITH_REDUCE = "diff view-cfg print-checks output-dir split-input-file verify-diagnostics"
_CONFLICTS = {
    "output-dir": "o mlir-pass-pipeline-crash-reproducer",
    "diff": "view-cfg mlir-pretty-debuginfo",
    "reduce": f"{_NOT_WITH_REDUCE} mlir-pretty-debuginfo {_REPORTS}",
    "reduce-test": f"{_NOT_WITH_REDUCE} mlir-pretty-debuginfo {_REPORTS} against pass-pipeline",
    "against": f"diff view-cfg print-checks verify-diagnostics {_REPORTS}",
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
    options, passes, files = _sort(arguments, is_plugin)
    try:
        values = _COMMAND.make_context(None, options).params
    except click.UsageError as error:
        raise Error(error.format_message()) from None
    inputs = files or [STANDARD_STREAM]
    settings = Settings(**values, input=inputs[0], inputs=inputs, pass_flags=passes)
    for name, others in _CONFLICTS.items():
        if settings.words(name) and (conflicting := settings.words(others)):
            raise Error(f"'--{name}' can't be used with '{conflicting[0].partition('=')[0]}'")
    if len(files) > 1 and not settings.output_dir:
        hint = f"; a flag's value follows '=', as in '--{passes[-1][0]}=...'" if passes else ""
        raise Error(
            f"there can be only one input file, not '{files[0]}' and '{files[1]}',"
            f" unless there is an '--output-dir'{hint}"
        )
    return settings


def _sort(
    arguments: list[str], is_plugin: Callable[[str], object]
) -> tuple[list[str], list[tuple[str, str]], list[str]]:
    """The options as click spells them, the passes with their options, and the files.

    In LLVM's tools a flag takes one dash or two, a switch may have `=false`, a value that can be
    left out is never the next word, and any flag that is no option names a pass.
    """
    options, passes, files = list[str](), list[tuple[str, str]](), list[str]()
    words = iter(arguments)
    for word in words:
        if word.startswith("-j") and word[2:].isdigit() and not is_plugin(word[1:]):
            word = f"-j={word[2:]}"
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if word == "--":
            files += words
        elif word == STANDARD_STREAM or not word.startswith("-"):
            files.append(word)
        elif not (flag := BY_NAME.get(name)) or is_plugin(name):
            passes.append((name, value))
        elif equals:
            options += flag.opts[-1], value
        else:
            options += flag.opts[-1], *([flag.implied] if flag.implied else islice(words, 1))
    return options, passes, files
