"""FIR's loops, conditionals and multiway branches."""

from __future__ import annotations

from flang_passes.dialects.types import I1, INDEX, Type
from flang_passes.syntax.form import UNIT, Argument, Form, array, dense_array, dense_items
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer, types_text

_BOUNDS = (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"))
_COMPARANDS = {"#fir.point": 1, "#fir.lower": 1, "#fir.upper": 1, "#fir.interval": 2, UNIT: 0}


def _parse_range(p: OpParser, op: Form) -> Argument:
    counter = p.argument(INDEX)
    for keyword, group in _BOUNDS:
        p.expect(keyword)
        op.add(group, p.value(), INDEX)
    return counter


def _range_text(op: Form) -> str:
    bounds = [f"{keyword} {op.operands[group][0]}" for keyword, group in _BOUNDS]
    return " ".join([op.regions["region"].arguments[0].name, *bounds])


def _parse_carried(p: OpParser, op: Form, leading: int) -> tuple[list[Argument], list[Type]]:
    """`(%a = %x) -> (types)`, where `leading` more types mean that the final value is returned."""
    arguments = p.listed("(", lambda: p.assignment(op, "initArgs"), ")")
    p.expect("->")
    start = p.pos
    results = p.result_types()
    if len(results) == len(arguments) + leading:
        op.attributes["finalValue"] = UNIT
    elif len(results) != len(arguments):
        p.fail("mismatch in number of loop-carried values and defined values", start)
    op.types["initArgs"] = types = results[len(results) - len(arguments) :]
    return [a._replace(type=t) for a, t in zip(arguments, types, strict=True)], results


def _carried_text(op: Form, skipped: int) -> str:
    pairs = zip(op.regions["region"].arguments[skipped:], op.operands["initArgs"], strict=True)
    return f" iter_args({', '.join([f'{argument.name} = {value}' for argument, value in pairs])})"


@parses("fir.do_loop")
def _parse_do(p: OpParser, op: Form) -> None:
    def reduction() -> str:
        attribute = p.attribute()
        p.expect("->")
        p.typed_value(op, "reduceOperands")
        return attribute

    arguments = [_parse_range(p, op)]
    p.optional_unit(op, "unordered")
    if p.accept("reduce"):
        op.attributes["reduceAttrs"] = array(p.listed("(", reduction, ")"))
    if p.accept("iter_args"):
        carried, op.types["results"] = _parse_carried(p, op, 1)
        arguments += carried
    elif p.accept("->"):
        op.attributes["finalValue"] = UNIT
        op.types["results"] = [p.type()]
    if p.accept(":"):
        arguments[0] = arguments[0]._replace(type=p.type())
        for _, group in _BOUNDS:
            op.types[group] = [arguments[0].type]
    p.optional_dictionary(op, "attributes")
    p.region(op, "region", arguments, terminator="fir.result")


@prints("fir.do_loop")
def _print_do(w: Writer, op: Form) -> None:
    w.write(" ", _range_text(op), " unordered" * op.has("unordered"))
    if op.has("reduceOperands"):
        pairs = zip(w.items(op.attributes["reduceAttrs"]), op.typed("reduceOperands"), strict=True)
        w.write(f" reduce({', '.join([f'{a} -> {value} : {type}' for a, (value, type) in pairs])})")
    if op.has("initArgs"):
        w.write(_carried_text(op, 1), f" -> ({types_text(op.result_types())})")
    elif op.has("finalValue"):
        w.write(" -> ", types_text(op.result_types()))
    if op.types["step"] != [INDEX]:
        w.write(f" : {op.types['step'][0]}")
    w.dictionary(op, ["unordered", "finalValue", "reduceAttrs"], "attributes")
    w.write(" ")
    terminator = op.has("reduceOperands") or op.has("initArgs") or op.has("finalValue")
    w.region(op.regions["region"], arguments=False, terminator=terminator)


@parses("fir.iterate_while")
def _parse_while(p: OpParser, op: Form) -> None:
    arguments = [p.enclosed("(", lambda: _parse_range(p, op), ")")]
    p.expect("and", "(")
    arguments.append(p.argument(I1))
    p.expect("=")
    op.add("iterateIn", p.value(), I1)
    p.expect(")")
    results: list[Type] = [I1]
    if p.accept("iter_args"):
        carried, types = _parse_carried(p, op, 2)
        results = types if op.has("finalValue") else results + types
        arguments += carried
    elif p.accept("->"):
        start = p.pos
        if (results := p.listed("(", p.type, ")")) != [INDEX, I1]:
            p.fail("expected the result types (index, i1)", start)
        op.attributes["finalValue"] = UNIT
    op.types["results"] = results
    p.optional_dictionary(op, "attributes")
    p.region(op, "region", arguments, terminator="fir.result")


@prints("fir.iterate_while")
def _print_while(w: Writer, op: Form) -> None:
    body = op.regions["region"]
    w.write(f" ({_range_text(op)}) and ({body.arguments[1].name} = {op.operands['iterateIn'][0]})")
    if op.has("initArgs"):
        w.write(_carried_text(op, 2))
    if op.has("initArgs") or op.has("finalValue"):
        w.write(f" -> ({types_text(op.result_types()[not op.has('finalValue') :])})")
    w.dictionary(op, ["finalValue"], "attributes")
    w.write(" ")
    w.region(body, arguments=False)


@parses("fir.if")
def _parse_if(p: OpParser, op: Form) -> None:
    op.add("condition", p.value(), I1)
    p.optional_clause(op, "weights", "region_weights")
    if p.accept("->"):
        op.types["results"] = p.result_types()
    p.region(op, "thenRegion", terminator="fir.result")
    if p.accept("else"):
        p.region(op, "elseRegion", terminator="fir.result")
    p.optional_dictionary(op)


@prints("fir.if")
def _print_if(w: Writer, op: Form) -> None:
    w.write(" ", op.operands["condition"][0])
    if op.has("region_weights"):
        w.write(f" weights({w.short_attribute(op, 'region_weights')})")
    if op.has("results"):
        w.write(f" -> ({types_text(op.result_types())})")
    for keyword, name in (" ", "thenRegion"), (" else ", "elseRegion"):
        if op.has(name):
            w.write(keyword)
            w.region(op.regions[name], arguments=False, terminator=op.has("results"))
    w.dictionary(op, ["region_weights"])


@parses("fir.do_concurrent.loop")
def _parse_concurrent(p: OpParser, op: Form) -> None:
    arguments = p.listed("(", lambda: p.argument(INDEX), ")")
    for keyword, group in _BOUNDS:
        p.expect(keyword)
        p.bounds(op, group, [INDEX] * len(arguments))
    for clause in "local", "reduce":
        if p.accept(clause):
            arguments += _parse_specifiers(p, op, clause)
    p.region(op, "region", arguments)
    p.optional_dictionary(op)


def _parse_specifiers(p: OpParser, op: Form, clause: str) -> list[Argument]:
    by_reference, symbols, operations = [], [], []

    def specifier() -> Argument:
        by_reference.append(clause == "reduce" and p.accept("byref"))
        symbols.append(str(p.symbol()))
        if clause == "reduce":
            operations.append(p.attribute())
        op.operands[f"{clause}_vars"].append(p.value())
        p.expect("->")
        return p.argument(INDEX)

    p.expect("(")
    arguments = p.commas(specifier)
    op.types[f"{clause}_vars"] = types = p.colon_types(symbols)
    p.expect(")")
    op.attributes[f"{clause}_syms"] = array(symbols)
    if clause == "reduce":
        op.attributes["reduce_byref"] = dense_array("i1", by_reference)
        op.attributes["reduce_attrs"] = array(operations)
    return [a._replace(type=t) for a, t in zip(arguments, types, strict=True)]


@prints("fir.do_concurrent.loop")
def _print_concurrent(w: Writer, op: Form) -> None:
    names = [argument.name for argument in op.regions["region"].arguments]
    rank = len(op.operands["step"])
    w.write(f" ({', '.join(names[:rank])})")
    w.write(*[f" {keyword} ({', '.join(op.operands[group])})" for keyword, group in _BOUNDS])
    inner = iter(names[rank:])
    for clause in "local", "reduce":
        if values := op.operands[f"{clause}_vars"]:
            heads = w.items(op.attributes[f"{clause}_syms"])
            if clause == "reduce":
                flags = dense_items(op.attributes["reduce_byref"])
                parts = zip(flags, heads, w.items(op.attributes["reduce_attrs"]), strict=True)
                heads = [f"{'byref ' * flag}{symbol} {kind}" for flag, symbol, kind in parts]
            entries = [
                f"{h} {v} -> {name}" for h, v, name in zip(heads, values, inner, strict=False)
            ]
            w.write(f" {clause}({', '.join(entries)} : {types_text(op.types[f'{clause}_vars'])})")
    w.write(" ")
    w.region(op.regions["region"], arguments=False)
    w.dictionary(op, ["local_syms", "reduce_syms", "reduce_attrs", "reduce_byref"])


_SELECTS = ("fir.select", "fir.select_rank", "fir.select_case", "fir.select_type")


@parses(*_SELECTS)
def _parse_select(p: OpParser, op: Form) -> None:
    p.typed_value(op, "selector")
    compares = op.spec.name == "fir.select_case"
    comparands, arguments = [], []

    def case() -> str:
        start = p.pos
        tag = p.attribute()
        p.expect(",")
        if compares:
            if tag not in _COMPARANDS:
                p.fail("incorrect select case attribute type", start)
            comparands.append(_COMPARANDS[tag])
            for _ in range(comparands[-1]):
                op.add("compareArgs", p.value(), op.types["selector"][0])
                p.expect(",")
        op.successors.append(p.successor())
        before = len(op.operands["targetArgs"])
        if p.accept("("):
            p.typed_values(op, "targetArgs")
            p.expect(")")
        arguments.append(len(op.operands["targetArgs"]) - before)
        return tag

    op.attributes["case_tags"] = array(p.enclosed("[", lambda: p.commas(case), "]"))
    op.attributes["target_operand_offsets"] = dense_array("i32", arguments)
    if compares:
        op.attributes["compare_operand_offsets"] = dense_array("i32", comparands)


@prints(*_SELECTS)
def _print_select(w: Writer, op: Form) -> None:
    tags = w.items(op.attributes["case_tags"])
    compared = dense_items(op.attributes.get("compare_operand_offsets")) or [0] * len(tags)
    passed = dense_items(op.attributes["target_operand_offsets"])
    comparands, arguments = op.operands["compareArgs"], op.typed("targetArgs")
    cases = []
    for tag, block, compares, passes in zip(tags, op.successors, compared, passed, strict=True):
        if passes:
            values, types = zip(*arguments[:passes], strict=True)
            block += f"({', '.join(values)} : {types_text(types)})"
        cases += [tag, *comparands[:compares], block]
        comparands, arguments = comparands[compares:], arguments[passes:]
    w.write(" ", op.typed_text("selector"), " ", array(cases))
    w.dictionary(op, ["case_tags", "compare_operand_offsets", "target_operand_offsets"])
