"""The operators of reductions, under the names that `arith` has for them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, nan

from mlir import ir

from flang_passes import AnyOp, Builder, Value, acc, arith, complex, memref, type_of, types
from flang_passes.openacc.passes.acc_cg_to_gpu import addresses
from flang_passes.openacc.passes.acc_cg_to_gpu.kernel import Unsupported
from flang_passes.openacc.utils import gpu_threads, reduction_values

_BITS = {"iand": "andi", "land": "andi", "ior": "ori", "lor": "ori", "xor": "xori", "neqv": "xori"}
_INTEGER = {"add": "addi", "mul": "muli", "max": "maxs", "min": "mins", **_BITS}
_COMPLEX = {"add": "addf", "mul": "mulf"}
_EXPLICIT = {name: name for name in ("maximumf", "minimumf", "maxnumf", "minnumf")}
_REAL = {**_COMPLEX, "max": "maxnumf", "min": "minnumf", **_EXPLICIT}
_LOGICAL = {name: name for name in ("land", "lor", "eqv", "neqv")}
_KINDS = {"integer": _INTEGER, "float": _REAL, "complex": _COMPLEX, "!fir.logical": _LOGICAL}

_OP_NAMES = {"maxs": "maxsi", "mins": "minsi"}
_ALL_REDUCE = {"addi": "add", "addf": "add", "muli": "mul", "mulf": "mul", **_OP_NAMES}
_ALL_REDUCE |= {"andi": "and", "ori": "or", "xori": "xor"}
# The first two give the other operand if one is a NaN.
_IDENTITIES = {"maxnumf": -nan, "minnumf": nan, "maximumf": -inf, "minimumf": inf}
_IDENTITIES |= {"muli": 1, "mulf": 1, "andi": -1}


def kind_of(op: AnyOp, operator: str, type: types.Type) -> str:
    """Such as `addf`, for `add` on reals."""
    kind = _KINDS.get(type.name, {}).get(operator)
    if kind is None or (isinstance(type, types.Integer) and type.sign):
        raise Unsupported(op, f"reduction operator ({operator}) for type {type}")
    return kind


def all_reduce_name(kind: str) -> str:
    return _ALL_REDUCE.get(kind, kind)


def kind_of_all_reduce(name: str, type: types.Type) -> str:
    return next(kind for kind in _KINDS[type.name].values() if all_reduce_name(kind) == name)


def identity(builder: Builder, kind: str, type: types.Type) -> Value:
    if kind in _LOGICAL:
        return reduction_values.identity(builder, kind, type)
    if kind in _OP_NAMES:
        return reduction_values.identity(builder, kind[:3], type)
    if isinstance(type, types.Wrapper):
        real, imaginary = (identity(builder, each, type.element) for each in (kind, "addf"))
        return complex.Create.create(builder, real, imaginary, result_type=type).result
    return arith.constant(builder, _IDENTITIES.get(kind, 0), type)


def combine(builder: Builder, kind: str, left: Value, right: Value) -> Value:
    if kind in _LOGICAL:
        return reduction_values.combine(builder, kind, left, right)
    is_complex = type_of(left).name == "complex"
    name = f"complex.{kind[:3]}" if is_complex else f"arith.{_OP_NAMES.get(kind, kind)}"
    return builder.with_fastmath("none").create(name, [left, right], results=[left.type]).result


def combine_atomically(
    builder: Builder, kind: str, value: Value, address: Value, indices: Sequence[Value] = ()
) -> None:
    if type_of(value) == types.I1 and kind in ("andi", "ori"):
        # No atomic is so narrow. But only one value ever changes the result.
        deciding = arith.constant(builder, kind == "ori", types.I1)
        inside = gpu_threads.open_if(builder, arith.compare(builder, "eq", value, deciding))
        return addresses.store(inside, deciding, address, indices)
    update = acc.AtomicUpdate.create(builder, _element(builder, address, indices))
    inside = Builder.in_new_block(update.region, [value.type])
    acc.Yield.create(inside, [combine(inside, kind, value, inside.block.arguments[0])])


def _element(builder: Builder, address: Value, indices: Sequence[Value]) -> Value:
    """A memref of one element, since an atomic has no subscripts."""
    if not indices:
        return address
    type, ones = ir.MemRefType(address.type), [1] * len(indices)
    unknown = ir.ShapedType.get_dynamic_stride_or_offset()
    layout = ir.StridedLayoutAttr.get(unknown, type.get_strides_and_offset()[0])
    return memref.Subview.create(
        builder,
        address,
        indices,
        static_offsets=[unknown] * len(indices),
        static_sizes=ones,
        static_strides=ones,
        result_type=ir.MemRefType.get(ones, type.element_type, layout, type.memory_space),
    ).result
