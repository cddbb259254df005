"""The result types of a new op, where they follow from its operands and attributes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from mlir import ir

from flang_passes.dialects import types
from flang_passes.dialects.ods.attribute_values import TYPED_CONSTANTS, AnyType, to_type
from flang_passes.dialects.ods.spec import OpSpec
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.types import I1, I32, I64, INDEX, LLVM_PTR, Type
from flang_passes.ir import Value
from flang_passes.ir.errors import EditError


class _Parts:
    """What a new op is made of."""

    def __init__(
        self, operands: dict[str, list[Value]], attributes: Mapping[str, Any], context: ir.Context
    ) -> None:
        self.operands, self.attributes, self.context = operands, attributes, context

    @property
    def first(self) -> Type:
        """The type of the first operand."""
        return type_of(next(iter(self.operands.values()))[0])

    @property
    def in_type(self) -> Type:
        given = self.attributes["in_type"]
        return type_of(given.value if isinstance(given, ir.TypeAttr) else self.native(given))

    def native(self, type: AnyType) -> ir.Type:
        return to_type(type, self.context)

    def count(self, group: str) -> int:
        return len(self.operands[group])


def _inside(type: Type) -> Type | None:
    return type.element if isinstance(type, types.Wrapper) else None


def _truth(op: _Parts) -> AnyType:
    """A comparison of vectors gives a vector."""
    compared = op.native(op.first)
    if isinstance(compared, ir.VectorType):
        return str(compared).removesuffix(f"{compared.element_type}>") + "i1>"
    return I1


def _embox(op: _Parts) -> Type | None:
    """A slice can change the rank, and a source descriptor makes the result polymorphic."""
    if op.count("slice") or op.count("sourceBox") or not isinstance(op.first, types.Pointer):
        return None
    held = op.first.element if op.first.name == "!fir.ref" else op.first
    return types.Box("!fir.box", held, op.first.volatile)


def _box_addr(op: _Parts) -> Type | None:
    box = op.first
    return types.address_type(box) if isinstance(box, types.Box) and not box.volatile else None


def _array_coor(op: _Parts) -> Type | None:
    """A slice can select a component."""
    if op.count("slice") or not isinstance(array := op.first, types.Wrapper):
        return None
    return types.Pointer("!fir.ref", types.element_type(types.unwrap_ref(array)), array.volatile)


def _unboxchar(op: _Parts) -> list[AnyType] | None:
    if not isinstance(boxchar := op.first, types.Numbered):
        return None
    return [types.reference_to(types.Character(boxchar.number, None)), INDEX]


def _memref_element(op: _Parts) -> ir.Type | None:
    memref = op.native(op.first)
    return memref.element_type if isinstance(memref, ir.MemRefType) else None


_Rule = Callable[[_Parts], "AnyType | list[AnyType] | None"]
# What the .td files leave to C++. A rule gives None for operands that it cannot tell from.
_RULES_BY_OPS: dict[str, _Rule] = {
    "arith.cmpi arith.cmpf math.isfinite math.isinf math.isnan math.isnormal": _truth,
    "llvm.icmp llvm.fcmp": _truth,
    "fir.cmpc fir.is_present fir.box_isalloc fir.box_isarray fir.box_isptr": lambda op: I1,
    "fir.alloca": lambda op: types.reference_to(op.in_type),
    "fir.allocmem": lambda op: types.heap_of(op.in_type),
    "fir.type_desc": lambda op: types.Wrapper("!fir.tdesc", op.in_type),
    "fir.field_index": lambda op: types.Plain("!fir.field"),
    "fir.shape": lambda op: types.Numbered("!fir.shape", op.count("extents")),
    "fir.shift": lambda op: types.Numbered("!fir.shift", op.count("origins")),
    "fir.shape_shift": lambda op: types.Numbered("!fir.shapeshift", op.count("pairs") // 2),
    "fir.slice": lambda op: types.Numbered("!fir.slice", op.count("triples") // 3),
    "fir.embox": _embox,
    "fir.box_addr": _box_addr,
    "fir.box_dims": lambda op: [INDEX] * 3,
    "fir.box_elesize fir.box_total_elements fir.boxchar_len": lambda op: INDEX,
    "fir.array_coor": _array_coor,
    "fir.unboxchar": _unboxchar,
    "fir.load complex.abs complex.angle complex.re complex.im": lambda op: _inside(op.first),
    "fir.declare fir.insert_value fir.insert_on_range omp.map.info": lambda op: op.first,
    "complex.create": lambda op: types.Wrapper("complex", op.first),
    "memref.load": _memref_element,
    "llvm.alloca llvm.mlir.addressof llvm.intr.stacksave cuf.register_module": lambda op: LLVM_PTR,
    "llvm.getelementptr": lambda op: op.first,
}
_RULES = {name: rule for names, rule in _RULES_BY_OPS.items() for name in names.split()}
_WIDE_REGISTERS = ("clock64", "globaltimer")


def _rule_of(spec: OpSpec) -> _Rule | None:
    if "accVar" in spec.results:  # A data clause of OpenACC.
        return lambda op: op.first
    if spec.name.startswith("nvvm.read.ptx.sreg."):
        return lambda op: I64 if spec.name.endswith(_WIDE_REGISTERS) else I32
    if spec.name in TYPED_CONSTANTS:
        return lambda op: getattr(op.attributes.get("value"), "type", None)
    return _RULES.get(spec.name)


def infer_result_types(
    spec: OpSpec, groups: list[list[Value]], attributes: Mapping[str, Any], context: ir.Context
) -> list[ir.Type]:
    """The results of an op that was given none. Those that it may go without are left out."""
    operands = dict(zip(spec.operands, groups, strict=True))
    lacks_type = "in_type" in spec.attributes and attributes.get("in_type") is None
    rule = None if lacks_type else _rule_of(spec)
    if rule and (ruled := rule(_Parts(operands, attributes, context))) is not None:
        return [to_type(type, context) for type in (ruled if isinstance(ruled, list) else [ruled])]
    found = []
    for result in spec.results.values():
        if result.arity:
            continue
        alike = spec.matching if result.name in spec.matching else []
        models = spec.operands if "same-types" in spec.traits else alike
        values = [value for name in models for value in operands.get(name, ())]
        if not values and not result.constraint.implied:
            raise EditError(f"'{spec.name}' needs the type of its result '{result.name}'")
        found.append(values[0].type if values else to_type(result.constraint.implied, context))
    return found
