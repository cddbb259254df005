"""Which memory an address or a descriptor refers to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mlir import ir

from flang_passes.analysis.cache import symbols
from flang_passes.analysis.memory.locations import (
    Allocation,
    Component,
    Element,
    Location,
    Member,
    Origin,
    holds_numbers,
)
from flang_passes.analysis.memory.subscripts import Index, designated, select_in
from flang_passes.dialects import acc, arith, fir, func, hlfir, types
from flang_passes.dialects.ods.attribute_values import get_attribute
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.dialects.sizes import data_layout
from flang_passes.dialects.sources import Via, source_of, trace
from flang_passes.ir import Value
from flang_passes.ir.traversal import (
    defining_op,
    enclosing,
    entry_block,
    is_a,
    last_op,
    operands_first,
    ops_in,
    owner_of,
    users,
)

_ALLOCATIONS = (
    *("fir.alloca", "fir.allocmem", "hlfir.associate", "hlfir.forall_index", "cuf.alloc"),
    *("memref.alloc", "memref.alloca", "llvm.alloca", "omp.threadprivate"),
)
_NULLS = ("fir.absent", "fir.zero_bits", "hlfir.null", "fir.undefined")


class Memory:
    """Follows each value only once, so it holds until the IR is edited."""

    def __init__(self) -> None:
        self._known: dict[Value, Location] = {}
        self._host_variables: dict[ir.Operation, dict[str, fir.AnyDeclare]] = {}

    def locate(self, address: Value) -> Location:
        """What an address points to, or what a descriptor describes."""
        if address not in self._known:
            for value in operands_first([address], self._unknown_source):
                # This ends a cycle, which unreachable code can have.
                self._known[value] = Location(value, Origin.UNKNOWN)
                self._known[value] = _with_type(self._derive(value), type_of(value))
        return self._known[address]

    def locate_data(self, address: Value) -> Location:
        """The same, but for the address of a descriptor it is what that describes."""
        if not types.is_box_address(type_of(address)):
            return self.locate(address)
        *_, typed = (v for v in trace(address, Via.CAST) if types.is_box_address(type_of(v)))
        return _with_type(self._held_by(typed, typed), types.pointee(type_of(typed)))

    def _unknown_source(self, value: Value) -> list[Value]:
        step = source_of(value)
        return [step[0]] if step and step[1] & Via.ANY and step[0] not in self._known else []

    def _derive(self, value: Value) -> Location:
        if (step := source_of(value)) is None or step[1] is Via.NUMBER:
            return self._start(value)
        source, via = step
        location = self._known.get(source) or Location(value, Origin.UNKNOWN)
        if (declare := defining_op(value, fir.AnyDeclare)) is not None:
            return self._declared(declare, location)
        if via is Via.PART:
            return _part(owner_of(value), location)
        if via is Via.LOAD:
            return self._held_by(source, value)
        if via is Via.COPY:
            return Location(value, Origin.ALLOCATED, is_optional=location.is_optional)
        return _viewed_as(location, type_of(source), type_of(value))

    def _start(self, value: Value) -> Location:
        """The location of a value that is derived from no single other one."""
        if (op := defining_op(value)) is None:
            owner = owner_of(value)
            if is_a(owner, hlfir.EvalInMem):
                return Location(value, Origin.ALLOCATED)
            is_outlined = is_a(owner, func.AnyFunction, fir.DoConcurrentLoop) or (
                owner.name.startswith("omp.")
            )
            is_entry = is_outlined and value.owner == entry_block(owner.regions[0])
            return Location(value, Origin.ARGUMENT if is_entry else Origin.UNKNOWN)
        if op.name in _ALLOCATIONS or op.name in _NULLS:
            return Location(op.results[0], Origin.ALLOCATED)
        if (address := fir.AddressOf.of(op)) is not None:
            variable = symbols(op).lookup(op, address.symbol, fir.Global)
            is_constant = variable is not None and variable.constant
            return Location(address.symbol.name, Origin.GLOBAL, is_constant=is_constant)
        if is_a(op, fir.Call, fir.Dispatch):
            return Location(value, Origin.POINTEE, is_target=True)
        if (copy := hlfir.CopyIn.of(op)) is not None:
            return self.locate(copy.var).somewhere()
        choices = [self.locate(v) for v in _choices(op, value) if not _is_null(v)]
        if len(choices) == 1:  # The other choice is an absent argument.
            return replace(choices[0], is_optional=True)
        if choices and all(choice.has_root_of(choices[0]) for choice in choices):
            return replace(choices[0], path=(), is_exact=False)
        return Location(value, Origin.UNKNOWN)

    def _declared(self, declare: fir.AnyDeclare, location: Location) -> Location:
        attributes = declare.fortran_attrs or ()
        if "host_assoc" in attributes and location.origin is not Origin.ALLOCATED:
            location = self._in_host(declare)
        elif "cray_pointee" in attributes:
            return Location(declare.results[0], Origin.UNKNOWN)
        elif declare.storage is not None and self.locate(declare.storage).has_root_of(location):
            location = replace(location, path=(_member(declare),), is_exact=True)
        elif declare.dummy_scope is not None and _is_of_another_variable(declare):
            location = _from_this_element_on(location)  # An inlined procedure may reshape it.
        if "volatile" in attributes or "asynchronous" in attributes:
            attributes = (*attributes, "target")
        is_copy = location.origin is Origin.ALLOCATED
        return replace(
            location,
            is_target=location.is_target or "target" in attributes,
            is_host_variable=location.is_host_variable or "internal_assoc" in attributes,
            is_constant=location.is_constant
            or "parameter" in attributes
            or ("intent_in" in attributes and not is_copy and "target" not in attributes),
            is_optional=location.is_optional or "optional" in attributes,
        )

    def _in_host(self, declare: fir.AnyDeclare) -> Location:
        """Only the host's own declaration shows that two of its variables are equivalenced."""
        function = enclosing(declare, func.Func)
        name = function and get_attribute(function, "fir.host_symbol")
        host = symbols(declare).lookup(declare, name, func.Func) if name else None
        if host is not None and host.operation not in self._host_variables:
            declares = ops_in(host.entry_block, fir.AnyDeclare) if len(host.body.blocks) else []
            self._host_variables[host.operation] = {each.uniq_name: each for each in declares}
        original = self._host_variables[host.operation].get(declare.uniq_name) if host else None
        if original is None or original.storage is None:
            return Location(declare.uniq_name, Origin.ARGUMENT, is_host_variable=True)
        path = (_member(original),)
        return Location(original.storage, Origin.ARGUMENT, path, is_host_variable=True)

    def _held_by(self, address: Value, value: Value) -> Location:
        """What the descriptor or the address at an address refers to."""
        if (stored := _only_stored_value(address)) is not None:
            return self.locate(stored)
        holder, held = self.locate(address), types.pointee(type_of(address))
        kind = (held.element if isinstance(held, types.Box) else held).name
        copy = None if isinstance(holder.root, str) else defining_op(holder.root)
        # The copy of a descriptor in a reduction describes a copy of the data, even of a pointer.
        is_reduced = is_a(copy, acc.Reduction, acc.ReductionInit) and not holder.path
        if kind == "!fir.ptr" and not is_reduced:
            return Location(value, Origin.POINTEE, is_target=True)
        # A construct gets its private copy of an array as the address of a plain descriptor.
        is_given = (
            holder.origin is Origin.ARGUMENT and not holder.path and isinstance(held, types.Box)
        )
        if kind == "!fir.heap" or is_reduced or is_given or is_a(copy, acc.RecipeClause):
            return holder.then(Allocation())
        return Location(value, Origin.UNKNOWN)


def _with_type(location: Location, type: types.Type) -> Location:
    if not location.is_exact:
        return replace(location, holds_address=False, is_scalar=False)
    is_holder = isinstance(type, types.Pointer) and isinstance(
        type.element, types.Box | types.Pointer
    )
    numbers = holds_numbers(type)
    is_scalar = numbers and not isinstance(types.unwrap_ref(type), types.Array)
    is_scalar = is_scalar and not any(isinstance(step, Element) for step in location.path)
    return replace(location, holds_address=is_holder, holds_numbers=numbers, is_scalar=is_scalar)


def _is_null(value: Value) -> bool:
    return is_a(defining_op(trace(value, Via.VIEW)[-1]), *_NULLS)


def _choices(op: ir.Operation, result: Value) -> list[Value]:
    """The values that an `if` or a `select` chooses between."""
    if (select := arith.Select.of(op)) is not None:
        return [select.true_value, select.false_value]
    if op.name not in ("fir.if", "scf.if"):
        return []
    ends = (last_op(block) for region in op.regions for block in region)
    return [end.operands[ir.OpResult(result).result_number] for end in ends if end is not None]


def _only_stored_value(address: Value) -> Value | None:
    """What a slot holds, if it is no variable but only gives a descriptor an address."""
    slot = trace(address, Via.CAST | Via.ARGUMENT | Via.MAPPING)[-1]
    if defining_op(slot, fir.Alloca) is None or users(slot, fir.AnyDeclare):
        return None
    stores = [store for store in users(slot, fir.Store) if store.memref == slot]
    # The runtime allocates what a null descriptor is to describe.
    return stores[0].value if len(stores) == 1 and not _is_null(stores[0].value) else None


def _member(declare: fir.AnyDeclare) -> Member:
    layout = data_layout(declare.operation)
    size = layout and layout.size_of(types.pointee(type_of(declare.memref)))
    offset = get_attribute(declare, "storage_offset") or 0
    return Member(declare.uniq_name, offset, size.bytes if size else None)


def _is_of_another_variable(declare: fir.AnyDeclare) -> bool:
    declares = (defining_op(value, fir.AnyDeclare) for value in trace(declare.memref))
    other = next(filter(None, declares), None)
    name = declare.uniq_name
    return other is not None and other.uniq_name.startswith("_Q") and other.uniq_name != name


def _from_this_element_on(location: Location) -> Location:
    """An element that is passed to an array stands for the elements after it too."""
    path = location.path
    is_element = bool(path) and isinstance(path[-1], Element)
    return replace(location, path=path[:-1] if is_element else path, is_exact=False)


def _viewed_as(location: Location, old: types.Type, new: types.Type) -> Location:
    """After a cast, subscripts only keep their meaning if the shape and the element stay."""
    if types.is_box_address(old) and types.is_box_address(new):
        return location
    before, after = types.unwrap_ref(old), types.unwrap_ref(new)
    if before == after or after == types.NONE:
        return location
    if isinstance(before, types.Array) and isinstance(after, types.Array):
        pairs = zip(before.shape or (), after.shape or (), strict=False)
        is_same_shape = len(before.shape or ()) == len(after.shape or ()) and all(
            None in pair or pair[0] == pair[1] for pair in pairs
        )
        if is_same_shape and before.element == after.element:
            return location
    elif isinstance(after, types.Array | types.Character):
        return _from_this_element_on(location)
    return location.somewhere()


def _part(op: ir.Operation, location: Location) -> Location:
    whole = types.unwrap_ref(types.pointee(type_of(op.operands[0])))
    if (part := hlfir.Designate.of(op)) is not None:
        if part.component is not None:
            location = _component(location, whole, part.component)
            if not part.indices and part.complex_part is not None:
                return location.somewhere()
        if part.indices:
            location = select_in(location, designated(part), of_component=bool(part.component))
        if part.complex_part is not None:
            name = "im" if part.complex_part else "re"
            location = _component(location, types.NONE if part.indices else whole, name)
        return location.somewhere() if part.substring else location
    if (element := fir.ArrayCoor.of(op)) is not None and element.slice is None:
        return select_in(location, Index.each(element.indices, element.memref, element.shape))
    if (field := fir.CoordinateOf.of(op)) is not None and isinstance(whole, types.Record):
        return _field(location, whole, field.field_indices or ())
    return location.somewhere()


def _field(location: Location, record: types.Record, positions: Sequence[int]) -> Location:
    if len(positions) != 1 or not 0 <= positions[0] < len(record.fields):
        return location.somewhere()
    return _component(location, record, record.fields[positions[0]][0])


def _component(location: Location, whole: types.Type, name: str) -> Location:
    if isinstance(whole, types.Array):
        location = select_in(location, [Index.ALL] * len(whole.shape or ()))
    return location.then(Component(name))
