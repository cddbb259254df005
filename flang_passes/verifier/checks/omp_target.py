"""OpenMP's offloading: targets and their maps."""

from __future__ import annotations

from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op, find, owner_of
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject

_TO_AND_FROM = "to, from, tofrom and alloc map types are permitted"
# The map types that each directive refuses, and what it says then.
_REFUSED = {
    "omp.target": ({"del"}, _TO_AND_FROM),
    "omp.target_data": ({"del"}, _TO_AND_FROM),
    "omp.target_enter_data": ({"from", "del"}, "to and alloc map types are permitted"),
    "omp.target_exit_data": ({"to"}, "from, release and delete map types are permitted"),
    "omp.target_update": (
        {"always", "close", "implicit"},
        "present, mapper and iterator map type modifiers are permitted",
    ),
}
_MAPPED = {
    "omp.map.info": ("members",),
    "omp.target": ("has_device_addr_vars",),
    "omp.target_data": ("use_device_ptr_vars", "use_device_addr_vars"),
}
# The operands that may be evaluated on the host, and what is said of any other.
_ON_HOST = {
    "omp.teams": (("num_teams", "thread_limit"), "'num_teams' and 'thread_limit' in 'omp.teams'"),
    "omp.parallel": (
        ("num_threads",),
        "'num_threads' in 'omp.parallel' when representing target SPMD",
    ),
}


@signature("omp.map.bounds")
def bounds(op: Subject) -> None:
    bounded = op.count("extent") or op.count("upper_bound")
    op.require(bounded, "expected extent or upperbound.", prefix=False)


@symbols("omp.map.info")
def mapper(op: Subject) -> None:
    name = op.get("mapper_id")
    missing = name is not None and op.symbol(name, "omp.declare_mapper") is None
    op.refuse(missing, "invalid mapper id", prefix=False)


@context("omp.declare_mapper")
def declare_mapper(op: Subject) -> None:
    op.require(
        [end.name for end in op.ends()] == ["omp.declare_mapper.info"],
        "expected terminator to be a DeclareMapperInfoOp",
    )


@context(*_MAPPED)
def from_maps(op: Subject) -> None:
    for group in _MAPPED[op.name]:
        if any(defining_op(value, "omp.map.info") is None for value in op.values(group)):
            op.fail(
                f"'{group.removesuffix('_vars')}' arguments must be defined by 'omp.map.info' ops"
            )


@context(*_REFUSED, "omp.declare_mapper.info")
def map_types(op: Subject) -> None:
    directions: dict[Value, set[str]] = {}
    for value in op.values("map_vars"):
        if (producer := defining_op(value)) is None:
            op.fail("missing map operation", prefix=False)
        if op.name not in _REFUSED:
            continue
        if producer.name != "omp.map.info":
            op.fail("map argument is not a map entry operation", prefix=False)
        entry = op.other(producer)
        flags = entry.flags("map_type")
        if op.name == "omp.target_update":
            _check_motion(op, flags, directions.setdefault(entry.value("var_ptr"), set()))
        refused, problem = _REFUSED[op.name]
        op.refuse(flags & refused, problem, prefix=False)


def _check_motion(op: Subject, flags: set[str], earlier: set[str]) -> None:
    op.refuse(
        "del" in flags or not flags & {"to", "from", "attach"},
        "at least one of to or from map types must be specified, other map types are not permitted",
        prefix=False,
    )
    earlier |= flags & {"to", "from"}
    op.refuse(
        len(earlier) > 1, "either to or from map types can be specified, not both", prefix=False
    )


@signature("omp.target_data")
def target_data(op: Subject) -> None:
    op.require(
        any(map(op.count, ("map_vars", "map_iterated", *_MAPPED[op.name]))),
        "At least one of map, use_device_ptr_vars, or use_device_addr_vars operand must be present",
        prefix=False,
    )


@signature("omp.target")
def private_maps(op: Subject) -> None:
    op.refuse(
        op.has("private_maps") and len(op.get("private_maps")) != op.count("private_vars"),
        "sizes of `private` operand range and `private_maps` attribute mismatch",
        prefix=False,
    )


@context("omp.target")
def target(op: Subject) -> None:
    blocks = op.blocks()
    teams = [
        each for each in find(op.operation, "omp.teams") if owner_of(each.block) == op.operation
    ]
    op.refuse(len(teams) > 1, "target containing multiple 'omp.teams' nested ops", prefix=False)
    first = op.count("has_device_addr_vars")
    for index in range(first, first + op.count("host_eval_vars")):
        for use in blocks[0].arguments[index].uses:
            user = use.owner.operation
            if user.name == "omp.loop_nest":
                continue
            if user.name not in _ON_HOST:
                op.fail(f"host_eval argument illegal use in '{user.name}' operation")
            clauses, legal = _ON_HOST[user.name]
            ranges = op.other(user).ranges
            group = next(name for name, indices in ranges.items() if use.operand_number in indices)
            op.require(group.startswith(clauses), f"host_eval argument only legal as {legal}")
