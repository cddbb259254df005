"""One op of Flang's dialects, in either form, turned into the generic form that MLIR holds."""

from __future__ import annotations

import re

from flang_passes.dialects.ods.spec import SEGMENTS, OpSpec, group_sizes
from flang_passes.dialects.ods.spelling import MAIN
from flang_passes.dialects.types import Function
from flang_passes.syntax import hooks, respelling
from flang_passes.syntax.form import Form, dictionary_text
from flang_passes.syntax.parse.formats import format_parser
from flang_passes.syntax.parse.ops import OpenOp, OpParser, count_message
from flang_passes.verifier.checks.table import segments_problem

_NAMES = re.compile(r'(?<== )(?:(?<=sym_name = )"\w+"|@[\w$.]+)')


def translate_op(p: OpParser, spec: OpSpec, end: int, generic: bool) -> None:
    """Translate the op whose name is the next token and ends at `end`."""
    op = Form(spec)
    current = OpenOp(op, p.pos)
    if spec.regions and not p.probing:
        current.position = p.out.position(p.pos)
    p.open_ops.append(current)
    index = len(p.is_new_signature)
    p.is_new_signature.append(1)
    p.advance(end)
    if generic:
        _read_generic(p, op)
    elif spec.format is None:
        p.fail(f"custom op '{spec.name}' has no custom assembly form", current.start)
    else:
        format_parser(spec)(p, op)
    for change, _ in respelling.needed_by_operands(op):
        p.met(change)
    if hook := hooks.after_reading.get(spec.name):
        hook(p, op)
    _write_generic(p, current, p.location())
    p.open_ops.pop()
    if spec.regions and not p.probing:
        p.is_new_signature[index] = _is_new(p, op)
    p.last_op = spec.name


def _is_new(p: OpParser, op: Form) -> bool:
    """Whether this is the first op with its signature. The line cache knows that of other ops."""
    attributes = _NAMES.sub("@", dictionary_text(op.attributes))
    signature = (op.spec, attributes, len(op.successors), *op.operand_types(), None)
    count = len(p.signatures)
    p.signatures.add((*signature, *op.result_types()))
    return len(p.signatures) > count


def _read_generic(p: OpParser, op: Form) -> None:
    spec = op.spec
    values = p.listed("(", p.value, ")")
    if p.at("["):
        op.successors = p.listed("[", p.successor, "]")
    has_own = spec.attributes or "segments" in spec.traits
    if p.at("<") and p.properties(op) and not has_own:
        p.op_error(op, "does not support properties")
    regions = p.open_ops[-1].gaps
    if p.at("("):
        p.listed("(", lambda: p.region_at(len(regions)), ")")
    if p.at("{"):
        op.attributes = p.dictionary({}) | op.attributes
    p.expect(":")
    start = p.pos
    signature = p.type_of_class(Function, "expected function type")
    p.check_count(values, signature.inputs, start)
    if len(regions) != len(spec.regions):
        p.op_error(op, f"requires {len(spec.regions)} regions, but has {len(regions)}")
    sizes = _operand_groups(p, op, len(values))
    if hook := hooks.generic_layout.get(spec.name):
        sizes = hook(p, sizes)
    op.set_operands(sizes, values, signature.inputs)
    p.assign_results(op, signature.results)


def _operand_groups(p: OpParser, op: Form, count: int) -> dict[str, int]:
    spec = op.spec
    if "segments" not in spec.traits:
        if (sizes := group_sizes(spec.operands, count)) is None:
            p.op_error(op, count_message("operand", spec, count))
        return dict(zip(spec.operands, sizes, strict=True))
    text = op.attributes.get(SEGMENTS) or op.attributes.pop("operand_segment_sizes", "")
    if not text and "segments-on-main" in spec.traits:
        return {spec.operands_22[0]: count}
    if not re.fullmatch(r"array<\s*i32\s*(:\s*\d{1,9}(\s*,\s*\d{1,9})*\s*)?>", text):
        p.op_error(op, f"requires dense i32 array attribute '{SEGMENTS}'")
    sizes = [int(size) for size in re.findall(r"\b\d+", text)]
    is_main = len(sizes) == len(spec.operands) != len(spec.operands_22)
    groups = list(spec.operands) if is_main else spec.operands_22
    if problem := segments_problem(sizes, len(groups), count):
        p.op_error(op, problem)
    if is_main:
        p.met(MAIN)
    return dict(zip(groups, sizes, strict=True))


def _write_generic(p: OpParser, current: OpenOp, location: str) -> None:
    op, spec, pieces = current.form, current.form.spec, p.out.pieces
    for group in spec.operands:
        p.check_count(op.operands[group], op.types[group], current.start)
    values, types = op.all_operands(), op.operand_types()
    p.mention(values)
    for value, type in zip(values, types, strict=True) if p.first_use_types else ():
        if value in p.first_use_types and p.first_use_types[value] is None:
            p.first_use_types[value] = type
    text = f'"{spec.name}"({", ".join(values)})'
    if op.successors:
        text += f"[{', '.join(op.successors)}]"
    # MLIR would take an unregistered op with one region for a symbol table.
    for index in range(max(len(spec.regions), 2) if spec.regions else 0):
        text += ", " if index else " ("
        if index in current.gaps:
            pieces[current.gaps[index]], text = text, ""
        else:
            text += "{}"
    inputs, results = (", ".join(map(p.spell, side)) for side in (types, op.result_types()))
    closer = ")" if spec.regions else ""
    pieces.append(f"{text}{closer}{p.generic_attributes(op)} : ({inputs}) -> ({results}){location}")
