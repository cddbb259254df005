"""What may be asked of a type: the tests that the tables' constraints are made of."""

from __future__ import annotations

import re
from collections.abc import Callable

from flang_passes.dialects.ods.spec import Constraint
from flang_passes.dialects.types import (
    I1,
    I32,
    I64,
    NONE,
    Array,
    Box,
    Character,
    Expr,
    Float,
    Integer,
    Numbered,
    Plain,
    Pointer,
    Record,
    Tuple,
    Type,
    Wrapper,
    element_type,
    is_box_address,
    is_trivial,
    pointee,
    unwrap_ref,
)


def is_pointer_like(type: Type) -> bool:
    """Whether OpenACC takes it for an address."""
    return isinstance(type, Pointer) or type.name in ("!llvm.ptr", "memref", "!acc.private_type")


def is_mappable(type: Type) -> bool:
    """Whether OpenACC can copy and privatize it without a recipe."""
    return isinstance(type, Box | Pointer) and type.name != "!fir.llvm_ptr"


def is_omp_pointer_like(type: Type) -> bool:
    return isinstance(type, Pointer) or type.name == "!llvm.ptr" or is_ranked_memref(type)


def is_ranked_memref(type: Type) -> bool:
    return isinstance(type, Plain) and type.name == "memref" and not type.body.startswith("<*")


def is_integer(type: Type) -> bool:
    return type.name in ("integer", "index", "!fir.int")


def is_complex(type: Type) -> bool:
    return isinstance(type, Wrapper) and type.name == "complex" and isinstance(type.element, Float)


def is_numerical(type: Type) -> bool:
    return is_integer(type) or isinstance(type, Float) or is_complex(type)


def is_logical(type: Type) -> bool:
    return type.name == "!fir.logical"


def is_polymorphic(type: Type) -> bool:
    """Whether it is a `class(...)` or a `type(*)`."""
    if isinstance(type, Expr):
        return type.polymorphic
    in_memory = isinstance(type, Box | Pointer)
    return pointee(type).name == "!fir.class" or (in_memory and element_of(type) == NONE)


def is_assumed_rank_box(type: Type) -> bool:
    return (
        isinstance(type, Box) and isinstance(inner := unwrap_ref(type), Array) and not inner.shape
    )


def entity_of(type: Type) -> Type:
    """The Fortran array or scalar behind an address, a descriptor or an expression."""
    type = unwrap_ref(pointee(type))
    if isinstance(type, Expr):
        return Array(type.shape, type.element) if type.shape else type.element
    if isinstance(type, Numbered) and type.name == "!fir.boxchar":
        return Character(type.number, None)
    return type


def element_of(type: Type) -> Type:
    return element_type(entity_of(type))


def rank_of(type: Type) -> int:
    """The rank of an entity or of a shape, shift or slice. 0 for an assumed rank."""
    if isinstance(type, Numbered) and type.name.startswith("!fir.s"):
        return type.number
    entity = entity_of(type)
    return len(entity.shape or ()) if isinstance(entity, Array) else 0


def extents_agree(first: Type, second: Type) -> bool:
    """Whether two entities of one rank have the same extents, wherever both are known."""
    shapes = [
        each.shape or () for each in map(entity_of, (first, second)) if isinstance(each, Array)
    ]
    return all(len({*extents} - {None}) < 2 for extents in zip(*shapes, strict=False))


def _has_fixed_size(type: Type) -> bool:
    """Unlike `types.has_dynamic_size`, a length parameter that no field depends on is fine."""
    pending, seen = [type], set()
    while pending:
        type = pending.pop()
        if isinstance(type, Array) and (type.shape is None or None in type.shape):
            return False
        type = element_type(type)
        if isinstance(type, Character) and type.length is None:
            return False
        if isinstance(type, Record) and type.parameters and type not in seen:
            seen.add(type)
            pending += [field for _, field in type.fields]
    return True


def is_hlfir_variable(type: Type) -> bool:
    """Whether HLFIR can use it as a variable: its shape and length are known from it alone."""
    if isinstance(type, Pointer):
        return type.name != "!fir.llvm_ptr" and _has_fixed_size(type.element)
    return isinstance(type, Box) or type.name in ("!fir.boxchar", "!fir.vector")


def is_value(type: Type) -> bool:
    if isinstance(type, Tuple) and len(type.members) == 2:  # A character function with its length.
        return type.members[0].name == "!fir.boxproc" and is_integer(type.members[1])
    return is_trivial(type) or type.name in ("!hlfir.expr", "!fir.boxproc")


def _is_array(type: Type) -> bool:
    return not is_box_address(type) and isinstance(entity_of(type), Array)


def _is_mask(type: Type) -> bool:
    element = element_of(type)
    bit = isinstance(element, Integer) and element.width == 1 and unwrap_ref(type) == element
    return not is_box_address(type) and (is_logical(element) or bit)


def _is_aggregate_address(type: Type) -> bool:
    inner = pointee(type)
    aggregate = isinstance(inner, Character | Record | Array)
    return isinstance(type, Pointer) and aggregate and _has_fixed_size(inner)


def _is_character_expr(type: Type) -> bool:
    return isinstance(type, Expr) and isinstance(type.element, Character)


def _shaped(element: str) -> Callable[[Type], bool]:
    """The test for a builtin vector or tensor whose element is spelt like this."""
    pattern = rf"<(?:[\d?*\[\]]+x)*{element}[,>]"
    return lambda type: (
        isinstance(type, Plain)
        and type.name in ("vector", "tensor")
        and re.match(pattern, type.body) is not None
    )


_TESTS: dict[str, Callable[[Type], bool]] = {
    "any": lambda type: True,
    "signless": lambda type: isinstance(type, Integer) and not type.sign,
    "i1": lambda type: type == I1,
    "i32": lambda type: type == I32,
    "i64": lambda type: type == I64,
    "shaped:signless": _shaped(r"i\d+"),
    "shaped:index": _shaped("index"),
    "shaped:i1": _shaped("i1"),
    "complex": is_complex,
    "acc-pointer": is_pointer_like,
    "acc-mappable": is_mappable,
    "omp-pointer": is_omp_pointer_like,
    "fir-or-builtin": lambda type: type.name[0] != "!" or type.name.startswith("!fir."),
    "box-or-address": lambda type: isinstance(pointee(type), Box),
    "aggregate-address": _is_aggregate_address,
    "ranked-box": lambda type: rank_of(type) != 0,
    "variable": is_hlfir_variable,
    "value": is_value,
    "array": _is_array,
    "logical-array": lambda type: _is_array(type) and is_logical(element_of(type)),
    "numerical-array": lambda type: _is_array(type) and is_numerical(element_of(type)),
    "integer-object": lambda type: not is_box_address(type) and element_of(type).name == "integer",
    "character-scalar": lambda type: isinstance(entity_of(type), Character),
    "character-scalar-expr": lambda type: _is_character_expr(type) and not rank_of(type),
    "character-array-expr": lambda type: _is_character_expr(type) and rank_of(type) > 0,
    "polymorphic": is_polymorphic,
    "mask": _is_mask,
}
_BUILTIN_NAMES = ("integer", "float", "index", "function", "tuple", "memref", "vector")


def passes_test(type: Type, test: str) -> bool:
    """One atom of a constraint: a `Type.name`, or one of the tests above."""
    if test[0] == "!" or test in _BUILTIN_NAMES:
        return type.name == test
    return _TESTS[test](type)


def satisfies(type: Type, constraint: Constraint) -> bool:
    for choice in constraint.tests:
        for test in choice.split("|"):
            if passes_test(type, test):
                break
        else:
            return False
    return True
