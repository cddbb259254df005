"""The ops that `omp` has gained after the change "main"."""

from __future__ import annotations

from copy import copy

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import PURE, Change, Entry, effects, optional

_POINTER = "OpenMP_PointerLikeType"
_HANDLE = "CanonicalLoopInfoType"
_UNIT = optional("unit")


def add(table: Table) -> None:
    _constructs(table)
    _taskloop(Change(table, "omp-taskloop-context"))
    _directives(table)
    _memory(table)
    _transformations(table)
    _interop(Change(table, "omp-interop"))


def _like(table: Table, name: str) -> Entry:
    """A copy of an op's entry, which can be edited without changing the original."""
    return {key: copy(value) for key, value in table["ops"][name].items()}


def _constructs(table: Table) -> None:
    scope = _like(table, "omp.sections") | {"regions": {"region": [0, None]}}
    Change(table, "omp-scope").op("omp.scope", **scope)
    Change(table, "omp-dispatch").op(
        "omp.dispatch",
        operands={"nocontext": "I1?", "novariants": "I1?"},
        attributes={"nowait": _UNIT},
        regions={"region": [0, None]},
        traits=["segments", "no-region-arguments"],
        format="""any('nocontext' '(' nocontext ')' | 'novariants' '(' novariants ')'
            | 'nowait' nowait) region {}""",
    )
    compare = _like(table, "omp.atomic.update")
    compare["traits"].remove("AtomicUpdateOpInterface")
    del compare["attributes"]["atomic_control"]
    compare["attributes"] |= {"weak": _UNIT, "fail_memory_order": optional("#omp.memoryorderkind")}
    Change(table, "omp-atomic-compare").op("omp.atomic.compare", **compare)
    table["ops"]["omp.yield"]["parents"].append("omp.atomic.compare")


def _taskloop(change: Change) -> None:
    """`omp.taskloop` is split: the context has its clauses, and the wrapper holds the loop."""
    context = _like(change.table, "omp.taskloop")
    for trait in "no-terminator", "LoopWrapperInterface":
        context["traits"].remove(trait)
    wrapper = _like(change.table, "omp.workshare.loop_wrapper")
    wrapper["traits"].append("ComposableOpInterface")
    change.op("omp.taskloop.context", **context)
    change.op("omp.taskloop.wrapper", **wrapper)


def _directives(table: Table) -> None:
    change = Change(table, "omp-error")
    change.enum_attribute("omp.clause_severity", "fatal warning")
    change.op(
        "omp.error",
        operands={"message_expr": f"{_POINTER}?"},
        attributes={"severity": {"kind": "#omp.clause_severity"}, "message": optional("string")},
        format="""'severity' '(' ClauseAttr(severity) ')' [ 'message' '(' message! ')' ]
            [ 'message_expr' '(' message_expr! ':' type(message_expr) ')' ] {}""",
    )
    Change(table, "omp-declare-simd").op(
        "omp.declare_simd",
        operands={
            "aligned_vars": f"{_POINTER}*",
            "linear_vars": "AnyType*",
            "linear_step_vars": "I32*",
            "uniform_vars": f"{_POINTER}*",
        },
        attributes={
            "alignments": optional("[i64]"),
            "inbranch": _UNIT,
            "linear_var_types": optional("[any]"),
            "notinbranch": _UNIT,
            "simdlen": optional("i64"),
        },
        traits=["segments"],
        format="""any('aligned' '(' AlignedClause(aligned_vars type(aligned_vars) alignments) ')'
            | 'inbranch' inbranch
            | 'linear' '(' LinearClause(linear_vars type(linear_vars) linear_step_vars) ')'
            | 'notinbranch' notinbranch
            | 'simdlen' '(' simdlen ')'
            | 'uniform' '(' Uniform(uniform_vars type(uniform_vars)) ')') {}""",
    )
    Change(table, "omp-groupprivate").op(
        "omp.groupprivate",
        attributes={
            "sym_name": {"kind": "flat-symbol"},
            "device_type": optional("#omp.device_type"),
        },
        results={"gp_addr": _POINTER},
        traits=PURE,
        format="""sym_name [ 'device_type' ' ' '(' ClauseAttr(device_type)! ')' ]
            ':' type(gp_addr) {}""",
    )


def _memory(table: Table) -> None:
    Change(table, "omp-allocator-type").op(
        "omp.allocate_free",
        operands={"varList": "AnyType*", "allocator": "AnyInteger?"},
        traits=["segments"],
        format="""'(' varList ':' type(varList) ')'
            any('allocator' '(' allocator ':' type(allocator) ')') {}""",
    )
    change = Change(table, "omp-shared-memory")
    size = """mem_array_size 'x' mem_elem_type ':' '(' type(mem_array_size) ')'
        any('align' '(' mem_alignment ')')"""
    attributes = {"mem_elem_type": {"kind": "type"}, "mem_alignment": optional("i64")}
    change.op(
        "omp.alloc_shared_mem",
        operands={"mem_array_size": "AnyInteger"},
        attributes=attributes,
        results={"result": _POINTER},
        effects=effects("allocate"),
        format=f"{size} '->' type(result) {{}}",
    )
    change.op(
        "omp.free_shared_mem",
        operands={"mem_array_size": "AnyInteger", "heapref": _POINTER},
        attributes=attributes,
        effects=effects("free") + effects("free", "heapref"),
        format=f"' ' '[' {size} ']' heapref ':' type(heapref) {{}}",
    )


def _transformations(table: Table) -> None:
    unroll = {
        "operands": {"applyee": _HANDLE},
        "traits": ["LoopTransformationInterface"],
        "format": "hand",
    }
    Change(table, "omp-unroll-full").op("omp.unroll_full", **unroll)
    Change(table, "omp-unroll-partial").op(
        "omp.unroll_partial", attributes={"unroll_factor": {"kind": "i64"}}, **unroll
    )
    Change(table, "omp-fuse").op(
        "omp.fuse",
        operands={"generatees": f"{_HANDLE}*", "applyees": f"{_HANDLE}*"},
        attributes={"first": optional("i64"), "count": optional("i64")},
        traits=["segments", "LoopTransformationInterface"],
        format="""LoopTransformClis(generatees applyees)
            any('looprange' '(' 'first' '=' first ',' 'count' '=' count ')') {}""",
    )


def _interop(change: Change) -> None:
    change.enum_attribute("omp.interop_type", "target targetsync")
    kinds = optional("[#omp.clause_task_depend]")
    for action in "init", "use", "destroy":
        attributes = {"depend_kinds": kinds, "depend_iterated_kinds": kinds, "nowait": _UNIT}
        types = ""
        if action == "init":
            attributes["interop_types"] = {"kind": "[#omp.interop_type]"}
            attributes["prefer_type"] = optional("[i64]")
            types = "'interop_types' '(' interop_types ')' [ 'prefer_type' '(' prefer_type! ')' ]"
        change.op(
            f"omp.interop.{action}",
            operands={
                "interop_var": _POINTER,
                "device": "AnyInteger?",
                "depend_vars": f"{_POINTER}*",
                "depend_iterated": "Iterated*",
            },
            attributes=attributes,
            traits=["segments"],
            format=f"""interop_var ':' type(interop_var) {types}
                [ 'device' '(' device! ':' type(device) ')' ]
                any('depend' '(' DependVarList(depend_vars type(depend_vars) depend_kinds
                        depend_iterated type(depend_iterated) depend_iterated_kinds) ')'
                    | 'nowait' nowait) {{}}""",
        )
