"""What a pipeline is made of, and its text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from flang_passes.dialects.ods.traits import is_isolated
from flang_passes.pass_manager.base import Pass
from flang_passes.pass_manager.pass_options import options_text
from flang_passes.verifier.checks.scopes import ISOLATED_UPSTREAM

if TYPE_CHECKING:
    from flang_passes.pass_manager.fir_opt import FirOpt

MODULE = "builtin.module"
ANY = "any"


class FirOptPass(NamedTuple):
    """A pass that `fir-opt` runs for us."""

    name: str
    options: str
    program: FirOpt
    finds_anchor: bool
    """Whether it was named without an anchor, which only `fir-opt` knows."""


class NestedPassManager(NamedTuple):
    """Passes to run on each `anchor` op directly inside the op of the enclosing manager."""

    anchor: str
    items: list[Item]


Item: TypeAlias = Pass | FirOptPass | NestedPassManager


class Step(NamedTuple):
    """One pass, and the anchors that lead from the module to the ops it runs on."""

    path: tuple[str, ...]
    action: Pass | FirOptPass


def is_anchor(name: str) -> bool:
    """Whether passes can run on such ops, which must be isolated from above."""
    return name in ISOLATED_UPSTREAM or is_isolated(name)  # The first needs no table loaded.


def steps(manager: NestedPassManager, path: tuple[str, ...] = ()) -> Iterator[Step]:
    for item in manager.items:
        if isinstance(item, NestedPassManager):
            # `any` takes only the ops that all of its passes can run on.
            required = (p.anchor for p in item.items if isinstance(p, Pass) and p.anchor)
            yield from steps(item, (*path, next(required, item.anchor)))
        else:
            yield Step(path, item)


def text(item: Item, indent: str = "") -> str:
    """A pipeline as `--dump-pass-pipeline` shows it."""
    if isinstance(item, NestedPassManager):
        inside = ",\n".join(text(child, indent + "  ") for child in item.items)
        return f"{indent}{item.anchor}(\n{inside}\n{indent})"
    options = item.options if isinstance(item, FirOptPass) else options_text(item)
    return indent + item.name + (f"{{{options}}}" if options else "")


def listing(manager: NestedPassManager) -> str:
    return f"Pass Manager with {len(manager.items)} passes:\n{text(manager)}\n\n"


def one_line(item: Item) -> str:
    """A pipeline string for any `fir-opt`. It has only the options that are not the defaults."""
    if isinstance(item, NestedPassManager):
        return f"{item.anchor}({','.join(map(one_line, item.items))})"
    if isinstance(item, FirOptPass) and item.finds_anchor:
        anchors = item.program.anchors_of(item)
        return one_line(nested([Step(anchors, item._replace(finds_anchor=False))]).items[0])
    return item.name + (f"{{{options}}}" if (options := given_options(item)) else "")


def given_options(action: Pass | FirOptPass) -> str:
    return (
        action.options if isinstance(action, FirOptPass) else options_text(action, defaults=False)
    )


def nested(steps: Sequence[Step], anchor: str = MODULE, depth: int = 0) -> NestedPassManager:
    """The pass manager that has these steps."""
    items: list[Item] = []
    for inner, group in groupby(steps, lambda step: step.path[depth : depth + 1]):
        if inner:
            items.append(nested(list(group), inner[0], depth + 1))
        else:
            items += (step.action for step in group)
    return NestedPassManager(anchor, items)
