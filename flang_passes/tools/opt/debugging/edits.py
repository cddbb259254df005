"""The ways in which the reducer makes a module smaller.

A strategy lists the edits of one kind, in the order of the text. An edit need not leave valid IR:
it is made in a child process, and what the verifier refuses is dropped.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

from mlir import ir

from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.clauses import clause_arguments, drop_clause_operand
from flang_passes.dialects.ods.spec import SEGMENTS, op_spec
from flang_passes.ir import Value, editing
from flang_passes.ir.strings import STRING, unquote
from flang_passes.ir.symbols import SYMBOL_TABLES, symbol_name
from flang_passes.ir.traversal import entry_block, find, has_uses, ops_in, walk
from flang_passes.tools.opt.debugging import block_edits
from flang_passes.tools.opt.debugging.stand_ins import (
    FUNCTION,
    UNDEFINED,
    drop_argument,
    replace_by_stand_ins,
    undefined,
)
from flang_passes.verifier.checks.structure import is_terminator

Edit = Callable[[], object]
Strategy = Callable[[ir.Operation], list[Edit]]

_REFERENCE = re.compile(rf"{STRING.pattern}|@({STRING.pattern}|[\w$.]+)")
_NEEDED = SEGMENTS, "sym_name", "sym_visibility", "function_type"


def size(root: ir.Operation) -> tuple[int, int]:
    """What edits must lower. An op that becomes an undefined value counts as progress."""
    everything = walk(root)
    blocks = sum(len(region.blocks) for op in everything for region in ops.regions(op))
    return blocks + sum(op.name != UNDEFINED for op in everything), len(everything)


def strategies(current: Callable[[], ir.Operation]) -> Iterator[Strategy]:
    """Those that can take away most come first. `current` gives the module as it is by then."""
    yield _bodies
    yield _unreferenced_symbols
    yield _attributes_of
    for in_functions in True, False:
        for depth in count(1 if in_functions else 0):
            if depth and not _Level(depth, in_functions).ops(current()):
                break
            yield _Level(depth, in_functions)
        if in_functions:
            yield block_edits.straightened_regions
            yield _regions_for_their_ops
            yield _operands
            yield _unreferenced_symbols
    yield _ops_for_undefined_values
    yield block_edits.branches
    yield block_edits.joined_blocks
    yield _unused_arguments
    yield _attributes


def _children(op: ir.Operation) -> list[ir.Operation]:
    return [child for region in ops.regions(op) for block in region for child in ops_in(block)]


def _unreferenced_symbols(root: ir.Operation) -> list[Edit]:
    text = str(root.get_asm(print_generic_op_form=True, assume_verified=True))
    used = {unquote(name) if name[:1] == '"' else name for name in _REFERENCE.findall(text)}
    symbols = [op for table in find(root, *SYMBOL_TABLES) for op in _children(table)]
    return [partial(editing.erase, op) for op in symbols if symbol_name(op) not in used]


def _bodies(root: ir.Operation) -> list[Edit]:
    """A function or a global becomes a declaration."""

    def declare(op: ir.Operation) -> None:
        editing.erase_blocks(*op.regions[0])
        if op.name == FUNCTION:
            editing.set_attribute(op, "sym_visibility", ir.StringAttr.get("private"))

    found = find(root, FUNCTION, "llvm.func", "fir.global")
    return [partial(declare, op) for op in found if len(op.regions[0].blocks)]


@dataclass(frozen=True)
class _Level:
    """The strategy that erases the ops at one depth, in functions or in the other symbols."""

    depth: int
    in_functions: bool

    def ops(self, root: ir.Operation) -> list[ir.Operation]:
        level = _children(root)
        if self.depth:
            level = [op for op in level if _holds_code(op) == self.in_functions]
        for _ in range(self.depth):
            level = [child for op in level for child in _children(op)]
        return level

    def __call__(self, root: ir.Operation) -> list[Edit]:
        return [partial(_erase, op) for op in self.ops(root) if not is_terminator(op.name)]


def _holds_code(op: ir.Operation) -> bool:
    return op.name.endswith((".func", ".module"))


def _is_used_clause(op: ir.Operation) -> bool:
    """A directive wants such operands from ops of its own dialect, so nothing can stand in."""
    is_clause = op.name.startswith(("acc.", "omp.")) and not len(op.regions)
    return is_clause and any(map(has_uses, op.results))


def _erase(op: ir.Operation) -> None:
    if not _is_used_clause(op):
        replace_by_stand_ins(list(op.results), op, list(op.operands))
        editing.erase(op)


def _ops_for_undefined_values(root: ir.Operation) -> list[Edit]:
    """For where a value must come from an op, or its function's type must stay."""

    def replace(op: ir.Operation) -> None:
        editing.replace(op, [undefined(result.type, op) for result in op.results])

    return [
        partial(replace, op)
        for op in walk(root)
        if len(op.results) and (len(op.operands) or len(op.regions)) and not _is_used_clause(op)
    ]


def _regions_for_their_ops(root: ir.Operation) -> list[Edit]:
    """An op gives way to the body of one of its regions."""

    def inline(op: ir.Operation, block: ir.Block) -> None:
        editing.check_live(op.context, op)
        replace_by_stand_ins(list(block.arguments), op, list(op.operands))
        yielded: list[Value] = []
        for inner in ops_in(block):
            if is_terminator(inner.name):
                yielded = list(inner.operands)
            else:
                editing.move_before(inner, op)
        replace_by_stand_ins(list(op.results), op, [*yielded, *op.operands])
        editing.erase(op)

    return [
        partial(inline, op, region.blocks[0])
        for op in walk(root)[1:]
        if op.name in SYMBOL_TABLES or "sym_name" not in op.attributes
        for region in ops.regions(op)
        if len(region.blocks) == 1
    ]


def _operands(root: ir.Operation) -> list[Edit]:
    """An op of Flang's loses an optional operand, or one of a list."""
    return [
        partial(_drop_operand, op, group, index)
        for op in walk(root)
        if (spec := op_spec(op.name))
        for group, values in ops.operand_groups(op).items()
        if spec.operands[group].arity
        for index in range(len(values))
    ]


def _drop_operand(op: ir.Operation, group: str, index: int) -> None:
    if declared := clause_arguments(op).get(group):
        replace_by_stand_ins([declared[index][1]], ops_in(op.regions[0].blocks[0])[0], [])
    drop_clause_operand(op, group, index)
    if op.name.startswith("acc."):
        # A list such as `numWorkersDeviceType` has an item for each operand.
        for name in ops.spec_of(op).attributes:
            listed = op.attributes.get(name) if name.startswith(group) else None
            if listed is not None and not ops.operands(op, group):
                editing.set_attribute(op, name, None)
            elif isinstance(listed, ir.ArrayAttr) and len(listed) > index:
                kept = [listed[n] for n in range(len(listed)) if n != index]
                editing.set_attribute(op, name, ir.ArrayAttr.get(kept))


def _unused_arguments(root: ir.Operation) -> list[Edit]:
    return [
        partial(drop_argument, function, index)
        for function in find(root, FUNCTION)
        if (block := entry_block(function.regions[0]))
        for index, argument in enumerate(block.arguments)
        if not has_uses(argument)
    ]


def _attributes(root: ir.Operation) -> list[Edit]:
    return [edit for op in walk(root)[1:] for edit in _attributes_of(op)]


def _attributes_of(op: ir.Operation) -> list[Edit]:
    spec = op_spec(op.name)
    if spec is None and not _holds_code(op):
        return []  # Nothing says which of them it needs.
    fields = spec.attributes if spec else {}
    try:
        names = list(op.attributes.keys())
    except RuntimeError:  # The bindings cannot list a name that is not UTF-8.
        return []
    return [
        partial(editing.set_attribute, op, name, None)
        for name in names
        if name not in _NEEDED and (name not in fields or fields[name].optional)
    ]
