"""The pass `omp-do-concurrent-conversion`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from flang_passes import builtin, fir, fortran, omp, types
from flang_passes import Builder, Declined, IRMapping, Pass, Report, Value
from flang_passes import clone, clone_region, defining_op, enclosing, erase, find, is_erased
from flang_passes import move_to, type_of
from flang_passes.openmp.utils.constructs import create_construct
from flang_passes.openmp.utils.declare_target import is_device_module
from flang_passes.openmp.utils.loops import create_loop_nest

from .copies import copy_out, make_copies
from .locality import Recipes, initialize_each_iteration
from .loops import Loop, plan
from .mappable import check_mappable
from .offload import TargetRegion, create_target


@dataclass(frozen=True)
class OmpDoConcurrentConversion(Pass):
    """Rewrite each outermost `do concurrent` loop to OpenMP constructs."""

    name = "omp-do-concurrent-conversion"

    map_to: Literal["none", "host", "device"] = "none"
    """`host` gives `parallel do`, and `device` gives `target teams distribute parallel do`."""

    guard_arguments: bool = False
    """Unlike LLVM 22, copy no `intent(in)` data back, and run on the host if an array has gaps."""

    def run(self, module: builtin.Module, report: Report) -> None:
        if self.map_to == "none":
            report.warning(module, "no loop is converted unless 'map-to' is 'host' or 'device'")
            return
        recipes = Recipes()
        for wrapper in find(module, fir.DoConcurrent):
            if is_erased(wrapper):
                continue  # It was in a converted loop, and its copy stays serial.
            offload = self.map_to == "device" and enclosing(wrapper, omp.Target) is None
            try:
                loop = plan(wrapper)
                if offload:
                    check_mappable(loop)
            except Declined as reason:
                report.warning(wrapper, f"this 'do concurrent' loop stays serial: {reason}")
                report.count("loops left serial")
                continue
            for variable in loop.scratch:
                name = fir.describe(variable.addresses[0])
                report.passed(wrapper, f"each thread gets a copy of {name}")
                report.count("variables made private")
            directive = "target teams distribute parallel do" if offload else "parallel do"
            report.passed(wrapper, f"rewrote 'do concurrent' to '{directive}'")
            report.count("loops converted")
            if offload:
                region = create_target(
                    loop,
                    in_device_module=is_device_module(module),
                    guard_arguments=self.guard_arguments,
                )
                _convert_for_device(loop, recipes, region)
            else:
                _convert_for_host(loop, recipes)
            _remove(loop)


def _convert_for_host(loop: Loop, recipes: Recipes) -> None:
    mapping: IRMapping = {}
    parallel = create_construct(Builder.before(loop.wrapper, loop.op.location), omp.Parallel)
    private = recipes.privatizers(loop, loop.op.local_vars)
    reductions = recipes.reductions(loop, loop.op.reduce_vars)
    wsloop = create_construct(parallel.body, omp.Wsloop, private, reductions)
    copies = _make_thread_storage(loop, Builder.before(wsloop.op), parallel.body, mapping)
    nest = _create_nest(loop, wsloop.body, loop.bounds, [*wsloop.private, *wsloop.reduced], mapping)
    initialize_each_iteration(loop, nest, loop.op.local_vars, wsloop.private)
    copy_out(nest, loop.bounds, copies)


def _convert_for_device(loop: Loop, recipes: Recipes, region: TargetRegion) -> None:
    body, bounds, mapping = region
    reductions = recipes.reductions(loop, [mapping[variable] for variable in loop.op.reduce_vars])
    teams = create_construct(body.at(loop.op.location), omp.Teams, (), reductions)
    originals = [mapping[variable] for variable in loop.op.local_vars]
    private = recipes.privatizers(loop, originals)
    parallel = create_construct(teams.body, omp.Parallel, private, composite=True)
    distribute = create_construct(
        parallel.body.at(loop.wrapper.location), omp.Distribute, composite=True
    )
    start = Builder.before(distribute.op, loop.op.location)
    copies = _make_thread_storage(loop, start, parallel.body, mapping)
    reductions = recipes.reductions(loop, teams.reduced)
    wsloop = create_construct(
        distribute.body.at(loop.op.location), omp.Wsloop, (), reductions, composite=True
    )
    nest = _create_nest(loop, wsloop.body, bounds, [*parallel.private, *wsloop.reduced], mapping)
    initialize_each_iteration(loop, nest, originals, parallel.private)
    copy_out(nest, [mapping[bound] for bound in loop.bounds], copies)


def _make_thread_storage(
    loop: Loop, builder: Builder, end: Builder, mapping: IRMapping
) -> dict[Value, Value]:
    """Give each thread its own temporaries, index variables and scratch variables."""
    for temporary in reversed(loop.temporaries):
        clone(temporary, builder.point, mapping)
    for address in loop.indices:
        declare = defining_op(address, fir.AnyDeclare)
        storage = declare.memref if declare else address
        if slot := defining_op(storage, fir.Alloca):
            clone(slot, builder.point, mapping)
        else:
            mapping[storage] = fir.alloca(builder, types.pointee(type_of(storage)))
        if declare:
            clone(declare, builder.point, mapping)
    return make_copies(loop.scratch, builder, end, mapping)


def _create_nest(
    loop: Loop, builder: Builder, bounds: list[Value], copies: list[Value], mapping: IRMapping
) -> omp.LoopNest:
    """`copies` take the place of the block arguments of the locality specifiers."""
    nest = create_loop_nest(builder, bounds[::3], bounds[1::3], bounds[2::3])
    specified = list(loop.op.entry_block.arguments)[len(loop.op.step) :]
    mapping.update(zip(specified, copies, strict=True))
    blocks = clone_region(loop.op.region, nest.region, mapping)
    omp.Yield.create(Builder.at_end(blocks[-1], builder.location))
    return nest


def _remove(loop: Loop) -> None:
    """The index variables stay, since a target region maps them."""
    start = Builder.at_start(fortran.alloca_block(loop.wrapper.block))
    for op in loop.prelude:
        move_to(op, start.point)
    erase(loop.wrapper, *loop.temporaries)
