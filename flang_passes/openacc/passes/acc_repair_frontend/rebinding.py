"""Making the body of a construct use the private copies of its clauses."""

from __future__ import annotations

from functools import reduce

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types
from flang_passes import AnyOp, Builder, IRMapping, Value
from flang_passes import clone, defining_op, erase, has_uses, is_erased, is_inside, operands_first
from flang_passes import replace_uses, set_attribute, type_of, users
from flang_passes.openacc.utils.misbound_uses import MisboundUse, RangeTest


def rebind(uses: list[MisboundUse]) -> None:
    copies: dict[tuple[acc.RecipeClause, acc.PrivatizingConstruct], _Copy] = {}
    maybe_unused: list[tuple[ir.Operation | None, AnyOp]] = []
    # An op's record is rebound before its component is split off.
    for use in sorted(uses, key=lambda use: use.selects_component):
        user, original = use.op, use.value
        if use.selects_component:
            original = _split_off_component(hlfir.Designate(user), use.choices[0].clause)
        chosen = original
        for clause, construct, tests in reversed(use.choices):
            if (clause, construct) not in copies:
                copies[clause, construct] = _Copy(clause, construct)
            form = copies[clause, construct].in_form_of(original)
            chosen = _select(Builder.before(user), tests, form, chosen) if tests else form
        replace_uses(original, chosen, within=[user])
        maybe_unused.append((defining_op(original), use.choices[-1].construct))
    for clause, construct in copies:
        forms = operands_first([clause.result], _forms_of)
        maybe_unused += [(defining_op(form), construct) for form in forms]
    for op, around in maybe_unused:
        _erase_if_unused(op, around)


def _split_off_component(part: hlfir.Designate, clause: acc.RecipeClause) -> Value:
    """Turn `record%array(i)` into two ops, and give `record%array`."""
    array = hlfir.Designate.create(
        Builder.before(part),
        part.memref,
        shape=part.component_shape,
        component=part.component,
        is_triplet=[],
        result_type=clause.var.type,
    )
    part.memref, part.component, part.component_shape = array.result, None, None
    return array.result


def _select(builder: Builder, tests: list[RangeTest], inside: Value, outside: Value) -> Value:
    math, conditions = fortran.Arithmetic(builder), []
    for subscript, lower, upper in tests:
        position = math.value(math.subtract(subscript.index, subscript.origin))
        conditions.append(arith.compare(builder, "sge", position, math.value(lower)))
        conditions.append(arith.compare(builder, "sle", position, math.value(upper)))
    holds = reduce(lambda a, b: arith.Andi.create(builder, a, b).result, conditions)
    return arith.Select.create(builder, holds, inside, outside).result


class _Copy:
    """The private copy of one clause, in each form that the body uses: declared, boxed, loaded."""

    def __init__(self, clause: acc.RecipeClause, construct: acc.PrivatizingConstruct) -> None:
        self._clause, self._construct = clause, construct
        self._start = Builder.at_start(construct.entry_block, clause.location)
        self._forms: IRMapping = {}

    def in_form_of(self, original: Value) -> Value:
        for value in operands_first([original], self._missing_source):
            if value not in self._forms:
                self._derive_from_copy(value)
        return self._forms[original]

    def _missing_source(self, value: Value) -> list[Value]:
        op = None if value in self._forms else defining_op(value)
        source = None if op is None else memory.viewed_variable(op)
        return [] if source is None else [source]

    def _derive_from_copy(self, value: Value) -> None:
        """Repeat on the copy, at the same point, the op that derived a value from the original."""
        op, copy = defining_op(value), self._clause.result
        builder = Builder.after(op) if op and is_inside(op, self._construct) else self._start
        part = hlfir.Designate.of(op)
        if (declare := fir.AnyDeclare.of(op)) is not None:
            address = fortran.adapt(builder, copy, declare.memref.type)
            new_declare = clone(declare, builder.point, {declare.memref: address})
            # The copy is neither a dummy argument nor a part of the original's storage.
            new_declare.dummy_scope = new_declare.storage = new_declare.dummy_arg_no = None
            set_attribute(new_declare, "storage_offset", None)
            set_attribute(new_declare, "acc.declare", None)
            self._forms.update(zip(declare.results, new_declare.results, strict=True))
        elif op is not None and memory.viewed_variable(op) is not None:
            clone(op, builder.point, self._forms)
        elif part is not None and part.shape is not None and isinstance(type_of(value), types.Box):
            self._forms[value] = self._declare_component(builder, part)
        else:
            self._forms[value] = fortran.adapt(builder, copy, value.type)

    def _declare_component(self, builder: Builder, part: hlfir.Designate) -> Value:
        """In HLFIR the lower bounds of a component are in its shape, and not in its descriptor."""
        box = part.result.type
        address = types.reference_to(types.unwrap_ref(type_of(box)))
        storage = fir.BoxAddr.create(builder, self._clause.result, result_type=address).result
        name = self._clause.name_ or ""
        return hlfir.Declare.create(
            builder,
            storage,
            part.shape,
            part.typeparams,
            uniq_name=name,
            result_types=[box, address],
        ).results[0]


def _is_form(op: AnyOp) -> bool:
    return fir.AnyDeclare.of(op) is not None or memory.viewed_variable(op) is not None


def _forms_of(value: Value) -> list[Value]:
    return [result for op in users(value) if _is_form(op) for result in op.results]


def _erase_if_unused(op: ir.Operation | None, construct: AnyOp) -> None:
    """Erase a form of a variable that a construct no longer uses, and those it was made from."""
    while op is not None and not is_erased(op) and is_inside(op, construct):
        is_part = op.name in ("hlfir.designate", "fir.coordinate_of")
        if any(map(has_uses, op.results)) or not (is_part or _is_form(op)):
            return
        source = defining_op(memory.viewed_variable(op) or op.operands[0])
        erase(op)
        op = source
