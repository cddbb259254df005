"""How a value gets from the host to a kernel, as numbers and addresses."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from mlir import ir

from flang_passes import acc, arith, fir, fortran, gpu, llvm, memory, sources, types
from flang_passes import Builder, Value
from flang_passes import callee, defining_op, is_a, is_inside, type_of, users, walk
from flang_passes.openacc.utils.device_memory import element_of, words_of

_ADDRESS = types.reference_to(types.I8)


class Aliasing(Enum):
    """Each value is the attribute that says so."""

    USUAL = ""
    TARGET = "fir.target"
    """Another argument or a pointer may lead to the same memory."""
    ALONE = "llvm.noalias"


@dataclass(frozen=True)
class Argument:
    """One that is passed as it is."""

    value: Value
    types: list[types.Type]

    def send(self, builder: Builder) -> list[Value]:
        return [self.value]

    def receive(self, builder: Builder, parts: list[Value], aliasing: Aliasing) -> Value:
        return parts[0]


@dataclass(frozen=True)
class _InWords(Argument):
    """LLVM keeps the words in registers. It knows that an address among them is global memory."""

    held: types.Type
    is_optional: bool
    """If so, the last part says whether it is present."""

    @property
    def _is_address(self) -> bool:
        return self.held != type_of(self.value)

    @property
    def _words(self) -> list[types.Type]:
        return self.types[: len(self.types) - self.is_optional]

    def send(self, builder: Builder) -> list[Value]:
        slot = fortran.temporary(builder, types.Array((len(self._words),), types.I64))
        writer, present = builder, []
        if self.is_optional:
            present = [fir.IsPresent.create(builder, self.value).result]
            writer = Builder.at_start(fir.if_then(builder, present[0]).entry_block)
        value = fir.load(writer, self.value) if self._is_address else self.value
        fir.store(writer, value, fir.convert(writer, slot, types.reference_to(self.held)))
        words = []
        for index, type in enumerate(self._words):
            load = llvm.Load.create(
                builder, _word(builder, slot, index), result_type=_in_llvm(type)
            )
            words.append(fir.convert(builder, load.result, type))
        return words + present

    def receive(self, builder: Builder, parts: list[Value], aliasing: Aliasing) -> Value:
        slot = fir.alloca(builder, types.Array((len(self._words),), types.I64))
        for index, (type, part) in enumerate(zip(self._words, parts, strict=False)):
            word = fir.convert(builder, part, _in_llvm(type))
            llvm.Store.create(builder, word, _word(builder, slot, index))
        holder = fir.convert(builder, slot, types.reference_to(self.held))
        if aliasing is Aliasing.TARGET and isinstance(self.held, types.Box):
            # Flang does not follow a descriptor back to the words that it was made from.
            holder = fir.Declare.create(
                builder, holder, uniq_name="", fortran_attrs=("target",), result_type=holder.type
            ).result
        if self._is_address:
            return fir.convert(builder, holder, self.value.type)
        value = fir.load(builder, holder)
        if not self.is_optional:
            return value
        absent = fir.Absent.create(builder, result_type=value.type).result
        return arith.Select.create(builder, parts[-1], value, absent).result


def _in_llvm(type: types.Type) -> types.Type:
    return types.LLVM_PTR if type == _ADDRESS else type


def _word(builder: Builder, slot: Value, index: int) -> Value:
    """Flang would tell LLVM that an integer which FIR loads is no part of a descriptor."""
    return fir.convert(builder, element_of(builder, slot, index), types.LLVM_PTR)


def plan_argument(
    value: Value, launch: gpu.Launch, accesses: memory.Accesses, *, by_value: bool
) -> Argument:
    """With `by_value`, a kernel that only reads an allocatable's descriptor gets a copy of it."""
    held, is_optional = type_of(value), accesses.locate(value).is_optional
    if isinstance(held, types.Pointer):
        is_own = types.is_box_address(held) and not types.is_fortran_pointer(held.element)
        is_mapped = defining_op(value, acc.MapInfo) and not is_optional
        if not (by_value and is_own and is_mapped and _is_only_loaded(value, launch)):
            return Argument(value, [held])
        held = held.element
    elif held in (types.INDEX, types.F32, types.F64) or _is_machine_integer(held):
        return Argument(value, [held])
    words: list[types.Type] = [types.I64] * words_of(held, launch)
    is_optional = is_optional and isinstance(held, types.Box)
    if isinstance(held, types.Box):
        words[0] = _ADDRESS
    return _InWords(value, words + [types.I1] * is_optional, held, is_optional)


def _is_machine_integer(type: types.Type) -> bool:
    return isinstance(type, types.Integer) and not type.sign and type.width <= 64


def _is_only_loaded(address: Value, launch: gpu.Launch) -> bool:
    return all(
        is_a(user, fir.Load)
        or (is_a(user, fir.AnyDeclare) and all(_is_only_loaded(r, launch) for r in user.results))
        for user in users(address)
        if is_inside(user, launch)
    )


def aliasing_of(
    inputs: list[Value], launch: gpu.Launch, accesses: memory.Accesses
) -> list[Aliasing]:
    """Flang takes the arguments of a function to lie apart, unless they are targets."""
    places = {value: accesses.locate_data(value) for value in inputs if sources.is_address(value)}
    has_calls = any(callee(op) for op in walk(launch))
    found = []
    for value in inputs:
        place, others = places.get(value), (each for key, each in places.items() if key != value)
        if place is None:
            found.append(Aliasing.USUAL)
        elif place.is_target or any(memory.may_overlap(place, other) for other in others):
            found.append(Aliasing.TARGET)
        else:
            # A routine may find a module's variable by itself.
            is_alone = (
                place.holds_numbers and not has_calls and not types.is_box_address(type_of(value))
            )
            found.append(Aliasing.ALONE if is_alone else Aliasing.USUAL)
    return found


def attributes_of(argument: Argument, aliasing: Aliasing) -> list[dict[str, ir.Attribute]]:
    """Those of each of its parts. The first is the address of its data."""
    is_address = isinstance(argument.types[0], types.Pointer) and aliasing.value
    first: dict[str, ir.Attribute] = {aliasing.value: ir.UnitAttr.get()} if is_address else {}
    return [first, *({} for _ in argument.types[1:])]
