"""The pass `acc-use-device-canonicalizer`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flang_passes import acc, arith, fir, fortran, func, llvm, memory, types
from flang_passes import Builder, GreedyConfig, Pass, Report, Rewriter, Value
from flang_passes import apply_greedily, clone, defining_op, has_uses, inline_body, is_inside
from flang_passes import pattern, replace_uses, set_type, type_of, users


@dataclass(frozen=True)
class AccUseDeviceCanonicalizer(Pass):
    """Make `use_device` of a descriptor take the data's address, and drop unused clauses."""

    name = "acc-use-device-canonicalizer"

    def run(self, function: func.Func, report: Report) -> None:
        config = GreedyConfig(top_down=True, simplify_regions="disabled")
        apply_greedily(function, [drop_unused_clauses, unwrap_descriptors], report, config)


def _clauses(construct: acc.HostData) -> list[acc.UseDevice]:
    found = (defining_op(value, acc.UseDevice) for value in construct.data_clause_operands)
    return list(dict.fromkeys(filter(None, found)))


@pattern
def drop_unused_clauses(construct: acc.HostData, rewriter: Rewriter) -> None:
    unused = [
        clause
        for clause in _clauses(construct)
        if not any(is_inside(user, construct) for user in users(clause.acc_var))
    ]
    if not unused:
        return
    dropped = [clause.acc_var for clause in unused]
    if kept := [value for value in construct.data_clause_operands if value not in dropped]:
        construct.data_clause_operands = kept
    else:
        inline_body(construct, rewriter)
    rewriter.report.count("clauses dropped", len(unused))
    rewriter.erase(*(clause for clause in unused if not has_uses(clause.acc_var)))


@pattern
def unwrap_descriptors(construct: acc.HostData, rewriter: Rewriter) -> None:
    clauses = _clauses(construct)
    for has_descriptor in types.is_box_address, lambda type: isinstance(type, types.Box):
        for clause in [clause for clause in clauses if has_descriptor(type_of(clause.var))]:
            clauses.remove(clause)
            _unwrap(construct, clause)
            rewriter.report.count("descriptors unwrapped")
            if not has_uses(clause.acc_var):
                rewriter.erase(clause)


def _unwrap(construct: acc.HostData, clause: acc.UseDevice) -> None:
    variable, type = clause.var, type_of(clause.var)
    box_type = types.pointee(type)
    assert isinstance(box_type, types.Box)
    is_in_memory = types.is_box_address(type)
    outside = Builder.before(clause)
    present = fir.IsPresent.create(outside, variable).result if _may_be_absent(variable) else None

    def load(builder: Builder) -> Value:
        return fir.load(builder, variable)

    def data_address(builder: Builder) -> Value:
        return fortran.address_in(builder, box)

    def device_variable(builder: Builder) -> Value:
        if not _is_contiguous(box_type):
            slot = _copy_with_address(builder, box, new.acc_var)
            return fir.convert(builder, slot, type) if is_in_memory else fir.load(builder, slot)
        described = _describe(builder, box, new.acc_var)
        return (
            fir.convert(builder, _in_new_slot(builder, described), type)
            if is_in_memory
            else described
        )

    box = _if_present(outside, present, box_type, load) if is_in_memory else variable
    address = _if_present(outside, present, types.address_type(box_type), data_address)
    new = clone(clause, Builder.before(construct).point)
    new.var = address
    set_type(new.acc_var, address.type)
    replace_uses(clause.acc_var, new.acc_var, within=[construct])
    inside = Builder.at_start(construct.entry_block, clause.location)
    on_device = _if_present(inside, present, type, device_variable)
    replace_uses(clause.acc_var, on_device, inside=construct)


def _may_be_absent(variable: Value) -> bool:
    # After HLFIR, an optional descriptor comes out of a `fir.if` on its presence.
    return bool(defining_op(variable, fir.If)) or memory.Accesses().locate(variable).is_optional


def _if_present(
    builder: Builder, present: Value | None, type: types.Type, make: Callable[[Builder], Value]
) -> Value:
    """What `make` builds, or an absent value if the variable is absent."""
    if present is None:
        return make(builder)
    choice = fir.if_then(builder, present, [type])
    then, otherwise = (
        Builder.at_end(r.blocks[0]) for r in (choice.then_region, choice.else_region)
    )
    fir.Result.create(then, [make(then)])
    nothing = fir.Absent if isinstance(type, types.Box) else fir.ZeroBits
    fir.Result.create(otherwise, [nothing.create(otherwise, result_type=type).result])
    return choice.results[0]


def _is_contiguous(box: types.Box) -> bool:
    """Whether bounds and a length are all that a new descriptor needs from the old one."""
    data = types.unwrap_ref(box)
    if isinstance(data, types.Array):
        return types.is_allocatable(box) and data.shape is not None
    return True


def _describe(builder: Builder, box: Value, address: Value) -> Value:
    type = type_of(box)
    dimensions = fortran.dimensions_of(builder, box)
    lengths = []
    element = types.element_type(types.unwrap_ref(type))
    if isinstance(element, types.Character) and element.length is None:
        size = fir.BoxElesize.create(builder, box, result_type=types.INDEX).result
        lengths = [arith.Divsi.create(builder, size, arith.constant(builder, element.kind)).result]
    shape = fortran.make_shape(
        builder,
        lower_bounds=[dimension.lower for dimension in dimensions],
        extents=[dimension.extent for dimension in dimensions],
    )
    mold = box if types.is_class(type) else None
    embox = fir.Embox.create(builder, address, shape, None, lengths, mold, result_type=type)
    return embox.result


def _in_new_slot(builder: Builder, box: Value) -> Value:
    slot = fir.alloca(builder, box.type)
    fir.store(builder, box, slot)
    return slot


def _copy_with_address(builder: Builder, box: Value, address: Value) -> Value:
    """A copy in memory, since `fir.embox` cannot be given strides. The address comes first in it.

    Flang would tell LLVM that a `fir.store` of an address cannot change a descriptor.
    """
    slot = _in_new_slot(builder, box)
    value, place = (fir.convert(builder, pointer, types.LLVM_PTR) for pointer in (address, slot))
    llvm.Store.create(builder, value, place)
    return slot
