"""How OpenMP's constructs must be nested, and what their regions must hold."""

from __future__ import annotations

from mlir import ir

from flang_passes.ir.traversal import ancestors, enclosing, ops_in, parent_of, walk
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject


def _constructs_around(op: Subject) -> list[ir.Operation]:
    """The OpenMP ops around an op, from the inside out."""
    return [outer for outer in ancestors(op.operation) if outer.name.startswith("omp.")]


@context("omp.parallel")
def parallel(op: Subject) -> None:
    children = [child.name for block in op.blocks() for child in ops_in(block)]
    distributes = children.count("omp.distribute")
    op.refuse(
        distributes > 1, "multiple 'omp.distribute' nested inside of 'omp.parallel'", prefix=False
    )
    if bool(distributes) != op.has("omp.composite"):
        problem = "missing from composite" if distributes else "present in non-composite"
        op.fail(f"'omp.composite' attribute {problem} operation", prefix=False)
    for name in children if distributes else ():
        if name.startswith("omp.") and name not in ("omp.distribute", "omp.terminator"):
            problem = f"unexpected OpenMP operation inside of composite 'omp.parallel': {name}"
            op.fail(problem, prefix=False)


@context("omp.teams")
def teams(op: Subject) -> None:
    op.refuse(
        op.parent_name != "omp.target" and _constructs_around(op),
        "expected to be nested inside of omp.target or not nested in any OpenMP dialect operations",
        prefix=False,
    )


@signature("omp.teams")
def number_of_teams(op: Subject) -> None:
    if lower := op.types("num_teams_lower"):
        op.require(
            op.count("num_teams_upper"),
            "expected num_teams upper bound to be defined if the lower bound is defined",
            prefix=False,
        )
        op.require(
            lower == op.types("num_teams_upper"),
            "expected num_teams upper bound and lower bound to be the same type",
            prefix=False,
        )


@context("omp.sections")
def sections(op: Subject) -> None:
    op.require(
        all(child.name in ("omp.section", "omp.terminator") for child in ops_in(op.blocks()[0])),
        "expected omp.section op or terminator op inside region",
    )


@context("omp.section")
def section(op: Subject) -> None:
    sections = op.other(_constructs_around(op)[0])
    wanted = sections.count("private_vars") + sections.count("reduction_vars")
    op.refuse(len(op.arguments()) < wanted, f"expected at least {wanted} entry block argument(s)")


@symbols("omp.critical")
def critical(op: Subject) -> None:
    if (name := op.get("name")) is not None and op.symbol(name, "omp.critical.declare") is None:
        op.fail(f"expected symbol reference {name} to point to a critical declaration")


@context("omp.ordered", "omp.ordered.region")
def ordered(op: Subject) -> None:
    region = op.name == "omp.ordered.region"
    if (nest := enclosing(op.operation, "omp.loop_nest")) is None:
        op.require(region, "must be nested inside of a loop")
        return
    wrapper = parent_of(nest)
    if wrapper is None or wrapper.name not in ("omp.wsloop", "omp.simd"):
        op.fail("must be nested inside of a worksharing, simd or worksharing simd loop")
    if wrapper.name == "omp.wsloop":
        depth = op.other(wrapper).get("ordered")
        op.refuse(
            depth is None, "the enclosing worksharing-loop region must have an ordered clause"
        )
        if region == bool(depth):
            must = "must not" if region else "must"
            op.fail(f"the enclosing loop's ordered clause {must} have a parameter present")
    if not region:
        loop = enclosing(op.operation, "omp.wsloop")
        op.require(
            loop is not None and op.other(loop).get("ordered") == op.get("doacross_num_loops"),
            "number of variables in depend clause does not match "
            "number of iteration variables in the doacross loop",
        )


@context("omp.cancel", "omp.cancellation_point")
def cancel(op: Subject) -> None:
    cancels, kind = op.name == "omp.cancel", op.get("cancel_directive")
    what = "cancel" if cancels else "cancellation point"
    around = _constructs_around(op)
    op.require(around, f"Orphaned {what}" + " construct" * cancels)
    inner, outer = [*(each.name for each in around[:2]), ""][:2]
    fits, region = {
        "parallel": (inner == "omp.parallel", "parallel"),
        "loop": (outer == "omp.wsloop", "worksharing-loop"),
        "sections": (inner == "omp.section", "sections"),
        "taskgroup": (inner == "omp.task" or outer.startswith("omp.taskloop"), "task"),
    }[kind]
    op.require(fits, f"{what} {kind} must appear inside a {region} region")
    if cancels and kind in ("loop", "sections"):
        construct = "A worksharing" if kind == "loop" else "A sections"
        for name, clause in ("nowait", "a nowait"), ("ordered", "an ordered"):
            if name in around[1].attributes:
                problem = f"{construct} construct that is canceled must not have {clause} clause"
                op.fail(problem, prefix=False)


@context("omp.scan")
def scan(op: Subject) -> None:
    op.require(
        bool(op.count("inclusive_vars")) != bool(op.count("exclusive_vars")),
        "Exactly one of EXCLUSIVE or INCLUSIVE clause is expected",
        prefix=False,
    )
    loops = (enclosing(op.operation, name) for name in ("omp.wsloop", "omp.simd"))
    op.require(
        any(loop is not None and op.other(loop).get("reduction_mod") == "inscan" for loop in loops),
        "SCAN directive needs to be enclosed within a parent worksharing loop construct "
        "or SIMD construct with INSCAN reduction modifier",
        prefix=False,
    )


@signature("omp.allocate_dir")
def alignment(op: Subject) -> None:
    if align := op.get("align"):
        op.refuse(align & (align - 1), f"ALIGN value : {align} must be power of 2", prefix=False)


@context("omp.workdistribute")
def workdistribute(op: Subject) -> None:
    op.require(op.blocks(), "region cannot be empty")
    exits = [end.name for end in op.ends()].count("omp.terminator")
    op.refuse(exits > 1, "region must have exactly one terminator")
    op.require(exits, "region must be terminated with omp.terminator")
    forbidden = {
        "omp.barrier": "explicit barriers are not allowed in workdistribute region",
        "omp.parallel": "nested parallel constructs not allowed in workdistribute",
        "omp.teams": "nested teams constructs not allowed in workdistribute",
    }
    for inner in walk(op.operation, post_order=True):
        if inner.name in forbidden:
            op.fail(forbidden[inner.name])
    op.require(op.parent_name == "omp.teams", "workdistribute must be nested under teams")
