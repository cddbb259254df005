"""The drivers that go over the ops once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from mlir import ir

from flang_passes.dialects.folds import folder_of
from flang_passes.ir import Value, bindings, editing
from flang_passes.ir.changes import Listener, listening
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.handles import AnyOp, is_erased, live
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
    full: bool = False,
) -> None:
    """MLIR's `applyPartialConversion`, or with `full` its `applyFullConversion`.

    Each op that is not legal, `root` included, is folded or else rewritten, and so are the ops
    that this makes. `is_legal` gives None for an op that need only be converted if `full`. Without
    it, the ops that have a pattern are illegal. Raises an `Error` for an op that stays illegal.
    """
    listed, root = PatternSet(patterns, report), live(root)
    if is_legal is None and not find(root, *listed.by_name):
        return
    conversion = _Conversion(listed, is_legal or (lambda op: op.name not in listed.by_name))
    with listening(root.context, conversion):
        for op in _in_dominance_order(root):
            conversion.legalize(op, required=full)
        conversion.apply_folds()


class _Conversion(Listener):
    def __init__(self, patterns: PatternSet, is_legal: Legality) -> None:
        self.patterns = patterns
        self.is_legal = is_legal
        self._folded: dict[ir.Operation, Sequence[Value]] = {}
        self._inserted: list[ir.Operation] = []
        self._replaced: dict[Value, Value] = {}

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

    def legalize(self, op: ir.Operation, *, required: bool, depth: int = 0) -> None:
        if (legal := self.is_legal(op)) or is_erased(op):
            return
        folder = folder_of(op.name)
        while folder is not None and (values := folder(op)) is not None:
            if values:
                self._folded[op] = values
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


def _in_dominance_order(root: ir.Operation) -> list[ir.Operation]:
    """Outer ops first, and the reachable blocks of each region depth first."""
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        found.append(op)
        if not len(op.regions) or all(len(region.blocks) <= 1 for region in op.regions):
            return bindings.ADVANCE
        for region in op.regions:
            for block in depth_first(region) if len(region.blocks) else ():
                for inner in ops_in(block):
                    if len(inner.regions):
                        bindings.visit(inner, visit)
                    else:
                        found.append(inner)
        return bindings.SKIP

    bindings.visit(root, visit)
    return found
