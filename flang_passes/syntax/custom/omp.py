"""`omp.target_allocmem`, and the ops whose attributes differ between the two spellings."""

from __future__ import annotations

from flang_passes.dialects.ods.spec import SEGMENTS
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.types import I64, INDEX
from flang_passes.syntax.custom.fir import parse_allocation, print_allocation
from flang_passes.syntax.custom.omp_clauses import MAP_FLAGS, enum_text, map_type_text
from flang_passes.syntax.custom.omp_regions import lacks_reduction_arguments
from flang_passes.syntax.form import UNIT, Form
from flang_passes.syntax.hooks import after_reading, before_printing, parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import NeedsChange, Writer

_NAMES = ("uniq_name", "bindc_name")
_NAME_CLAUSES = "omp-attribute-clauses"


@parses("omp.target_allocmem")
def _parse_allocation(p: OpParser, op: Form) -> None:
    p.typed_value(op, "device")
    p.expect(",")
    parse_allocation(p, op)
    for name in _NAMES:
        if p.optional_clause(op, name):
            p.met(_NAME_CLAUSES)
    p.optional_dictionary(op)
    p.assign_results(op, [I64])


@prints("omp.target_allocmem")
def _print_allocation(w: Writer, op: Form) -> None:
    if any(type != INDEX for type in op.types["shape"]):
        raise ValueError("an extent that is no index")
    w.write(" ", op.typed_text("device"), ",")
    print_allocation(w, op)
    names = [name for name in _NAMES if op.has(name) and w.spelling.has(_NAME_CLAUSES)]
    w.write(*[f" {name}({op.attributes[name]})" for name in names])
    w.dictionary(op, ("in_type", SEGMENTS, *names))


@after_reading("omp.interop.init", "omp.interop.use", "omp.interop.destroy")
@after_reading("omp.task", "omp.taskwait")
@after_reading("omp.target_enter_data", "omp.target_exit_data", "omp.target_update")
def _read_depend(p: OpParser, op: Form) -> None:
    """Main's generic form has both lists of kinds, even if one is empty."""
    if "depend_iterated_kinds" in op.attributes:
        p.met(MAIN)
        for name in "depend_kinds", "depend_iterated_kinds":
            if op.attributes.get(name) == "[]":
                del op.attributes[name]


@after_reading("omp.target")
def _read_target(p: OpParser, op: Form) -> None:
    _read_depend(p, op)
    if op.has("kernel_type"):
        p.met(MAIN)
    if op.attributes.get("kernel_type") == enum_text(op, "kernel_type", "bare"):
        del op.attributes["kernel_type"]
        op.attributes["bare"] = UNIT
    if op.has("kernel_type") and op.has("bare"):
        p.op_error(op, "cannot have both 'ompx_bare' and another kernel type")


@before_printing("omp.target")
def _spell_target(w: Writer, op: Form) -> None:
    if lacks_reduction_arguments(op):
        if not w.spelling.has(MAIN):
            raise NeedsChange(MAIN, op.spec.name, "an 'in_reduction' without block arguments")
        # Under this name the format prints it among the plain clauses, not before the region.
        op.operands["in_reduction"] = op.operands["in_reduction_vars"]
    if w.spelling.has(MAIN):
        if op.has("bare") and not op.has("kernel_type"):
            del op.attributes["bare"]
            op.attributes["kernel_type"] = enum_text(op, "kernel_type", "bare")
        return
    kind = w.value(op.attributes.pop("kernel_type")) if op.has("kernel_type") else "generic"
    if kind == "bare":
        op.attributes["bare"] = UNIT
    elif kind != "generic":
        raise NeedsChange(MAIN, op.spec.name, f"'kernel_type({kind})'")


@after_reading("omp.map.info")
def _read_map(p: OpParser, op: Form) -> None:
    if op.has("var_ptr_type"):
        if op.has("var_type"):
            p.op_error(op, "cannot have both 'var_type' and 'var_ptr_type'")
        p.met(MAIN)
        op.attributes["var_type"] = op.attributes.pop("var_ptr_type")


@before_printing("omp.map.info")
def _spell_map(w: Writer, op: Form) -> None:
    if w.spelling.has(MAP_FLAGS) and "ref_ptr_ptee" in op.attributes["map_type"]:
        flags = {*w.value(op.attributes["map_type"]), "ref_ptr", "ref_ptee"} - {"ref_ptr_ptee"}
        op.attributes["map_type"] = map_type_text(op, "map_type", flags)
    if not w.spelling.has(MAIN):
        op.attributes.pop("var_ptr_ptr_type", None)
    elif w.generic:
        op.attributes["var_ptr_type"] = op.attributes.pop("var_type")
    elif op.has("var_ptr_ptr_type") and not op.has("var_ptr_ptr"):
        raise ValueError("the type of no operand")
