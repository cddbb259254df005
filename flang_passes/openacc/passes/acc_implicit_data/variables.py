"""What OpenACC makes of a value: whether it is a variable, and of which category."""

from __future__ import annotations

from enum import Enum, auto

from mlir import ir

from flang_passes import Value, cuf, defining_op, fir, sources, type_of, types
from flang_passes.openacc.utils.device_data import memory_of


class Category(Enum):
    SCALAR = auto()
    AGGREGATE = auto()
    UNKNOWN = auto()


def is_mappable(value: Value) -> bool:
    type = type_of(value)
    return isinstance(type, types.Pointer | types.Box) or type.name in ("memref", "!llvm.ptr")


def declaration_of(variable: Value) -> fir.AnyDeclare | None:
    return defining_op(fir.original_def(variable, strip_declare=False), fir.AnyDeclare)


def is_in_device_memory(variable: Value) -> bool:
    """Whether CUDA Fortran has put it there. Managed data may be on the host, so it is mapped."""
    if memory_of(variable) not in ("device", "constant", "shared"):
        return False
    # The data of an allocatable is there, but its descriptor only if `cuf.alloc` made that.
    is_descriptor = types.is_box_address(type_of(variable))
    return not is_descriptor or defining_op(fir.original_def(variable), cuf.Alloc) is not None


def category_of(variable: Value) -> Category:
    if isinstance(memref := variable.type, ir.MemRefType):
        if memref.rank:
            return Category.AGGREGATE
        is_number = types.is_trivial(type_of(memref.element_type))
        return Category.SCALAR if is_number else Category.UNKNOWN
    type = type_of(variable)
    if not isinstance(type, types.Pointer | types.Box) or type == types.reference_to(types.NONE):
        return Category.UNKNOWN
    is_scalar = isinstance(type, types.Pointer) and types.is_trivial(type.element)
    return Category.SCALAR if is_scalar and not _is_part(variable) else Category.AGGREGATE


def _is_part(address: Value) -> bool:
    """An element or a component counts as its array or record does."""
    uncast = sources.trace(address, sources.Via.CAST | sources.Via.NUMBER)[-1]
    step = sources.source_of(uncast)
    return step is not None and step[1] is sources.Via.PART


def is_member_in_fir(variable: Value) -> bool:
    """Whether `fir.declare` makes it a part of a common block, or of equivalenced variables."""
    uncast = sources.trace(variable, sources.Via.CAST | sources.Via.NUMBER)[-1]
    declare = defining_op(uncast, fir.Declare)
    return declare is not None and declare.storage is not None


def storage_of_member(variable: Value) -> Value | None:
    """The common block, or the group of equivalenced variables, that a variable is part of."""
    declare = declaration_of(variable)
    return None if declare is None else declare.storage


def base_of(variable: Value) -> Value | None:
    """The variable of which a value is a view or a part."""
    if (declare := defining_op(variable, fir.AnyDeclare)) is not None:
        return declare.storage
    if defining_op(variable, fir.Embox, fir.Rebox) or not (step := sources.source_of(variable)):
        return None
    source, via = step
    return source if via in sources.Via.CAST | sources.Via.NUMBER | sources.Via.PART else None
