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


class Foreign(NamedTuple):
    """A pass that `fir-opt` runs for us."""

    name: str
    options: str
    program: FirOpt
    finds_anchor: bool
    """Whether it was named without an anchor, which only `fir-opt` knows."""


class Nest(NamedTuple):
    """Passes to run on each `anchor` op directly inside the op of the enclosing nest."""

    anchor: str
    items: list[Item]


Item: TypeAlias = Pass | Foreign | Nest


class Step(NamedTuple):
    """One pass, and the anchors that lead from the module to the ops it runs on."""

    path: tuple[str, ...]
    action: Pass | Foreign


def is_anchor(name: str) -> bool:
    """Whether passes can run on such ops, which must be isolated from above."""
    return name in ISOLATED_UPSTREAM or is_isolated(name)  # The first needs no table loaded.


def steps(nest: Nest, path: tuple[str, ...] = ()) -> Iterator[Step]:
    for item in nest.items:
        if isinstance(item, Nest):
            # `any` takes only the ops that all of its passes can run on.
            required = (p.anchor for p in item.items if isinstance(p, Pass) and p.anchor)
            yield from steps(item, (*path, next(required, item.anchor)))
        else:
            yield Step(path, item)


def text(item: Item, indent: str = "") -> str:
    """A pipeline as `--dump-pass-pipeline` shows it."""
    if isinstance(item, Nest):
        inside = ",\n".join(text(child, indent + "  ") for child in item.items)
        return f"{indent}{item.anchor}(\n{inside}\n{indent})"
    options = item.options if isinstance(item, Foreign) else options_text(item)
    return indent + item.name + (f"{{{options}}}" if options else "")


def listing(nest: Nest) -> str:
    return f"Pass Manager with {len(nest.items)} passes:\n{text(nest)}\n\n"


def one_line(item: Item) -> str:
    """A pipeline string for any `fir-opt`. It has only the options that are not the defaults."""
    if isinstance(item, Nest):
        return f"{item.anchor}({','.join(map(one_line, item.items))})"
    if isinstance(item, Foreign) and item.finds_anchor:
        anchors = item.program.anchors_of(item)
        return one_line(nested([Step(anchors, item._replace(finds_anchor=False))]).items[0])
    return item.name + (f"{{{options}}}" if (options := given_options(item)) else "")


def given_options(action: Pass | Foreign) -> str:
    return action.options if isinstance(action, Foreign) else options_text(action, defaults=False)


def nested(steps: Sequence[Step], anchor: str = MODULE, depth: int = 0) -> Nest:
    """The nest that has these steps."""
    items: list[Item] = []
    for inner, group in groupby(steps, lambda step: step.path[depth : depth + 1]):
        if inner:
            items.append(nested(list(group), inner[0], depth + 1))
        else:
            items += (step.action for step in group)
    return Nest(anchor, items)
