"""OpenACC's data clauses and recipes."""

from __future__ import annotations

from flang_passes.dialects.acc import CLAUSES_WITH_RECIPE, RECIPES
from flang_passes.dialects.ods.constraints import is_mappable, is_pointer_like
from flang_passes.verifier.checks import context, signature, symbols
from flang_passes.verifier.checks.subject import Subject, types_of

_ALWAYS = "alwaysin alwaysout always capture"
# For each op: what messages call it, the clauses that it may stand for, and its modifiers.
_CLAUSES = {
    "acc.attach": ("attach", "attach", ""),
    "acc.cache": ("cache", "cache cache_readonly", "readonly"),
    "acc.copyin": ("copyin", "copyin copyin_readonly copy reduction", f"readonly {_ALWAYS}"),
    "acc.copyout": ("copyout", "copyout copyout_zero copy reduction", f"zero {_ALWAYS}"),
    "acc.create": ("create", "create create_zero copyout copyout_zero", f"zero {_ALWAYS}"),
    "acc.declare_device_resident": ("device_resident", "declare_device_resident", ""),
    "acc.declare_link": ("link", "declare_link", ""),
    "acc.delete": (
        "delete",
        "delete create create_zero copyin copyin_readonly present no_create"
        " declare_device_resident declare_link",
        f"zero readonly {_ALWAYS}",
    ),
    "acc.detach": ("detach", "detach attach", ""),
    "acc.deviceptr": ("deviceptr", "deviceptr", ""),
    "acc.firstprivate": ("firstprivate", "firstprivate", ""),
    "acc.firstprivate_map": ("firstprivate", "firstprivate", ""),
    "acc.nocreate": ("no_create", "no_create", ""),
    "acc.present": ("present", "present", ""),
    "acc.private": ("private", "private", ""),
    "acc.reduction": ("reduction", "reduction", ""),
    "acc.update_device": ("device", "update_device", ""),
    "acc.update_host": ("host", "update_host update_self", ""),
    "acc.use_device": ("use_device", "use_device", ""),
}


@signature("acc.bounds")
def bounds(op: Subject) -> None:
    bounded = op.count("extent") or op.count("upperbound")
    op.require(bounded, "expected extent or upperbound.", prefix=False)


@signature(*_CLAUSES)
def intent(op: Subject) -> None:
    word, clauses, modifiers = _CLAUSES[op.name]
    excused = op.name == "acc.copyin" and op.get("implicit")
    if op.get("dataClause").removeprefix("acc_") not in clauses.split() and not excused:
        problem = f"data clause associated with {word} operation must match its intent"
        if " " in clauses or word in ("device", "use_device"):
            problem += " or specify original clause this operation was decomposed from"
        op.fail(problem, prefix=False)
    if wrong := sorted(op.flags("modifiers").difference(modifiers.split())):
        op.require(modifiers, "no data clause modifiers are allowed", prefix=False)
        op.fail(f"invalid data clause modifiers: {','.join(wrong)}", prefix=False)


@signature(*(name for name in _CLAUSES if name not in ("acc.delete", "acc.detach")))
def variable(op: Subject) -> None:
    var = op.type("var")
    check_var_type(op, prefix=False)
    if op.name not in (*CLAUSES_WITH_RECIPE, "acc.firstprivate_map"):
        device = op.type("accVar") if "accVar" in op.ranges else op.result
        op.require(var == device, "input and output types must match", prefix=False)


def check_var_type(op: Subject, *, prefix: bool) -> None:
    var = op.type("var")
    op.refuse(
        is_pointer_like(var) and op.get("varType") == var,
        "varType must capture the element type of var",
        prefix=prefix,
    )


@symbols(*CLAUSES_WITH_RECIPE)
def recipe(op: Subject) -> None:
    word = op.name.removeprefix("acc.")
    if word != "reduction" and is_mappable(op.type("var")):
        return
    reference = op.get("recipe")
    op.require(reference is not None, f"recipe expected for {word}")
    if op.symbol(reference, f"{op.name}.recipe") is None:
        op.fail(f"expected symbol reference {reference} to point to a {word} declaration")


@context(*RECIPES)
def init_and_destroy(op: Subject) -> None:
    purpose = "reduction" if op.name == "acc.reduction.recipe" else "privatization"
    op.require(op.blocks("initRegion"), "expects non-empty init region")
    for region in "init", "destroy":
        if op.blocks(f"{region}Region") and op.arguments(f"{region}Region")[:1] != [op.get("type")]:
            op.fail(f"expects {region} region first argument of the {purpose} type")


@context("acc.firstprivate.recipe")
def copy(op: Subject) -> None:
    op.require(op.blocks("copyRegion"), "expects non-empty copy region")
    arguments = op.arguments("copyRegion")
    op.require(
        len(arguments) >= 2 and arguments[0] == op.get("type"),
        "expects copy region with two arguments of the privatization type",
    )


@context("acc.reduction.recipe")
def combiner(op: Subject) -> None:
    type = op.get("type")
    op.require(op.blocks("combinerRegion"), "expects non-empty combiner region")
    op.require(
        op.arguments("combinerRegion")[:2] == [type, type],
        "expects combiner region with the first two arguments of the reduction type",
    )
    for end in op.ends("combinerRegion"):
        if end.name == "acc.yield" and types_of(end.operands) != [type]:
            op.fail("expects combiner region to yield a value of the reduction type")
