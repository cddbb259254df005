"""Checks what MLIR cannot, because Flang's dialects are not registered with it.

Ops are checked in stages, each of which relies on the one before: their signatures (types and
attributes), the structure around them, the values they use, and then all that is left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from mlir import ir

from flang_passes.dialects.ods.spec import DIALECTS, op_spec
from flang_passes.ir import bindings
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import caches, context_of
from flang_passes.ir.errors import Error, InvalidOperation, from_native
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import ancestors, walk
from flang_passes.verifier.checks import Checks, checks_of, structure
from flang_passes.verifier.checks.scopes import Scopes
from flang_passes.verifier.checks.subject import Subject, attribute_at
from flang_passes.verifier.checks.table import check_table
from flang_passes.verifier.checks.vocabulary import Vocabulary, unknown_dialect

_TEXTS = (ir.StringAttr, ir.FlatSymbolRefAttr)


@deep_recursion()
def verify(module: AnyOp) -> None:
    """Check a module, or the whole module that an op is in. Raises `Error`."""
    *_, root = live(module), *ancestors(module)
    Run(root).check_everything(root, verify_natively)


@deep_recursion()
def verify_op(op: ir.Operation, symbols: Symbols) -> None:
    """Check an op that is isolated from above, in time linear in that op alone."""
    run = Run(op)
    run.symbols = symbols
    try:
        run.check_everything(op, ir.Operation.verify)
    except (Error, NativeError):
        verify(op)  # The error may only come from an old symbol table or a missing scope.


def may_need_context(op: ir.Operation) -> bool:
    """Whether ops of this one's name may have regions, or checks that look at other ops."""
    kind = kind_of(op.name)
    is_unknown = not kind.has_known_dialect or (kind.is_flang and kind.spec is None)
    # An op that MLIR knows has regions either always or never.
    return kind.needs_context or is_unknown or len(op.regions) > 0


@contextmanager
def in_allocation_scope(root: ir.Operation) -> Iterator[ir.Operation]:
    """Put a module into a function for a while, so that MLIR's verifier accepts it.

    `memref.alloca` wants an allocation scope around it, and MLIR cannot see that a recipe is one.
    """
    context, location = context_of(root), root.location
    context.adopt(root)
    attributes: dict[str, ir.Attribute] = {
        "sym_name": ir.StringAttr.get("scope", context),
        "function_type": ir.TypeAttr.get(ir.FunctionType.get([], [], context), context),
    }
    scope = ir.Operation.create(
        "func.func", attributes=attributes, regions=1, loc=location, ip=False
    ).operation
    body = scope.regions[0].blocks.append()
    # A module with a name is a symbol, and so needs a table around it.
    table = ir.Operation.create("builtin.module", regions=1, loc=location, ip=False).operation
    body.append(table)
    body.append(ir.Operation.create("func.return", loc=location, ip=False))
    place = bindings.block_address(table.regions[0].blocks.append())
    try:
        bindings.append_root(place, bindings.address(root))
        yield scope
    finally:
        if root.parent is not None:
            bindings.remove_from_block(root)


def verify_natively(module: ir.Operation) -> None:
    """Run MLIR's own verifier on the module."""
    try:
        with in_allocation_scope(module):
            module.verify()
    except NativeError as error:
        raise from_native(error) from None


class _Kind:
    """What there is to check about the ops of one name."""

    def __init__(self, name: str) -> None:
        dialect = name.partition(".")[0]
        self.has_known_dialect = structure.is_known_dialect(dialect)
        self.is_flang = dialect in DIALECTS
        self.spec = spec = op_spec(name)
        self.checks = Checks() if spec is None else checks_of(name)
        self.checks_position = spec is not None and structure.cares_for_position(spec)
        self.context_checks = [*self.checks.context, *self.checks.symbols]
        regions = spec is not None and spec.regions
        self.needs_context = bool(
            self.checks_position or self.context_checks or regions or name == "memref.alloca"
        )
        """Whether a check looks at its regions or at other ops."""


kind_of = cache(_Kind)


def ops_inside(roots: Iterable[ir.Operation]) -> list[ir.Operation]:
    """These ops and all inside them, each once."""
    found: dict[ir.Operation, None] = {}

    def visit(op: ir.Operation) -> ir.WalkResult:
        if op in found:
            return ir.WalkResult.SKIP
        found[op] = None
        return ir.WalkResult.ADVANCE

    for root in roots:
        bindings.visit(root, visit)
    return list(found)


class Run:
    """One verification of IR in the context of an op."""

    def __init__(self, op: ir.Operation) -> None:
        self.context = context_of(op)
        self._caches = caches(self.context)  # Kept alive, in case no `Module` does that.
        self.symbols = Symbols()
        self.scopes = Scopes()

    def check_everything(self, root: ir.Operation, natively: Callable[[Any], object]) -> None:
        ops = walk(root)
        self.check_signatures(ops)
        natively(root)
        self.check_structure(ops)
        for op in ops[1:]:
            self.scopes.check_operands(op)
        self.check_context(ops)

    def check_signature(self, op: ir.Operation) -> None:
        kind = kind_of(op.name)
        if kind.spec is not None:
            structure.check_counts(op, kind.spec)
            check_table(op, kind.spec)
            if kind.checks.signature:
                subject = Subject(op, self.symbols)
                for check in kind.checks.signature:
                    check(subject)
            return
        dialect = op.name.partition(".")[0]
        if kind.is_flang and not self.context.allows_unknown_dialects:
            problem = f"found in dialect ('{dialect}') that does not allow unknown operations"
            raise InvalidOperation(
                op, f"unregistered operation '{op.name}' {problem}", prefix=False
            )
        if not self.context.allows_unknown_dialects and not kind.has_known_dialect:
            raise InvalidOperation(op, f"cannot be used: {unknown_dialect(dialect)}")

    def check_signatures(self, ops: Iterable[ir.Operation]) -> None:
        """Check ops that nothing is known about. Those that are alike are checked once."""
        vocabulary = Vocabulary(self.context, self.context.allows_unknown_dialects)
        seen: set[tuple[Any, ...]] = set()
        for op in ops:
            name, attributes = op.name, op.attributes
            operands = [value.type for value in op.operands]
            results = op.results.types
            try:
                keys = attributes.keys()
            except RuntimeError:  # The bindings cannot list a name that is not UTF-8.
                self.check_signature(op)
                continue
            found = [attribute_at(attributes, key) for key in keys]
            values: list[Any] = found
            if not kind_of(name).checks.reads_strings:
                values = [type(value) if isinstance(value, _TEXTS) else value for value in values]
            if regions := len(op.regions):
                vocabulary.check_arguments(op)
            counts = len(operands), len(results), regions, len(op.successors)
            likeness = (name, counts, *operands, *results, *keys, *values)
            if likeness not in seen:
                seen.add(likeness)
                vocabulary.check(
                    op, [*operands, *results], [value for value in found if value is not None]
                )
                self.check_signature(op)

    def check_structure(self, ops: Iterable[ir.Operation]) -> list[ir.Operation]:
        """Give the branches that were met in the regions of upstream's ops."""
        branches = []
        for op in ops:
            kind = kind_of(op.name)
            if kind.spec is None:
                if len(op.regions):
                    branches += structure.check_upstream_regions(op)
                elif kind.needs_context:
                    structure.check_allocation_scope(op)
                continue
            if kind.checks_position:
                structure.check_position(op, kind.spec)
            if kind.spec.regions:
                structure.check_counts(op, kind.spec)
                structure.check_regions(op, kind.spec)
        return branches

    def check_context(self, ops: Iterable[ir.Operation]) -> None:
        for op in ops:
            if checks := kind_of(op.name).context_checks:
                subject = Subject(op, self.symbols)
                for check in checks:
                    check(subject)

    def enclosed(self, ops: Iterable[ir.Operation]) -> list[ir.Operation]:
        """The ops in those of these that are isolated and have values around them."""
        specs = ((op, kind_of(op.name).spec) for op in ops)
        isolated = (op for op, spec in specs if spec is not None and "isolated" in spec.traits)
        return ops_inside(op for op in isolated if self.scopes.sees_values(op))
