"""What a new recipe must do for a clause, and whether one can be written."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from flang_passes import acc, type_of, types
from flang_passes.openacc.utils.reduction_values import can_reduce, rules_out_infinities

_MOST_ELEMENTS_ON_STACK = 1024


class RecipeRequest(NamedTuple):
    """All that a recipe depends on."""

    kind: str
    """The name of its op."""
    type: types.Type
    operator: str | None
    is_section: bool
    is_finite: bool
    """Whether a reduction must do without infinities."""

    @classmethod
    def for_clause(cls, clause: acc.RecipeClause, old: acc.Recipe) -> RecipeRequest | None:
        """None if no recipe can be written for the clause's variable."""
        operator = old.reduction_operator if isinstance(old, acc.ReductionRecipe) else None
        is_finite = operator is not None and rules_out_infinities(old)
        request = cls(old.name, type_of(clause.var), operator, bool(clause.bounds), is_finite)
        data, box = request.data, request.box
        has_shape = not isinstance(data, types.Array) or data.shape is not None
        is_plain = box.name == "!fir.box" if box else not types.has_dynamic_size(data)
        has_size = request.unknown_string or not types.has_dynamic_size(types.element_type(data))
        if not (has_shape and is_plain and has_size):
            return None
        if len(clause.bounds) not in (0, len(request.shape)):
            return None
        if types.has_allocatable_component(data):
            return None  # A load and a store would not copy its data.
        return (
            request if operator is None or can_reduce(operator, types.element_type(data)) else None
        )

    @property
    def box(self) -> types.Box | None:
        held = types.pointee(self.type)
        return held if isinstance(held, types.Box) else None

    @property
    def data(self) -> types.Type:
        return types.unwrap_ref(self.box or self.type)

    @property
    def shape(self) -> types.Shape:
        return (self.data.shape or ()) if isinstance(self.data, types.Array) else ()

    @property
    def unknown_string(self) -> types.Character | None:
        """The type of the elements, if they are strings whose length is only in the descriptor."""
        element = types.element_type(self.data)
        return element if isinstance(element, types.Character) and element.length is None else None

    @property
    def is_on_stack(self) -> bool:
        size = prod(extent or 0 for extent in self.shape)
        return self.box is None and size <= _MOST_ELEMENTS_ON_STACK

    @property
    def yields_storage(self) -> bool:
        """The body may point a pointer elsewhere, so its descriptor cannot say what to free."""
        is_pointer = self.box is not None and self.box.element.name == "!fir.ptr"
        return is_pointer and self.operator is None
