"""Verifies a module that was just read, and skips the checks whose answer the reader knows."""

from __future__ import annotations

from itertools import compress

from mlir import ir

from flang_passes.ir.index import NameIndex, keep_for_first_passes
from flang_passes.ir.traversal import walk
from flang_passes.verifier.run import Run, kind_of, may_need_context


def verify_read(
    module: ir.Operation, is_new_signature: bytearray, forward_references: bool
) -> None:
    """Check a module that was just read, and that MLIR's own verifier has passed.

    `is_new_signature` has a byte for each op of Flang's dialects, in the order of the text: 0 if an
    earlier op has the same signature. `forward_references` is false if, in the regions of those
    ops, no value is used before its definition.
    """
    run = Run(module)
    found, index = _OpsToCheck(is_new_signature), NameIndex(module)
    found.add([module], [module.name])
    for part in index.parts():
        found.add(*part.read())
    assert found.flang_ops == len(is_new_signature), "the reader counted other ops"
    in_context = found.in_context
    users = walk(module)[1:] if forward_references else []
    for op in found.with_new_signature:
        run.check_signature(op)
    run.check_signatures(found.with_checked_strings)
    run.check_structure(in_context)
    for op in users or run.enclosed(in_context):
        run.scopes.check_operands(op)
    run.check_context(in_context)
    keep_for_first_passes(index)


class _OpsToCheck:
    """Sorts the ops of a module that was just read by what there is to check."""

    def __init__(self, is_new_signature: bytearray) -> None:
        self.with_new_signature: list[ir.Operation] = []
        """Those with a signature that no earlier op has."""
        self.with_checked_strings: list[ir.Operation] = []
        """Those whose checks read the strings in them."""
        self.in_context: list[ir.Operation] = []
        """Those that have regions, or whose checks look at other ops."""
        self.flang_ops = 0
        self._is_new = is_new_signature
        self._seen_names: set[str] = set()
        self._flang_names: set[str] = set()
        self._names_with_checked_strings: set[str] = set()
        self._names_in_context: set[str] = set()

    def add(self, ops: list[ir.Operation], names: list[str]) -> None:
        if not self._seen_names.issuperset(names):
            for op, name in zip(ops, names, strict=True):
                if name not in self._seen_names:
                    self._classify(op, name)
        ours = list(compress(ops, map(self._flang_names.__contains__, names)))
        start, self.flang_ops = self.flang_ops, self.flang_ops + len(ours)
        self.with_new_signature += compress(ours, self._is_new[start : self.flang_ops])
        self.with_checked_strings += compress(
            ops, map(self._names_with_checked_strings.__contains__, names)
        )
        self.in_context += compress(ops, map(self._names_in_context.__contains__, names))

    def _classify(self, op: ir.Operation, name: str) -> None:
        kind = kind_of(name)
        self._seen_names.add(name)
        if kind.spec is None:
            self.with_new_signature.append(op)
        else:
            self._flang_names.add(name)
        if kind.checks.reads_strings:
            self._names_with_checked_strings.add(name)
        if may_need_context(op):
            self._names_in_context.add(name)
