"""Verifies what the editing helpers recorded as changed, in time linear in that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import compress
from operator import attrgetter

from mlir import ir

from flang_passes.ir.context import context_of
from flang_passes.ir.errors import Diagnostic, Error
from flang_passes.ir.listeners import Changes
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.traversal import find, ops_in, walk
from flang_passes.verifier.checks import structure
from flang_passes.verifier.checks.scopes import ISOLATED_UPSTREAM
from flang_passes.verifier.checks.subject import Subject
from flang_passes.verifier.run import (
    Run,
    kind_of,
    may_need_context,
    ops_inside,
    verify,
    verify_natively,
)

_name_of, _block_of = attrgetter("name"), attrgetter("block")
_is_terminator = cache(structure.is_terminator)


@deep_recursion()
def verify_changes(module: ir.Operation, changes: Changes) -> None:
    """Check a module that was valid before these changes."""
    if changes:
        _ChangesRun(module, changes).check()


def verify_both_ways(module: ir.Operation, changes: Changes) -> None:
    """Check the changes, and then everything, to show what the first check misses."""
    verify_changes(module, changes)
    try:
        verify(module)
    except Error as error:
        missed = Diagnostic("note", "verifying only the pass's changes does not find this")
        error.diagnostic = replace(error.diagnostic, notes=(*error.diagnostic.notes, missed))
        raise


class _ChangesRun(Run):
    def __init__(self, module: ir.Operation, changes: Changes) -> None:
        super().__init__(module)
        self.root, self.changes = module, changes
        self.rewritten, self.moved, self.left = changes.rewritten, changes.moved, changes.left
        self.touched = [*(op for op in self.rewritten if op != self.root), *self.moved]
        # For most of these, the name and the block are enough to show that little can be wrong.
        self.names = list(map(_name_of, self.touched))
        self.blocks = list(map(_block_of, self.touched))

    def check(self) -> None:
        root, scopes, left = self.root, self.scopes, self.left
        self.check_signatures(self.rewritten)
        examples = dict(zip(self.names, self.touched, strict=True))
        names_in_context = {name for name, op in examples.items() if may_need_context(op)}
        in_context = list(compress(self.touched, map(names_in_context.__contains__, self.names)))
        # What an op holds may depend on where it stands. That is not so for a function.
        region_ops = (
            op for op in in_context if len(op.regions) and op.name not in ISOLATED_UPSTREAM
        )
        inner = ops_inside(region_ops)
        blocks = list(dict.fromkeys(self.blocks))
        around = [*left, *scopes.owners([*blocks, *(op.block for op in left if op != root)])]

        verify_natively(root)
        branches = self.check_structure([*in_context, *inner])
        self.check_blocks(blocks, set(compress(self.blocks, map(_is_terminator, self.names))))
        needs_check = {block for block in blocks if scopes.of(block).needs_check}
        for op in *self.touched_in(needs_check), *inner:
            scopes.check_operands(op)
        # MLIR has checked the uses of what moved between its own regions. The users of a new op
        # were rewritten, and so are checked already.
        moved = self.moved
        if not any(op != root and scopes.may_need_check_inside(op) for op in left):
            moved = [op for op in moved if op.block in needs_check] if needs_check else []
        users = self.check_users([*self.changes.modified, *moved])
        concerned = *in_context, *inner, *branches, *around, *users
        self.check_context(dict.fromkeys(op for op in concerned if kind_of(op.name).context_checks))
        if self.changes.symbols_erased or any("sym_name" in op.attributes for op in self.rewritten):
            self.check_references()

    def touched_in(self, blocks: set[ir.Block]) -> list[ir.Operation]:
        return list(compress(self.touched, map(blocks.__contains__, self.blocks)))

    def check_references(self) -> None:
        root = self.root
        if (index := context_of(root).index) is None:
            names = {op.name for op in walk(root)}
        else:
            names = {name for part in index.parts() for name in part.names()}
        referring = find(root, *(name for name in names if kind_of(name).checks.symbols))
        for op in referring:
            for check in kind_of(op.name).checks.symbols:
                check(Subject(op, self.symbols))

    def check_blocks(self, blocks: list[ir.Block], with_new_terminator: set[ir.Block]) -> None:
        """Check the ends of these blocks."""
        for block in blocks:
            owner = self.scopes.of(block).owner
            ended = structure.needs_terminator(owner.name)
            if ended:
                structure.check_end(owner, block)
            if block in with_new_terminator or not ended:
                self.check_structure(op for op in ops_in(block) if _is_terminator(op.name))

    def check_users(self, ops: Iterable[ir.Operation]) -> list[ir.Operation]:
        """Check that the users of these ops may use them, and give the users."""
        users = []
        for op in ops:
            results = op.results
            for index in range(len(results)):
                value = results[index]
                for use in value.uses:
                    user = use.owner.operation
                    self.scopes.check_use(user, use, value)
                    users.append(user)
        return users
