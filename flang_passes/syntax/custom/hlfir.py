"""HLFIR's designators and ordered assignments."""

from __future__ import annotations

from flang_passes.syntax.form import Form, dense_array, dense_items
from flang_passes.syntax.hooks import parses, prints
from flang_passes.syntax.parse.ops import OpParser
from flang_passes.syntax.print.writer import Writer

_END = "fir.end"


@parses("hlfir.DesignatorIndices")
def _parse_indices(p: OpParser, op: Form, indices: str, is_triplet: str) -> None:
    def subscript() -> bool:
        op.operands[indices].append(p.value())
        if triplet := p.accept(":"):
            op.operands[indices].append(p.value())
            p.expect(":")
            op.operands[indices].append(p.value())
        return triplet

    triplets = p.listed("(", subscript, ")") if p.at("(") else []
    op.attributes[is_triplet] = dense_array("i1", triplets)


@prints("hlfir.DesignatorIndices")
def _print_indices(w: Writer, op: Form, indices: str, is_triplet: str) -> None:
    values, subscripts = op.operands[indices], []
    for triplet in dense_items(op.attributes[is_triplet]):
        count = 3 if triplet else 1
        subscripts.append(":".join([values[index] for index in range(count)]))
        values = values[count:]
    if values:
        raise ValueError("more indices than subscripts")
    if subscripts:
        w.write(f"({', '.join(subscripts)})")


@parses("hlfir.DesignatorComplexPart")
def _parse_part(p: OpParser, op: Form, name: str) -> None:
    if p.at("imag") or p.at("real"):
        op.attributes[name] = "true" if p.word() == "imag" else "false"


@prints("hlfir.DesignatorComplexPart")
def _print_part(w: Writer, op: Form, name: str) -> None:
    if op.has(name):
        w.write("imag" if op.attributes[name] == "true" else "real")


@prints("hlfir.AssignmentMaskOpBody")
def _print_body(w: Writer, op: Form, name: str) -> None:
    body = op.regions[name]
    w.region(body, arguments=False, terminator=not body.ends_with(_END))


@parses("hlfir.YieldOpCleanup")
def _parse_cleanup(p: OpParser, op: Form, name: str) -> None:
    if p.accept("cleanup"):
        p.region(op, name, terminator=_END, located=False)


@prints("hlfir.YieldOpCleanup")
def _print_cleanup(w: Writer, op: Form, name: str) -> None:
    if op.has(name):
        w.write("cleanup ")
        _print_body(w, op, name)


@parses("hlfir.AssignmentMaskOpBody")
def _parse_masked(p: OpParser, op: Form, name: str) -> None:
    p.region(op, name, terminator=_END, located=False)


@parses("hlfir.ForallOpBody")
def _parse_forall(p: OpParser, op: Form, name: str) -> None:
    p.region(op, name, [p.enclosed("(", p.argument, ")")], terminator=_END, located=False)


@prints("hlfir.ForallOpBody")
def _print_forall(w: Writer, op: Form, name: str) -> None:
    (index,) = op.regions[name].arguments
    w.write(f" ({index.name}: {index.type}) ")
    _print_body(w, op, name)


@parses("hlfir.region_assign")
def _parse_assign(p: OpParser, op: Form) -> None:
    p.region(op, "rhs_region")
    p.expect("to")
    p.region(op, "lhs_region")
    if p.accept("user_defined_assign"):
        right = p.enclosed("(", p.argument, ")")
        p.expect("to")
        arguments = [right, p.enclosed("(", p.argument, ")")]
        p.region(op, "user_defined_assignment", arguments, terminator=_END)


@prints("hlfir.region_assign")
def _print_assign(w: Writer, op: Form) -> None:
    for keyword, name in (" ", "rhs_region"), (" to ", "lhs_region"):
        w.write(keyword)
        w.region(op.regions[name], arguments=False)
    if body := op.regions["user_defined_assignment"]:
        right, left = (f"({argument.name}: {argument.type})" for argument in body.arguments)
        w.write(f" user_defined_assign  {right} to {left} ")
        _print_body(w, op, "user_defined_assignment")
