"""Copies of a recipe's regions, made for one `private`, `firstprivate` or `reduction` clause."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from flang_passes.dialects import fir, ops, types
from flang_passes.dialects.attributes import attribute_of, enum_attribute
from flang_passes.dialects.build import Builder, set_attribute, to_type
from flang_passes.dialects.type_parser import type_of
from flang_passes.ir import Value, editing
from flang_passes.ir.cloning import Mapping, clone
from flang_passes.ir.errors import InvalidOperation
from flang_passes.ir.symbols import string_attribute, symbol_name
from flang_passes.ir.traversal import defining_op, entry_block, has_uses, ops_in, walk
from flang_passes.openacc import arithmetic
from flang_passes.openacc.regions import copy_to_execute_region, exits, is_straight, yielded_types

_VAR_NAME = "acc.var_name"
_PLACEHOLDER = "<acc.varname.placeholder>"
_TRIPLE = ("lowerbound", "upperbound", "stride")


class Instance:
    """A recipe as it applies to a clause. Making one checks that they fit, and changes nothing."""

    def __init__(self, clause: ir.Operation, recipe: ir.Operation) -> None:
        self.clause = clause
        self.recipe = recipe
        self.type = ir.TypeAttr(recipe.attributes["type"]).value
        self.name = _var_name(clause) or string_attribute(clause, "name")
        self._regions = {
            name.removesuffix("Region"): region
            for name, region in zip(ops.spec_of(recipe).regions, ops.regions(recipe), strict=True)
            if entry_block(region) is not None
        }
        self._rank = len(ops.operands(clause, "bounds"))
        self._yielded = self._check_exits()
        for part in self._regions:
            self._check_parameters(part)
        self._check_conversion(ops.operand(clause, "var").type, self.type)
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
        subject = f"cannot use recipe '{symbol_name(self.recipe)}'"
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

    def _leading(self, part: str) -> list[ir.Type]:
        """The types of what a region is given ahead of the bounds."""
        if part == "init":
            return [self.type]
        both, more = [self.type, self.type], self._yielded[1:]
        wanted = [parameter.type for parameter in self._parameters(part)[2:]]
        takes_more = wanted[: len(more)] == more and len(wanted) not in (self._rank, 3 * self._rank)
        return both + more if part == "destroy" or takes_more else both

    def _check_parameters(self, part: str) -> None:
        wanted, leading = (
            [parameter.type for parameter in self._parameters(part)],
            self._leading(part),
        )
        if wanted[: len(leading)] != leading:
            listed = ", ".join(map(str, leading))
            raise self._refuse(f"its {part} region must begin with arguments of types ({listed})")
        rest = wanted[len(leading) :]
        if rest == [value.type for value in ops.operands(self.clause, "bounds")] or not rest:
            return
        if len(rest) % 3:
            problem = "not yet implemented: privatization of array section with extents"
            raise InvalidOperation(self.recipe, problem, prefix=False)
        if len(rest) != 3 * self._rank:
            raise self._refuse(f"its {part} region takes {len(rest) // 3} bounds, not {self._rank}")
        if not all(isinstance(type, ir.IntegerType | ir.IndexType) for type in rest):
            raise self._refuse(f"its {part} region must take bounds as integers")

    def _check_conversion(self, source: ir.Type, target: ir.Type) -> None:
        if source != target and not _is_convertible(type_of(source), type_of(target)):
            raise self._refuse(f"there is no conversion from '{source}' to '{target}'")

    def _bounds(self, parameters: Sequence[Value]) -> list[Value]:
        """The arguments for the parameters that describe a section."""
        bounds = ops.operands(self.clause, "bounds")
        if len(parameters) != 3 * len(bounds):
            return bounds[: len(parameters)]
        builder = Builder.before(self.clause)
        values = [_bound_part(builder, bound, name) for bound in bounds for name in _TRIPLE]
        return [
            arithmetic.convert(builder, value, parameter.type)
            for value, parameter in zip(values, parameters, strict=True)
        ]

    def inline(self, part: str, builder: Builder, original: Value, *made: Value) -> list[Value]:
        """Insert a region, and give what it yields. `made` is what the init region gave."""
        builder = builder.at(self.clause.location)
        region, parameters = self._regions[part], self._parameters(part)
        if has_uses(parameters[0]):
            original = adapt(builder, original, self.type)
        arguments = [original, *made][: len(self._leading(part))]
        arguments += self._bounds(parameters[len(arguments) :])
        mapping: Mapping = dict(zip(parameters, arguments, strict=True))
        if is_straight(region):
            *body, end = ops_in(region.blocks[0])
            copies = [clone(op, builder.point, mapping) for op in body]
            results = [mapping[value] for value in end.operands]
        else:
            copies = [copy_to_execute_region(builder, region, exits(region), mapping)]
            results = list(copies[0].results)
        for op in (inner for copy in copies for inner in walk(copy)):
            op.location = builder.location
            if _VAR_NAME in op.attributes and _var_name(op) == _PLACEHOLDER:
                editing.set_attribute(op, _VAR_NAME, None)
                self.give_name(op)
        if part == "init":
            results[0] = adapt(builder, results[0], self.type)
        return results

    def give_name(self, op: ir.Operation) -> None:
        """Mark an op with the variable's name, unless it has a name of its own."""
        if self.name and _VAR_NAME not in op.attributes and "varType" not in op.attributes:
            set_attribute(op, _VAR_NAME, enum_attribute(_VAR_NAME, self.name))


def _var_name(op: ir.Operation) -> str | None:
    native = op.attributes.get(_VAR_NAME)
    attribute = None if native is None else attribute_of(native)
    return attribute.value if attribute is not None and attribute.name == _VAR_NAME else None


def _bound_part(builder: Builder, bound: Value, name: str) -> Value:
    if (op := defining_op(bound, "acc.bounds")) is not None:
        # A recipe steps through indices. A stride in bytes is that from one index to the next.
        if name == "stride" and ir.BoolAttr(op.attributes["strideInBytes"]).value:
            return arithmetic.Arithmetic(builder).value(1)
        if (value := ops.optional_operand(op, name)) is not None:
            return value
    return builder.create(f"acc.get_{name}", [bound], results=[types.INDEX]).result


def _is_convertible(source: types.Type, target: types.Type) -> bool:
    if isinstance(source, types.Box) or types.is_box_address(source):
        return isinstance(target, types.Box | types.Pointer)
    if not isinstance(source, types.Pointer):
        return False
    if isinstance(target, types.Box) or types.is_box_address(target):
        return not types.has_dynamic_size(source.element)
    return isinstance(target, types.Pointer)


def adapt(builder: Builder, variable: Value, type: ir.Type) -> Value:
    """A variable in another form: by address, by descriptor, or by the address of a descriptor.

    Flang 22 needs this. It types the recipe of a section after the section, and lets the recipe
    for a descriptor of fixed size yield a bare address.
    """
    source, target = type_of(variable), type_of(type)
    if variable.type == type or not _is_convertible(source, target):
        return variable
    if types.is_box_address(target) and not types.is_box_address(source):
        box = adapt(builder, variable, to_type(types.pointee(target), builder.context))
        variable = fir.alloca(builder, box.type)
        fir.store(builder, box, variable)
    elif types.is_box_address(source) and not types.is_box_address(target):
        return adapt(builder, fir.load(builder, variable), type)
    elif isinstance(target, types.Box) and isinstance(source, types.Pointer):
        box_type = types.Box("!fir.box", source.element)
        variable = builder.create("fir.embox", {"memref": variable}, results=[box_type]).result
    elif isinstance(source, types.Box) and isinstance(target, types.Pointer):
        address = types.reference_to(types.contents(source))
        variable = builder.create("fir.box_addr", [variable], results=[address]).result
    return fir.convert(builder, variable, type)
