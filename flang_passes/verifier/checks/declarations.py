"""Privatizers and reductions, which FIR and OpenMP declare alike."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import is_omp_pointer_like
from flang_passes.dialects.types import Type
from flang_passes.ir.errors import InvalidOperation
from flang_passes.verifier.checks import context
from flang_passes.verifier.checks.subject import Subject, element_behind, shown, types_of


@context("fir.local", "omp.private")
def privatizer(op: Subject) -> None:
    arguments = [type for region in op.spec.regions for type in op.arguments(region)]
    for type in arguments:
        if type != arguments[0]:
            problem = f"got {shown(type)} expected {shown(arguments[0])}."
            op.fail(f"Region argument type mismatch: {problem}", prefix=False)
    if op.name == "fir.local":
        kind, what = op.get("locality_specifier_type"), "specifiers"
    else:
        kind, what = op.get("data_sharing_type"), "clauses"
    copies = kind in ("local_init", "firstprivate")
    if copies != bool(op.blocks("copy_region")):
        need = "require at least" if copies else "do not require"
        op.fail(f"`{kind}` {what} {need} a `copy` region.", prefix=False)
    _check_region(op, "init", 2, arguments[:1])
    _check_region(op, "copy", 2, arguments[:1])
    _check_region(op, "dealloc", 1, [])


def _check_region(op: Subject, name: str, count: int, yields: list[Type]) -> None:
    region, exit = f"{name}_region", f"{op.spec.dialect}.yield"
    if op.blocks(region) and (found := len(op.arguments(region))) != count:
        op.fail(f"`{name}`: expected {count} region arguments, got: {found}", prefix=False)
    for end in op.ends(region):
        if len(end.successors):
            continue
        if end.name != exit:
            problem = f"expected exit block terminator to be an `{exit}` op."
        elif (types := types_of(end.operands)) == yields:
            continue
        elif yields:
            got = ", ".join(map(shown, types)) or "None"
            problem = f"Invalid yielded value. Expected type: {shown(yields[0])}, got: {got}"
        else:
            problem = "Did not expect any values to be yielded."
        raise InvalidOperation(end, problem, prefix=False)


@context("fir.declare_reduction", "omp.declare_reduction")
def reduction(op: Subject) -> None:
    type = op.get("type")

    def check_yields(region: str, what: str) -> None:
        for end in op.ends(region):
            if end.name == f"{op.spec.dialect}.yield" and types_of(end.operands) != [type]:
                op.fail(f"expects {what} region to yield a value of the reduction type")

    check_yields("allocRegion", "alloc")
    op.require(op.blocks("initializerRegion"), "expects non-empty initializer region")
    arguments = op.arguments("initializerRegion")
    op.require(len(arguments) in (1, 2), "expects one or two arguments to the initializer region")
    if len(arguments) != 1 + len(op.blocks("allocRegion")):
        count, used = ("two arguments", "an") if len(arguments) == 1 else ("one argument", "no")
        op.fail(f"expects {count} to the initializer region when {used} allocation region is used")
    op.require(
        {*arguments} == {type}, "expects initializer region argument to match the reduction type"
    )
    check_yields("initializerRegion", "initializer")
    op.require(op.blocks("reductionRegion"), "expects non-empty reduction region")
    op.require(
        op.arguments("reductionRegion") == [type, type],
        "expects reduction region with two arguments of the reduction type",
    )
    check_yields("reductionRegion", "reduction")
    if op.blocks("atomicReductionRegion"):
        _check_accumulators(op, op.arguments("atomicReductionRegion"), type)
    op.refuse(
        op.blocks("cleanupRegion") and op.arguments("cleanupRegion") != [type],
        "expects cleanup region with one argument of the reduction type",
    )


def _check_accumulators(op: Subject, arguments: list[Type], type: Type) -> None:
    op.require(
        len(arguments) == 2 and arguments[0] == arguments[1],
        "expects atomic reduction region with two arguments of the same type",
    )
    if op.spec.dialect == "omp":
        element = element_behind(op.blocks("atomicReductionRegion")[0].arguments[0])
        op.require(
            is_omp_pointer_like(arguments[0]) and element in (None, type),
            "expects atomic reduction region arguments to be accumulators "
            "containing the reduction type",
        )
