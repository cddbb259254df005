"""The clauses of a compute construct or a loop that hold for one type of device."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from flang_passes import acc
from flang_passes import AnyOp, InvalidOperation, Value
from flang_passes import get_attribute, known_integer, operand_groups, symbols, typed
from flang_passes.openacc.utils.policy import GANG_LEVELS, ParLevel

DeviceType = Literal["none", "star", "default", "host", "multicore", "nvidia", "radeon"]

_LAUNCH_GROUPS = ("numGangs", "numWorkers", "vectorLength")
_LEVEL_GROUPS = ("gangOperands", "workerNumOperands", "vectorOperands")
_NAMES_OF = {"none": (), "star": (), "host": ("host", "multicore", "default")}
"""What `device_type` may call a device, best first. Any other has its own name and `default`."""
_MODES = ("seq", "auto_", "independent")


class Queues(NamedTuple):
    """An `async` and a `wait` clause. A bare one has no operand."""

    queue: Value | None
    bare_async: bool
    devnum: Value | None
    waits: list[Value]
    bare_wait: bool


class Sharing(NamedTuple):
    """What the `gang`, `worker` and `vector` clauses of a loop ask for."""

    sizes: dict[ParLevel, Value | None]
    """Each level that shares the iterations, with its size if that is given."""
    chunk: Value | None


class Binding(NamedTuple):
    """The function that device code calls in place of a routine."""

    name: str
    is_string: bool
    """`bind("name")` gives the linker's name, and Flang declares no function for that."""


class _Entry(NamedTuple):
    """One clause with operands: its place in the lists of attributes, and theirs in the op."""

    number: int
    positions: range
    """The positions of its operands within their group."""


class Clauses:
    """An op's clauses. It prefers those for the device, then for `*`, then the general ones."""

    def __init__(self, op: AnyOp, device: DeviceType = "none") -> None:
        self.op = op = op.operation
        self._groups = operand_groups(op)
        self._lists: dict[str, list[Any]] = {
            name: get_attribute(op, name)
            for name, field in typed(op).spec.attributes.items()
            if field.kind.startswith(("[", "array")) and name in op.attributes
        }
        named = (
            name
            for name in _NAMES_OF.get(device, (device, "default"))
            if any(name in items for items in self._lists.values())
        )
        self._preference = [next(named, "star"), "none"]

    def _device(self, *names: str) -> str:
        """The best type of device that has one of these clauses, bare or with operands."""
        having = {
            device
            for name in names
            for key in (name, f"{name}DeviceType")
            for device in self._lists.get(key, ())
        }
        return next((device for device in self._preference if device in having), "none")

    def _is_bare(self, name: str, device: str) -> bool:
        return device in self._lists.get(name, ())

    def _entries(self, group: str, device: str) -> list[_Entry]:
        devices = self._lists.get(f"{group}DeviceType", [])
        sizes = self._lists.get(f"{group}Segments", [1] * len(devices))
        entries, start = [], 0
        for number, (owner, size) in enumerate(zip(devices, sizes, strict=False)):
            if owner == device:
                entries.append(_Entry(number, range(start, start + size)))
            start += size
        return entries

    def _values(self, group: str, device: str) -> list[Value]:
        values = self._groups.get(group, [])
        entries = self._entries(group, device) if values else []
        return [values[position] for entry in entries for position in entry.positions]

    def values(self, group: str) -> list[Value]:
        """The operands of one clause, such as `tileOperands`."""
        return self._values(group, self._device(group))

    def is_serial(self) -> bool:
        """Whether a compute construct has one gang of one worker with one lane."""
        return self.op.name == "acc.serial" or all(
            {known_integer(value) for value in self.values(group)} == {1}
            for group in _LAUNCH_GROUPS
        )

    def launch_sizes(self) -> dict[ParLevel, Value]:
        """The operands of `num_gangs`, `num_workers` and `vector_length`.

        If `device_type(nvidia)` gives any of the three, those before it are all ignored.
        """
        device = self._device(*_LAUNCH_GROUPS)
        levels = (GANG_LEVELS, [ParLevel.WORKER], [ParLevel.VECTOR])
        return {
            level: value
            for group, choices in zip(_LAUNCH_GROUPS, levels, strict=True)
            for level, value in zip(choices, self._values(group, device), strict=False)
        }

    def queues(self) -> Queues:
        device = self._device("asyncOnly", "asyncOperands")
        queue = next(iter(self._values("asyncOperands", device)), None)
        bare_async = self._is_bare("asyncOnly", device)

        device = self._device("waitOnly", "waitOperands")
        has_devnum = dict(enumerate(self._lists.get("hasWaitDevnum", ())))
        devnums: set[Value | None] = set()
        waits: list[Value] = []
        for entry in self._entries("waitOperands", device):
            values = iter(self._groups["waitOperands"][at] for at in entry.positions)
            devnums.add(next(values, None) if has_devnum.get(entry.number) else None)
            waits += values
        if len(devnums) > 1:
            raise InvalidOperation(self.op, "waits for queues of more than one device")
        devnum = next(iter(devnums), None)
        return Queues(queue, bare_async, devnum, waits, self._is_bare("waitOnly", device))

    def mode(self) -> str:
        """Whether a loop is `seq`, `auto` or `independent`."""
        device = self._device(*_MODES)
        return next(mode for mode in _MODES if self._is_bare(mode, device)).rstrip("_")

    def sharing(self) -> Sharing:
        """If the device has its own `gang`, `worker` or `vector`, all general ones are ignored."""
        device = self._device("gang", "worker", "vector", *_LEVEL_GROUPS)
        kinds = self._lists.get("gangOperandsArgType", [])
        gang = {
            kinds[position].lower(): self._groups["gangOperands"][position]
            for entry in self._entries("gangOperands", device)
            for position in entry.positions
        }
        sizes: dict[ParLevel, Value | None] = {}
        if gang or self._is_bare("gang", device):
            sizes[self._gang_level(gang.get("dim"))] = gang.get("num")
        for level, group in zip((ParLevel.WORKER, ParLevel.VECTOR), _LEVEL_GROUPS[1:], strict=True):
            size = next(iter(self._values(group, device)), None)
            if size is not None or self._is_bare(str(level), device):
                sizes[level] = size
        return Sharing(sizes, gang.get("static"))

    def routine_level(self) -> ParLevel:
        """The outermost level of parallelism that an `acc.routine` may use."""
        device = self._device("gang", "gangDim", "worker", "vector", "seq")
        for entry in self._entries("gangDim", device):
            dim = self._lists["gangDim"][entry.number]
            return self._gang_level(dim)
        levels = {"gang": ParLevel.GANG_DIM1, "worker": ParLevel.WORKER, "vector": ParLevel.VECTOR}
        return next((levels[name] for name in levels if self._is_bare(name, device)), ParLevel.SEQ)

    def binding(self) -> Binding | None:
        """The `bind` clause of an `acc.routine`."""
        device = self._device("bindIdName", "bindStrName")
        for group in "bindIdName", "bindStrName":
            for entry in self._entries(group, device):
                name = self._lists[group][entry.number]
                return Binding(name, True) if isinstance(name, str) else Binding(name.name, False)
        return None

    def _gang_level(self, dim: Value | int | None) -> ParLevel:
        number = 1 if dim is None else known_integer(dim)
        if number is None or not 1 <= number <= len(GANG_LEVELS):
            raise InvalidOperation(self.op, "needs the constant 1, 2 or 3 in 'gang(dim:)'")
        return GANG_LEVELS[number - 1]


def routine_level(function: AnyOp, device: DeviceType = "none") -> ParLevel | None:
    """The level in a function's `!$acc routine`. None if it has no such directive."""
    for reference in getattr(get_attribute(function, "acc.routine_info"), "value", ()):
        if routine := symbols(function).lookup(function, reference, acc.Routine):
            return Clauses(routine, device).routine_level()
    return None
