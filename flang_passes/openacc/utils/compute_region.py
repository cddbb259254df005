"""Making an `acc.compute_region` from a copy of another region."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import acc
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, defining_op, has_uses, is_terminator, last_op, ops_in, owner_of
from flang_passes.openacc.utils.preconditions import require
from flang_passes.openacc.utils.regions import copy_to_execute_region, yielded_types


def build_compute_region(
    builder: Builder,
    source: ir.Region,
    *,
    origin: str,
    launch_args: Sequence[Value] = (),
    input_args: Sequence[Value] = (),
    mapping: IRMapping | None = None,
    output: Sequence[Value] = (),
    kernel_func_name: str | None = None,
    kernel_module_name: str | None = None,
    stream: Value | None = None,
    input_args_to_map: Sequence[Value] = (),
) -> ir.Operation:
    """Insert an `acc.compute_region` whose body is a copy of `source`, which stays as it is.

    The body has an argument for each launch operand, then one for each input. The copy uses
    these in place of the inputs or, if given, of `input_args_to_map`. Nothing else is captured.
    `mapping` may replace more values, and learns what became of each.

    One block is copied without its terminator, and yields the copies of `output`. Several go
    into an `scf.execute_region`, and yield what their last terminators do; `output` then only
    says which types those are.
    """
    mapping = {} if mapping is None else mapping
    keys = list(input_args_to_map) or list(input_args)
    owner = owner_of(source)
    require(len(source.blocks), "the region to copy must not be empty", owner)
    require(
        len(keys) == len(input_args), "'input_args_to_map' must be as long as 'input_args'", owner
    )
    require(
        all(defining_op(value, acc.ParWidth) for value in launch_args),
        "each launch operand must come from 'acc.par_width'",
        owner,
    )
    mapped = {*mapping, *keys}
    require(
        not any(has_uses(value) for value in source.blocks[0].arguments if value not in mapped),
        "each argument that the region uses must be mapped",
        owner,
    )
    several = len(source.blocks) > 1
    ends = _checked_ends(source, output) if several else []
    body = [] if several else _checked_body(source, output, mapped)

    op = acc.ComputeRegion.create(
        builder,
        *(launch_args, input_args, stream),
        origin=origin,
        kernel_func_name=kernel_func_name,
        kernel_module_name=kernel_module_name,
        result_types=[value.type for value in output],
    )
    inside = Builder.in_new_block(op.region, [value.type for value in (*launch_args, *input_args)])
    mapping.update(zip(keys, list(inside.block.arguments)[len(launch_args) :], strict=True))
    if several:
        results = list(copy_to_execute_region(inside, source, ends, mapping).results)
    else:
        for original in body:
            clone(original, inside.point, mapping)
        results = [mapping[value] for value in output]
    acc.Yield.create(inside, results)
    return op.operation


def _checked_body(
    source: ir.Region, output: Sequence[Value], mapped: set[Value]
) -> list[ir.Operation]:
    body = ops_in(source.blocks[0])
    if body and is_terminator(body[-1]):
        body.pop()
    require(
        not output or {*output} <= mapped.union(*(op.results for op in body)),
        "each output must be an input, be mapped, or be defined in the region",
        owner_of(source),
    )
    return body


def _checked_ends(source: ir.Region, output: Sequence[Value]) -> list[ir.Operation]:
    ends = [op for op in map(last_op, source) if op is not None and not len(op.successors)]
    require(ends, "a region of several blocks must have a way out", owner_of(source))
    for end in ends:
        require(
            yielded_types(end) == [value.type for value in output],
            "each way out of the region must yield values of the types of 'output'",
            end,
        )
    return ends
