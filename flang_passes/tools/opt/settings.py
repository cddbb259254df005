"""The flags of the command. Each is a click option, and an attribute of `Settings`."""

from __future__ import annotations

import re
from typing import Any, get_args

import click

from flang_passes.dialects.ods.spelling import Syntax
from flang_passes.pass_manager.pass_options import BOOLEANS
from flang_passes.tools.files import STANDARD_STREAM
from flang_passes.tools.opt.chunks import DEFAULT_MARKER


class Flag(click.Option):
    """An option that is named after the attribute it is assigned to, unless it is given `names`."""

    def __init__(self, *names: str, implied: str | None = None, **attributes: Any) -> None:
        self._names, self._attributes = names, attributes
        self.implied = implied
        """Its value when it stands alone. Such a flag never takes the next word for its value."""

    def __set_name__(self, owner: type, name: str) -> None:
        names = self._names or [f"--{name.replace('_', '-')}"]
        super().__init__([name, *names], **self._attributes)

    @property
    def usage(self) -> str:
        """As the help shows it, such as `-p, --pass-pipeline=PIPELINE`."""
        value = f"={self.metavar}" if self.opts[-1].startswith("--") else f" {self.metavar}"
        value = f"[{value}]" if self.implied else value
        return ", ".join(self.opts) + (value if self.metavar else "")


def _flag(metavar: str, help: str, *names: str, default: Any = None, **attributes: Any) -> Any:
    return Flag(*names, metavar=metavar, help=help, default=default, **attributes)


def _switch(help: str, *names: str, default: bool = False) -> Any:
    return _flag("", help, *names, type=_boolean, default=default, implied="true")


def _boolean(value: str | bool) -> bool:
    if (text := str(value).lower()) not in BOOLEANS:
        raise click.BadParameter(f"'{value}' is not true or false")
    return BOOLEANS[text]


def _regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise click.BadParameter(f"invalid regular expression: {error}") from None


def _not_empty(text: str) -> str:
    if not text.strip():
        raise click.BadParameter("it is empty")
    return text


class _InputAndOutput:
    title = "Input and output"

    output: str = _flag("FILE", "Write the result to FILE.", "-o", default=STANDARD_STREAM)
    output_dir: str | None = _flag(
        "DIR",
        "Take many files, and write each result to DIR under its file's name.",
        type=_not_empty,
    )
    jobs: int = _flag(
        "N",
        "Work on N of those files at a time.",
        "-j",
        "--jobs",
        default=1,
        type=click.IntRange(1),
    )
    allow_unregistered_dialect: bool = _switch(
        "Accept ops, types and attributes of other dialects."
    )
    source_extent_last: bool = _switch("Read generic acc.bounds as flang-passes 0.1 printed it.")
    split_input_file: str = _flag(
        "MARKER",
        f"Process the chunks between markers apart (default: '{DEFAULT_MARKER}').",
        default="",
        implied=DEFAULT_MARKER,
    )
    output_split_marker: str = _flag(
        "MARKER", "The line to print between chunks.", default=DEFAULT_MARKER
    )
    syntax: Syntax = _flag(
        "|".join(get_args(Syntax)),
        "The spelling to print; auto keeps to that of the input if it can.",
        default="auto",
        type=click.Choice(get_args(Syntax)),
    )
    mlir_print_op_generic: bool = _switch("Print ops in generic form.")
    mlir_print_debuginfo: bool = _switch("Print locations.")
    mlir_pretty_debuginfo: bool = _switch("Print them in a short form that cannot be read back.")
    mlir_print_local_scope: bool = _switch("Print without aliases.")


class _RunningPasses:
    title = "Running passes"

    pass_pipeline: str | None = _flag(
        "PIPELINE",
        "Run a pipeline like 'builtin.module(func.func(a), b{x=1})'.",
        "-p",
        "--pass-pipeline",
    )
    load_pass_plugin: tuple[str, ...] = _flag(
        "FILE.py", "Add the passes of a file.", default=(), multiple=True
    )
    fir_opt: str | None = _flag("PATH", "The fir-opt that runs the passes we lack.")
    verify_each: bool = _switch("Verify the IR after each pass (default: true).", default=True)
    verify_roundtrip: bool = _switch("Check that the input can be printed and read back.")
    verify_diagnostics: str | None = _flag(
        "only-expected",
        "Check diagnostics against the expected-* comments of the input.",
        type=click.Choice(["all", "only-expected"]),
        implied="all",
    )
    mlir_disable_threading: bool = _switch("Work on a large module on one core.")


def _pass_names(help: str) -> Any:
    def split(context: click.Context, flag: Flag, lists: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for names in lists for name in names.split(","))

    return _flag("PASS,...", help, default=(), multiple=True, callback=split)


class _SeeingPasses:
    title = "Seeing what passes do"

    diff: bool = _switch("Print a unified diff of the input and the result.")
    view_cfg: bool = _switch("Print the control flow of each function as Graphviz DOT.")
    remarks_filter: re.Pattern[str] | None = _flag(
        "REGEX", "Show what the passes with a matching name did and did not do.", type=_regex
    )
    remarks_filter_passed: re.Pattern[str] | None = _flag(
        "REGEX", "Show only what they did.", type=_regex
    )
    remarks_filter_missed: re.Pattern[str] | None = _flag(
        "REGEX", "Show only what they left alone.", type=_regex
    )
    mlir_print_ir_before: tuple[str, ...] = _pass_names("Dump the IR before these.")
    mlir_print_ir_after: tuple[str, ...] = _pass_names("Dump the IR after these.")
    mlir_print_ir_before_all: bool = _switch("Dump the IR before each pass.")
    mlir_print_ir_after_all: bool = _switch("Dump the IR after each pass.")
    mlir_print_ir_after_change: bool = _switch("Dump after a pass only if it changed the IR.")
    mlir_print_ir_after_failure: bool = _switch("Dump after a pass only if it failed.")
    mlir_print_ir_module_scope: bool = _switch("Dump the whole module, not the pass's op.")
    mlir_print_ir_tree_dir: str | None = _flag(
        "DIR", "Write each dump to a file of its own under DIR."
    )
    mlir_print_op_on_diagnostic: bool = _switch("Add the op to a diagnostic, as a note.")
    mlir_timing: bool = _switch("Report the time of reading, each pass and printing.")
    mlir_pass_statistics: bool = _switch("Report what each pass counted.")
    dump_pass_pipeline: bool = _switch("Show the pipeline before it runs.")


class _Debugging:
    title = "From a failure to a test"

    reduce: bool = _switch("Print a small module on which the passes fail in the same way.")
    reduce_test: str | None = _flag(
        "COMMAND",
        "Print a small module for which 'COMMAND FILE' still exits with 0.",
        type=_not_empty,
    )
    reduce_timeout: float | None = _flag(
        "SECONDS", "The time limit of each try.", type=click.FloatRange(0, min_open=True)
    )
    against: str | None = _flag(
        "PATH",
        "Run the passes in that fir-opt too, and show where the results first differ.",
        type=_not_empty,
    )
    print_checks: bool = _switch("Print a lit test of what the passes do to the input.")
    mlir_pass_pipeline_crash_reproducer: str | None = _flag(
        "FILE", "If a pass fails or crashes, write the input and the pipeline to FILE."
    )
    run_reproducer: bool = _switch("Run the pipeline that such a file holds.")


class _Information:
    title = "Information"

    list_passes: bool = _switch("List the passes and exit.")
    show_dialects: bool = _switch("List the dialects and exit.")
    version: bool = _switch("Show the version and exit.")
    help: bool = _switch("Show this help and exit.", "-h", "--help")


class Settings(_InputAndOutput, _RunningPasses, _SeeingPasses, _Debugging, _Information):
    """What the command line asked for."""

    inputs: list[str]
    input: str
    """The one of them that is being worked on."""
    pass_flags: list[tuple[str, str]]
    """The name and the options of each other flag, which can only be a pass."""

    def __init__(self, **values: object) -> None:
        vars(self).update(values)

    def changed(self, **values: object) -> Settings:
        return Settings(**vars(self) | values)

    def words(self, names: str) -> list[str]:
        """Those of these flags that do not have their default, as a command line gives them."""
        words = []
        for flag in (BY_NAME[name] for name in names.split()):
            if (value := vars(self)[flag.name or ""]) != flag.default:
                text = str(value).lower() if isinstance(value, bool) else str(value)
                words.append(flag.opts[-1] + ("" if text == flag.implied else f"={text}"))
        return words

    def wants_remarks(self, kind: str, pass_name: str) -> bool:
        own = self.remarks_filter_passed if kind == "passed" else self.remarks_filter_missed
        return any(pattern and pattern.search(pass_name) for pattern in (self.remarks_filter, own))

    @property
    def dumps_ir(self) -> bool:
        named = self.mlir_print_ir_before or self.mlir_print_ir_after
        every = self.mlir_print_ir_before_all or self.mlir_print_ir_after_all
        return bool(named or every or self.mlir_print_ir_after_failure)


GROUPS = {
    vars(group)["title"]: [flag for flag in vars(group).values() if isinstance(flag, Flag)]
    for group in Settings.__bases__
}
FLAGS = [flag for group in GROUPS.values() for flag in group]
BY_NAME = {spelling.lstrip("-"): flag for flag in FLAGS for spelling in flag.opts}
