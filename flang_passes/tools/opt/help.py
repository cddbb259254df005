"""`--help`, `--list-passes`, `--show-dialects` and `--version`."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any, get_args, get_origin

import click

from flang_passes.dialects.ods.spec import DIALECTS
from flang_passes.ir.known_dialects import UPSTREAM_DIALECTS
from flang_passes.pass_manager import pass_options
from flang_passes.pass_manager.base import Pass
from flang_passes.pass_manager.registry import Registry
from flang_passes.tools.opt.console import PROGRAM
from flang_passes.tools.opt.settings import GROUPS, Settings


def answer(settings: Settings, registry: Registry) -> str:
    if settings.version:
        from importlib.metadata import version

        return f"{PROGRAM} {version('flang-passes')}, for the IR of LLVM 22 and LLVM main\n"
    if settings.show_dialects:
        return f"Available Dialects: {','.join(sorted({*DIALECTS, *UPSTREAM_DIALECTS}))}\n"
    page = click.HelpFormatter(width=100)
    if settings.help:
        page.write_usage(PROGRAM, "[OPTIONS] [--PASS[=OPTIONS]]... [FILE]")
        page.write_paragraph()
        with page.indentation():
            page.write_text(
                "Read Flang's IR from FILE or standard input, run passes on it in order, and print"
                " it. Each flag takes one dash or two."
            )
        for title, flags in GROUPS.items():
            with page.section(title):
                page.write_dl([(flag.usage, flag.help or "") for flag in flags], col_max=36)
    with page.section("Passes"):
        page.write_dl([row for cls in registry.classes() for row in _rows(cls)], col_max=36)
    if settings.help:
        page.write_paragraph()
        page.write_text("Any other pass, such as --canonicalize, is run by fir-opt if it has it.")
    return page.getvalue()


def _rows(cls: type[Pass]) -> list[tuple[str, str]]:
    # A dataclass without a docstring is given its signature for one.
    doc = "" if (cls.__doc__ or "").startswith(f"{cls.__name__}(") else cls.__doc__ or ""
    rows = [(f"--{cls.name}", _summary(doc))]
    for name, field in pass_options.fields(cls).items():
        if pass_options.is_required(field):
            default = "(required)"
        elif field.default is dataclasses.MISSING or field.default in (None, ()):
            default = ""
        else:
            default = f"(default: {pass_options.value_text(field.default)})"
        usage = f"  {name}={_placeholder(pass_options.type_of(cls, field))}"
        rows.append((usage, f"{_summary(_field_doc(cls, field.name))} {default}".strip()))
    return rows


def _summary(doc: str) -> str:
    return " ".join(inspect.cleandoc(doc).split("\n\n")[0].split())


def _placeholder(kind: Any) -> str:
    if get_origin(kind) in (list, tuple):
        return f"{_placeholder(get_args(kind)[0])},..."
    return "|".join(pass_options.choices(kind)) or f"<{getattr(kind, '__name__', 'value')}>"


def _field_doc(cls: type[Pass], name: str) -> str:
    """The string under a field, which Python keeps only in the source."""
    owner = next(base for base in cls.__mro__ if name in inspect.get_annotations(base))
    return _field_docs(owner.__module__).get((owner.__name__, name), "")


@cache
def _field_docs(module: str) -> dict[tuple[str, str], str]:
    docs = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(doc))):
                        docs[node.name, field] = doc
    return docs
