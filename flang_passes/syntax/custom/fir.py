"""FIR's memory, call and constant ops."""

from __future__ import annotations

import re

from flang_passes.dialects.types import (
    I1,
    INDEX,
    Array,
    Character,
    Function,
    Plain,
    Pointer,
    Record,
    Tuple,
    Type,
    Wrapper,
    unwrap_ref,
)
from flang_passes.ir.strings import WORD, quote, unquote
from flang_passes.syntax.custom.properties import parse_attributes, print_attributes
from flang_passes.syntax.form import UNIT, Form, array, dense_array, dense_items, dictionary_text
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer, types_text

_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
_DYNAMIC_INDEX = -(2**31)


def parse_allocation(p: OpParser, op: Form) -> Type:
    """`type(%length : i32), %extent`; returns the type."""
    allocated = p.type()
    op.attributes["in_type"] = p.spell(allocated)
    if p.accept("("):
        p.typed_values(op, "typeparams")
        p.expect(")")
    if p.accept(","):
        op.operands["shape"] = p.values()
        op.types["shape"] = [INDEX] * len(op.operands["shape"])
    return allocated


@parses("fir.alloca", "fir.allocmem")
def _parse_alloca(p: OpParser, op: Form) -> None:
    start = p.pos
    allocated = parse_allocation(p, op)
    parse_attributes(p, op)
    name = "!fir.ref" if op.spec.name == "fir.alloca" else "!fir.heap"
    p.check_element(name, allocated, start)
    op.types["res"] = [Pointer(name, allocated)]


def print_allocation(w: Writer, op: Form) -> None:
    w.write(" ", op.attributes["in_type"])
    if op.operands["typeparams"]:
        w.write(f"({op.typed_text('typeparams')})")
    w.write(*[f", {extent}" for extent in op.operands["shape"]])


@prints("fir.alloca", "fir.allocmem")
def _print_alloca(w: Writer, op: Form) -> None:
    print_allocation(w, op)
    print_attributes(w, op, ["in_type"])


@parses("fir.load", "fir.store")
def _parse_access(p: OpParser, op: Form) -> None:
    store = op.spec.name == "fir.store"
    if store:
        op.operands["value"] = [p.value()]
        p.expect("to")
    address = p.value()
    parse_attributes(p, op)
    p.expect(":")
    type = p.type_of_class(Pointer, "not a memory reference type")
    op.add("memref", address, type)
    op.types["value" if store else "res"] = [type.element]


@prints("fir.load", "fir.store")
def _print_access(w: Writer, op: Form) -> None:
    w.write(" ", " to ".join(op.all_operands()))
    print_attributes(w, op)
    w.write(" : ", str(op.types["memref"][0]))


@parses("fir.prefetch")
def _parse_prefetch(p: OpParser, op: Form) -> None:
    address = p.value()
    p.expect("{")
    for attribute, absent, present in ("rw", "read", "write"), ("cacheType", "instruction", "data"):
        if p.accept(present):
            op.attributes[attribute] = UNIT
        elif not p.accept(absent):
            p.expected(f"either {absent} or {present} keyword")
        p.expect(",")
    p.expect("localityHint", "=")
    op.attributes["localityHint"] = p.attribute()
    p.expect("}")
    op.add("memref", address, p.colon_type())


@prints("fir.prefetch")
def _print_prefetch(w: Writer, op: Form) -> None:
    access = "write" if op.has("rw") else "read"
    cache = "data" if op.has("cacheType") else "instruction"
    hint = f"localityHint = {op.attributes['localityHint']}"
    w.write(f" {op.operands['memref'][0]} {{{access}, {cache}, {hint}}} : {op.types['memref'][0]}")


@parses("fir.call")
def _parse_call(p: OpParser, op: Form) -> None:
    indirect = [p.value()] if p.at("%") else []
    if not indirect:
        op.attributes["callee"] = p.attribute() if p.at("#") else str(p.symbol())
    arguments = p.listed("(", p.value, ")")
    for keyword, name in ("proc_attrs", "procedure_attrs"), ("fastmath", "fastmath"):
        if p.accept(keyword):
            op.attributes[name] = p.attribute_of_kind(op, name)
    parse_attributes(p, op)
    p.expect(":")
    start = p.pos

    def annotated() -> tuple[Type, str]:
        return p.type(), dictionary_text(p.dictionary({}) if p.at("{") else {})

    if p.at("("):
        inputs = p.listed("(", annotated, ")")
        p.expect("->")
        results = p.listed("(", annotated, ")") if p.at("(") else [(p.type(), "{}")]
        for name, entries in ("arg_attrs", inputs), ("res_attrs", results):
            if any(text != "{}" for _, text in entries):
                op.attributes[name] = array([text for _, text in entries])
        signature = Function(tuple(t for t, _ in inputs), tuple(t for t, _ in results))
    else:
        signature = p.type_of_class(Function, "expected function type")
    p.check_count(arguments, signature.inputs, start)
    op.operands["args"] = indirect + arguments
    op.types["args"] = [signature] * len(indirect) + list(signature.inputs)
    p.assign_results(op, signature.results)


@prints("fir.call")
def _print_call(w: Writer, op: Form) -> None:
    first = 0 if op.has("callee") else 1
    callee = op.operands["args"][0] if first else op.attributes["callee"]
    w.write(" ", callee, "(", ", ".join(op.operands["args"][first:]), ")")
    flags = op.attributes.get("procedure_attrs")
    if flags and flags != "#fir.proc_attrs<none>":
        w.write(" proc_attrs", w.short_attribute(op, "procedure_attrs"))
    if op.has("fastmath"):
        w.write(" fastmath", w.short_attribute(op, "fastmath"))
    print_attributes(w, op, ["callee", "fastmath", "procedure_attrs", "arg_attrs", "res_attrs"])
    w.write(" : ")
    inputs, results = op.types["args"][first:], op.result_types()

    def annotated(types: list[Type], name: str) -> str:
        entries = w.items(op.attributes.get(name)) or ["{}"] * len(types)
        pairs = zip(types, entries, strict=False)
        return ", ".join([str(t) if entry == "{}" else f"{t} {entry}" for t, entry in pairs])

    returned = annotated(results, "res_attrs")
    if len(results) != 1 or isinstance(results[0], Function) or returned.endswith("}"):
        returned = f"({returned})"
    w.write(f"({annotated(inputs, 'arg_attrs')}) -> {returned}")


@parses("fir.cmpc")
def _parse_cmpc(p: OpParser, op: Form) -> None:
    start = p.pos
    if (predicate := unquote(p.string())) not in _PREDICATES:
        p.fail(f'unknown comparison predicate "{predicate}"', start)
    op.attributes["predicate"] = f"{_PREDICATES.index(predicate)} : i64"
    for group in "lhs", "rhs":
        p.expect(",")
        op.operands[group] = [p.value()]
    parse_attributes(p, op)
    op.types["lhs"] = op.types["rhs"] = [p.colon_type()]
    p.assign_results(op, [I1])


@prints("fir.cmpc")
def _print_cmpc(w: Writer, op: Form) -> None:
    predicate = _PREDICATES[int(op.attributes["predicate"].partition(" ")[0])]
    w.write(f' "{predicate}", ', ", ".join(op.all_operands()))
    print_attributes(w, op, ["predicate"])
    w.write(" : ", str(op.types["lhs"][0]))


def _component(type: Type | None, index: int) -> Type | None:
    if isinstance(type, Record) and 0 <= index < len(type.fields):
        return type.fields[index][1]
    return type.members[index] if isinstance(type, Tuple) and index >= 0 else None


class _Path:
    """Follows the coordinates of a `fir.coordinate_of` through its base's type."""

    def __init__(self, base: Type) -> None:
        self.type: Type | None = unwrap_ref(base)
        self._subscripts = 0

    def step(self, index: int) -> None:
        if isinstance(self.type, Array):
            self._subscripts += 1
            if self._subscripts == len(self.type.shape or ()):
                self.type, self._subscripts = self.type.element, 0
        else:
            self.type = _component(self.type, index)

    def field_names(self) -> list[str]:
        return [name for name, _ in self.type.fields] if isinstance(self.type, Record) else []


@parses("fir.coordinate_of")
def _parse_coordinate(p: OpParser, op: Form) -> None:
    op.operands["ref"] = [p.value()]
    steps = []
    while p.accept(","):
        steps.append((p.pos, p.match(WORD) or p.value()))
    op.operands["coor"] = [step for _, step in steps if step[0] == "%"]
    p.optional_dictionary(op)
    p.expect(":")
    start = p.pos
    signature = p.type_of_class(Function, "expected function type")
    p.assign_operand_types(op, signature.inputs, start)
    p.assign_results(op, signature.results)
    op.attributes["baseType"] = p.spell(signature.inputs[0])
    if len(steps) > len(op.operands["coor"]):
        path, indices = _Path(signature.inputs[0]), []
        for offset, step in steps:
            if step[0] != "%" and step not in path.field_names():
                p.fail(
                    f"field '{step}' is not a component or subcomponent of the base type", offset
                )
            indices.append(_DYNAMIC_INDEX if step[0] == "%" else path.field_names().index(step))
            path.step(indices[-1])
        op.attributes["field_indices"] = dense_array("i32", indices)


@prints("fir.coordinate_of")
def _print_coordinate(w: Writer, op: Form) -> None:
    steps = list(op.operands["coor"])
    path = _Path(op.types["ref"][0])
    for position, index in enumerate(dense_items(op.attributes.get("field_indices"))):
        if index != _DYNAMIC_INDEX:
            steps.insert(position, path.field_names()[index])
        path.step(index)
    w.write(" ", ", ".join(op.operands["ref"] + steps))
    w.dictionary(op, ["baseType", "field_indices"])
    w.write(" : ")
    w.signature(op.operand_types(), op.result_types())


@parses("fir.field_index", "fir.len_param_index")
def _parse_field(p: OpParser, op: Form) -> None:
    op.attributes["field_id"] = quote(p.word())
    p.expect(",")
    op.attributes["on_type"] = p.spell(p.type_of_class(Record, "expected a record type"))
    if p.accept("("):
        op.operands["typeparams"] = p.values()
        # Flang reads the types inside the parentheses, but prints them after.
        closed = p.accept(")")
        p.expect(":")
        op.types["typeparams"] = p.types()
        p.expect(*([] if closed else [")"]))
    op.types["res"] = [Plain("!fir.field" if op.spec.name == "fir.field_index" else "!fir.len")]


@prints("fir.field_index", "fir.len_param_index")
def _print_field(w: Writer, op: Form) -> None:
    w.write(" ", unquote(op.attributes["field_id"]), ", ", op.attributes["on_type"])
    if parameters := op.operands["typeparams"]:
        w.write("(", ", ".join(parameters), ") : ", types_text(op.types["typeparams"]))


@parses("fir.string_lit")
def _parse_string(p: OpParser, op: Form) -> None:
    start = p.pos
    value = p.attribute()
    if not value.startswith(('"', "[", "dense")):
        p.fail("found an invalid constant", start)
    op.attributes["value" if value[0] == '"' else "xlist"] = value
    p.expect("(")
    size = p.integer()
    op.attributes["size"] = f"{size} : {p.type() if p.accept(':') else 'i64'}"
    p.expect(")", ":")
    type = p.type_of_class(Character, "must have character type")
    p.assign_results(op, [Character(type.kind, size)])


@prints("fir.string_lit")
def _print_string(w: Writer, op: Form) -> None:
    value = op.attributes.get("value") or op.attributes["xlist"]
    w.write(f" {value}({op.attributes['size'].partition(' ')[0]}) : {op.result_types()[0]}")


@parses("fir.type_desc")
def _parse_type_desc(p: OpParser, op: Form) -> None:
    type = p.type()
    op.attributes["in_type"] = p.spell(type)
    op.types["res"] = [Wrapper("!fir.tdesc", type)]


@prints("fir.type_desc")
def _print_type_desc(w: Writer, op: Form) -> None:
    w.write(" ", op.attributes["in_type"])
    w.dictionary(op, ["in_type"])


@parses("fir.CustomRangeSubscript")
def _parse_range(p: OpParser, op: Form, name: str) -> None:
    p.expect("from")
    lower = p.listed("(", p.integer, ")")
    p.expect("to")
    start = p.pos
    upper = p.listed("(", p.integer, ")")
    if len(lower) != len(upper):
        p.fail("expected as many upper bounds as lower bounds", start)
    bounds = [bound for pair in zip(lower, upper, strict=True) for bound in pair]
    op.attributes[name] = f"dense<{bounds}> : tensor<{len(bounds)}xindex>"


@prints("fir.CustomRangeSubscript")
def _print_range(w: Writer, op: Form, name: str) -> None:
    values, _, shape = op.attributes[name].partition(" : ")
    bounds = re.findall(r"-?\d+", values)
    if "[" not in values:
        bounds *= int(re.findall(r"\d+", shape)[0])
    w.write(f"from ({', '.join(bounds[::2])}) to ({', '.join(bounds[1::2])})")


@parses("fir.PackArrayConstraints")
def _parse_constraints(p: OpParser, op: Form, *names: str) -> None:
    start = p.pos
    for name, value in p.dictionary({}).items():
        if name not in names:
            p.fail(f"invalid constraint '{name}'", start)
        op.attributes[name] = value


@prints("fir.PackArrayConstraints")
def _print_constraints(w: Writer, op: Form, *names: str) -> None:
    w.write(" ", dictionary_text({name: op.attributes[name] for name in names if op.has(name)}))


@parses("fir.FastMath")
def _parse_fast_math(p: OpParser, op: Form, name: str) -> None:
    op.attributes[name] = f"#arith.fastmath<{','.join(p.commas(p.word))}>"


@prints("fir.FastMath")
def _print_fast_math(w: Writer, op: Form, name: str) -> None:
    w.write(w.short_attribute(op, name)[1:-1])
