"""The clauses that several OpenMP constructs share."""

from __future__ import annotations

from mlir import ir

from flang_passes.dialects.ods.spec import table
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.types import Function
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject, shown

_WITH_ARGUMENTS = (
    "has_device_addr host_eval in_reduction map private reduction task_reduction use_device_addr"
    " use_device_ptr".split()
)
_REDUCTIONS = ("reduction", "in_reduction", "task_reduction")
_LEAST = {
    "align": 1,
    "collapse_num_loops": 1,
    "doacross_num_loops": 0,
    "mem_alignment": 1,
    "ordered": 0,
    "safelen": 1,
    "simdlen": 1,
    "unroll_factor": 1,
}


def _ops_with(*parts: str) -> list[str]:
    """The ops that have one of these operand groups or attributes."""
    return [
        name
        for name, entry in table("omp")["ops"].items()
        if any(part in entry.get(key, ()) for part in parts for key in ("operands", "attributes"))
    ]


@signature(*_ops_with(*_LEAST))
def least_values(op: Subject) -> None:
    for name, least in _LEAST.items():
        if name in op.spec.attributes and op.has(name) and op.get(name) < least:
            wanted = f"64-bit signless integer attribute whose minimum value is {least}"
            op.fail(f"attribute '{name}' failed to satisfy constraint: {wanted}")


@context(*_ops_with("private_vars", "task_reduction_vars"), "omp.target_data")
def block_arguments(op: Subject) -> None:
    # On LLVM main, `in_reduction` of a target has none. Nor has `map` of a data region.
    without = {"omp.target": "in_reduction", "omp.target_data": "map"}.get(op.name)
    clauses = [clause for clause in _WITH_ARGUMENTS if clause != without]
    wanted = sum(len(op.ranges.get(f"{clause}_vars", ())) for clause in clauses)
    if len(op.arguments()) < wanted:
        op.fail(f"expected at least {wanted} entry block argument(s)")


@signature(*"omp.parallel omp.teams omp.sections omp.single omp.distribute omp.taskloop".split())
@signature("omp.scope", "omp.taskloop.context")
def allocate(op: Subject) -> None:
    op.require(
        op.count("allocate_vars") == op.count("allocator_vars"),
        "expected equal sizes for allocate and allocator variables",
        prefix=False,
    )


@signature(*(name for name in _ops_with("depend_vars") if name != "omp.taskwait"))
def depend(op: Subject) -> None:
    for group, name in (
        ("depend_vars", "depend_kinds"),
        ("depend_iterated", "depend_iterated_kinds"),
    ):
        kinds, count = op.listed(name), op.count(group)
        op.refuse(kinds and not count, "unexpected depend values")
        op.require(len(kinds) == count, "expected as many depend values as depend variables")


@signature(*_ops_with("dyn_groupprivate_size"))
def group_private(op: Subject) -> None:
    modified = op.has("dyn_groupprivate_access_group") or op.has("dyn_groupprivate_fallback")
    op.refuse(
        modified and not op.count("dyn_groupprivate_size"),
        "dyn_groupprivate modifiers require a size operand",
    )


@signature(*_ops_with("hint"))
def hint(op: Subject) -> None:
    hint = op.get("hint") or 0
    op.refuse(
        hint & 3 == 3,
        "the hints omp_sync_hint_uncontended and omp_sync_hint_contended cannot be combined",
    )
    op.refuse(
        hint & 12 == 12,
        "the hints omp_sync_hint_nonspeculative and omp_sync_hint_speculative cannot be combined.",
    )


@signature("omp.atomic.read", "omp.atomic.write", "omp.atomic.update")
def memory_order(op: Subject) -> None:
    action = op.name.rpartition(".")[2]
    other = "release" if action == "read" else "acquire"
    op.refuse(
        op.get("memory_order") in ("acq_rel", other),
        f"memory-order must not be acq_rel or {other} for atomic {action}s",
        prefix=False,
    )


# Upstream does not check those of `omp.simd` and `omp.target`.
@symbols(*{*_ops_with(*(f"{clause}_vars" for clause in _REDUCTIONS))} - {"omp.simd", "omp.target"})
def reductions(op: Subject) -> None:
    for clause in _REDUCTIONS:
        if f"{clause}_vars" in op.ranges:
            _check_reduction(op, clause)


def _check_reduction(op: Subject, clause: str) -> None:
    values, references = op.values(f"{clause}_vars"), op.get(f"{clause}_syms")
    if not values:
        op.require(references is None, "unexpected reduction symbol references")
        return
    op.require(
        len(references or ()) == len(values),
        "expected as many reduction symbol references as reduction variables",
    )
    op.refuse(
        op.has(f"{clause}_byref") and len(op.get(f"{clause}_byref")) != len(values),
        "expected as many reduction variable by reference attributes as reduction variables",
        prefix=False,
    )
    op.require(len(set(values)) == len(values), "accumulator variable used more than once")
    for value, reference in zip(values, references, strict=True):
        if (declaration := op.symbol(reference, "omp.declare_reduction")) is None:
            op.fail(f"expected symbol reference {reference} to point to a reduction declaration")
        for wanted in op.other(declaration).arguments("atomicReductionRegion")[:1]:
            if type_of(value) != wanted:
                problem = f"to be the same type as reduction declaration ({shown(wanted)})"
                op.fail(f"expected accumulator ({shown(value.type)}) {problem}")


@symbols("omp.parallel")
def private(op: Subject) -> None:
    types, references = op.types("private_vars"), op.listed("private_syms")
    if len(types) != len(references):
        op.fail(
            "inconsistent number of private variables and privatizer op symbols, "
            f"private vars: {len(types)} vs. privatizer op symbols: {len(references)}",
            prefix=False,
        )
    for type, reference in zip(types, references, strict=True):
        if (found := op.symbol(reference, "omp.private")) is None:
            op.fail(f"failed to lookup privatizer op with symbol: '{reference}'", prefix=False)
        privatizer = op.other(found)
        taken = [
            each for region in privatizer.spec.regions for each in privatizer.arguments(region)
        ]
        if taken and taken[0] != type:
            op.fail(
                f"type mismatch between a {privatizer.get('data_sharing_type')} variable and its "
                f"privatizer op, var type: {shown(type)} vs. privatizer op type: {shown(taken[0])}",
                prefix=False,
            )


@symbols("omp.single")
def copyprivate(op: Subject) -> None:
    types, references = op.types("copyprivate_vars"), op.listed("copyprivate_syms")
    if len(types) != len(references):
        counts = f"vars (= {len(types)}) and functions (= {len(references)})"
        op.fail(f"inconsistent number of copyprivate {counts}, both must be equal")
    for type, reference in zip(types, references, strict=True):
        if (function := op.symbol(reference, "func.func", "llvm.func")) is None:
            op.fail(f"expected symbol reference {reference} to point to a copy function")
        declared = type_of(ir.TypeAttr(function.attributes["function_type"]).value)
        if not isinstance(declared, Function):
            continue  # The bindings cannot look inside an `!llvm.func`.
        inputs = declared.inputs
        op.require(len(inputs) == 2, f"expected copy function {reference} to have 2 operands")
        op.require(
            inputs[0] == inputs[1],
            f"expected copy function {reference} arguments to have the same type",
        )
        if inputs[0] != type:
            problem = f"to be the same as copyprivate variable's type ({shown(type)})"
            op.fail(f"expected copy function arguments' type ({shown(inputs[0])}) {problem}")
