"""Integer scalars and arrays in each kind of storage, and other names for the same storage."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod

from acc_programs.writer import Procedure, Writer

PLAIN = ("local", "local", "allocatable", "module", "explicit_shape", "assumed_shape")
UNUSUAL = ("common", "saved", "target", "pointer", "component", "allocated_component", "field")


@dataclass
class Variable:
    name: str
    """What a clause calls it."""
    storage: str
    bounds: list[tuple[int, int]]
    """Empty for a scalar."""
    template: str
    """A reference to it, with `{}` for the subscripts in their parentheses."""
    initialization: str = ""
    common_block: str = ""
    aliases: list[Variable] = field(default_factory=list)

    @property
    def whole(self) -> str:
        return self.template.format("")

    @property
    def size(self) -> int:
        return prod(high - low + 1 for low, high in self.bounds)

    @property
    def shape(self) -> str:
        return parenthesized([f"{low}:{high}" for low, high in self.bounds])

    @property
    def deferred_shape(self) -> str:
        return parenthesized([":"] * len(self.bounds))

    def at(self, *subscripts: str) -> str:
        return self.template.format(parenthesized(list(subscripts)))


def parenthesized(items: list[str]) -> str:
    return f"({', '.join(items)})" if items else ""


class VariableWriter(Writer):
    @cached_property
    def _mapped_first(self) -> list[str]:
        return []

    @cached_property
    def _declared(self) -> list[str]:
        return []

    def map_first(self, *names: str) -> None:
        """For data that implicit clauses would not reach, or would map in overlapping pieces."""
        self._mapped_first.extend(name for name in names if name not in self._mapped_first)

    def move_data(self) -> None:
        if not self.is_offloaded:
            return
        body = self.work.body
        if self.for_gpu and self._mapped_first:
            body.insert(0, (0, f"!$acc data copy({', '.join(self._mapped_first)})"))
            body.append((0, "!$acc end data"))
        if self._declared:
            body.insert(0, (0, f"!$acc update device({', '.join(self._declared)})"))
            body.append((0, f"!$acc update self({', '.join(self._declared)})"))

    def variable(self, prefix: str, bounds: list[tuple[int, int]], storage: str) -> Variable:
        """A variable of `work` that has a value at first, and is printed at the end."""
        name = self.name(prefix)
        variable = Variable(name, storage, bounds, name + "{}")
        self._declare(variable)
        self._set_and_show(variable, self.work)
        return variable

    def restore_in_serial_build(self, variable: Variable) -> None:
        """For a private variable: OpenACC leaves the original as it was."""
        self.work.results[:0] = ["#ifndef _OPENACC", variable.initialization, "#endif"]

    def _declare(self, variable: Variable) -> None:
        name, shape, deferred = variable.name, variable.shape, variable.deferred_shape
        declarations, setup = self.work.declarations, self.work.setup
        match variable.storage:
            case "local":
                declarations.append(f"integer :: {name}{shape}")
            case "automatic":
                self._pass("opaque(0)", zero := self.local("zero"))
                extents = [f"{low}:{high}+{zero}" for low, high in variable.bounds]
                declarations.append(f"integer :: {name}{parenthesized(extents)}")
            case "saved":
                declarations.append(f"integer, save :: {name}{shape}")
            case "target":
                declarations.append(f"integer, target :: {name}{shape}")
            case "allocatable" | "pointer":
                declarations.append(f"integer, {variable.storage} :: {name}{deferred}")
                setup.append(f"allocate({name}{shape})")
            case "module":
                self.module.declarations.append(f"integer :: {name}{shape}")
            case "declared":
                self._declared.append(name)
                self.library.declarations += [
                    f"integer :: {name}{shape}",
                    f"!$acc declare create({name})",
                ]
            case "common":
                variable.common_block = f"/{self.unique_name('block')}/"
                declarations += [
                    f"integer :: {name}{shape}",
                    f"common {variable.common_block} {name}",
                ]
            case "explicit_shape":
                self.run.declarations.append(f"integer :: {name}{shape}")
                self._pass(name, name)
                declarations.append(f"integer :: {name}{shape}")
            case "assumed_shape":
                self._declare_assumed_shape(variable, "integer")
            case "target_argument":
                self._declare_assumed_shape(variable, "integer, target")
            case "component":
                self._declare_component(variable, f"integer :: part{shape}")
            case "allocated_component":
                attribute = self.pick("allocatable", "pointer")
                self._declare_component(variable, f"integer, {attribute} :: part{deferred}")
                setup.append(f"allocate({name}%part{shape})")
                self.map_first(name, f"{name}%part")
            case "field":
                declarations.append(f"type(record) :: {name}{shape}")
                variable.template = name + "{}%val"
            case _:
                raise ValueError(f"unknown storage: {variable.storage}")

    def _pass(self, actual: str, dummy: str) -> None:
        self.actual_arguments.append(actual)
        self.work.arguments.append(dummy)

    def _declare_assumed_shape(self, variable: Variable, type_: str) -> None:
        """The actual argument is a section, perhaps strided or reversed, of a larger array."""
        name, extents = variable.name, [high - low + 1 for low, high in variable.bounds]
        owner = Variable(name, "local", [(1, 2 * n + 2) for n in extents], name + "{}")
        self.run.declarations.append(f"{type_} :: {name}{owner.shape}")
        self._set_and_show(owner, self.run)
        self._pass_section(name, variable, type_)

    def _pass_section(self, owner: str, dummy: Variable, type_: str) -> None:
        sections = []
        for low, high in dummy.bounds:
            n = high - low + 1
            sections.append(self.pick(f"1:{n}", f"2:{n + 1}", f"1:{2 * n}:2", f"{n}:1:-1"))
        self._pass(owner + parenthesized(sections), dummy.name)
        shape = parenthesized([f"{low}:" for low, _ in dummy.bounds])
        self.work.declarations.append(f"{type_} :: {dummy.name}{shape}")

    def _declare_component(self, variable: Variable, component: str) -> None:
        type_ = self.name("holder")
        self.module.declarations += [f"type {type_}", "  integer :: before = 5"]
        self.module.declarations += [f"  {component}", "end type"]
        self.work.declarations.append(f"type({type_}) :: {variable.name}")
        variable.template = variable.name + "%part{}"

    def _set_and_show(self, variable: Variable, procedure: Procedure) -> None:
        name, whole, start = variable.name, variable.whole, self.between(1, 999)
        if variable.bounds:
            # The optimizer sees the second statement, and drops it if alias tags are wrong.
            first = variable.at(*(str(low) for low, _ in variable.bounds))
            fill = f"call fill({whole}, {variable.size}, {start})"
            variable.initialization = f"{fill}; {first} = {start}"
            procedure.results.append(f"call show_array('{name}', {whole}, {variable.size})")
        else:
            variable.initialization = f"{whole} = {start}"
            procedure.results.append(f"call show('{name}', {whole})")
        procedure.setup.append(variable.initialization)

    def alias(self, base: Variable, *, scalar: bool) -> Variable | None:
        """Another name for some of `base`, if Fortran has a way: one element, or nearly all."""
        name = self.name("alias")
        bounds = [] if scalar else [(low, high - 2) for low, high in base.bounds]
        alias = replace(base, name=name, bounds=bounds, template=name + "{}", aliases=[])
        alias.storage, alias.common_block = "alias", ""
        shift = self.between(0, 2)
        corner = [str(low + shift + 3 * scalar) for low, _ in base.bounds]
        if base.storage == "target_argument" and not scalar:
            self._pass_section(base.name, alias, "integer, target")
        elif base.storage in ("target", "pointer", "target_argument"):
            self.work.declarations.append(f"integer, pointer :: {name}{alias.deferred_shape}")
            sections = [
                self.pick(*[f"{low + shift}:{high + shift}"] * 3, f"{high}:{low}:-1")
                for low, high in bounds
            ]
            lows = parenthesized([f"{low}:" for low, _ in bounds])
            self.work.setup.append(f"{name}{lows} => {base.at(*(sections or corner))}")
        elif base.storage in ("local", "common"):
            first = corner if scalar else [*corner[:1], *(str(low) for low, _ in bounds[1:])]
            self.work.declarations += [
                f"integer :: {name}{alias.shape}",
                f"equivalence ({name}, {base.at(*first)})",
            ]
        else:
            return None
        if base.storage != "target_argument" or not base.bounds:
            self.map_first(base.name)
        elif self.for_gpu and not base.aliases:
            self._map_whole_actual_argument(base)
        base.aliases.append(alias)
        return alias

    def _map_whole_actual_argument(self, dummy: Variable) -> None:
        """Sections of it may overlap in part, which no data clause allows."""
        self._pass(dummy.name, whole := self.name("whole"))
        self.work.declarations.append(f"integer, target :: {whole}{dummy.deferred_shape}")
        self.map_first(whole)
