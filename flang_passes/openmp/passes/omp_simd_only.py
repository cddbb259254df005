"""The pass `omp-simd-only`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.dialects import cf, fir, omp, scf
from flang_passes.dialects.ods.attribute_values import set_attribute
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.traits import has_trait
from flang_passes.ir.blocks import inline_block, move_blocks, split_block
from flang_passes.ir.editing import erase, erase_arguments, replace_uses
from flang_passes.ir.symbols import symbol_name
from flang_passes.ir.traversal import (
    enclosing,
    find,
    has_uses,
    is_a,
    last_op,
    ops_in,
    parent_of,
    users,
    walk,
)
from flang_passes.openmp.utils.host_values import outer_values
from flang_passes.openmp.utils.loops import to_do_loops
from flang_passes.pass_manager.base import Pass, Report
from flang_passes.rewrite import GreedyConfig, Rewriter, apply_greedily, pattern

# One thread that meets these runs their regions once, in order.
_CONSTRUCTS = tuple(
    f"omp.{name}"
    for name in "critical distribute loop masked master parallel section sections single target"
    " target_data task taskgroup taskloop taskloop.context taskloop.wrapper teams workdistribute"
    " workshare workshare.loop_wrapper wsloop".split()
)
# And these do nothing for it.
_DIRECTIVES = tuple(
    f"omp.{name}"
    for name in "barrier flush target_enter_data target_exit_data target_update taskwait"
    " taskyield".split()
)
_DECLARATIONS = ("omp.private", "omp.declare_reduction", "omp.critical.declare")
_PARTS_OF_SIMD = ("omp.loop_nest", "omp.scan", "omp.ordered.region")
_KEPT = ("omp.simd", "omp.declare_simd", "omp.terminator", "omp.yield", *_DECLARATIONS)


@dataclass(frozen=True)
class OmpSimdOnly(Pass):
    """Remove all of OpenMP but `omp.simd`, as `-fopenmp-simd` asks."""

    name = "omp-simd-only"

    def run(self, module: ir.Operation, report: Report) -> None:
        erase(*find(module, omp.DeclareMapper))
        for sections in find(module, omp.Sections):
            _use_arguments_of(sections)
        patterns = [_keep_simd, _inline_construct, _drop_directive, _drop_map, _use_original]
        config = GreedyConfig(simplify_regions="disabled")
        apply_greedily(module, [*patterns, _run_in_order], report, config)
        _erase_unused_declarations(module)
        for op in walk(module):
            if op.name.startswith("omp.") and not _may_stay(op):
                report.error(op, f"'{op.name}' op left unhandled after SimdOnly pass.")


def _use_arguments_of(sections: omp.Sections) -> None:
    """Each section repeats the arguments of the construct, and has no operands for them."""
    for section in ops_in(sections.entry_block, omp.Section):
        for pair in zip(section.entry_block.arguments, sections.entry_block.arguments, strict=True):
            replace_uses(*pair)


@pattern
def _keep_simd(simd: omp.Simd, rewriter: Rewriter) -> None:
    set_attribute(simd, "omp.composite", None)


@pattern(*_CONSTRUCTS)
def _inline_construct(construct: ir.Operation, rewriter: Rewriter) -> None:
    rewriter.report.passed(construct, f"'{construct.name}' replaced by its body")
    rewriter.report.count("constructs removed")
    region = construct.regions[0]
    blocks = list(region)
    for argument, variable in outer_values(construct, rewriter).items():
        replace_uses(argument, variable)
    exits = [end for end in map(last_op, blocks) if end is not None and is_a(end, omp.Terminator)]
    for entry in blocks[:1]:
        erase_arguments(entry, [a for a in entry.arguments if not has_uses(a)])
    if len(blocks) == 1:
        inline_block(blocks[0], rewriter.point)
    elif blocks and _may_hold_branches(parent_of(construct)):
        start, rest = construct.block, split_block(construct)
        move_blocks(region, rest)
        cf.Br.create(Builder.at_end(start, construct.location), dest=blocks[0])
        for end in exits:
            cf.Br.create(Builder.before(end, construct.location), dest=rest)
    elif blocks:
        move_blocks(region, scf.ExecuteRegion.create(rewriter).region)
        for end in exits:
            scf.Yield.create(Builder.before(end))
    rewriter.erase(*exits, construct)


def _may_hold_branches(op: ir.Operation | None) -> bool:
    return not is_a(op, fir.DoLoop, fir.If, fir.IterateWhile, scf.For, scf.If, scf.While)


@pattern(*_DIRECTIVES)
def _drop_directive(directive: ir.Operation, rewriter: Rewriter) -> None:
    rewriter.report.passed(directive, f"'{directive.name}' removed")
    rewriter.report.count("constructs removed")
    rewriter.erase(directive)


@pattern
def _drop_map(entry: omp.MapInfo, rewriter: Rewriter) -> None:
    """A map goes after the construct that it belongs to."""
    if not any(user.name.startswith("omp.") for user in users(entry.result)):
        rewriter.replace(entry, entry.var_ptr)


@pattern
def _use_original(copy: omp.Threadprivate, rewriter: Rewriter) -> None:
    rewriter.replace(copy, copy.sym_addr)


@pattern
def _run_in_order(nest: omp.LoopNest, rewriter: Rewriter) -> None:
    """A loop that had no `omp.simd` among its wrappers."""
    if (parent := parent_of(nest)) is not None and not has_trait(parent, "LoopWrapperInterface"):
        to_do_loops(nest, rewriter)


def _erase_unused_declarations(module: ir.Operation) -> None:
    used = {
        symbol.name
        for simd in find(module, omp.Simd)
        for symbol in (*(simd.private_syms or ()), *(simd.reduction_syms or ()))
    }
    declarations = find(module, *_DECLARATIONS)
    erase(*(op for op in declarations if symbol_name(op) not in used))


def _may_stay(op: ir.Operation) -> bool:
    return is_a(op, *_KEPT) or (is_a(op, *_PARTS_OF_SIMD) and enclosing(op, omp.Simd) is not None)
