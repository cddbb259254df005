"""Regions that depend on which gang runs what: gang dimensions, static schedules, `device_type`.

Their results are the same for any number of gangs, so also for the serial build.
"""

from __future__ import annotations

from acc_programs.variables import PLAIN, VariableWriter


class GangWriter(VariableWriter):
    def write(self) -> None:
        self.size = self.between(8, 40)
        self.pick(self.dimensions, self.static_schedules, self.sequential_on_this_device)()

    def counter(self, prefix: str) -> str:
        name = self.local(prefix)
        self.work.setup.append(f"{name} = 0")
        return name

    def count(self, counter: str) -> None:
        self.emit("!$acc atomic", f"{counter} = {counter} + 1")

    def dimensions(self) -> None:
        """A loop over one dimension is repeated by the gangs of the others."""
        sizes = [self.between(1, 3) for _ in range(self.between(1, 3))]
        gangs, visits = self.counter("gangs"), [self.counter("visits") for _ in sizes]
        grid = self.variable("a", [(1, 5)] * len(sizes), self.pick(*PLAIN))
        spelled = ", ".join(self.pick(str(size), self.at_run_time(size)) for size in sizes)
        opening = f"!$acc parallel num_gangs({spelled}) copy({', '.join([gangs, *visits])})"
        with self.block(opening, "!$acc end parallel"):
            self.count(gangs)
            for dimension, counter in enumerate(visits, 1):
                index = self.local("i")
                self.emit(f"!$acc loop gang(dim:{dimension})")
                with self.block(f"do {index} = 1, {self.size}", "end do"):
                    self.count(counter)
            indices = [self.local("i") for _ in sizes]
            for dimension, index in reversed(list(enumerate(indices, 1))):
                self.emit(f"!$acc loop gang(dim:{dimension})", f"do {index} = 1, 5")
            element = grid.at(*indices)
            self.emit(f"{element} = {self.value(element, *indices)}", *["end do"] * len(sizes))
        # Each loop has `gangs` over the size of its dimension as many visits as iterations.
        repeats = "*".join(f"({counter}/{self.size})" for counter in visits)
        self.show("surplus", f"{repeats} - {gangs}**{len(sizes) - 1}")

    def static_schedules(self) -> None:
        """Loops with one schedule give an iteration to the same gang, so they need no barrier."""
        array = self.variable("a", [(1, self.size)], self.pick(*PLAIN))
        chunk, limits = self.pick("*", "1", "2", "5", self.at_run_time(3)), self.loop_range()
        gangs = self.counter("gangs")
        opening = f"!$acc parallel num_gangs({self.between(2, 9)}) copy({gangs})"
        with self.block(opening, "!$acc end parallel"):
            for _ in range(self.between(2, 3)):
                index = self.local("i")
                self.emit(f"!$acc loop gang(static:{chunk})")
                with self.block(f"do {index} = {', '.join(limits)}", "end do"):
                    self.terms.append(index)
                    if self.chance(0.4):
                        with self.block(f"if ({self.condition()}) then", "end if"):
                            self.emit("continue", "cycle")
                    self.emit(f"{array.at(index)} = {self.value(array.at(index))}")
            if self.chance(0.6):
                self.count(gangs)

    def sequential_on_this_device(self) -> None:
        """The loop carries a dependence, which only the clauses for this device allow for."""
        array = self.variable("a", [(0, self.size + 1)], self.pick(*PLAIN))
        ours = (
            f"device_type({self.pick(self.device, '*', 'nvidia, host')}) {self.pick('seq', 'auto')}"
        )
        others = ["device_type(radeon) collapse(1)"] * self.chance(0.5)
        clauses = self.random.sample([ours, *others], 1 + len(others))
        index = self.local("i")
        self.emit(f"!$acc {self.pick('parallel', 'kernels')} loop {' '.join(clauses)}")
        with self.block(f"do {index} = {', '.join(self.loop_range())}", "end do"):
            neighbours = array.at(f"{index}-1"), array.at(f"{index}+1")
            self.emit(f"{array.at(index)} = {self.value(*neighbours)}")
