"""The drivers that go over the ops once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from mlir import ir

from flang_passes.dialects.folds import folder_of
from flang_passes.ir import Value, bindings, editing
from flang_passes.ir.context import context_of
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.handles import AnyOp, is_erased, live
from flang_passes.ir.listeners import Listener, listening
from flang_passes.ir.report import Report
from flang_passes.ir.traversal import find, ops_in
from flang_passes.rewrite.patterns import Pattern, PatternSet
from flang_passes.rewrite.regions import depth_first


def apply_once(
    root: AnyOp,
    patterns: Iterable[Pattern],
    report: Report | None = None,
    *,
    top_down: bool = False,
) -> bool:
    """Try the patterns on each op inside `root`, inner ops first. True if any matched.

    New ops are not looked at, and nothing is folded or erased.
    """
    listed, root = PatternSet(patterns, report), live(root)
    ops = find(root, *listed.by_name, post_order=not top_down)
    matched = [listed.apply(op) for op in ops if op != root and not is_erased(op)]
    return any(matched)


Legality = Callable[[ir.Operation], bool | None]


def apply_conversion(
    root: AnyOp,
    patterns: Iterable[Pattern],
    report: Report | None = None,
    *,
    is_legal: Legality | None = None,
    legal_dialects: Collection[str] | None = None,
    full: bool = False,
) -> None:
    """MLIR's `applyPartialConversion`, or with `full` its `applyFullConversion`.

    Each op that is not legal, `root` included, is folded or else rewritten, and so are the ops
    that this makes. Raises an `Error` for an op that stays illegal. The ops of `legal_dialects` are
    legal. Of others `is_legal` says it, or gives None for one that must be converted only if
    `full`. With neither, the ops that have a pattern are illegal.
    """
    listed, root = PatternSet(patterns, report), live(root)
    if is_legal is None and legal_dialects is None:
        conversion = _Conversion(listed, lambda op: op.name not in listed.by_name, ())
    else:
        conversion = _Conversion(listed, is_legal or (lambda op: None), legal_dialects or ())

    def may_change(name: str) -> bool:
        if name.startswith(conversion.legal_prefixes):
            return False
        if is_legal is not None or (full and legal_dialects is not None):
            return True
        return name in listed.by_name or (legal_dialects is not None and bool(folder_of(name)))

    with listening(root.context, conversion):
        for op in _in_dominance_order(root, cache(may_change)):
            conversion.legalize(op, required=full)
        conversion.apply_folds()


class _Conversion(Listener):
    def __init__(self, patterns: PatternSet, is_legal: Legality, dialects: Collection[str]) -> None:
        self.patterns = patterns
        self.legal_prefixes = tuple(f"{dialect}." for dialect in dialects)
        self._is_legal = is_legal
        self._folded: dict[ir.Operation, Sequence[Value]] = {}
        self._inserted: list[ir.Operation] = []
        self._replaced: dict[Value, Value] = {}

    def is_legal(self, op: ir.Operation) -> bool | None:
        return op.name.startswith(self.legal_prefixes) or self._is_legal(op)

    def on_insert(self, op: ir.Operation) -> None:
        self._inserted.append(op)

    def before_replace(self, op: ir.Operation, values: Sequence[Value]) -> None:
        self._replaced.update(zip(op.results, values, strict=True))

    def apply_folds(self) -> None:
        """This comes last because, in MLIR, a fold does not see what an earlier one gave."""
        for op, values in self._folded.items():
            if not is_erased(op):
                editing.replace(op, [self._latest(value) for value in values])

    def _latest(self, value: Value) -> Value:
        while value in self._replaced:
            value = self._replaced[value]
        return value

    def _fold(self, op: ir.Operation) -> bool:
        """True if the op is done with. A fold that needs an illegal constant is taken back."""
        folder = folder_of(op.name)
        while folder is not None:
            self._inserted = []
            if (values := folder(op)) is None:
                break
            if is_erased(op):
                return True
            if not all(map(self.is_legal, self._inserted)):
                editing.erase(*self._inserted)
                break
            if values:
                self._folded[op] = values
                return True
        return False

    def legalize(self, op: ir.Operation, *, required: bool, depth: int = 0) -> None:
        if (legal := self.is_legal(op)) or is_erased(op):
            return
        if self._fold(op):
            return
        self._inserted = []
        # The limit stops patterns that turn ops into each other.
        if depth < 32 and self.patterns.apply(op):
            for new in list(self._inserted):
                if not is_erased(new):
                    self.legalize(new, required=required, depth=depth + 1)
            if is_erased(op) or (legal := self.is_legal(op)):
                return
        if required or legal is False:
            why = "" if required else " that was explicitly marked illegal"
            raise InvalidOperation(
                op, f"failed to legalize operation '{op.name}'{why}", prefix=False
            )


def _in_dominance_order(root: ir.Operation, is_wanted: Callable[[str], bool]) -> list[ir.Operation]:
    """Outer ops first, and the reachable blocks of each region depth first."""
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        if is_wanted(op.name):
            found.append(op)
        if not len(op.regions) or all(len(region.blocks) <= 1 for region in op.regions):
            return bindings.ADVANCE
        for region in op.regions:
            for block in depth_first(region) if len(region.blocks) else ():
                for inner in ops_in(block):
                    if len(inner.regions):
                        bindings.visit(inner, visit)
                    elif is_wanted(inner.name):
                        found.append(inner)
        return bindings.SKIP

    index = context_of(root).index
    if index is None or root != index.root or is_wanted(root.name):
        bindings.visit(root, visit)
    else:
        for part in index.parts():
            if any(map(is_wanted, part.names())):
                bindings.visit(part.op, visit)
    return found
