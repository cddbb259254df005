#!/usr/bin/env python3
"""Regenerate flang_passes/dialects/ods/tables from the .td files of an installed LLVM.

The tables hold grammar facts only. `flang_passes.dialects.ods.spec` describes their fields and
`flang_passes.dialects.ods.grammar` their notation. Whatever is not understood stops the script.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SOURCES = {
    "fir": "flang/Optimizer/Dialect/FIROps.td",
    "hlfir": "flang/Optimizer/HLFIR/HLFIROps.td",
    "cuf": "flang/Optimizer/Dialect/CUF/CUFOps.td",
    "fircg": "flang/Optimizer/Dialect/FIRCG/CGOps.td",
    "mif": "flang/Optimizer/Dialect/MIF/MIFOps.td",
    "acc": "mlir/Dialect/OpenACC/OpenACCOps.td",
    "omp": "mlir/Dialect/OpenMP/OpenMPOps.td",
}
# MLIR reads, prints and verifies these itself, so their tables have no formats or constraints.
UPSTREAM_SOURCES = {
    "affine": ["mlir/Dialect/Affine/IR/AffineOps.td"],
    "arith": ["mlir/Dialect/Arith/IR/ArithOps.td"],
    "builtin": ["mlir/IR/BuiltinOps.td"],
    "cf": ["mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"],
    "complex": ["mlir/Dialect/Complex/IR/ComplexOps.td"],
    "func": ["mlir/Dialect/Func/IR/FuncOps.td"],
    "gpu": ["mlir/Dialect/GPU/IR/GPUOps.td"],
    "index": ["mlir/Dialect/Index/IR/IndexOps.td"],
    "llvm": ["mlir/Dialect/LLVMIR/LLVMOps.td", "mlir/Dialect/LLVMIR/LLVMIntrinsicOps.td"],
    "math": ["mlir/Dialect/Math/IR/MathOps.td"],
    "memref": ["mlir/Dialect/MemRef/IR/MemRefOps.td"],
    "nvvm": ["mlir/Dialect/LLVMIR/NVVMOps.td"],
    "rocdl": ["mlir/Dialect/LLVMIR/ROCDLOps.td"],
    "scf": ["mlir/Dialect/SCF/IR/SCFOps.td"],
    "ub": ["mlir/Dialect/UB/IR/UBOps.td"],
    "vector": ["mlir/Dialect/Vector/IR/VectorOps.td"],
}

# Each C++ predicate, without namespaces, and its test in `flang_passes.dialects.ods.constraints`.
PREDICATES = {
    "true": "any",
    "isSignlessIntOrIndex": "signless|index",
    "isSignlessInteger": "signless",
    "isSignlessInteger1": "i1",
    "isSignlessInteger32": "i32",
    "isSignlessInteger64": "i64",
    "isSignedInteger": "integer",
    "isUnsignedInteger": "integer",
    "isa<IntegerType>": "integer",
    "isa<IndexType>": "index",
    "isa<FunctionType>": "function",
    "isa<TupleType>": "tuple",
    "isa<LLVM::LLVMPointerType>": "!llvm.ptr",
    "isa<gpu::AsyncTokenType>": "!gpu.async.token",
    "isa<fir::BaseBoxType>": "!fir.box|!fir.class",
    "isa<acc::PointerLikeType>": "acc-pointer",
    "isa<acc::MappableType>": "acc-mappable",
    "isa<omp::PointerLikeType>": "omp-pointer",
    "fir::isa_complex": "complex",
    "fir::isa_fir_or_std_type": "fir-or-builtin",
    "fir::isBoxAddressOrValue": "box-or-address",
    "fir::isRefOfConstantSizeAggregateType": "aggregate-address",
    "fir::getBoxRank!=0": "ranked-box",
    "hlfir::isFortranVariableType": "variable",
    "hlfir::isFortranValueType": "value",
    "hlfir::isFortranArrayObject": "array",
    "hlfir::isFortranLogicalArrayObject": "logical-array",
    "hlfir::isFortranNumericalArrayObject": "numerical-array",
    "hlfir::isFortranNumericalOrLogicalArrayObject": "numerical-array|logical-array",
    "hlfir::isFortranIntegerScalarOrArrayObject": "integer-object",
    "hlfir::isFortranScalarCharacterType": "character-scalar",
    "hlfir::isFortranScalarCharacterExprType": "character-scalar-expr",
    "hlfir::isFortranArrayCharacterExprType": "character-array-expr",
    "hlfir::isPolymorphicObject": "polymorphic",
    "hlfir::isMaskArgument": "mask",
}
# The kind of an attribute, by the name of its record or of one of its classes.
KINDS = {
    "UnitAttr": "unit",
    "BoolAttr": "bool",
    "SymbolNameAttr": "name",
    "StrAttr": "string",
    "Builtin_StringAttr": "string",
    "FlatSymbolRefAttr": "flat-symbol",
    "SymbolRefAttr": "symbol",
    "TypeAttrBase": "type",
    "FortranTypeAttr": "type",
    "I32Attr": "i32",
    "I64Attr": "i64",
    "UI32Attr": "ui32",
    "UI64Attr": "ui64",
    "IndexAttr": "index",
    "APIntAttr": "integer",
    "DenseBoolArrayAttr": "array<i1>",
    "DenseI32ArrayAttr": "array<i32>",
    "DenseI64ArrayAttr": "array<i64>",
    "IndexElementsAttr": "elements",
    "AffineMapAttr": "affine-map",
    "DictionaryAttr": "dictionary",
    "ArrayAttr": "[any]",
    "AnyAttr": "any",
    "SafeTempArrayCopyAttrInterface": "any",
}
# The kind of an attribute's parameter, by its C++ type.
PARAMETERS = {
    "bool": "bool",
    "uint32_t": "number",
    "StringRef": "string",
    "StringAttr": "string",
    "BoolAttr": "bool",
    "IntegerAttr": "integer",
    "SymbolRefAttr": "symbol",
    "FlatSymbolRefAttr": "symbol",
}
TRAITS = {
    "Terminator": "terminator",
    "NoTerminator": "no-terminator",
    "SingleBlock": "single-block",
    "NoRegionArguments": "no-region-arguments",
    "IsolatedFromAbove": "isolated",
    "Symbol": "symbol",
    "AutomaticAllocationScope": "allocation-scope",
    "AttrSizedOperandSegments": "segments",
    "SameVariadicOperandSize": "equal-groups",
    "SameOperandsAndResultType": "same-types",
    "SameTypeOperands": "same-operand-types",
    "NoMemoryEffect": "no-effect",
    "AlwaysSpeculatableImplTrait": "speculatable",
    "RecursivelySpeculatableImplTrait": "recursively-speculatable",
    "RecursiveMemoryEffects": "recursive-effects",
    "Commutative": "commutative",
    "ConstantLike": "constant-like",
    "Idempotent": "idempotent",
    "Involution": "involution",
    "SymbolTable": "symbol-table",
}
# An interface is a trait under its C++ name, but for these, which say nothing to a pass.
UNUSED_INTERFACES = re.compile(r"OpAsm|Bytecode|Infer|Reify|VectorUnroll|DestinationStyle|Symbol$")
NOTATION = {
    "attr-dict": "{}",
    "attr-dict-with-keyword": "attributes{}",
    "functional-type": "signature",
    "oilist": "any",
    "operands": "OPERANDS",
    "results": "RESULTS",
}


def unqualified(cpp: str) -> str:
    return re.sub(r"(?<!\w)::|(?:mlir|llvm)::", "", cpp.strip())


def notation(assembly_format: str, strippable: Sequence[str] = ()) -> str:
    """Restate an assembly format in the notation of `flang_passes.dialects.ods.grammar`."""
    for name in strippable:
        bare_type = rf"(?<!qualified\()\btype(?=\(\${name}\))"
        assembly_format = re.sub(bare_type, "stripped", assembly_format)
    tokens = re.findall(r"`[^`]*`|custom<\w+>|\$?[\w-]+|\S", assembly_format)
    out: list[str] = []
    closers: list[str] = []
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token[0] == "`":
            out.append(f"'{token[1:-1]}'")
        elif token == "(" and previous == "qualified":
            closers.append("")
        elif token == "(" and re.match(r"[a-z]", previous) and "attr-dict" not in previous:
            out[-1] += "("
            closers.append(")")
        elif token == "(":
            out.append("|" if previous == ":" else "[")
            closers.append("]")
        elif token == ")":
            closer = closers.pop()
            out += [closer] if closer and following != ":" else []
        elif token == "^":
            out[-1] += "!"
        elif token not in ("?", ":", ",", "qualified"):
            out.append(NOTATION.get(token) or re.sub(r"^\$|^custom<|>$", "", token))
    return re.sub(r"(?<=\w\() | (?=\))", "", " ".join(out))


class Records:
    """The records of one .td file."""

    def __init__(self, llvm: Path, source: str) -> None:
        include = llvm / "include"
        paths = [f"-I{include}", f"-I{include}/flang/Optimizer/Dialect"]
        command = [llvm / "bin/llvm-tblgen", "--dump-json", *paths, include / source]
        self.all = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        self.constraints: dict[str, Any] = {}
        self.enums: dict[str, Any] = {}

    def __getitem__(self, reference: Record) -> Record:
        return dict(self.all[reference["def"]])

    def instances(self, base: str, dialect: str = "") -> list[Record]:
        found = [self.all[name] for name in self.all["!instanceof"].get(base, [])]
        return [r for r in found if not dialect or self.name(r).startswith(f"{dialect}.")]

    def name(self, record: Record) -> str:
        dialect = self[record.get("opDialect") or record["dialect"]]["name"]
        return f"{dialect}.{record.get('opName') or record['mnemonic']}"

    def traits(self, record: Record) -> Iterator[Record]:
        for trait in map(self.__getitem__, record["traits"]):
            yield trait
            if "TraitList" in trait["!superclasses"]:
                yield from self.traits(trait)

    def tests(self, predicate: Record) -> list[str]:
        """A type predicate as tests that must all hold, each a choice of atoms."""
        if "predExpr" in predicate:
            cpp = re.sub(r"\$_self\.?|[()\s]", "", unqualified(predicate["predExpr"]))
            for definition in self.instances("TypeDef"):
                qualified = unqualified(definition["cppType"])
                if cpp == f"isa<{qualified}>" and self.name(definition).split(".")[0] in SOURCES:
                    return [f"!{self.name(definition)}"]
            return [PREDICATES[cpp]]
        children = [self[child] for child in predicate["children"]]
        if "ValueSemantics" in children[0].get("predExpr", ""):
            return ["|".join(f"shaped:{a}" for a in self.tests(children[1])[0].split("|"))]
        tests = [test for child in children for test in self.tests(child)]
        if "And" in predicate["!superclasses"]:
            return tests
        assert len(tests) == len(children), "a conjunction inside a choice"
        return ["|".join(dict.fromkeys("|".join(tests).split("|")))]

    def constraint(self, record: Record) -> str:
        tests = self.tests(self[record["predicate"]])
        name = "|".join(tests) if record["!anonymous"] else record["!name"]
        self.constraints[name] = {"summary": record["summary"], "tests": tests}
        if record.get("builderCall"):
            self.constraints[name]["implied"] = tests[0]
        return str(name)

    def enum(self, record: Record) -> str:
        cases = [self[case] for case in record["enumerants"]]
        entry: Record = {"cases": {case["str"]: case["value"] for case in cases}}
        if record.get("separator"):
            entry["separator"] = record["separator"]
            entry["groups"] = bool(record["printBitEnumPrimaryGroups"])
        entry["type"] = f"i{record['bitwidth']}"
        self.enums[record["className"]] = entry
        return f"enum:{record['className']}"

    def kind(self, record: Record) -> str:
        for name in [record["!name"], *record["!superclasses"]]:
            if name in KINDS:
                return KINDS[name]
        if "mnemonic" in record:
            return f"#{self.name(record)}"
        if "enumerants" in record:
            return self.enum(record)
        if record.get("baseAttr"):
            return self.kind(self[record["baseAttr"]])
        if "elementAttr" in record:
            return f"[{self.kind(self[record['elementAttr']])}]"
        if "AttrInterface" in record["!superclasses"]:
            return "any"
        raise KeyError(record["!name"])

    def default(self, record: Record) -> str:
        """A default as it is written: a number, a boolean or an enum's word."""
        value = str(record["defaultValue"]).split("::")[-1]
        while record.get("baseAttr") and "enum" not in record:
            record = self[record["baseAttr"]]
        if "enum" in record:
            cases = map(self.__getitem__, self[record["enum"]]["enumerants"])
            return str(next(case["str"] for case in cases if case["symbol"] == value))
        return value

    def attribute(self, record: Record) -> Record:
        entry: Record = {"kind": self.kind(record)}
        if record["isOptional"]:
            entry["optional"] = True
        if record.get("defaultValue") and entry["kind"] != "unit":
            entry["default"] = self.default(record)
        return entry

    def group(self, record: Record) -> str:
        for base, suffix in ("Variadic", "*"), ("Optional", "?"):
            if base in record["!superclasses"]:
                return self.constraint(self[record["baseType"]]) + suffix
        return self.constraint(record)

    def fields(self, op: Record, dag: str) -> Iterator[tuple[str, Record]]:
        for index, (reference, name) in enumerate(op[dag]["args"]):
            record = self[reference]
            if "OpVariable" in record["!superclasses"]:
                record = self[record["constraint"]]
            yield name or f"{dag[:-1]}{index}", record

    def op_named(self, cpp: str, dialect: str) -> str:
        name = cpp.split("::")[-1].strip()
        ops = [op for op in self.instances("Op") if op["!name"].split("_", 1)[-1] == name]
        own = [op for op in ops if self.name(op).startswith(f"{dialect}.")]
        return self.name((own or ops)[0]) if ops else {"FirEndOp": "fir.end"}[name]

    def effects(self, op: Record) -> list[list[str]]:
        """Each as its kind, the operand or result that it is on, if any, and its resource."""
        found = [("", t) for t in self.traits(op) if "SideEffectsTraitBase" in t["!superclasses"]]
        declared = [(target, self[e]) for target, trait in found for e in trait["effects"]]
        for reference, name in (*op["arguments"]["args"], *op["results"]["args"]):
            declared += [(name, self[d]) for d in self[reference].get("decorators", ())]
        return [
            [effect["effect"].split("::")[-1].lower(), target or "", resource.split("::")[-1]]
            for target, effect in declared
            if (resource := effect.get("resource"))
        ]

    def structure(self, op: Record) -> Record:
        """What every op has, of whichever dialect."""
        arguments = dict(self.fields(op, "arguments"))
        attributes = {n: r for n, r in arguments.items() if "Attr" in r["!superclasses"]}
        operands = {n: r for n, r in arguments.items() if "TypeConstraint" in r["!superclasses"]}
        successors = self.fields(op, "successors")
        entry: Record = {
            "operands": {n: self.group(r) for n, r in operands.items()},
            "attributes": {n: self.attribute(r) for n, r in attributes.items()},
            "results": {n: self.group(r) for n, r in self.fields(op, "results")},
            "regions": {n: self.block_range(r) for n, r in self.fields(op, "regions")},
            "successors": {n: arity(r, "VariadicSuccessor") for n, r in successors},
            "traits": ["successors"] if op["successors"]["args"] else [],
            "effects": self.effects(op),
        }
        for trait in self.traits(op):
            name = TRAITS.get(trait["!name"]) or trait.get("cppInterfaceName")
            if trait.get("trait") == "ReturnLike":
                name = "return-like"
            elif trait.get("effects") == []:
                name = "no-effect"
            if name and name not in entry["traits"] and not UNUSED_INTERFACES.match(name):
                entry["traits"].append(name)
            elif "AllTypesMatch" in trait["!superclasses"]:
                entry["matching"] = trait["values"]
        if op["hasFolder"]:
            entry["traits"].append("folder")
        return entry

    def block_range(self, region: Record) -> list[int | None]:
        """The least and the most blocks of a region."""
        found = re.search(r"(at most|at least)? ?(\d+) blocks", region["summary"])
        if "AtMostRegion" in region["!superclasses"] or "MaybeYield" in region["!name"]:
            return [0, 1]
        if "YieldInteger" in region["!name"]:
            return [1, 1]
        if not found:
            assert region["!name"] == "AnyRegion", region["!name"]
            return [0, None]
        count = int(found[2])
        return [0 if found[1] == "at most" else count, None if found[1] == "at least" else count]

    def op(self, op: Record, dialect: str) -> Record:
        arguments = dict(self.fields(op, "arguments"))
        entry = self.structure(op)
        for trait in self.traits(op):
            if found := re.match(r"HasParent<(.*)>", trait.get("trait", "")):
                entry["parents"] = [self.op_named(n, dialect) for n in found[1].split(",")]
            elif found := re.match(r"SingleBlockImplicitTerminator<(.*)>", trait.get("trait", "")):
                entry["terminator"] = self.op_named(found[1], dialect)
        if op["hasCustomAssemblyFormat"]:
            entry["format"] = "hand"
        elif op["assemblyFormat"]:
            # Where only one kind of type fits, MLIR leaves its name out.
            groups = (arguments | dict(self.fields(op, "results"))).items()
            strippable = [
                name
                for name, record in groups
                if "TypeDef" in record["!superclasses"] and record["parameters"]["args"]
            ]
            entry["format"] = notation(op["assemblyFormat"], strippable)
        return {key: value for key, value in entry.items() if value}

    def parameter_kind(self, cpp: str) -> str:
        if found := re.fullmatch(r".*ArrayRef<(.*)>", cpp):
            return f"[{self.parameter_kind(found[1])}]"
        name = cpp.split("::")[-1]
        if name in PARAMETERS:
            return PARAMETERS[name]
        for definition in self.instances("AttrDef"):
            if definition["cppClassName"] == name:
                return f"#{self.name(definition)}"
        return self.enum(next(r for r in self.instances("EnumInfo") if r["className"] == name))

    def attribute_definition(self, definition: Record) -> Record:
        parameters = {}
        for value, name in definition["parameters"]["args"]:
            record = {"cppType": value} if isinstance(value, str) else self[value]
            entry: Record = {"kind": self.parameter_kind(record["cppType"])}
            if default := record.get("defaultValue"):
                entry["optional"] = True
                entry |= {} if default.endswith(")") else {"default": default}
            parameters[name] = entry
        by_hand = definition["hasCustomAssemblyFormat"]
        grammar = "hand" if by_hand else notation(definition["assemblyFormat"] or "")
        return {"parameters": parameters, "format": grammar}


def arity(record: Record, variadic_class: str) -> str:
    return "*" if variadic_class in record["!superclasses"] else ""


class UpstreamRecords(Records):
    """The records of a dialect that MLIR knows. What is not understood is of any kind."""

    def constraint(self, record: Record) -> str:
        only_type = {"Index": "index", "I1": "i1", "I32": "i32", "I64": "i64"}.get(record["!name"])
        name = only_type or "any"
        self.constraints[name] = {"summary": name, "tests": [name], "implied": only_type or ""}
        return name

    def kind(self, record: Record) -> str:
        if record["!name"] in ("Linkage", "CConv"):
            return f"#llvm.{record['!name'].lower()}"
        try:
            return super().kind(record)
        except KeyError:
            return "any"

    def attribute(self, record: Record) -> Record:
        entry: Record = {"kind": self.kind(record)}
        if record["isOptional"] or record.get("defaultValue"):
            entry["optional"] = True
        if record.get("defaultValue") and entry["kind"] in ("bool", "i32", "i64"):
            entry["default"] = record["defaultValue"]
        return entry

    def block_range(self, region: Record) -> list[int | None]:
        return [0, None]

    def op(self, op: Record, dialect: str) -> Record:
        entry = self.structure(op)
        if "FunctionOpInterface" in entry["traits"]:
            entry["attributes"].setdefault("sym_name", {"kind": "name"})
        if any(arity(record, "VariadicRegion") for _, record in self.fields(op, "regions")):
            entry["traits"].append("variadic-regions")
        for _, record in self.fields(op, "arguments"):
            if sizes := record.get("segmentAttrName"):
                entry["attributes"].get(sizes, {}).update(optional=True, default="")
        return {key: value for key, value in entry.items() if value}

    def enum_attributes(self, dialect: str) -> Record:
        """The attributes that hold one word or a set of words, with the text around these."""
        found = {}
        for definition in self.instances("AttrDef", dialect):
            name = self.name(definition)
            if "enum" in definition or name in ("llvm.linkage", "llvm.cconv"):
                bracketed = "`<`" in (definition["assemblyFormat"] or "`<`")
                prefix = f"#{name}<" if bracketed else f"#{name.replace('.', '<', 1)} "
                separator = (
                    self[definition["enum"]].get("separator") if "enum" in definition else ""
                )
                found[name] = {"prefix": prefix, "separator": separator or ""}
        return found


def dialect_table(llvm: Path, dialect: str) -> Record:
    records = Records(llvm, SOURCES[dialect])
    ops = {records.name(op): records.op(op, dialect) for op in records.instances("Op", dialect)}
    attributes = {
        records.name(definition): records.attribute_definition(definition)
        for definition in records.instances("AttrDef", dialect)
    }
    return {
        "ops": ops,
        "attributes": attributes,
        "enums": records.enums,
        "constraints": records.constraints,
    }


def upstream_table(llvm: Path, dialect: str) -> Record:
    table: Record = {"ops": {}, "enum attributes": {}, "enums": {}, "constraints": {}}
    for source in UPSTREAM_SOURCES[dialect]:
        records = UpstreamRecords(llvm, source)
        for op in records.instances("Op", dialect):
            table["ops"][records.name(op)] = records.op(op, dialect)
        table["enum attributes"] |= records.enum_attributes(dialect)
        table["enums"] |= records.enums
        table["constraints"] |= records.constraints
    return table


def render(table: Record) -> str:
    """JSON with one entry a line, so that a new LLVM release gives a readable diff."""
    sections = []
    for section, entries in table.items():
        lines = [f" {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(entries.items())]
        sections.append(f'"{section}": {{\n' + ",\n".join(lines) + "\n}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the LLVM prefix, with bin/ and include/")
    tables = Path(__file__).resolve().parent.parent / "flang_passes/dialects/ods/tables"
    parser.add_argument("--output", type=Path, default=tables, help="the folder to write to")
    args = parser.parse_args()
    for dialect in SOURCES:
        (args.output / f"{dialect}.json").write_text(render(dialect_table(args.llvm, dialect)))
    for dialect in UPSTREAM_SOURCES:
        (args.output / f"{dialect}.json").write_text(render(upstream_table(args.llvm, dialect)))


if __name__ == "__main__":
    main()
