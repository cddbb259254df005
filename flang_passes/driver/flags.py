"""The flags of the command, read the way LLVM's tools read theirs."""

from __future__ import annotations

import re
from typing import Any

import click

from flang_passes.driver.chunks import DEFAULT_MARKER
from flang_passes.driver.console import PROGRAM
from flang_passes.driver.pass_options import BOOLEANS
from flang_passes.driver.settings import Settings
from flang_passes.ir.errors import Error

# What a flag means when it stands alone. Such a flag never takes the next word for its value.
_IMPLIED = {"split-input-file": DEFAULT_MARKER, "verify-diagnostics": "all"}


def _switch(name: str, help: str, *, default: bool = False) -> click.Option:
    return click.Option([f"--{name}"], is_flag=True, default=default, help=help)


def _regex(name: str, help: str) -> click.Option:
    def compiled(context: click.Context, option: click.Parameter, text: str | None) -> Any:
        try:
            return None if text is None else re.compile(text)
        except re.error as error:
            raise click.BadParameter(f"invalid regular expression: {error}") from None

    return click.Option([f"--{name}"], metavar="REGEX", callback=compiled, help=help)


def _pass_names(name: str, help: str) -> click.Option:
    def listed(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
        return tuple(name for text in texts for name in text.split(","))

    return click.Option(
        [f"--{name}"], metavar="PASS,...", multiple=True, callback=listed, help=help
    )


OPTIONS = [
    click.Option(["-o", "output"], metavar="FILE", default="-", help="Write the result to FILE."),
    click.Option(
        ["-p", "--pass-pipeline"],
        metavar="PIPELINE",
        help="Run a pipeline like 'builtin.module(func.func(a), b{x=1})'.",
    ),
    click.Option(
        ["--load-pass-plugin"], metavar="FILE.py", multiple=True, help="Add the passes of a file."
    ),
    click.Option(["--fir-opt"], metavar="PATH", help="The fir-opt that runs the passes we lack."),
    _switch("verify-each", "Verify the IR after each pass (default: true).", default=True),
    _switch("allow-unregistered-dialect", "Accept ops, types and attributes of other dialects."),
    click.Option(
        ["--split-input-file"],
        metavar="[=MARKER]",
        default="",
        help=f"Process the chunks between markers apart (default: '{DEFAULT_MARKER}').",
    ),
    click.Option(
        ["--output-split-marker"],
        metavar="MARKER",
        default=DEFAULT_MARKER,
        help="The line to print between chunks.",
    ),
    click.Option(
        ["--verify-diagnostics"],
        metavar="[=only-expected]",
        type=click.Choice(["all", "only-expected"]),
        help="Check diagnostics against the expected-* comments of the input.",
    ),
    click.Option(
        ["--syntax"],
        type=click.Choice(["auto", "22", "main"]),
        default="auto",
        help="Print LLVM 22's spelling or LLVM main's; auto keeps to 22 if it can.",
    ),
    _switch("mlir-print-op-generic", "Print ops in generic form."),
    _switch("mlir-print-debuginfo", "Print locations."),
    _switch("mlir-print-local-scope", "Print without aliases."),
    _switch("diff", "Print a unified diff of the input and the result."),
    _regex("remarks-filter", "Show what the passes with a matching name did and did not do."),
    _regex("remarks-filter-passed", "Show only what they did."),
    _regex("remarks-filter-missed", "Show only what they left alone, and why."),
    _pass_names("mlir-print-ir-before", "Dump the IR before these passes."),
    _pass_names("mlir-print-ir-after", "Dump the IR after these passes."),
    _switch("mlir-print-ir-before-all", "Dump the IR before each pass."),
    _switch("mlir-print-ir-after-all", "Dump the IR after each pass."),
    _switch("mlir-print-ir-after-change", "Dump after a pass only if it changed the IR."),
    _switch("mlir-print-ir-after-failure", "Dump after a pass only if it failed."),
    _switch("mlir-print-ir-module-scope", "Dump the whole module, not the op that a pass ran on."),
    _switch("mlir-timing", "Report the time of reading, each pass and printing."),
    _switch("mlir-pass-statistics", "Report what each pass counted."),
    _switch("mlir-disable-threading", "Accepted; passes always run in one thread."),
    _switch("dump-pass-pipeline", "Show the pipeline before it runs."),
    _switch("list-passes", "List the passes and exit."),
    _switch("show-dialects", "List the dialects and exit."),
    _switch("version", "Show the version and exit."),
    click.Option(["-h", "--help"], is_flag=True, default=False, help="Show this help and exit."),
]

COMMAND = click.Command(
    PROGRAM,
    params=[*OPTIONS, click.Argument(["input"], default="-", metavar="[FILE]")],
    help="Read Flang's IR from FILE or standard input, run passes on it in order, and print it."
    " Each flag takes one dash or two.",
    options_metavar="[OPTIONS] [--PASS[=OPTIONS]]...",
    add_help_option=False,
)

BY_NAME = {flag.lstrip("-"): option for option in OPTIONS for flag in option.opts}


def parse(arguments: list[str]) -> tuple[Settings, list[tuple[str, str]]]:
    """The settings, and the (name, options) of each other flag, which can only be a pass."""
    own: list[str] = []
    files: list[str] = []
    passes: list[tuple[str, str]] = []
    switches: dict[str, bool] = {}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if word == "--":
            files += words
        elif word == "-" or not word.startswith("-"):
            files.append(word)
        elif not (option := BY_NAME.get(name)):
            passes.append((name, value))
        elif option.is_flag:
            if equals and value.lower() not in BOOLEANS:
                raise Error(f"the value of '--{name}' must be true or false, not '{value}'")
            switches[str(option.name)] = BOOLEANS.get(value.lower(), True)
        else:
            given = value if equals else _IMPLIED.get(name) or next(words, None)
            if given is None:
                raise Error(f"'{word}' needs a value")
            own += [option.opts[-1], given]
    try:
        values = COMMAND.make_context(PROGRAM, [*own, "--", *files[:1]]).params
    except click.ClickException as error:
        raise Error(error.format_message()) from None
    if len(files) > 1:
        hint = f"; a flag's value follows '=', as in '--{passes[-1][0]}=...'" if passes else ""
        raise Error(f"there can be only one input file, not '{files[0]}' and '{files[1]}'{hint}")
    return Settings(**values | switches), passes
