"""Uses of an original variable inside a construct that has its own copy of it.

Flang 22 leaves these for `private`, `firstprivate` and `reduction`; see docs/flang-22-faults.md.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, types, value_bounds
from flang_passes import AnyOp, Value
from flang_passes import ancestors, defining_op, find, is_inside, users, walk
from flang_passes.openacc.utils.recipe_clauses import recipe_clauses_of

_INQUIRIES = ("fir.box_dims", "fir.box_elesize", "fir.is_present", "fir.is_contiguous_box")


class Subscript(NamedTuple):
    """The position `index - origin`, counted from 0 as `acc.bounds` counts."""

    index: Value
    origin: Value | int
    last: Value | None = None
    """The other end, if `index` is the start of a range."""


class RangeTest(NamedTuple):
    """Holds if the subscript is from `lower` to `upper`."""

    subscript: Subscript
    lower: Value
    upper: Value


class Choice(NamedTuple):
    """The use is meant for the copy of this clause, if all the tests hold at run time."""

    clause: acc.RecipeClause
    construct: acc.PrivatizingConstruct
    tests: list[RangeTest]


class MisboundUse(NamedTuple):
    op: ir.Operation
    value: Value
    choices: list[Choice]
    """The copies that may be meant. If the tests of none hold, the original is right."""
    is_ambiguous: bool
    """Whether it may span several sections of an array, which have a copy each."""
    selects_component: bool
    """Whether `value` is not the array but the record that has it, as in `record%array(i)`."""


def original_of(clause: acc.RecipeClause) -> Value:
    """The clause's variable, or the descriptor that bufferization has stored there."""
    slot = defining_op(clause.var, fir.Alloca)
    if slot is not None and isinstance(slot.in_type, types.Box) and slot.bindc_name is None:
        stores = users(clause.var, fir.Store)
        if len(stores) == 1:
            return stores[0].value
    return clause.var


def misbound_uses(root: AnyOp, places: memory.Places) -> list[MisboundUse]:
    """The uses of an original that should be uses of a copy, in the order of the text."""
    found: list[MisboundUse] = []
    for outermost in find(root, acc.PrivatizingConstruct, skip=(acc.PrivatizingConstruct,)):
        found += _Nest(outermost, places).uses()
    return found


class _Nest:
    """A compute construct or an orphaned loop, with the loops inside it."""

    def __init__(self, outermost: acc.PrivatizingConstruct, places: memory.Places) -> None:
        self._outermost, self._places = outermost, places
        self._clauses: dict[
            Value, dict[ir.Operation, list[tuple[acc.RecipeClause, memory.Place]]]
        ] = {}
        """By the variable at the root of the clause's place, and then by construct."""
        for construct in find(outermost, acc.PrivatizingConstruct):
            for clause in recipe_clauses_of(construct):
                place = places.of(original_of(clause))
                by_construct = self._clauses.setdefault(place.root, {})
                by_construct.setdefault(construct.operation, []).append((clause, place))

    def uses(self) -> Iterator[MisboundUse]:
        if not self._clauses:
            return
        for op in walk(self._outermost)[1:]:
            for value in dict.fromkeys(filter(memory.is_pointer_or_box, op.operands)):
                place = self._places.of(value)
                if place.root in self._clauses and not self._only_makes_another_view(op):
                    yield from self._check_use(op, value, place, selects_component=False)
                    part = hlfir.Designate.of(op)
                    if part is not None and part.component is not None and part.indices:
                        array = place.component(part.component)
                        yield from self._check_use(op, value, array, selects_component=True)

    def _only_makes_another_view(self, op: ir.Operation) -> bool:
        """Whether an op only gives the variable in another form, so that its users are checked."""
        if op.name == "fir.result" and op.parent is not None:
            op = op.parent
        if (declare := fir.AnyDeclare.of(op)) is not None:
            return self._places.of(declare.memref).awaits_declare
        if (select := arith.Select.of(op)) is not None:
            # A choice between a copy and the original, from an earlier repair.
            return isinstance(self._places.of(select.true_value).clause, acc.RecipeClause)
        return memory.viewed_variable(op) is not None

    def _check_use(
        self, op: ir.Operation, value: Value, place: memory.Place, *, selects_component: bool
    ) -> Iterator[MisboundUse]:
        choices: list[Choice] = []
        is_ambiguous = False
        for construct, clauses in self._copies_around(op, place):
            is_one_of_several = len(clauses) > 1
            for clause in clauses:
                tests = _tests(op, clause, test_all=is_one_of_several)
                is_decided = bool(choices) and not choices[-1].tests
                if tests is not None and not is_decided:
                    choices.append(Choice(clause, construct, tests))
            if is_one_of_several and any(choice.construct == construct for choice in choices):
                is_ambiguous |= not any(self._stays_in_section(op, clause) for clause in clauses)
        if choices and not (is_ambiguous and op.name in _INQUIRIES):
            yield MisboundUse(op, value, choices, is_ambiguous, selects_component)

    def _stays_in_section(self, op: ir.Operation, clause: acc.RecipeClause) -> bool:
        """Whether each range of elements that an op takes is surely within a clause's section."""
        if (subscripts := _first_subscripts(op, clause)) is None:
            return not clause.bounds
        return all(
            self._is_within(Subscript(end, subscript.origin), bounds)
            for subscript, bound in zip(subscripts, clause.bounds, strict=False)
            if subscript.last is not None and (bounds := defining_op(bound, acc.Bounds))
            for end in (subscript.index, subscript.last)
        )

    def _is_within(self, subscript: Subscript, bounds: acc.Bounds) -> bool:
        position = value_bounds.difference(_sum(subscript.index), _sum(subscript.origin))
        lower, upper = (_sum(value or 0) for value in (bounds.lowerbound, bounds.upperbound))
        gaps = self._known_gap(lower, position), self._known_gap(position, upper)
        return 0 in gaps or all(gap is not None and gap >= 0 for gap in gaps)

    def _known_gap(self, low: value_bounds.Sum, high: value_bounds.Sum) -> int | None:
        """`high - low`, if that is a constant. Two loads of one variable count as equal."""
        factors = self._places.by_variable(value_bounds.difference(high, low))
        constant = factors.pop(None, 0)
        return None if any(factors.values()) else constant

    def _copies_around(
        self, op: ir.Operation, place: memory.Place
    ) -> Iterator[tuple[acc.PrivatizingConstruct, list[acc.RecipeClause]]]:
        """The constructs around an op that copy this variable, up to the one whose copy it uses."""
        by_construct = self._clauses[place.root]
        for parent in ancestors(op):
            if (entries := by_construct.get(parent)) is None:
                continue
            source = place.clause
            if source is not None and (
                any(source == clause for clause, _ in entries) or is_inside(source, parent)
            ):
                return
            clauses = [clause for clause, other in entries if self._places.are_same(place, other)]
            if clauses and (construct := acc.PrivatizingConstruct.of(parent)) is not None:
                yield construct, clauses


def _tests(op: ir.Operation, clause: acc.RecipeClause, *, test_all: bool) -> list[RangeTest] | None:
    """What must hold for an op to be inside a clause's section. None if it is surely outside.

    A program may not leave a range that it names, so only single subscripts need a test, unless
    there are other sections to choose from.
    """
    tests: list[RangeTest] = []
    for subscript, bound in zip(_first_subscripts(op, clause) or (), clause.bounds, strict=False):
        bounds = defining_op(bound, acc.Bounds)
        if bounds is None or bounds.lowerbound is None or bounds.upperbound is None:
            continue
        position = value_bounds.difference(_sum(subscript.index), _sum(subscript.origin))
        lower, upper = _sum(bounds.lowerbound), _sum(bounds.upperbound)
        gaps = [
            value_bounds.constant_of(value_bounds.difference(*ends))
            for ends in ((position, lower), (upper, position))
        ]
        if any(gap is not None and gap < 0 for gap in gaps):
            return None
        if None in gaps and (test_all or lower == upper):
            tests.append(RangeTest(subscript, bounds.lowerbound, bounds.upperbound))
    return tests


def _sum(term: Value | int) -> value_bounds.Sum:
    return (
        {None: term} if isinstance(term, int) else value_bounds.linear_sum(term, as_subscript=True)
    )


def _first_subscripts(op: ir.Operation, clause: acc.RecipeClause) -> list[Subscript] | None:
    """The subscripts at which an op's element or section starts. None for the whole variable."""
    if (part := hlfir.Designate.of(op)) is not None:
        remaining = iter(part.indices)
        groups = [[next(remaining) for _ in range(3 if many else 1)] for many in part.is_triplet]
        starts = (defining_op(bound, acc.Bounds) for bound in clause.bounds)
        origins = [(bounds and bounds.start_idx) or 1 for bounds in starts]
        pairs = zip(groups, origins, strict=False)
        return [Subscript(group[0], origin, *group[1:2]) for group, origin in pairs] or None
    if (inner := acc.DataEntry.of(op)) is not None:
        sections = (defining_op(bound, acc.Bounds) for bound in inner.bounds)
        lowers = [bounds.lowerbound for bounds in sections if bounds and bounds.lowerbound]
        is_known = bool(lowers) and len(lowers) == len(inner.bounds)
        return [Subscript(lower, 0) for lower in lowers] if is_known else None
    if (element := fir.ArrayCoor.of(op)) is not None and element.slice is None:
        return _counted_from(element.shape, element.indices)
    box = fir.Embox.of(op) or fir.Rebox.of(op)
    if box is not None and box.slice and (section := defining_op(box.slice, fir.Slice)):
        # The end of a single subscript is undefined.
        lasts = [None if defining_op(end, fir.Undefined) else end for end in section.triples[1::3]]
        firsts = _counted_from(box.shape, section.triples[::3])
        return [first._replace(last=last) for first, last in zip(firsts, lasts, strict=False)]
    return None


def _counted_from(shape: Value | None, indices: list[Value]) -> list[Subscript]:
    origins: Sequence[Value | int] = fortran.read_shape(shape).lower_bounds or [1] * len(indices)
    return [Subscript(*pair) for pair in zip(indices, origins, strict=False)]
