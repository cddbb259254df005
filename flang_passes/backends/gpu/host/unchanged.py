"""Variables that device code only reads, and that therefore need not come back."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, fir, gpu, hlfir, sources, types
from flang_passes import Report, Value
from flang_passes import find, is_a, symbols, type_of, users
from flang_passes.openacc.utils.map_queries import MapFlags

_ONLY_LOOK = """fir.box_dims fir.box_elesize fir.box_rank fir.is_present acc.kernel_environment
""".split()


def drop_copies_back(module: ir.Operation, report: Report) -> None:
    """A scalar of `kernels` is copied both ways. On a queue, that could undo the host's write."""
    for info in find(module, acc.MapInfo):
        flags = MapFlags.from_words(info.map_flags)
        is_scalar = types.is_trivial(types.pointee(type_of(info.var)))
        is_candidate = is_scalar and MapFlags.IMPLICIT | MapFlags.FROM in flags
        if is_candidate and is_only_read(info.result):
            info.map_flags = (flags & ~MapFlags.FROM).words()
            report.count("scalars not copied back")


def is_only_read(variable: Value) -> bool:
    return all(_only_reads(user, variable) for user in users(variable))


def _only_reads(op: ir.Operation, variable: Value) -> bool:
    if launch := gpu.LaunchFunc.of(op):
        kernel = symbols(op).lookup(op, launch.kernel)
        if kernel is None or not len(kernel.regions[0].blocks):
            return False
        pairs = zip(launch.kernel_operands, kernel.regions[0].blocks[0].arguments, strict=False)
        return all(is_only_read(argument) for operand, argument in pairs if operand == variable)
    if assignment := hlfir.Assign.of(op):
        return bool(assignment.lhs != variable)
    if load := fir.Load.of(op):
        return not sources.is_address(load.result) or is_only_read(load.result)
    if is_a(op, *_ONLY_LOOK):
        return True
    steps = [sources.source_of(result) for result in op.results]
    is_view = bool(steps) and all(step and step[1] & sources.Via.VIEW for step in steps)
    return is_view and all(map(is_only_read, op.results))
