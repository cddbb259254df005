"""Works out on the host, before a launch, a value that its compute region computes."""

from __future__ import annotations

from mlir import ir

from flang_passes import acc, arith, fir, fortran, hlfir, memory, sources, types
from flang_passes import Builder, IRMapping, Value
from flang_passes import clone, defining_op, dominance, is_a, is_defined_inside, is_effect_free
from flang_passes import known_integer, type_of, update_operands
from flang_passes.openacc.utils.device_memory import may_reallocate

_DIVISIONS = arith.Divsi, arith.Divui, arith.Remsi, arith.Remui, arith.Ceildivsi, arith.Floordivsi


class HostValues:
    """Unless it is `exact`, it takes the host's copy of a mapped scalar for the device's."""

    def __init__(
        self, region: acc.ComputeRegion, accesses: memory.Accesses, *, exact: bool
    ) -> None:
        self._region, self._accesses, self._exact = region, accesses, exact
        self._writes = [each for each in accesses.inside(region) if each.writes]
        self.known: IRMapping = {}
        """Values of the region that the host has at hand."""
        inputs = list(region.entry_block.arguments)[len(region.launch_args) :]
        for argument, value in zip(inputs, region.input_args, strict=True):
            if not sources.is_address(value):
                self.known[argument] = value
            elif (entry := defining_op(value, acc.MapInfo)) and self._is_on_host(entry):
                self.known[argument] = entry.var
        self._sources: dict[Value, Value | ir.Operation | None] = {}

    def _is_on_host(self, entry: acc.MapInfo) -> bool:
        is_device_only = "devptr" in entry.map_flags or defining_op(entry.var, fir.ZeroBits)
        is_optional = self._accesses.locate(entry.var).is_optional
        return not is_device_only and not is_optional and entry.var.type == entry.result.type

    def can_compute(self, value: Value) -> bool:
        if value in self.known:
            return True
        if value not in self._sources:
            self._sources[value] = None  # This ends a cycle.
            source = self._source(value)
            needed = [source] if isinstance(source, ir.Value) else source.operands if source else ()
            self._sources[value] = source if all(map(self.can_compute, needed)) else None
        return self._sources[value] is not None

    def compute(self, builder: Builder, value: Value, mapping: IRMapping | None = None) -> Value:
        """Only for a value that `can_compute` has allowed."""
        mapping = dict(self.known) if mapping is None else mapping
        if value not in mapping:
            source = self._sources[value]
            assert source is not None
            if isinstance(source, ir.Value):
                mapping[value] = self.compute(builder, source, mapping)
            else:
                for operand in source.operands:
                    self.compute(builder, operand, mapping)
                _avoid_division_by_zero(clone(source, builder.point, mapping))
        return mapping[value]

    def _source(self, value: Value) -> Value | ir.Operation | None:
        """Another value that is the same, or the op to repeat."""
        if (op := defining_op(value)) is None:
            return None
        if declare := fir.AnyDeclare.of(op):
            keeps_bounds = declare.shape is None or isinstance(type_of(value), types.Pointer)
            return declare.memref if keeps_bounds and declare.memref.type == value.type else None
        if load := fir.Load.of(op):
            return self._source_of_load(load)
        if (
            (dims := fir.BoxDims.of(op))
            and value == dims.results[1]
            and (extent := self._extent(dims))
        ):
            return extent
        if is_a(op, fir.Convert) and sources.is_address(op.operands[0]) != sources.is_address(
            value
        ):
            return None  # The device has other addresses.
        is_plain = op.name.startswith("arith.") or is_a(
            op,
            fir.Convert,
            fir.BoxDims,
            fir.BoxElesize,
            fir.CoordinateOf,
            fir.Shape,
            hlfir.Designate,
        )
        return op if is_plain and is_effect_free(op) else None

    def _extent(self, dims: fir.BoxDims) -> Value | None:
        """If the region makes the descriptor itself, as it does for a private copy."""
        box: Value | ir.Operation | None = dims.val
        while isinstance(box, ir.Value):
            if embox := defining_op(box, fir.Embox):
                extents, dim = fortran.read_shape(embox.shape).extents, known_integer(dims.dim)
                return extents[dim] if extents and dim is not None and embox.slice is None else None
            box = self._source(box)
        return None

    def _source_of_load(self, load: fir.Load) -> Value | ir.Operation | None:
        location = self._accesses.locate(load.memref)
        # No routine of a device changes the descriptor of what the host has allocated.
        is_allocatable = types.is_allocatable(types.pointee(type_of(load.memref)))
        trusts_calls = is_allocatable or not self._exact
        writes = [
            each
            for each in self._writes
            if memory.may_overlap(each.location, location)
            and not (trusts_calls and each.is_assumed)
        ]
        if location.holds_address:
            writes = list(filter(may_reallocate, writes))
        root = location.root
        if not isinstance(root, str) and is_defined_inside(root, self._region):
            return self._only_stored_value(load, location, writes)
        is_in_variable = all(isinstance(s, memory.Component | memory.Member) for s in location.path)
        is_there = location.origin not in (memory.Origin.POINTEE, memory.Origin.UNKNOWN)
        is_same = location.holds_address and not writes
        is_usable = (
            location.is_exact and is_in_variable and is_there and (is_same or not self._exact)
        )
        return load.operation if is_usable else None

    def _only_stored_value(
        self, load: fir.Load, location: memory.Location, writes: list[memory.Access]
    ) -> Value | None:
        if len(writes) != 1 or not is_a(store := writes[0].op, fir.Store, hlfir.Assign):
            return None
        value: Value = store.operands[0]
        is_whole = location.is_whole and writes[0].location == location
        is_before = dominance(store).op_dominates(store, load.operation)
        return value if is_whole and is_before and value.type == load.result.type else None


def _avoid_division_by_zero(op: ir.Operation) -> None:
    """The device may never come to the division, or may have another divisor."""
    if is_a(op, *_DIVISIONS) and not arith.constant_value(divisor := op.operands[1]):
        builder = Builder.before(op)
        zero, one = (arith.constant(builder, number, divisor.type) for number in (0, 1))
        is_zero = arith.compare(builder, "eq", divisor, zero)
        update_operands(op, {"rhs": [arith.Select.create(builder, is_zero, one, divisor).result]})
