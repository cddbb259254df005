"""OpenMP's loop nests, their wrappers, and loop transformations."""

from __future__ import annotations

from itertools import pairwise

from mlir import ir

from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, enclosing, ops_in
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject, element_behind, refusal, types_of

_TASKLOOPS = ("omp.taskloop", "omp.taskloop.wrapper")
_WRAPPERS = (
    *("omp.distribute", "omp.loop", "omp.simd", "omp.workshare.loop_wrapper", "omp.wsloop"),
    *_TASKLOOPS,
)
_GENERATORS = ("omp.tile", "omp.fuse")
_TRANSFORMATIONS = (*_GENERATORS, "omp.unroll_heuristic", "omp.unroll_full", "omp.unroll_partial")


def _wrapped(op: Subject) -> str:
    """The name of the one op in a wrapper."""
    inner = [each.name for block in op.blocks() for each in ops_in(block)]
    op.require(len(inner) == 1, "loop wrapper does not contain exactly one nested op")
    op.require(
        inner[0] in (*_WRAPPERS, "omp.loop_nest"),
        "nested in loop wrapper is not another loop wrapper or `omp.loop_nest`",
    )
    return inner[0]


def _check_composite(op: Subject, composite: bool) -> None:
    if composite != op.has("omp.composite"):
        problem = "missing from composite" if composite else "present in non-composite"
        op.fail(f"'omp.composite' attribute {problem} wrapper", prefix=False)


@context("omp.loop", "omp.workshare.loop_wrapper")
def standalone(op: Subject) -> None:
    alone = _wrapped(op) == "omp.loop_nest" and op.parent_name not in _WRAPPERS
    op.require(alone, "expected to be a standalone loop wrapper")


@context("omp.workshare.loop_wrapper")
def in_workshare(op: Subject) -> None:
    op.refuse(
        enclosing(op.operation, "omp.workshare") is None, "must be nested in an omp.workshare"
    )


@context("omp.wsloop", *_TASKLOOPS)
def around_simd(op: Subject) -> None:
    inner = _wrapped(op)
    is_wrapped = op.name == "omp.wsloop" and op.parent_name in _WRAPPERS
    _check_composite(op, inner != "omp.loop_nest" or is_wrapped)
    op.require(
        inner in ("omp.loop_nest", "omp.simd"),
        "only supported nested wrapper is 'omp.simd'",
        prefix=False,
    )


@context("omp.distribute")
def distribute(op: Subject) -> None:
    inner = _wrapped(op)
    _check_composite(op, inner != "omp.loop_nest")
    op.require(
        inner in ("omp.loop_nest", "omp.simd", "omp.wsloop"),
        "only supported nested wrappers are 'omp.simd' and 'omp.wsloop'",
        prefix=False,
    )
    op.refuse(
        inner == "omp.wsloop" and op.parent_name != "omp.parallel",
        "an 'omp.wsloop' nested wrapper is only allowed when a composite 'omp.parallel' "
        "is the direct parent",
        prefix=False,
    )


@signature("omp.distribute")
def chunk_size(op: Subject) -> None:
    op.refuse(
        op.count("dist_schedule_chunk_size") and not op.has("dist_schedule_static"),
        "chunk size set without dist_schedule_static being present",
    )


@context("omp.simd")
def simd(op: Subject) -> None:
    op.require(_wrapped(op) == "omp.loop_nest", "must wrap an 'omp.loop_nest' directly")
    _check_composite(op, op.parent_name in _WRAPPERS)
    for clause in "aligned", "nontemporal":
        values = op.values(f"{clause}_vars")
        op.require(len(set(values)) == len(values), f"{clause} variable used more than once")


@signature("omp.simd")
def simd_clauses(op: Subject) -> None:
    op.refuse(
        op.has("simdlen") and op.has("safelen") and op.get("simdlen") > op.get("safelen"),
        "simdlen clause and safelen clause are both present, "
        "but the simdlen value is not less than or equal to safelen value",
    )
    alignments, count = op.listed("alignments"), op.count("aligned_vars")
    op.refuse(op.has("alignments") and not count, "unexpected alignment values attribute")
    op.require(len(alignments) == count, "expected as many alignment values as aligned variables")
    op.require(min(alignments, default=1) > 0, "alignment should be greater than 0")


@symbols("omp.simd")
def simd_privatizers(op: Subject) -> None:
    for reference in op.listed("private_syms"):
        if (privatizer := op.symbol(reference, "omp.private")) is None:
            op.fail(f"Cannot find privatizer '{reference}'", prefix=False)
        copies = op.other(privatizer).get("data_sharing_type") == "firstprivate"
        op.refuse(copies, "FIRSTPRIVATE cannot be used with SIMD", prefix=False)


@signature("omp.wsloop", "omp.simd")
def linear(op: Subject) -> None:
    op.require(
        op.count("linear_vars") in (0, len(op.listed("linear_var_types"))),
        "Ill-formed type attributes for linear variables",
        prefix=False,
    )


@signature("omp.wsloop", "omp.simd", "omp.declare_simd")
def linear_modifiers(op: Subject) -> None:
    op.require(
        len(op.listed("linear_modifiers")) in (0, op.count("linear_vars")),
        "expected as many linear modifiers as linear variables",
    )


@context("omp.taskloop", "omp.taskloop.context")
def taskloop(op: Subject) -> None:
    reduced = set(op.values("reduction_vars"))
    op.refuse(
        reduced and op.has("nogroup"),
        "if a reduction clause is present on the taskloop directive, "
        "the nogroup clause must not be specified",
        prefix=False,
    )
    op.refuse(
        reduced.intersection(op.values("in_reduction_vars")),
        "the same list item cannot appear in both a reduction and an in_reduction clause",
        prefix=False,
    )
    op.refuse(
        op.count("grainsize") and op.count("num_tasks"),
        "the grainsize clause and num_tasks clause are mutually exclusive "
        "and may not appear on the same taskloop directive",
        prefix=False,
    )


@context("omp.loop_nest")
def loop_nest(op: Subject) -> None:
    bounds, indices = op.types("loop_lower_bounds"), op.arguments()
    op.require(bounds, "must represent at least one loop")
    op.require(len(bounds) == len(indices), "number of range arguments and IVs do not match")
    op.require(bounds == indices, "range argument type does not match corresponding IV type")
    op.refuse(
        op.get("collapse_num_loops") > len(indices),
        "collapse value is larger than the number of loops",
    )
    op.refuse(
        len(op.listed("tile_sizes")) > len(indices), "too few canonical loops for tile dimensions"
    )
    op.require(op.parent_name in _WRAPPERS, "expects parent op to be a loop wrapper")


@context("omp.iterator")
def iterator(op: Subject) -> None:
    ranges = [op.types(group) for group in op.spec.operands]
    op.require(ranges[0], "must represent at least one range")
    op.require(
        all(types == op.arguments() for types in ranges),
        "expects a range for each block argument, and of its type",
    )
    (end,) = op.ends()
    op.require(
        end.name == "omp.yield" and types_of(end.operands) == [element_behind(op.operation.result)],
        "must yield one value of its result's element type",
    )


@context("omp.canonical_loop")
def canonical_loop(op: Subject) -> None:
    if op.blocks():
        arguments = op.arguments()
        op.require(len(arguments) == 1, "Canonical loop region must have exactly one argument")
        op.require(
            arguments == op.types("tripCount"),
            "Region argument must be the same type as the trip count",
        )


def _roles(op: Subject, handle: Value) -> tuple[list[ir.Operation], list[ir.Operation]]:
    """The ops that make the loop that a handle names, and those that transform it."""
    generators, consumers = [], []
    for use in handle.uses:
        user = use.owner.operation
        if user.name == "omp.canonical_loop" or (
            user.name in _GENERATORS and use.operand_number in op.other(user).ranges["generatees"]
        ):
            generators.append(user)
        elif user.name in _TRANSFORMATIONS:
            consumers.append(user)
    return generators, consumers


@context("omp.canonical_loop", *_TRANSFORMATIONS)
def handles(op: Subject) -> None:
    for handle in op.operands:
        if (origin := defining_op(handle, "omp.new_cli")) is None:
            continue
        generators, consumers = _roles(op, handle)
        for role, found in ("generator", generators), ("consumer", consumers):
            if len(found) > 1:
                notes = (f"first {role} here:", found[0]), (f"second {role} here:", found[1])
                raise refusal(origin, f"CLI must have at most one {role}", *notes)
        if not generators:
            raise refusal(origin, "CLI has no generator", ("see consumer here: ", op.operation))


@context("omp.tile")
def tile(op: Subject) -> None:
    count = op.count("applyees")
    op.require(count, "must apply to at least one loop")
    op.require(op.count("sizes") == count, "there must be one tile size for each applyee")
    op.require(
        op.count("generatees") in (0, 2 * count),
        "expecting two times the number of generatees than applyees",
    )
    loops = [loop for handle in op.values("applyees") for loop in _roles(op, handle)[0]]
    op.require(
        count == 1 or all(loop.name == "omp.canonical_loop" for loop in loops),
        "currently only supports omp.canonical_loop as applyee",
    )
    indices: set[Value] = set()
    for outer, inner in pairwise(map(op.other, loops)):
        body = [ops_in(block) for block in outer.blocks()]
        op.require(
            len(body) == 1
            and body[0][:-1] == [inner.operation]
            and body[0][-1].name == "omp.terminator",
            "tiled loop nest must be perfectly nested",
        )
        indices.update(outer.blocks()[0].arguments)
        op.refuse(inner.value("tripCount") in indices, "tiled loop nest must be rectangular")
