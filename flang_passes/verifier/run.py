"""Checks what MLIR cannot, because Flang's dialects are not registered with it.

Ops are checked in stages, each of which relies on the one before: their signatures (types and
attributes), the structure around them, the values they use, and then all that is left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import compress
from typing import Any

from mlir import ir

from flang_passes.dialects.ods.spec import DIALECTS, op_spec
from flang_passes.ir import bindings
from flang_passes.ir.bindings import NativeError
from flang_passes.ir.context import caches, context_of
from flang_passes.ir.errors import Error, InvalidOperation, from_native
from flang_passes.ir.handles import AnyOp, live
from flang_passes.ir.index import NameIndex, keep_for_first_passes
from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import ancestors, walk
from flang_passes.verifier.checks import Checks, checks_of, structure
from flang_passes.verifier.checks.scopes import Scopes
from flang_passes.verifier.checks.subject import Session, Subject, attribute_at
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
    run.session.symbols = symbols
    try:
        run.check_everything(op, ir.Operation.verify)
    except (Error, NativeError):
        verify(op)  # The fault may be only that of an old symbol table or a missing scope.


def verify_read(module: ir.Operation, fresh: bytearray, forward_references: bool) -> None:
    """Check a module that was just read, and that MLIR's own verifier has passed.

    `fresh` has a byte for each op of Flang's dialects, in the order of the text: 0 if an earlier op
    has the same signature. `forward_references` is false if, in the regions of those ops, no
    value is used before its definition.
    """
    run = Run(module)
    survey, index = _Survey(fresh), NameIndex(module)
    survey.inspect([module], [module.name])
    for part in index.parts():
        survey.inspect(*part.read())
    assert survey.flang_ops == len(fresh), "the reader and the verifier count different ops"
    related = survey.related
    users = walk(module)[1:] if forward_references else []
    for op in survey.unseen:
        run.check_signature(op)
    run.check_signatures(survey.by_string)
    run.check_structure(related)
    for op in users or run.enclosed(related):
        run.scopes.check_operands(op)
    run.check_context(related)
    keep_for_first_passes(index)


class _Survey:
    """Sorts the ops of a module that was just read by what there is to check."""

    def __init__(self, fresh: bytearray) -> None:
        self.unseen: list[ir.Operation] = []
        """Those with a signature that no earlier op has."""
        self.by_string: list[ir.Operation] = []
        """Those whose checks read the strings in them."""
        self.related: list[ir.Operation] = []
        """Those that have regions, or whose checks look at other ops."""
        self.flang_ops = 0
        self._fresh = fresh
        self._met: set[str] = set()
        self._ours: set[str] = set()
        self._reading_strings: set[str] = set()
        self._relating: set[str] = set()

    def inspect(self, ops: list[ir.Operation], names: list[str]) -> None:
        if not self._met.issuperset(names):
            for op, name in zip(ops, names, strict=True):
                if name not in self._met:
                    self._meet(op, name)
        ours = list(compress(ops, map(self._ours.__contains__, names)))
        start, self.flang_ops = self.flang_ops, self.flang_ops + len(ours)
        self.unseen += compress(ours, self._fresh[start : self.flang_ops])
        self.by_string += compress(ops, map(self._reading_strings.__contains__, names))
        self.related += compress(ops, map(self._relating.__contains__, names))

    def _meet(self, op: ir.Operation, name: str) -> None:
        kind = kind_of(name)
        self._met.add(name)
        if kind.spec is None:
            self.unseen.append(op)
        else:
            self._ours.add(name)
        if kind.checks.reads_strings:
            self._reading_strings.add(name)
        if may_relate(op):
            self._relating.add(name)


def may_relate(op: ir.Operation) -> bool:
    """Whether ops of this one's name may have regions, or checks that look at other ops."""
    kind = kind_of(op.name)
    is_unknown = not kind.known or (kind.ours and kind.spec is None)
    # An op that MLIR knows has regions either always or never.
    return kind.looks_around or is_unknown or len(op.regions) > 0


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

    __slots__ = ("checks", "known", "looks_around", "ours", "placed", "related", "spec")

    def __init__(self, name: str) -> None:
        dialect = name.partition(".")[0]
        self.known = structure.is_known_dialect(dialect)
        self.ours = dialect in DIALECTS
        self.spec = spec = op_spec(name)
        self.checks = Checks() if spec is None else checks_of(name)
        self.placed = spec is not None and structure.cares_for_position(spec)
        self.related = [*self.checks.context, *self.checks.symbols]
        regions = spec is not None and spec.regions
        self.looks_around = bool(self.placed or self.related or regions or name == "memref.alloca")
        """Whether more than its signature and its operands can be wrong."""


kind_of = cache(_Kind)


def ops_inside(holders: Iterable[ir.Operation]) -> list[ir.Operation]:
    """These ops and all inside them, each once."""
    found: dict[ir.Operation, None] = {}

    def visit(op: ir.Operation) -> ir.WalkResult:
        if op in found:
            return ir.WalkResult.SKIP
        found[op] = None
        return ir.WalkResult.ADVANCE

    for holder in holders:
        bindings.visit(holder, visit)
    return list(found)


class Run:
    """One verification of IR in the context of an op."""

    def __init__(self, op: ir.Operation) -> None:
        self.context = context_of(op)
        self._caches = caches(self.context)  # Kept alive, in case no `Module` does that.
        self.session = Session()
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
                subject = Subject(op, self.session)
                for check in kind.checks.signature:
                    check(subject)
            return
        dialect = op.name.partition(".")[0]
        if kind.ours and not self.context.allows_unknown_dialects:
            problem = f"found in dialect ('{dialect}') that does not allow unknown operations"
            raise InvalidOperation(
                op, f"unregistered operation '{op.name}' {problem}", prefix=False
            )
        if not self.context.allows_unknown_dialects and not kind.known:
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
                elif kind.looks_around:
                    structure.check_allocation_scope(op)
                continue
            if kind.placed:
                structure.check_position(op, kind.spec)
            if kind.spec.regions:
                structure.check_counts(op, kind.spec)
                structure.check_regions(op, kind.spec)
        return branches

    def check_context(self, ops: Iterable[ir.Operation]) -> None:
        for op in ops:
            if checks := kind_of(op.name).related:
                subject = Subject(op, self.session)
                for check in checks:
                    check(subject)

    def enclosed(self, ops: Iterable[ir.Operation]) -> list[ir.Operation]:
        """The ops in those of these that are isolated and have values around them."""
        specs = ((op, kind_of(op.name).spec) for op in ops)
        isolated = (op for op, spec in specs if spec is not None and "isolated" in spec.traits)
        return ops_inside(op for op in isolated if self.scopes.sees_values(op))
