"""Nests of explicitly parallel loops, which have no race by construction.

An iteration reads the input, and updates only its own part of an array of rank 3: iteration `i` of
an outermost loop owns `out(:, :, i)`, and `j` inside it `out(:, j, i)`. Loops start at 1, so
subscript 0 is left for the code between them. All else that it writes is private, a reduction or
atomic.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from acc_programs.reductions import reduction
from acc_programs.variables import PLAIN, Variable, VariableWriter, parenthesized
from acc_programs.writer import Directive, Procedure

LEVELS = ("gang", "worker", "vector")
PRIVATE_STORAGE = (*PLAIN, "automatic", "saved", "target", "common", "component", "field")
OTHER_PRIVATES = (
    ("type(record)", "{0}%val = {1}", "{0}%val*{0}%factor"),
    ("character(3)", "{0} = repeat(achar(33 + {1}), 3)", "iachar({0}(2:2))"),
    ("character(2), dimension(3)", "{0}(2) = achar(33 + {1})", "iachar({0}(2)(1:1))"),
    ("complex(8)", "{0} = cmplx(1, {1}, 8)", "int({0}%im)"),
    ("logical(1)", "{0} = {1} > 40", "merge(5, 9, {0})"),
    ("integer, allocatable, dimension(:)", "{0} = [1, {1}]", "{0}(2)"),
)
"""A type, an assignment to a variable of it, and an integer that depends on that."""


@dataclass(frozen=True)
class Place:
    """What the code at some place of a nest may do."""

    output: str
    free_dimensions: int
    levels: tuple[str, ...]
    """The levels that a loop here may still have."""
    owned: tuple[str, ...] = ()
    """The last subscripts of the output."""
    loops: tuple[Directive, ...] = field(default=())
    """The parallel loops around it, from the outermost."""
    is_gang_code: bool = True
    """No worker or vector loop is around it, so a gang's private variables may be written."""
    is_concurrent: bool = False

    def part(self, subscript: str) -> str:
        return self.output + parenthesized([*[subscript] * self.free_dimensions, *self.owned])


class NestWriter(VariableWriter):
    def write(self) -> None:
        self.input = self.variable("x", [(0, self.size)], self.pick(*PLAIN)).name
        self.budget = self.between(2, 6)
        """How many more statements may have others inside them."""
        name = self.weighted({"parallel": 7, "kernels": 2, "serial": 1})
        self.construct = Directive(name)
        if self.chance(0.15):
            self.construct.add(self.offload_condition())
        if name != "serial":
            self.add_launch_sizes()
        if is_queued := self.chance(0.1):
            self.construct.add("async(1)")
        if self.chance(0.4):
            self.construct.name += " loop"
            self.loop(self.new_place(), self.construct)
        else:
            with self.block(self.construct, f"!$acc end {name}"):
                for _ in range(self.pick(1, 1, 2)):
                    self.gang_redundant_code(self.new_place())
        if is_queued:
            self.emit("!$acc wait")

    def add_launch_sizes(self) -> None:
        for clause, sizes in ("num_gangs", 9), ("num_workers", 4), ("vector_length", 32):
            if self.chance(0.4 if clause == "num_gangs" else 0.1):
                size = self.between(1, sizes)
                self.construct.add(f"{clause}({self.pick(str(size), self.at_run_time(size))})")

    def new_place(self) -> Place:
        output = self.variable("out", [(0, self.size)] * 3, self.pick(*PLAIN))
        return Place(output.name, 3, LEVELS)

    @property
    def in_routine(self) -> bool:
        return self.procedure is not self.work

    @property
    def in_kernels(self) -> bool:
        return self.construct.name.startswith("kernels") and not self.in_routine

    def term(self) -> str:
        if self.chance(0.25):
            return f"{self.input}(modulo({super().term()}, {self.size}))"
        return super().term()

    def gang_redundant_code(self, place: Place) -> None:
        """What each gang prepares for itself, and then the work that the gangs share."""
        if not self.in_kernels:
            for _ in range(self.pick(0, 1, 1, 2) if self.has("privates") else self.pick(0, 0, 1)):
                inner = replace(place, levels=LEVELS[1:])
                self.pick(self.private_array, self.private_array, self.inner_reduction)(inner)
        if self.has("routines") and not self.in_kernels and self.budget > 0 and self.chance(0.5):
            self.call_routine(place)
        else:
            self.loop(place)

    # Loops

    def loop(self, place: Place, combined: Directive | None = None) -> None:
        self.budget -= 1
        directive = combined or Directive("loop")
        levels = self.choose_levels(place, directive)
        depth = min(self.pick(1, 1, 1, 2, 2, 3), place.free_dimensions)
        indices = [self.local("i") for _ in range(depth)]
        inner = replace(
            place,
            free_dimensions=place.free_dimensions - depth,
            levels=LEVELS[LEVELS.index(levels[-1]) + 1 :],
            owned=(*indices[::-1], *place.owned),
            loops=(*place.loops, directive),
            is_gang_code=levels == ["gang"] and "gang" in directive.clauses,
        )
        self.emit(directive)
        with ExitStack() as stack:
            if self.has("concurrent") and self.chance(0.8):
                stack.enter_context(self.concurrent_header(indices))
                inner = replace(inner, levels=(), is_concurrent=True, is_gang_code=False)
            else:
                if self.join_loops(directive, depth):
                    inner = replace(inner, levels=(), is_gang_code=False)
                for index in indices:
                    if index != indices[0] and self.has("schedules") and self.chance(0.1):
                        self.emit("!dir$ ivdep")
                    stack.enter_context(self.do(index, self.loop_range()))
            self.body(inner)

    def choose_levels(self, place: Place, directive: Directive) -> list[str]:
        levels = [level for level in place.levels if self.chance(0.3)] or [place.levels[0]]
        if place.levels[0] == "gang":
            levels = ["gang", *(level for level in levels if level != "gang")]
        if self.in_kernels or self.chance(0.1):
            directive.add("independent")
        if levels == ["gang"] and not self.in_routine and self.chance(0.25):
            return levels  # The outermost loop is a gang loop without saying so.
        spelled = list(levels)
        if self.has("schedules") and levels[0] == "gang" and self.chance(0.4):
            spelled[0] = f"gang(static:{self.pick('*', '1', '2', '5', self.at_run_time(3))})"
        if self.has("schedules") and self.chance(0.2):
            other = self.pick("", f"device_type({self.other_device}) {levels[0]} ")
            device = self.pick(self.device, "*")
            directive.device_specific = f"{other}device_type({device}) {' '.join(spelled)}"
        else:
            directive.clauses += spelled
        return levels

    def join_loops(self, directive: Directive, depth: int) -> bool:
        """Perhaps add `collapse` or `tile`. Say if it was `tile`, which may use up any level."""
        if self.chance(0.25):
            directive.add(self.tile_clause(depth))
            return True
        if depth > 1 and self.chance(0.8):
            force = "force:" * (self.has("schedules") and self.chance(0.3))
            directive.add(f"collapse({force}{depth})")
        return False

    @contextmanager
    def do(self, index: str, limits: list[str]) -> Iterator[None]:
        with self.block(f"do {index} = {', '.join(limits)}", "end do"):
            self.terms.append(index)
            yield

    @contextmanager
    def concurrent_header(self, indices: list[str]) -> Iterator[None]:
        parts = [f"{index} = {':'.join(self.loop_range())}" for index in indices]
        if self.chance(0.5):
            parts.append(f"{self.value(*indices, modulus=3)} /= 1")
        with self.block(f"do concurrent ({', '.join(parts)})", "end do"):
            self.terms += indices
            yield

    def body(self, place: Place) -> None:
        for _ in range(self.between(0, 3) if self.budget > 0 else self.between(0, 1)):
            self.weighted(self.statement_weights(place))(place)
        self.update(place)

    def statement_weights(self, place: Place) -> dict[Callable[[Place], None], float]:
        nests = self.budget > 0
        divides = nests and bool(place.levels) and place.free_dimensions > 0
        shares = not self.in_routine and not place.is_concurrent
        return {
            self.update: 1,
            self.temporary: 2,
            self.private_of_other_type: 3 * (self.has("unusual") and self.has("privates")),
            self.block_with_local: 0.5 * nests,
            self.sequential_loop: nests,
            self.loop: 3 * divides,
            self.inner_reduction: nests,
            self.private_array: nests * (6 if self.has("privates") else 0.5),
            self.outer_reduction: shares * (8 if self.has("reductions") else 0.5),
            self.atomic: shares * (8 if self.has("atomics") else 0.3),
            self.jump: 6 * self.has("jumps"),
            self.call_routine: 6 * (nests and self.has("routines") and not place.is_concurrent),
        }

    # Private variables

    def owner(self, place: Place) -> Directive | None:
        """The directive to list a private variable on. A routine's own variables need none."""
        if self.in_routine:
            return place.loops[-1] if place.loops else None
        if not place.loops or (place.is_gang_code and not self.in_kernels and self.chance(0.4)):
            return self.construct
        return place.loops[-1]

    def private(self, place: Place, bounds: list[tuple[int, int]], storage: str) -> Variable:
        owner = self.owner(place)
        if self.in_routine:
            name = self.name("t")
            variable = Variable(name, storage, bounds, name + "{}")
            target = ", target" * (storage == "target")
            self.procedure.declarations.append(f"integer{target} :: {name}{variable.shape}")
        else:
            variable = self.variable("t", bounds, storage)
            self.restore_in_serial_build(variable)
        if owner is None:
            return variable
        listed, keyword = variable.name, "private"
        if bounds and variable.whole == variable.name and self.has("unusual") and self.chance(0.3):
            listed += f"({bounds[0][0]}:{bounds[0][0] + 4})"
        if owner is self.construct and place.is_gang_code and not self.in_kernels:
            keyword = self.pick("private", "firstprivate")
        if keyword == "firstprivate" and bounds:
            self.terms.append(variable.at(str(bounds[0][0])))
        owner.add(f"{keyword}({listed})")
        return variable

    def temporary(self, place: Place) -> None:
        if self.in_kernels and self.chance(0.7):
            name = self.local("t")  # In `kernels`, we make it private, or do not share the loop.
            if self.chance(0.3):
                self.work.declarations.append(f"equivalence ({name}, {self.local('e')})")
        else:
            storage = self.pick(*PRIVATE_STORAGE) if self.has("unusual") else "local"
            name = self.private(place, [], storage).whole
        if self.chance(0.3):
            self.emit(f"call {self.helper('put')}({name}, {self.value()})")
        else:
            self.emit(f"{name} = {self.value()}")
        self.terms.append(name)

    def private_of_other_type(self, place: Place) -> None:
        """A record's copy starts with the default values of its type."""
        type_, assignment, term = self.pick(*OTHER_PRIVATES)
        name = self.local("t", type_)
        place.loops[-1].add(f"private({name})")
        self.emit(assignment.format(name, self.value(modulus=90)))
        self.terms.append(term.format(name))

    def block_with_local(self, place: Place) -> None:
        self.budget -= 1
        name = self.name("b")
        with self.block("block", "end block"):
            self.emit(f"integer :: {name}(2)", f"{name} = {self.value()}")
            self.terms.append(f"{name}(2)")
            self.update(place)

    def inner_loop_directive(self, place: Place) -> Directive | None:
        """For a short loop whose results the code after it needs."""
        if place.is_concurrent or self.chance(0.15):
            return None
        level = self.pick(*place.levels) if place.levels else "seq"
        directive = Directive(
            "loop", [level, *["independent"] * (self.in_kernels and level != "seq")]
        )
        self.emit(directive)
        return directive

    def private_array(self, place: Place) -> None:
        """Fill four elements of a private array, in one of many ways. The first is left alone."""
        self.budget -= 1
        way = self.pick("plain", "call", "associate", "atomic", "pointer", "section")
        storage = self.pick(*PRIVATE_STORAGE) if self.has("unusual") else "local"
        low, extent = self.pick(1, 0, -3), 7
        if self.has("unusual") and storage in ("module", "allocatable") and self.chance(0.1):
            extent = self.large_extent
        array = self.private(
            place, [(low, low + extent)], "target" if way == "pointer" else storage
        )
        filled = array.at(f"{low + 1}:{low + 4}")
        if way in ("section", "atomic"):
            self.emit(f"{filled} = {self.value()}")
        if way != "section":
            index, directive = self.local("j"), self.inner_loop_directive(place)
            with self.do(index, [str(low + 1), str(low + 4)]):
                self.fill_element(array.at(index), way, place, directive or self.owner(place))
        self.terms.append(self.pick(f"sum({filled})", array.at(str(low + self.between(1, 4)))))

    def fill_element(self, element: str, way: str, place: Place, loop: Directive | None) -> None:
        value = self.value(self.terms[-1])
        if way == "call":
            self.emit(f"call {self.helper('put')}({element}, {value})")
        elif way == "associate":
            name = self.name("view")
            with self.block(f"associate ({name} => {element})", "end associate"):
                self.emit(f"{name} = {value}")
        elif way == "atomic" and not place.is_concurrent:
            self.emit("!$acc atomic", f"{element} = {element} + {value}")
        elif way == "pointer":
            name = self.local("p", "integer, pointer")
            if loop:
                loop.add(f"private({name})")
            self.emit(f"{name} => {element}", f"{name} = {value}")
        else:
            self.emit(f"{element} = {value}")

    # Other statements

    def update(self, place: Place) -> None:
        """Running this twice, or not at all, changes the result."""
        element = place.part("0")
        if self.chance(0.15):
            self.emit(f"call {self.helper('bump')}({element}, {self.value(*self.terms[-2:])})")
        else:
            self.emit(f"{element} = {self.value(element, *self.terms[-2:])}")

    def sequential_loop(self, place: Place) -> None:
        self.budget -= 1
        index, has_directive = self.local("k"), not place.is_concurrent and self.chance(0.4)
        if has_directive:
            self.emit(f"!$acc loop {self.pick('seq', 'auto')}")
        with self.do(index, self.pick(["1", "3"], ["4", "1", "-2"], ["1", self.value(modulus=4)])):
            self.update(place)
            if self.has("jumps") and not has_directive:
                self.emit(f"if ({self.condition()}) exit")
        if not has_directive:
            self.terms.append(index)

    def inner_reduction(self, place: Place) -> None:
        self.budget -= 1
        total, index = self.private(place, [], "local").name, self.local("j")
        operator, update = self.pick(("+", "{} + {}"), ("max", "max({}, {})"))
        self.emit(f"{total} = {self.value()}")
        if directive := self.inner_loop_directive(place):
            directive.add(f"reduction({operator}:{total})")
        with self.do(index, self.loop_range()):
            self.emit(f"{total} = {update.format(total, self.value(index))}")
        self.terms.append(total)

    def outer_reduction(self, place: Place) -> None:
        name, clause, statement = reduction(self, any_shape=self.has("unusual"))
        if self.construct not in place.loops and not self.in_kernels:
            self.construct.add(self.pick(clause, f"copy({name})"))
        for loop in place.loops:
            loop.add(clause)
        self.emit(statement)

    def atomic(self, place: Place) -> None:
        """Updates whose order does not matter. A captured ticket marks a slot of its own."""
        form = self.pick("update", "update", "scalar", "real", "write", "capture")
        shared = self.variable("shared", [] if form in ("scalar", "capture") else [(0, 4)], "local")
        self.construct.add(f"copy({shared.name})")
        target, value = shared.at(*[self.value(modulus=5)] * len(shared.bounds)), self.value()
        if form == "write":
            self.emit("!$acc atomic write", f"{target} = 1")
        elif form == "real":
            name = self.local("r", self.pick("real(4)", "real(8)"))
            self.work.setup.append(f"{name} = 1")
            self.show(name, f"int({name})")
            self.construct.add(f"copy({name})")
            self.emit("!$acc atomic", f"{name} = {name} + {self.value(modulus=61)}")
        elif form == "capture":
            slots = self.variable("slots", [(0, 1000 + self.size**3)], "local")
            ticket = self.private(place, [], "local").name
            steps = self.random.sample([f"{ticket} = {target}", f"{target} = {target} + 1"], 2)
            self.emit("!$acc atomic capture", *steps, "!$acc end atomic")
            self.emit(f"{slots.at(ticket)} = {slots.at(ticket)} + 1")
        else:
            forms = "{0} + {1}", "{1} + {0}", "{0} - {1}", "max({0}, {1})", "ieor({1}, {0})"
            self.emit(
                "!$acc atomic update", f"{target} = {self.pick(*forms).format(target, value)}"
            )

    def jump(self, place: Place) -> None:
        form = self.pick("cycle", "cycle", "goto", "leave", "while", "select")
        if form == "cycle":
            self.emit(f"if ({self.condition()}) cycle")
        elif form == "goto":
            label = self.label()
            with self.block(f"if ({self.condition()}) goto {label}", f"{label} continue"):
                self.update(place)
        elif form == "leave":
            label = self.label()
            if not place.is_concurrent and self.chance(0.5):
                self.emit("!$acc loop seq")
            with self.do(self.local("k"), ["1", "3"]):
                self.emit(f"if ({self.condition()}) goto {label}")
                self.update(place)
            self.update(place)
            self.emit(f"{label} continue")
        elif form == "while":
            left = self.private(place, [], "local").name
            self.emit(f"{left} = {self.value(modulus=4)}")
            with self.block(f"do while ({left} > 0)", "end do"):
                self.emit(f"{left} = {left} - 1")
                self.update(place)
        else:
            self.emit(f"select case ({self.value(modulus=4)})")
            for case in "case (0)", "case (2:)":
                with self.block(case):
                    self.update(place)
            self.emit("end select")

    def call_routine(self, place: Place) -> None:
        """Hand the owned part to a new routine: of this module, of another file's, or external."""
        self.budget -= 1
        levels = place.levels if place.free_dimensions else ()
        if levels and levels[0] != "gang":
            levels = levels[self.random.randrange(len(levels)) :]
        level = levels[0] if levels else "seq"
        home = "library" if self.in_routine else self.pick("module", "library", "external")
        routine = Procedure(self.unique_name("routine"), ["part", self.input, "v"])
        extent = self.pick(f"0:{self.size}", "0:") if home != "external" else f"0:{self.size}"
        if level == "gang" and home != "external":
            extent = "0:"  # A copy of a strided argument would be made, and written, by each gang.
        elif level == "gang":
            place = replace(place, output=self.variable("out", [(0, self.size)] * 3, "local").name)
        routine.declarations = [
            *[f"use {self.library.name}"] * (home == "external"),
            f"!$acc routine {level}",
            f"integer :: part{parenthesized([extent] * place.free_dimensions)}",
            f"integer, intent(in) :: {self.input}(0:{self.size}), v",
        ]
        with self.inside(routine, ["v"]):
            inner = Place("part", place.free_dimensions, levels)
            (self.gang_redundant_code if level == "gang" else self.body)(inner)
        if home == "external":
            self.helper("put")  # The library that it uses must exist.
            self.externals += routine.lines()
            self.work.declarations += [
                f"external {routine.name}",
                f"!$acc routine({routine.name}) {level}",
            ]
        else:
            (self.module if home == "module" else self.library).procedures += routine.lines()
        part = place.part(":") if place.owned else place.output
        # Without an interface, each thread would copy a strided variable in and back again.
        given = f"({self.input})" if home == "external" else self.input
        self.emit(f"call {routine.name}({part}, {given}, {self.value()})")
