"""From the locality specifiers of `do concurrent` to OpenMP's clauses."""

from __future__ import annotations

from itertools import count

from mlir import ir

from flang_passes import fir, omp
from flang_passes import Builder, Value
from flang_passes import clone_region, entry_block, erase, inline_region, ops_in, symbols
from flang_passes.openmp.utils.constructs import Private, Reduction

from .loops import Loop, is_initialized_each_iteration, regions_of_each_iteration


class Recipes:
    """Makes the `omp.private` and `omp.declare_reduction` ops of one module."""

    def __init__(self) -> None:
        self._suffixes = count()  # As in MLIR, one count serves all names.

    def privatizers(self, loop: Loop, variables: list[Value]) -> list[Private]:
        return list(map(Private, variables, map(self._privatizer, loop.localizers)))

    def reductions(self, loop: Loop, variables: list[Value]) -> list[Reduction]:
        by_reference = loop.op.reduce_byref or [False] * len(variables)
        return list(map(Reduction, variables, map(_declaration, loop.reducers), by_reference))

    def _privatizer(self, localizer: fir.Local) -> str:
        name = stem = f"{localizer.sym_name}.omp"
        while symbols(localizer).lookup(localizer, name) is not None:
            name = f"{stem}_{next(self._suffixes)}"
        privatizer = omp.Private.create(
            Builder.after(localizer),
            sym_name=name,
            type=localizer.type,
            data_sharing_type="private",
        )
        if not is_initialized_each_iteration(localizer):
            _copy_code(localizer.init_region, privatizer.init_region)
            _copy_code(localizer.dealloc_region, privatizer.dealloc_region)
        return name


def _declaration(reducer: fir.DeclareReduction) -> str:
    name = f"{reducer.sym_name}.omp"
    if symbols(reducer).lookup(reducer, name) is None:
        declaration = omp.DeclareReduction.create(
            Builder.after(reducer),
            sym_name=name,
            type=reducer.type,
            byref_element_type=reducer.byref_element_type,
        )
        _copy_code(reducer.alloc_region, declaration.alloc_region)
        _copy_code(reducer.initializer_region, declaration.initializer_region)
        _copy_code(reducer.reduction_region, declaration.reduction_region)
        _copy_code(reducer.atomic_reduction_region, declaration.atomic_reduction_region)
        _copy_code(reducer.cleanup_region, declaration.cleanup_region)
    return name


def _copy_code(source: ir.Region, destination: ir.Region) -> None:
    for block in clone_region(source, destination):
        for end in ops_in(block, fir.Yield):
            omp.Yield.create(Builder.before(end), end.results_)
            erase(end)


def initialize_each_iteration(
    loop: Loop, nest: omp.LoopNest, originals: list[Value], copies: list[Value]
) -> None:
    """A thread has one copy for all its iterations, but Fortran starts each with a new one."""
    start = Builder.at_start(nest.entry_block)
    end = Builder.before_terminator(nest.region.blocks[len(nest.region.blocks) - 1])
    for localizer, original, copy in zip(loop.localizers, originals, copies, strict=True):
        for region in regions_of_each_iteration(localizer):
            if entry_block(region) is None:
                continue
            if region == localizer.dealloc_region:
                inline_region(region, end.point, [copy])
            else:
                inline_region(region, start.point, [original, copy])
