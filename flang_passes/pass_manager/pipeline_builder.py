"""Makes pipelines from MLIR's pipeline strings or from pass flags."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NoReturn

from flang_passes.dialects.ods.spec import DIALECTS, table
from flang_passes.ir.errors import Error, did_you_mean, summary
from flang_passes.pass_manager.base import Pass, Pipeline
from flang_passes.pass_manager.pass_options import configure
from flang_passes.pass_manager.pipeline import (
    ANY,
    MODULE,
    FirOptPass,
    Item,
    NestedPassManager,
    is_anchor,
)
from flang_passes.pass_manager.plugins import PluginCrash
from flang_passes.pass_manager.registry import Registry
from flang_passes.verifier.checks.scopes import ISOLATED_UPSTREAM

if TYPE_CHECKING:
    from flang_passes.pass_manager.fir_opt import FirOpt

_MAX_DEPTH = 100
# Only a pipeline string needs these, so they are compiled where they are used.
_NAME = r"\s*([^\s,(){}]*)\s*"
_OPTION_TOKEN = r""""[^"]*"|'[^']*'|[{}]"""


class PipelineBuilder:
    """Turns names into passes: ours if we have them, and else those of `fir-opt`."""

    def __init__(self, registry: Registry, fir_opt: str | None = None) -> None:
        self._registry = registry
        self._fir_opt_path = fir_opt
        self._fir_opt: FirOpt | None = None
        self._members: dict[str, list[str]] = {}
        """The names of the passes in each named pipeline that was spelt out."""

    def from_flags(
        self, flags: Iterable[tuple[str, str]], other_flags: Collection[str]
    ) -> NestedPassManager:
        """Each (name, options) runs on the module or on the ops in it, as its anchor says."""
        items = (self._pass(name, options, True, other_flags) for name, options in flags)
        return NestedPassManager(MODULE, self.anchored(items))

    def from_string(self, source: str) -> NestedPassManager:
        """The pipeline of a string like `builtin.module(func.func(a, b{x=1}), c)`."""
        items = self._parse(source, nest_implicitly=False)
        if len(items) != 1 or not isinstance(items[0], NestedPassManager):
            raise Error(f"a pipeline must be wrapped in its anchor, as in '{MODULE}(...)'")
        return self._root(items[0])

    def from_list(self, source: str) -> list[Item]:
        """The items of a pipeline string, which need not name the module or anchor its passes."""
        items = self._parse(source, nest_implicitly=True)
        if (
            len(items) == 1
            and isinstance(items[0], NestedPassManager)
            and items[0].anchor == MODULE
        ):
            return self._root(items[0]).items
        return self._root(NestedPassManager(MODULE, self.anchored(items))).items

    def anchored(self, items: Iterable[Item]) -> list[Item]:
        """Items that can stand directly under the module, with each `Pipeline` spelt out."""
        found: list[Item] = []
        for item in items:
            if isinstance(item, Pipeline):
                passes = _passes_of(item)
                self._members.setdefault(item.name, []).extend(inner.name for inner in passes)
                found += self.anchored(passes)
            elif isinstance(item, Pass) and item.anchor and item.anchor != MODULE:
                _check_anchor(item.anchor, f" of pass '{item.name}'")
                found.append(NestedPassManager(item.anchor, [item]))
            else:
                found.append(item)
        return found

    def pass_names(self, names: Iterable[str]) -> tuple[str, ...]:
        """These names, checked, with that of a pipeline replaced by those of its passes."""
        found: list[str] = []
        for name in names:
            if not self._registry.find(name):
                self._pass(name, "", False)
            found += self._members.get(name, [name])
        return tuple(found)

    def _root(self, manager: NestedPassManager) -> NestedPassManager:
        if manager.anchor not in (MODULE, ANY):
            raise Error(
                f"can't run '{manager.anchor}' pass manager on '{MODULE}' op;"
                f" write '{MODULE}({manager.anchor}(...))'"
            )
        _check_passes(NestedPassManager(MODULE, manager.items))
        return manager

    def _pass(
        self, name: str, options: str, finds_anchor: bool, flags: Collection[str] = ()
    ) -> Pass | FirOptPass:
        if cls := self._registry.find(name):
            return configure(cls, options)

        from flang_passes.pass_manager import fir_opt

        self._fir_opt = self._fir_opt or fir_opt.find(self._fir_opt_path)
        theirs = self._fir_opt.pass_names if self._fir_opt else frozenset()
        if self._fir_opt and name in theirs:
            return FirOptPass(name, options, self._fir_opt, finds_anchor)
        what, prefix = ("flag or pass", "--") if flags else ("pass", "")
        message = f"unknown {what} '{prefix}{name}'"
        message += did_you_mean(name, {*self._registry.names(), *theirs, *flags}, prefix)
        if not self._fir_opt:
            message += f"{'' if message.endswith('?') else '.'} {fir_opt.HOW_TO_INSTALL}"
        raise Error(message)

    def _parse(self, source: str, *, nest_implicitly: bool) -> list[Item]:
        def fail(message: str, at: int) -> NoReturn:
            raise Error(f"{message} at character {at + 1} of the pipeline `{source}`")

        top = NestedPassManager(MODULE, [])
        unclosed, at = [(top, 0)], 0
        while True:
            found = re.compile(_NAME).match(source, at)
            assert found
            name, at, items = found[1], found.end(), unclosed[-1][0].items
            if source.startswith("(", at):
                if name != ANY:
                    _check_anchor(name)
                if len(unclosed) > _MAX_DEPTH:
                    fail(f"more than {_MAX_DEPTH} levels of nesting", at)
                items.append(manager := NestedPassManager(name, []))
                unclosed.append((manager, at))
                at += 1
                continue
            if name:
                end = _options_end(source, at) or fail("unbalanced '{'", at)
                options = source[at:end].strip()[1:-1]
                item = self._pass(name, options, nest_implicitly and len(unclosed) == 1)
                on_module = unclosed[-1][0].anchor in (MODULE, ANY)
                is_pipeline = isinstance(item, Pipeline) and on_module
                items += self.anchored([item]) if is_pipeline else [item]
                at = end
            elif items or source[at : at + 1] not in (")", ""):
                fail("expected the name of a pass", at)
            while source.startswith(")", at := _after_space(source, at)):
                if len(unclosed) == 1:
                    fail("unbalanced ')'", at)
                unclosed.pop()
                at += 1
            if at == len(source):
                if len(unclosed) > 1:
                    fail("unbalanced '('", unclosed[-1][1])
                return top.items
            if source[at] != ",":
                fail("unbalanced '}'" if source[at] == "}" else "expected ',' or ')'", at)
            at += 1


def _passes_of(named: Pipeline) -> list[Pass]:
    """The passes of a pipeline, with those of the pipelines in it."""
    found: list[Pass] = []
    pending: list[tuple[object, int]] = [(named, 0)]
    while pending:
        item, depth = pending.pop()
        if not isinstance(item, Pass):
            raise Error(f"pipeline '{named.name}' holds {item!r}, which is not an instance of Pass")
        if not isinstance(item, Pipeline):
            found.append(item)
            continue
        if depth > _MAX_DEPTH:
            raise Error(f"pipeline '{item.name}' holds itself")
        try:
            pending += [(inner, depth + 1) for inner in item.passes()][::-1]
        except Error:
            raise
        except (Exception, SystemExit) as error:
            raise PluginCrash(f"pipeline '{item.name}' raised {summary(error)}") from error
    return found


def _after_space(source: str, at: int) -> int:
    return re.compile(r"\s*").match(source, at).end()  # type: ignore[union-attr]


def _options_end(source: str, at: int) -> int | None:
    """Where the `{...}` at this place ends, if there is one; None if it is never closed."""
    if not source.startswith("{", at):
        return at
    depth = 0
    for token in re.compile(_OPTION_TOKEN).finditer(source, at):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return None


def _check_anchor(name: str, whose: str = "") -> None:
    if not is_anchor(name):
        ops = (op for dialect in DIALECTS for op in table(dialect)["ops"])
        hint = did_you_mean(name, [ANY, *ISOLATED_UPSTREAM, *filter(is_anchor, ops)])
        raise Error(f"the anchor '{name}'{whose} is not an op that is isolated from above{hint}")


def _check_passes(manager: NestedPassManager) -> None:
    anchor = manager.anchor
    for item in manager.items:
        if isinstance(item, NestedPassManager):
            _check_passes(item)
        elif isinstance(item, Pass) and item.anchor:
            anchor = item.anchor if anchor == ANY else anchor
            if item.anchor != anchor:
                wanted = MODULE if item.anchor == MODULE else f"{MODULE}({item.anchor}"
                kind = "pipeline" if isinstance(item, Pipeline) else "pass"
                raise Error(
                    f"{kind} '{item.name}' runs on '{item.anchor}', not on '{anchor}';"
                    f" write '{wanted}({item.name}{')' * (wanted.count('(') + 1)}'"
                )
