"""How `fir`, `hlfir`, `fircg` and `cuf` have changed since LLVM 22.

The change "fir-properties" concerns only hand-written syntax; see `syntax/custom/properties.py`.
"""

from __future__ import annotations

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import PURE, Change, effects, optional

_SIGNATURE = "{} ':' signature(OPERANDS RESULTS)"
_VARIABLE_CLAUSES = {
    "uniq_name": "'uniq_name' '(' uniq_name ')'",
    "fortran_attrs": "'fortran_attrs' '' fortran_attrs",
    "data_attr": "'data_attr' '(' qualified(data_attr) ')'",
}


def fir(table: Table) -> None:
    _logical_ops(table)
    _integer_loops(table)
    _descriptors(table)
    _debug_ops(table)
    _attributes(table)
    _attribute_clauses(table)
    _variable_clauses(table, "fir.declare", "fir.declare_value")
    _alignment(table, "fir.declare")
    for name in "fir.type_info", "fir.local", "fir.declare_reduction":
        symbol_visibility(table, name)
    Change(table, "fir-enums").bracket_enums()


def hlfir(table: Table) -> None:
    _variable_clauses(table, "hlfir.declare", "hlfir.associate", "hlfir.designate")
    _alignment(table, "hlfir.declare")


def fircg(table: Table) -> None:
    _variable_clauses(table, "fircg.ext_declare")


def cuf(table: Table) -> None:
    table["constraints"]["I1"] = {"summary": "1-bit signless integer", "tests": ["i1"]}
    Change(table, "cuf-device-is-active").op(
        "cuf.device_is_active", results={"result": "I1"}, format="{} ':' type(result)"
    )
    Change(table, "cuf-on-device").op(
        "cuf.on_device", results={"result": "I1"}, format="{} ':' type(result)"
    )
    change = Change(table, "cuf-unified-memory")
    change.op(
        "cuf.register_variable_static",
        attributes={
            "global": {"kind": "symbol"},
            "varName": {"kind": "string"},
            "size": {"kind": "i64"},
            "deviceResident": optional("unit"),
        },
        format="global '(' varName ',' size ')' {}",
    )
    # The misspelling is upstream's.
    change.attribute("cuf.data_transfer", "hasManagedOrUnifedSymbols", "unit", discardable=True)


def symbol_visibility(table: Table, op: str) -> None:
    change = Change(table, "symbol-visibility")
    change.attribute(op, "sym_visibility", "string", discardable=True)
    change.syntax(op, "[ sym_visibility! ]", before="sym_name")


def _variable_clauses(table: Table, *ops: str) -> None:
    change = Change(table, "fir-variable-clauses")
    for op in ops:
        own = table["ops"][op]["attributes"]
        clauses = [clause for name, clause in _VARIABLE_CLAUSES.items() if name in own]
        change.syntax(op, f"any({' | '.join(clauses)})", before="{}")


def _alignment(table: Table, op: str) -> None:
    change = Change(table, "fir-variable-alignment")
    change.attribute(op, "alignment", "i64")
    change.syntax(op, "[ 'alignment' '(' alignment! ')' ]", before="{}")


def _logical_ops(table: Table) -> None:
    table["constraints"]["LogicalOrInteger"] = {
        "summary": "any logical or integer",
        "tests": ["!fir.logical|integer|index|!fir.int|!fir.unsigned"],
    }
    change = Change(table, "fir-logical-ops")
    for name in "logical_and", "logical_or", "eqv", "neqv":
        change.op(
            f"fir.{name}",
            operands={"lhs": "LogicalOrInteger", "rhs": "LogicalOrInteger"},
            results={"result": "AnyType"},
            traits=[*PURE, "same-types", "commutative"],
            format="OPERANDS {} ':' type(result)",
        )
    Change(table, "fir-bitcast").op(
        "fir.bitcast",
        operands={"value": "AnyType"},
        results={"res": "AnyType"},
        traits=PURE,
        format=f"value {_SIGNATURE}",
    )


def _integer_loops(table: Table) -> None:
    table["constraints"]["Counter"] = {
        "summary": "signless integer or index",
        "tests": ["signless|index"],
    }
    change = Change(table, "fir-integer-loops")
    bounds = ["lowerBound", "upperBound", "step"]
    for group in bounds:
        change.more_types("fir.do_loop", group, "Counter", formerly="index")
    table["ops"]["fir.do_loop"]["matching"] = bounds


def _descriptors(table: Table) -> None:
    change = Change(table, "fir-optional-boxes")
    for op in "fir.embox", "fir.rebox", "fir.rebox_assumed_rank":
        change.attribute(op, "optional", "unit")
        change.syntax(op, "[ 'optional' optional! ]", before="{}")
    Change(table, "fir-create-box").op(
        "fir.create_box",
        operands={
            "memref": "AnyReferenceLike",
            **dict.fromkeys(("lbounds", "extents", "strides"), "AnyIntegerType*"),
        },
        results={"res": "fir_BoxType"},
        traits=[*PURE, "segments", "FortranObjectViewOpInterface"],
        format="memref 'lbs' '(' lbounds ')' 'extents' '(' extents ')'"
        f" 'strides' '(' strides ')' {_SIGNATURE}",
    )
    Change(table, "fir-shape-extents").op(
        "fir.shape_extents",
        operands={"shape": "AnyShapeType"},
        results={"extents": "AnyIntegerType*"},
        traits=PURE,
        format=f"shape {_SIGNATURE}",
    )


def _debug_ops(table: Table) -> None:
    declare = table["ops"]["fir.declare"]["attributes"]
    Change(table, "fir-declare-value").op(
        "fir.declare_value",
        operands={"value": "AnyType", "dummy_scope": "fir_DummyScopeType?"},
        attributes={name: declare[name] for name in (*_VARIABLE_CLAUSES, "dummy_arg_no")},
        effects=effects("allocate", resource="DebuggingResource"),
        format="value [ 'dummy_scope' dummy_scope! [ 'arg' dummy_arg_no! ] ] {} ':' type(value)",
    )
    Change(table, "fir-fake-use").op(
        "fir.fake_use", operands={"args": "AnyType*"}, format="args {} ':' type(args)"
    )
    change = Change(table, "fir-debug-imports")
    change.op(
        "fir.module_debug_imports",
        attributes={
            "module_name": {"kind": "string"},
            "ancestor_module": optional("string"),
            "parent_module": optional("string"),
        },
        regions={"uses": [1, 1]},
        traits=["isolated", "single-block"],
        effects=effects("write", resource="DebuggingResource"),
        terminator="fir.end",
        format="module_name [ 'in' ancestor_module! ] [ 'parent' parent_module! ]"
        " attributes{} uses",
    )
    change.attribute(
        "fir.use_stmt", "hasOnlyWithRenames", "bool", default="false", discardable=True
    )


def _attributes(table: Table) -> None:
    Change(table, "fir-allocation-policy").dialect_attribute(
        "fir.allocation_policy",
        "'<' struct(params) '>'",
        stack_arrays="bool",
        small_array_threshold="unsigned",
        total_stack_limit="unsigned",
    )
    Change(table, "fir-variable-info").dialect_attribute(
        "fir.acc_var_info", "'<' struct(params) '>'", mayBeOptional="bool"
    )
    Change(table, "fir-procedure-flags").enum_words(
        "FortranProcedureFlagsEnum", recursive=32, intrinsic=64
    )
    change = Change(table, "fir-memory-attributes")
    change.attribute("fir.allocmem", "alignment", "i64", discardable=True)
    change.attribute("fir.load", "invariant", "unit", discardable=True)
    change.attribute("fir.global", "section", "string", discardable=True)
    change.attribute("fir.global", "sym_visibility", "string", discardable=True)
    # Only the generic form shows this one. In memory it is LLVM 22's `linkName`.
    change = Change(table, "fir-linkage")
    linkages = "external internal linkonce linkonce_odr weak common"
    change.enum_attribute("fir.linkage", linkages, "'<' value '>'")
    change.attribute("fir.global", "linkage", "#fir.linkage")


def _attribute_clauses(table: Table) -> None:
    change = Change(table, "fir-attribute-clauses")
    for op, name, place in (
        ("fir.embox", "allocator_idx", "{}"),
        ("fir.dispatch", "pass_arg_pos", "{}"),
        ("fir.dispatch", "arg_attrs", "{}"),
        ("fir.dispatch", "res_attrs", "{}"),
        ("fir.declare_reduction", "byref_element_type", "attributes{}"),
    ):
        change.syntax(op, f"[ '{name}' '(' {name}! ')' ]", before=place)
    change.syntax("fir.use_stmt", "[ 'hasOnlyWithRenames' hasOnlyWithRenames! ]", before="{}")
    for op in "fir.addc", "fir.subc", "fir.mulc", "fir.divc":
        change.syntax(op, "[ 'fastmath' '(' FastMath(fastmath)! ')' ]", before="{}")
