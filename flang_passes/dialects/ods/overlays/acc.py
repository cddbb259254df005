"""What the acc dialect's .td files leave to C++, and how LLVM main spells its ops."""

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import Change, Entry
from flang_passes.dialects.ods.spelling import MAIN

_ON_DEVICE = {
    "operands": {"deviceType": "IntOrIndex"},
    "results": {"result": "I1"},
    "format": "deviceType {} ':' type(deviceType) '->' type(result) '' FormerDictionary(result)",
    "since": MAIN,
}

_LOOP = """
    [ 'combined' '(' CombinedConstruct(combined)! ')' ]
    any('gang' '' GangClause(
            gangOperands type(gangOperands) gangOperandsArgType gangOperandsDeviceType
            gangOperandsSegments gang)
        | 'worker' '' DeviceTypeOperandsWithKeywordOnly(
            workerNumOperands type(workerNumOperands) workerNumOperandsDeviceType worker)
        | 'vector' '' DeviceTypeOperandsWithKeywordOnly(
            vectorOperands type(vectorOperands) vectorOperandsDeviceType vector)
        | 'private' '(' privateOperands ':' type(privateOperands) ')'
        | 'firstprivate' '(' firstprivateOperands ':' type(firstprivateOperands) ')'
        | 'tile' '(' DeviceTypeOperandsWithSegment(
            tileOperands type(tileOperands) tileOperandsDeviceType tileOperandsSegments) ')'
        | 'reduction' '(' reductionOperands ':' type(reductionOperands) ')'
        | 'cache' '(' cacheOperands ':' type(cacheOperands) ')')
    LoopControl(region lowerbound type(lowerbound) upperbound type(upperbound) step type(step))
    [ '(' type(results)! ')' ] attributes{}
"""

_KERNEL_ENVIRONMENT = """
    any('dataOperands' '(' dataClauseOperands ':' type(dataClauseOperands) ')'
        | 'async' '' EnvironmentAsync(
            asyncOperand type(asyncOperand) asyncOperandsDeviceType asyncOnly)
        | @main('wait_devnum' '(' waitDevnum ':' type(waitDevnum) ')')
        | 'wait' '' EnvironmentWait(
            waitOperands type(waitOperands) waitOperandsDeviceType waitOperandsSegments
            hasWaitDevnum waitOnly))
    region {}
"""

# The attributes that LLVM 22 leaves in the dictionary and main makes clauses of, in main's order.
_DATA_CLAUSE = "dataClause structured implicit name"
_INLINE = {
    "acc.bounds": "strideInBytes",
    "acc.data": "defaultAttr",
    "acc.exit_data": "finalize",
    "acc.host_data": "ifPresent",
    "acc.init": "device_types",
    "acc.kernels": "defaultAttr selfAttr",
    "acc.loop": (
        "inclusiveUpperbound collapse collapseDeviceType seq independent auto_ unstructured"
    ),
    "acc.parallel": "defaultAttr selfAttr",
    "acc.serial": "defaultAttr selfAttr",
    "acc.set": "device_type",
    "acc.shutdown": "device_types",
    "acc.update": "ifPresent",
}


def acc(table: Table) -> None:
    ops = table["ops"]
    ops["acc.loop"]["format"] = _LOOP
    for name, attributes in _INLINE.items():
        _inline(ops[name], attributes)
    for op in ops.values():
        if "dataClause" in op.get("attributes", ()):
            _inline(op, _DATA_CLAUSE, "@main('' Properties(modifiers))")
    _add_source_extent(ops["acc.bounds"])
    _respell_kernel_environment(ops["acc.kernel_environment"])
    ops["acc.on_device"] = _ON_DEVICE
    Change(table, MAIN).enum_words(
        "ReductionOperator", maximumf=12, minimumf=13, maxnumf=14, minnumf=15
    )


def _clause(name: str, kind: str) -> str:
    if kind == "unit":
        return f"@main('{name}' {name})"
    if name in ("seq", "independent", "auto_"):
        return f"@main('{name}' DeviceTypeArrayAttr({name}))"
    directive = "Word" if name in ("dataClause", "defaultAttr") else "qualified"
    return f"@main('{name}' '(' {directive}({name}) ')')"


def _inline(op: Entry, names: str, after: str = "") -> None:
    """Add clauses before the result type and the dictionary, to those that end there if any do."""
    clauses = " | ".join([_clause(name, op["attributes"][name]["kind"]) for name in names.split()])
    head, _, tail = op["format"].rstrip().rpartition(" ")
    if head.endswith(result := " '->' type(accVar)"):
        head, tail = head.removesuffix(result), f"{result} {tail}"
    joins = "any(" in head and head.endswith("')')")
    head = f"{head[:-1]} | {clauses})" if joins else f"{head} any({clauses})"
    op["format"] = f"{head} {after} {tail}"


def _add_source_extent(op: Entry) -> None:
    op["operands_22"] = list(op["operands"])
    groups = list(op["operands"].items())
    op["operands"] = dict([*groups[:3], ("sourceExtent", "IntOrIndex?"), *groups[3:]])
    last = "type(extent) ')'"
    clause = "@main('sourceExtent' '(' sourceExtent ':' type(sourceExtent) ')')"
    op["format"] = op["format"].replace(last, f"{last} | {clause}")


def _respell_kernel_environment(op: Entry) -> None:
    """Main's op has lost the device types, so LLVM 22's attributes stay for a clause that has any.

    Such a clause may have several async operands, and the lists that LLVM 22 calls `asyncOnly`
    and `waitOnly` are then held as `asyncOnlyDeviceType` and `waitOnlyDeviceType`.
    """
    op["operands"] = {
        "dataClauseOperands": "AnyType*",
        "asyncOperand": "IntOrIndex*",
        "waitDevnum": "IntOrIndex?",
        "waitOperands": "IntOrIndex*",
    }
    op["operands_22"] = ["dataClauseOperands", "asyncOperand", "waitOperands"]
    for name in "asyncOnly", "waitOnly":
        op["attributes"][f"{name}DeviceType"] = op["attributes"][name]
        op["attributes"][name] = {"kind": "unit", "optional": True}
    op["format"] = _KERNEL_ENVIRONMENT
