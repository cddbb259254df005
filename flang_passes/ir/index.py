"""The ops of a module by name, so that a search visits only the functions that have its ops."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import compress, groupby
from operator import attrgetter

from mlir import ir

from flang_passes.ir import bindings
from flang_passes.ir.context import caches, context_of
from flang_passes.ir.listeners import Listener, listening

# Most ops have one of these names. A handle to each would take more memory than the op.
_NOT_KEPT = frozenset(
    "arith.addi arith.cmpi arith.constant arith.muli arith.select arith.subi fir.convert fir.load"
    " fir.shape fir.store fir.undefined fir.insert_value fir.result hlfir.designate".split()
)
_name_of, _block_of, _is_attached = map(attrgetter, ("name", "block", "attached"))


class Part:
    """An op at the top of the module, usually a function, with the ops in it.

    It is walked when first asked. It keeps handles only once a search has found something in it.
    """

    __slots__ = ("_kept", "_kept_names", "_names", "_new_names", "op")

    def __init__(self, op: ir.Operation) -> None:
        self.op = op
        self._names: set[str] | None = None
        self._kept: list[ir.Operation] | None = None
        self._kept_names: list[str] = []
        self._new_names: set[str] = set()
        """Ops of these were inserted or moved since the handles were taken."""

    def read(self, wanted: Collection[str] = ()) -> tuple[list[ir.Operation], list[str]]:
        """All ops, in the order of the text, and their names."""
        ops = bindings.all_ops(self.op)
        names = list(map(_name_of, ops))
        self._names, self._kept = set(map(sys.intern, set(names))), None
        if not self._names.isdisjoint(wanted):
            is_kept = list(map(self._names.difference(_NOT_KEPT).__contains__, names))
            self._kept = list(compress(ops, is_kept))
            self._kept_names = list(map(sys.intern, compress(names, is_kept)))
            self._new_names = set()
        return ops, names

    def names(self, wanted: Collection[str] = ()) -> set[str]:
        """These may have ops here. Others have none. A search for `wanted` may follow."""
        if self._names is None:
            self.read(wanted)
        return self._names or set()

    def may_have(self, names: Collection[str]) -> bool:
        return not self.names(names).isdisjoint(names)

    def ops_named(self, names: Collection[str]) -> list[ir.Operation] | None:
        """In the order of the text. None if such ops are not kept."""
        if not _NOT_KEPT.isdisjoint(self.names(names).intersection(names)):
            return None
        if self._kept is None or not self._new_names.isdisjoint(names):
            self.read(names)
        erased, address = context_of(self.op).erased, bindings.address
        found = compress(self._kept or (), map(names.__contains__, self._kept_names))
        return [op for op in found if address(op) not in erased]

    def note_placed(self, names: Collection[str]) -> None:
        """Ops of these names were inserted here, or were moved here, within or away."""
        if self._names is not None:
            self._names.update(names)
            self._new_names.update(names)

    def forget_order(self) -> None:
        self._kept = None


class NameIndex(Listener):
    """After edits, only the parts concerned are read again."""

    def __init__(self, root: ir.Operation) -> None:
        self.root = root
        self._parts: dict[ir.Operation, Part] = {}
        self._ordered: list[Part] | None = None
        self._inserted: list[ir.Operation] = []
        self._moved: list[tuple[ir.Operation, ir.Operation | None]] = []
        """Each with the top op that it was in."""
        self._left = root
        """The op that the last op to be moved or erased was in."""
        self._last_source: tuple[ir.Operation, ir.Operation | None] = root, None

    def parts(self) -> list[Part]:
        """In the order of the text."""
        self._catch_up()
        if self._ordered is None:
            known = self._parts
            tops = bindings.ops_of_block(self.root.regions[0].blocks[0])
            self._ordered = [known.get(op) or Part(op) for op in tops]
            self._parts = {part.op: part for part in self._ordered}
        return self._ordered

    def part_of(self, op: ir.Operation) -> Part | None:
        """The part that an op is, or is in."""
        if not self._parts:
            self.parts()
        self._catch_up()
        top = self._top(op, {})
        return None if top is None else self._parts.get(top)

    def _top(self, op: ir.Operation, known: dict[ir.Block, ir.Operation]) -> ir.Operation | None:
        blocks: list[ir.Block] = []
        while op.attached and (parent := op.parent) is not None:
            top = op if parent == self.root else known.get(block := op.block)
            if top is not None:
                known.update(dict.fromkeys(blocks, top))
                return top
            blocks.append(block)
            op = parent
        return None

    def _catch_up(self) -> None:
        """Mark the parts that were edited. An edit only notes its op, to stay cheap."""
        if not self._inserted and not self._moved:
            return
        tops: dict[ir.Block, ir.Operation] = {}
        for _, run in groupby(filter(_is_attached, self._inserted), _block_of):
            ops = list(run)
            if part := self._part_with(ops, self._top(ops[0], tops)):
                part.note_placed(set(map(_name_of, ops)))
        for op, old_top in self._moved:
            top = self._top(op, tops)
            has_regions = len(op.regions) > 0
            part = self._part_with([op], top)
            old = None if old_top is None else self._parts.get(old_top)
            if part and has_regions and part is not old:
                part.note_placed(set(map(_name_of, bindings.all_ops(op))))
            for touched in filter(None, (part, old)):
                touched.note_placed([op.name])
                if has_regions:
                    touched.forget_order()
        self._inserted, self._moved = [], []

    def _part_with(self, neighbours: list[ir.Operation], top: ir.Operation | None) -> Part | None:
        """The part of ops that have arrived in one block. Those at the top will be new parts."""
        if top is not None and top == neighbours[0]:
            self._ordered = None
            for op in neighbours:
                self._parts.pop(op, None)
        return None if top is None else self._parts.get(top)

    def on_insert(self, op: ir.Operation) -> None:
        if self._parts:
            self._inserted.append(op)
        else:
            self._ordered = None

    def before_leave(self, op: ir.Operation, parent: ir.Operation) -> None:
        self._left = parent
        if parent == self.root:
            self._ordered = None

    def on_move(self, op: ir.Operation) -> None:
        if not self._parts:
            return
        # Asked now, since the op that it left may be erased later.
        if self._last_source[0] != self._left:
            self._last_source = self._left, self._top(self._left, {})
        self._moved.append((op, self._last_source[1]))
        if len(op.regions):
            self._last_source = self.root, None


def keep_for_first_passes(index: NameIndex) -> None:
    """Let `indexed` go on with the index that reading made. `forget_analyses` drops it."""
    caches(index.root.context)["index of reading"] = index, context_of(index.root).edit_count


@contextmanager
def indexed(root: ir.Operation) -> Iterator[None]:
    """Let `find` use an index. Meanwhile every edit must go through the editing helpers."""
    context = context_of(root)
    outer = context.index
    index, edit_count = caches(context).pop("index of reading", (None, None))
    if edit_count != context.edit_count:
        index = NameIndex(root)
    try:
        with listening(context, index) as context.index:
            yield
    finally:
        context.index = outer
        caches(context)["index used last"] = index  # Freeing it can take as long as a pass.
