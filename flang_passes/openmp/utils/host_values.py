"""What the block arguments of an OpenMP construct stand for in code that is moved out of it."""

from __future__ import annotations

from flang_passes import fir, omp, types
from flang_passes import AnyOp, Builder, Value
from flang_passes import clause_arguments, defining_op, has_uses, type_of


def outer_values(construct: AnyOp, builder: Builder) -> dict[Value, Value]:
    """For each block argument that is used, the variable that its clause names."""
    return {
        argument: _variable(builder, operand, type_of(argument))
        for pairs in clause_arguments(construct).values()
        for operand, argument in pairs
        if has_uses(argument)
    }


def _variable(builder: Builder, operand: Value, type: types.Type) -> Value:
    if (entry := defining_op(operand, omp.MapInfo)) is not None:
        operand = entry.var_ptr
    # A descriptor that the region takes by value is mapped from a copy on the stack.
    if type_of(operand) != type and types.pointee(type_of(operand)) == type:
        return fir.load(builder, operand)
    return fir.convert(builder, operand, type)
