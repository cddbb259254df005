"""Carrying out a plan, in the region of the workshare."""

from __future__ import annotations

from mlir import ir

from flang_passes import fir, fortran, func, omp, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, erase, is_trivially_dead, move_before, move_blocks, ops_in
from flang_passes import replace_uses, symbols, type_of

from .planning import ControlFlow, Plan, Serial, SharedLoop, is_fixed_slot


def build(plan: Plan) -> None:
    location, blocks = plan.workshare.location, [plan.workshare.entry_block]
    for unit in plan.units:
        match unit:
            case Serial(needs_single=True):
                _build_single(unit, location)
            case SharedLoop(ops=[wrapper]):
                wsloop = omp.Wsloop.create(Builder.before(wrapper, location), nowait=unit.nowait)
                move_blocks(omp.WorkshareLoopWrapper(wrapper).region, wsloop.region)
                erase(wrapper)
            case ControlFlow():
                blocks += unit.blocks
    for block in reversed(blocks):
        _erase_dead_ops(block)


def _build_single(serial: Serial, location: ir.Location) -> None:
    """The single gets a copy of the ops. Those that every thread repeats also stay behind it."""
    single = omp.Single.create(Builder.before(serial.ops[0], location), nowait=serial.nowait)
    inside = Builder.in_new_block(single.region)
    copies: IRMapping = {}
    slots: list[Value] = []
    reloaded: IRMapping = {}
    moved = []
    for op in serial.ops:
        if is_fixed_slot(op):
            move_before(op, single)
            slots.append(op.result)
            continue
        clone(op, inside.point, copies)
        if op not in serial.repeated:
            moved.append(op)
        for value in filter(serial.results.__contains__, op.results):
            slots.append(fir.alloca(Builder.before(single), value.type))
            fir.store(inside, copies[value], slots[-1])
            reloaded[value] = fir.load(Builder.before(op, location), slots[-1])
    omp.Terminator.create(inside)
    for value, load in reloaded.items():
        replace_uses(value, load)
    erase(*moved)
    _erase_dead_ops(single.entry_block)
    if slots := slots + serial.slots:
        single.copyprivate_vars = slots
        single.copyprivate_syms = [_copy_function(single, slot.type).sym_name for slot in slots]


def _erase_dead_ops(block: ir.Block) -> None:
    for op in reversed(ops_in(block)):
        if is_trivially_dead(op):
            erase(op)


def _copy_function(single: omp.Single, address: ir.Type) -> func.Func:
    """One that copies a slot shallowly. It is added to the module if it is not there."""
    name = f"_workshare_copy_{fortran.type_in_name(types.pointee(type_of(address)))}"
    signature = fortran.function_type(address.context, [address, address], [])
    while (taken := symbols(single).lookup(single, name)) is not None:
        function = func.Func.of(taken)
        if function is not None and function.function_type == type_of(signature):
            return function
        name += "_"
    module = Builder.before(single).symbol_table
    function = func.Func.create(
        Builder.at_start(module.regions[0].blocks[0], single.location),
        sym_name=name,
        function_type=signature,
        sym_visibility="private",
        attributes={"llvm.linkage": ir.Attribute.parse("#llvm.linkage<internal>", address.context)},
    )
    body = Builder.in_new_block(function.body, [address, address])
    destination, source = body.block.arguments
    fir.store(body, fir.load(body, source), destination)
    func.Return.create(body)
    return function
