"""Copies of a recipe's regions, made for one `private`, `firstprivate` or `reduction` clause."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes import acc, arith, fir, fortran, sources
from flang_passes import Builder, InvalidOperation, IRMapping, Value
from flang_passes import clone, defining_op, enclosing, entry_block, enum_attribute, exits
from flang_passes import get_attribute, has_uses, ops_in, regions, runs_to_its_end, set_attribute
from flang_passes import to_type, type_of, walk
from flang_passes.openacc.utils.misbound_uses import original_of
from flang_passes.openacc.utils.recipe_clauses import recipe_of
from flang_passes.openacc.utils.regions import copy_to_execute_region, yielded_types

_VAR_NAME = "acc.var_name"
_PLACEHOLDER = "<acc.varname.placeholder>"


class RecipeUse:
    """A recipe as it applies to a clause. Making one checks that they fit, and changes nothing.

    A `part` is a region of the recipe: `init`, `copy`, `combiner` or `destroy`.
    """

    def __init__(self, clause: acc.RecipeClause) -> None:
        if enclosing(clause, acc.Recipe):
            raise InvalidOperation(clause, "cannot be materialized inside a recipe")
        if not (recipe := recipe_of(clause)) or recipe.name != f"{clause.name}.recipe":
            needed = f"'{clause.name}.recipe' for {fir.describe(clause.result)}"
            raise InvalidOperation(clause, f"needs an {needed}")
        self.clause = clause
        self.recipe = recipe
        self.type = to_type(recipe.type, recipe.context)
        self.name = _var_name(clause.operation) or clause.name_
        self._regions = {
            name.removesuffix("Region"): region
            for name, region in zip(recipe.spec.regions, regions(recipe), strict=True)
            if entry_block(region) is not None
        }
        self._is_target = _is_target(original_of(clause))
        self._rank = len(clause.bounds)
        self._yielded = self._check_exits()
        for part in self._regions:
            self._check_parameters(part)
        self._check_conversion(clause.var.type, self.type)
        self._check_conversion(self._yielded[0], self.type)
        if has_uses(clause.result):
            self._check_conversion(self.type, clause.result.type)

    def has(self, part: str) -> bool:
        return part in self._regions

    def reads_original(self, *parts: str) -> bool:
        return any(has_uses(self._parameters(part)[0]) for part in parts if self.has(part))

    def _parameters(self, part: str) -> list[Value]:
        return list(self._regions[part].blocks[0].arguments)

    def _refuse(self, problem: str) -> InvalidOperation:
        subject = f"cannot use recipe '{self.recipe.sym_name}'"
        return InvalidOperation(self.clause, f"{subject}: {problem}")

    def _check_exits(self) -> list[ir.Type]:
        yielded = {}
        for part, region in self._regions.items():
            kinds = {tuple(yielded_types(end)) for end in exits(region)}
            if len(kinds) != 1:
                raise self._refuse(f"its {part} region must end, and always yield the same types")
            yielded[part] = list(kinds.pop())
        if not yielded["init"]:
            raise self._refuse("its init region must yield the private copy")
        if len(yielded["init"]) > 1 and self.has("combiner"):
            raise self._refuse("the init region of a reduction must yield only one value")
        return yielded["init"]

    def _types_before_bounds(self, part: str) -> list[ir.Type]:
        """The types of a region's first arguments: original, copy, and init's other results."""
        if part == "init":
            return [self.type]
        both, more = [self.type, self.type], self._yielded[1:]
        wanted = [parameter.type for parameter in self._parameters(part)[2:]]
        takes_more = wanted[: len(more)] == more and len(wanted) not in (self._rank, 3 * self._rank)
        return both + more if part == "destroy" or takes_more else both

    def _check_parameters(self, part: str) -> None:
        wanted = [parameter.type for parameter in self._parameters(part)]
        leading = self._types_before_bounds(part)
        if wanted[: len(leading)] != leading:
            listed = ", ".join(map(str, leading))
            raise self._refuse(f"its {part} region must begin with arguments of types ({listed})")
        rest = wanted[len(leading) :]
        if rest == [value.type for value in self.clause.bounds] or not rest:
            return
        if len(rest) % 3:
            problem = "not yet implemented: privatization of array section with extents"
            raise InvalidOperation(self.recipe, problem, prefix=False)
        if len(rest) != 3 * self._rank:
            raise self._refuse(f"its {part} region takes {len(rest) // 3} bounds, not {self._rank}")
        if not all(isinstance(type, ir.IntegerType | ir.IndexType) for type in rest):
            raise self._refuse(f"its {part} region must take bounds as integers")

    def _check_conversion(self, source: ir.Type, target: ir.Type) -> None:
        if source != target and not fortran.can_adapt(type_of(source), type_of(target)):
            raise self._refuse(f"there is no conversion from '{source}' to '{target}'")

    def _bounds(self, parameters: Sequence[Value]) -> list[Value]:
        """The arguments for the parameters that describe a section."""
        bounds = self.clause.bounds
        if len(parameters) != 3 * len(bounds):
            return bounds[: len(parameters)]
        builder = Builder.before(self.clause)
        values = [value for bound in bounds for value in _triple(builder, bound)]
        return [
            fortran.convert_integer(builder, value, parameter.type)
            for value, parameter in zip(values, parameters, strict=True)
        ]

    def inline(self, part: str, builder: Builder, original: Value, *made: Value) -> list[Value]:
        """Insert a region, and give what it yields. `made` is what the init region gave."""
        builder = builder.at(self.clause.location)
        region, parameters = self._regions[part], self._parameters(part)
        if has_uses(parameters[0]):
            original = fortran.adapt(builder, original, self.type)
        arguments = [original, *made][: len(self._types_before_bounds(part))]
        arguments += self._bounds(parameters[len(arguments) :])
        mapping: IRMapping = dict(zip(parameters, arguments, strict=True))
        if runs_to_its_end(region):
            *body, end = ops_in(region.blocks[0])
            copies = [clone(op, builder.point, mapping) for op in body]
            results = [mapping[value] for value in end.operands]
        else:
            copies = [copy_to_execute_region(builder, region, exits(region), mapping)]
            results = list(copies[0].results)
        for op in (inner for copy in copies for inner in walk(copy)):
            op.location = builder.location
            if _VAR_NAME in op.attributes and _var_name(op) == _PLACEHOLDER:
                set_attribute(op, _VAR_NAME, None)
                self.give_name(op)
            if self._is_target and (declare := fir.AnyDeclare.of(op)) is not None:
                # The body's declare says so. Flang would take the two for different memory.
                declare.fortran_attrs = {*(declare.fortran_attrs or ()), "target"}
        if part == "init":
            results[0] = fortran.adapt(builder, results[0], self.type)
        return results

    def give_name(self, op: ir.Operation) -> None:
        """Mark an op with the variable's name, unless it has a name of its own."""
        if self.name and _VAR_NAME not in op.attributes and "varType" not in op.attributes:
            set_attribute(op, _VAR_NAME, enum_attribute(_VAR_NAME, self.name))


def _is_target(variable: Value) -> bool:
    """Whether it is, or is part of, a variable with the `target` or the `pointer` attribute."""
    declares = (defining_op(value, fir.AnyDeclare) for value in sources.trace(variable))
    return any({"target", "pointer"} & {*(op.fortran_attrs or ())} for op in declares if op)


def _var_name(op: ir.Operation) -> str | None:
    marker = get_attribute(op, _VAR_NAME)
    return marker.value if getattr(marker, "name", None) == _VAR_NAME else None


def _triple(builder: Builder, bound: Value) -> list[Value]:
    """The lower bound, the upper bound and the stride of one dimension of a section."""
    op = defining_op(bound, acc.Bounds)
    lower = (op and op.lowerbound) or acc.GetLowerbound.create(builder, bound).result
    upper = (op and op.upperbound) or acc.GetUpperbound.create(builder, bound).result
    if op and op.stride_in_bytes:
        # A recipe steps through indices. A stride in bytes is that from one index to the next.
        return [lower, upper, arith.constant(builder, 1)]
    return [lower, upper, (op and op.stride) or acc.GetStride.create(builder, bound).result]
