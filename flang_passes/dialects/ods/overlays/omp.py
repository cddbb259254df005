"""What the change "main" adds to the omp dialect, and how that is held in memory.

- `kernel_type` of `omp.target` is absent or generic, spmd or spmd_no_loop. `kernel_type(bare)`
  is held as LLVM 22's unit attribute `bare`.
- `in_reduction` of `omp.target` has block arguments only if the entry block has one for every
  operand of its declaring clauses, this one included.
- `depend_iterated` has its kinds in `depend_iterated_kinds`, and `dyn_groupprivate_size` its
  modifiers in `dyn_groupprivate_access_group` and `dyn_groupprivate_fallback`.
- `omp.map.info` has `var_type`, which main's generic form calls `var_ptr_type`, and may have
  `var_ptr_ptr_type`.
"""

from __future__ import annotations

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import Change, Entry
from flang_passes.dialects.ods.spelling import MAIN

_ENUMS = {
    "omp.kernel_type": "bare generic spmd spmd_no_loop",
    "omp.access_group_modifier": "cgroup",
    "omp.fallback_modifier": "abort null default_mem",
}
_MOTION = ("omp.target_enter_data", "omp.target_exit_data", "omp.target_update")
_MAP_ITERATED = "@main('map_iterated' '(' map_iterated ':' type(map_iterated) ')')"


def omp(table: Table) -> None:
    ops = table["ops"]
    main = Change(table, MAIN)
    for name, words in _ENUMS.items():
        main.enum_attribute(name, words)
    table["constraints"]["Iterated"] = {"summary": "iterated type", "tests": ["!omp.iterated"]}
    _iterator(ops)
    for name in "omp.target", "omp.task", "omp.taskwait", *_MOTION:
        _depend_iterated(ops[name])
    for name in "omp.target_data", "omp.declare_mapper.info", *_MOTION:
        _add_group(ops[name], "map_iterated", "Iterated*", after="map_vars")
        _follow(ops[name], "type(map_vars) ')'", f"| {_MAP_ITERATED}")
    for name, after in ("omp.target", "device"), ("omp.teams", "allocator_vars"):
        _dyn_groupprivate(ops[name], after)
        main.more_values(name, "thread_limit", "AnyInteger*", formerly=1)
    _target(ops["omp.target"])
    _map_info(ops["omp.map.info"])
    # The groups of the affinity clause, which is a later change, are part of this layout.
    task = ops["omp.task"]
    task["operands"] = {"iterated": "AnyType*", "affinity_vars": "AnyType*", **task["operands"]}


def _add_group(op: Entry, name: str, constraint: str, after: str) -> None:
    groups = list(op["operands"].items())
    op.setdefault("operands_22", list(op["operands"]))
    groups.insert(list(op["operands"]).index(after) + 1, (name, constraint))
    op["operands"] = dict(groups)
    if "segments" not in op.setdefault("traits", []):
        op["traits"] += "segments", "segments-on-main"


def _add_attribute(op: Entry, name: str, kind: str) -> None:
    op["attributes"][name] = {"kind": kind, "optional": True, "since": MAIN}


def _follow(op: Entry, old: str, new: str) -> None:
    """Put `new` after `old` in an op's format."""
    end = op["format"].index(old) + len(old)
    op["format"] = f"{op['format'][:end]} {new}{op['format'][end:]}"


def _iterator(ops: dict[str, Entry]) -> None:
    bounds = ("loop_lower_bounds", "loop_upper_bounds", "loop_steps")
    ops["omp.iterator"] = {
        "operands": dict.fromkeys(bounds, "IntLikeType*"),
        "results": {"iterated": "Iterated"},
        "attributes": {"loop_inclusive": {"kind": "unit", "optional": True}},
        "regions": {"region": [1, 1]},
        "traits": ["segments"],
        "format": f"'(' IteratorHeader(region {' '.join(bounds)})"
        " [ 'inclusive' loop_inclusive! ] '->' type(iterated) {}",
        "since": MAIN,
    }
    ops["omp.yield"]["parents"].append("omp.iterator")


def _depend_iterated(op: Entry) -> None:
    _add_group(op, "depend_iterated", "Iterated*", after="depend_vars")
    _add_attribute(op, "depend_iterated_kinds", "[#omp.clause_task_depend]")
    _follow(op, "depend_kinds", "depend_iterated type(depend_iterated) depend_iterated_kinds")


def _dyn_groupprivate(op: Entry, after: str) -> None:
    size, group, fallback = (f"dyn_groupprivate_{n}" for n in ("size", "access_group", "fallback"))
    _add_group(op, size, "AnyInteger?", after)
    _add_attribute(op, group, "#omp.access_group_modifier")
    _add_attribute(op, fallback, "#omp.fallback_modifier")
    clause = f"'dyn_groupprivate' '(' DynGroupprivate({group} {fallback} {size} type({size})) ')'"
    op["format"] = op["format"].replace("| 'if'", f"| @main({clause}) | 'if'")


def _target(op: Entry) -> None:
    _add_group(op, "map_iterated", "Iterated*", after="map_vars")
    _add_attribute(op, "kernel_type", "#omp.kernel_type")
    _follow(op, "type(thread_limit) ')'", f"| {_MAP_ITERATED}")
    _follow(op, "if_expr ')'", "| @main(ReductionWithoutArguments(in_reduction))")
    op["format"] = f"@main([ 'kernel_type' '' kernel_type! ]) {op['format']}"


def _map_info(op: Entry) -> None:
    _add_attribute(op, "var_ptr_type", "type")
    _add_attribute(op, "var_ptr_ptr_type", "type")
    _follow(op, "type(var_ptr_ptr)", "@main([ ',' var_ptr_ptr_type! ])")
