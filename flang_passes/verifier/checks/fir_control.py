"""FIR's branches, loops and other ops with regions."""

from __future__ import annotations

from itertools import islice

from mlir import ir

from flang_passes.dialects.ods.attributes import attribute_of
from flang_passes.dialects.ods.constraints import element_of, is_integer
from flang_passes.dialects.types import I1, INDEX, NONE, Box, Record, Type
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.traversal import ops_in
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject, items_of

_SWITCHES = ("fir.select", "fir.select_rank", "fir.select_case", "fir.select_type")
_COMPARED = {"unit": 0, "fir.point": 1, "fir.lower": 1, "fir.upper": 1, "fir.interval": 2}


def _tags(op: Subject) -> list[str]:
    """What kind each case is: `unit` for the default, `integer`, or an attribute's name."""
    tags = op.native("case_tags")
    if not isinstance(tags, ir.ArrayAttr):
        op.fail("requires array attribute 'case_tags'")
    return [_tag(tag) for tag in items_of(tags)]


def _tag(tag: ir.Attribute | None) -> str:
    if tag is not None and (structured := attribute_of(tag)) is not None:
        return structured.name
    if isinstance(tag, ir.IntegerAttr | ir.BoolAttr):
        return "integer"
    return "unit" if isinstance(tag, ir.UnitAttr) else "other"


def _group_sizes(op: Subject, name: str, group: str, what: str) -> list[int]:
    """How the operands of a group are shared out among the cases."""
    native = op.native(name)
    if not isinstance(native, ir.DenseI32ArrayAttr):
        op.fail(f"requires dense i32 array attribute '{name}'")
    sizes = list(native)
    op.require(len(sizes) == len(_tags(op)), f"incorrect number of {what} operand groups")
    fits = sum(sizes) == op.count(group) and min(sizes, default=0) >= 0
    op.require(fits, f"'{name}' does not fit the operands")
    return sizes


@signature("fir.select", "fir.select_rank")
def select(op: Subject) -> None:
    op.require(is_integer(op.type("selector")), "must be an integer")
    op.require({*_tags(op)} <= {"unit", "integer"}, "invalid case alternative")


@signature("fir.select_case")
def select_case(op: Subject) -> None:
    selector = op.type("selector")
    op.require(
        is_integer(selector) or selector.name in ("!fir.logical", "!fir.char"),
        "must be an integer, character, or logical",
    )
    tags = _tags(op)
    op.require({*tags} <= {*_COMPARED}, "incorrect select case attribute type")
    sizes = _group_sizes(op, "compare_operand_offsets", "compareArgs", "compare")
    op.require(sizes == [_COMPARED[tag] for tag in tags], "has a case with the wrong operands")


@signature("fir.select_type")
def select_type(op: Subject) -> None:
    selector = op.type("selector")
    if not isinstance(selector, Box):
        op.fail("must be a fir.class or fir.box type")
    op.refuse(
        selector.name == "!fir.box" and element_of(selector) != NONE, "selector must be polymorphic"
    )
    tags = _tags(op)
    op.refuse("unit" in tags[:-1], "default must be the last attribute")
    op.require({*tags} <= {"unit", "fir.type_is", "fir.class_is"}, "invalid type-case alternative")


@context(*_SWITCHES)
def successors(op: Subject) -> None:
    targets = list(op.operation.successors)
    op.require(targets, "must have at least one successor")
    if len(_tags(op)) != len(targets):
        integral = op.name in _SWITCHES[:2]
        what = "cases and targets" if integral else "conditions and successors"
        op.fail(f"number of {what} don't match")
    sizes = _group_sizes(op, "target_operand_offsets", "targetArgs", "successor")
    values = iter(op.values("targetArgs"))
    for number, (target, size) in enumerate(zip(targets, sizes, strict=True)):
        wanted = target.arguments.types
        if size != len(wanted):
            problem = f"for successor #{number}, but target block has {len(wanted)}"
            op.fail(f"branch has {size} operands {problem}", prefix=False)
        for index, value in enumerate(islice(values, size)):
            if value.type != wanted[index]:
                problem = f"type mismatch for bb argument #{index} of successor #{number}"
                op.fail(problem, prefix=False)


@context("fir.if", "fir.do_loop", "fir.iterate_while")
def yielded(op: Subject) -> None:
    results = op.operation.results.types
    for region in range(len(op.spec.regions)):
        ends = op.ends(region)
        op.require(ends or not results, "must have an else block if defining values")
        for end in ends:
            if len(values := end.operands) != len(results):
                raise InvalidOperation(end, "parent of result must have same arity")
            if results and [value.type for value in values] != results:
                raise InvalidOperation(end, "types mismatch between result op and its parent")


@signature("fir.if")
def weights(op: Subject) -> None:
    if (weights := op.listed("region_weights")) and len(weights) != 2:
        problem = (
            f"expects number of region weights to match number of regions: {len(weights)} vs 2"
        )
        op.fail(problem, prefix=False)
    op.refuse(weights == [0, 0], "branch weights cannot all be zero", prefix=False)


def _check_carried(op: Subject, initial: list[Type], results: list[Type]) -> None:
    arguments = op.arguments()[1:]
    op.require(
        len(initial) == len(results), "mismatch in number of loop-carried values and defined values"
    )
    op.require(
        len(arguments) == len(results), "mismatch in number of basic block args and defined values"
    )
    for index, result in enumerate(results):
        for types, what in (initial, "operand"), (arguments, "region arg"):
            if types[index] != result:
                op.fail(f"types mismatch between {index}th iter {what} and defined value")


def _check_induction(op: Subject) -> None:
    op.require(
        op.arguments()[:1] == [INDEX],
        "expected body first argument to be an index argument for the induction variable",
    )


@context("fir.do_loop")
def do_loop(op: Subject) -> None:
    counter = op.type("step")
    if counter == INDEX:
        _check_induction(op)
    op.require(
        op.arguments()[:1] == [counter],
        "expected induction variable to have the same type as the loop control",
    )
    if not (results := op.results):
        return
    final = op.has("finalValue")
    op.refuse(
        final and results[0] != counter,
        "expected final value to have the same type as the loop control",
    )
    op.refuse(final and op.has("unordered"), "unordered loop has no final value")
    _check_carried(op, op.types("initArgs"), results[final:])


@signature("fir.do_loop")
def reductions(op: Subject) -> None:
    # Upstream checks only a loop with results. It cannot print any without the attribute.
    op.refuse(
        op.count("reduceOperands") != len(op.listed("reduceAttrs"))
        and (op.results or not op.has("reduceAttrs")),
        "mismatch in number of reduction variables and reduction attributes",
    )


@context("fir.iterate_while")
def iterate_while(op: Subject) -> None:
    _check_induction(op)
    op.require(
        op.arguments()[1:2] == [I1],
        "expected body second argument to be an index argument for the induction variable",
    )
    results, final = op.results, op.has("finalValue")
    op.refuse(final and results[:1] != [INDEX], "result #0 expected to be index")
    op.require(results[final:][:1] == [I1], f"result #{final:d} expected to be i1")
    _check_carried(op, [I1, *op.types("initArgs")], results[final:])


@context("fir.do_concurrent")
def do_concurrent(op: Subject) -> None:
    ended = op.ends()[0].name == "fir.do_concurrent.loop"
    op.require(ended, "must be terminated by 'fir.do_concurrent.loop'")


@context("fir.do_concurrent.loop")
def concurrent_loop(op: Subject) -> None:
    count = op.count("step")
    op.require(count, "needs at least one tuple element for lowerBound, upperBound and step")
    op.require(
        op.count("lowerBound") == op.count("upperBound") == count,
        "different number of tuple elements for lowerBound, upperBound or step",
    )
    arguments = op.arguments()
    found = len(arguments) - op.count("local_vars") - op.count("reduce_vars")
    if found != count:
        problem = f"{found} as bound and step values: {count}"
        op.fail(f"expects the same number of induction variables: {problem}")
    op.require(
        arguments[:count] == [INDEX] * count,
        "expects arguments for the induction variable to be of index type",
    )
    op.require(
        op.count("reduce_vars") == len(op.listed("reduce_attrs")),
        "mismatch in number of reduction variables and reduction attributes",
    )


@context("fir.type_info")
def type_info(op: Subject) -> None:
    for block in op.blocks("dispatch_table"):
        for entry in ops_in(block)[:-1]:
            if entry.name != "fir.dt_entry":
                raise InvalidOperation(entry, "dispatch table must contain dt_entry")
    op.require(isinstance(op.get("type"), Record), "type must be a fir.type")
    op.require(isinstance(op.get("parent_type"), Record | None), "parent_type must be a fir.type")
