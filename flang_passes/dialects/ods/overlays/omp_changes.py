"""How the ops and attributes that LLVM 22 has in `omp` have changed after the change "main"."""

from __future__ import annotations

from flang_passes.dialects.ods.overlays import Table, omp_new_ops
from flang_passes.dialects.ods.overlays.change import PURE, Change, optional
from flang_passes.dialects.ods.overlays.fir_changes import symbol_visibility

_LINEAR = "linear_step_vars) ')'"
_ALLOCATE = "type(allocator_vars)) ')'"


def omp(table: Table) -> None:
    # New ops are written in LLVM 22's manner, so that the changes below reach them too.
    omp_new_ops.add(table)
    _several_values(table)
    _affinity(table)
    _linear(table)
    _allocators(table)
    _threadset(table)
    _attributes(table)
    _attribute_clauses(table)
    for name in "omp.private", "omp.declare_mapper", "omp.declare_reduction":
        symbol_visibility(table, name)
    table["ops"]["omp.flush"]["operands"]["varList"] = "AnyType*"
    Change(table, "omp-enums").bracket_enums()


def _ops_with(table: Table, group: str) -> list[str]:
    return [name for name, op in table["ops"].items() if group in op.get("operands", ())]


def _several_values(table: Table) -> None:
    change = Change(table, "omp-several-values")
    change.more_values("omp.parallel", "num_threads", "IntLikeType*", formerly=1)
    change.more_values("omp.teams", "num_teams_upper", "AnyInteger*", formerly=1)


def _affinity(table: Table) -> None:
    change = Change(table, "omp-affinity")
    change.op(
        "omp.affinity_entry",
        operands={"addr": "OpenMP_PointerLikeType", "len": "IntLikeType"},
        results={"entry": "AffinityEntry"},
        traits=PURE,
        format="addr ',' len ':' '(' type(addr) ',' type(len) ')' '->' type(entry) {}",
    )
    table["constraints"]["AffinityEntry"] = {
        "summary": "affinity entry type",
        "tests": ["!omp.affinity_entry_ty"],
    }
    change.more_values("omp.task", "iterated", "Iterated*", formerly=0)
    change.more_values("omp.task", "affinity_vars", "AffinityEntry*", formerly=0)
    clause = "'affinity' '(' Affinity(iterated affinity_vars) ')' |"
    change.syntax("omp.task", clause, before="'allocate'")


def _linear(table: Table) -> None:
    """The clause is written by hand, in either spelling."""
    change = Change(table, "omp-linear")
    change.enum_attribute("omp.linear_modifier", "val ref uval")
    for op in _ops_with(table, "linear_vars"):
        change.more_types(op, "linear_step_vars", "AnyInteger*", formerly="i32")
        change.attribute(op, "linear_modifiers", "[any]")
        entry = table["ops"][op]
        entry["format"] = entry["format"].replace(
            _LINEAR, "linear_step_vars type(linear_step_vars) linear_modifiers) ')'"
        )


def _allocators(table: Table) -> None:
    change = Change(table, "omp-allocator-type")
    change.more_types("omp.allocate_dir", "allocator", "AnyInteger?", formerly="i64")
    entry = table["ops"]["omp.allocate_dir"]
    entry["format"] = entry["format"].replace(
        " allocator ", " Allocator(allocator type(allocator)) "
    )
    change = Change(table, "omp-allocate-clause")
    for op in _ops_with(table, "allocate_vars"):
        change.attribute(op, "allocate_alignments", "array<i64>")
        change.attribute(op, "allocate_private_indices", "array<i64>")


def _threadset(table: Table) -> None:
    change = Change(table, "omp-threadset")
    change.enum_attribute("omp.threadset_policy", "omp_pool omp_team", "value")
    for op in "omp.task", "omp.taskloop.context":
        change.attribute(op, "threadset", "#omp.threadset_policy")
        change.syntax(op, "'threadset' '(' ClauseAttr(threadset) ')' |", before="'untied'")


def _attributes(table: Table) -> None:
    Change(table, "omp-wrap-around").dialect_attribute(
        "omp.integer_wrap_around", "'<' struct(params) '>'", integer_wrap_around="bool"
    )
    parameters = table["attributes"]["omp.declaretarget"]["parameters"]
    parameters["implicit"] = {**optional("bool"), "since": "omp-implicit-target"}
    table["enums"]["ClauseMapFlags"]["renamed"] = {"attach_none": ("attach_never", "omp-map-flags")}
    Change(table, "omp-atomic-compare").attribute("omp.atomic.capture", "fail_only", "unit")


def _attribute_clauses(table: Table) -> None:
    """Attributes that were in the dictionary have clauses of their own."""
    change = Change(table, "omp-attribute-clauses")

    def clause(name: str) -> str:
        return f"[ '{name}' '(' {name}! ')' ]"

    for op in _ops_with(table, "allocate_vars"):
        clauses = f"{clause('allocate_alignments')} {clause('allocate_private_indices')}"
        change.syntax(op, clauses, after=_ALLOCATE)
    for op in _ops_with(table, "linear_vars"):
        change.syntax(op, clause("linear_var_types"), after="linear_modifiers) ')'")
    for name in "partial_map", "name":
        change.syntax("omp.map.info", f"| '{name}' '(' {name} ')'", after="bounds ')'")
    change.syntax("omp.map.bounds", clause("stride_in_bytes"), before="{}")
    change.syntax("omp.declare_reduction", clause("byref_element_type"), before="':'")
    change.syntax("omp.atomic.update", "[ 'atomic_control' atomic_control! ]", before="{}")
    change.syntax("omp.atomic.capture", "[ 'fail_only' fail_only! ]", before="{}")
    on_failure = "'fail_memory_order' '(' ClauseAttr(fail_memory_order) ')'"
    change.syntax("omp.atomic.compare", f"any('weak' weak | {on_failure})", before="{}")
