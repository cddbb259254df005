"""Array assignments, `where`, `forall` and the reduction intrinsics in `kernels`."""

from __future__ import annotations

from collections.abc import Callable

from acc_programs.serial_code import SerialCodeWriter
from acc_programs.variables import Variable, parenthesized
from acc_programs.writer import Bounded

Shape = list[int]


class ArraySyntaxWriter(SerialCodeWriter):
    def outermost_statement(self) -> None:
        for _ in range(self.between(1, 2)):
            self.usual_subscripts.clear()
            self.weighted({**self.array_statement_weights(), self.loop: 3})()

    def statement_weights(self) -> dict[Callable[[], None], float]:
        return {self.temporary: 1, **self.array_statement_weights()}

    def array_statement_weights(self) -> dict[Callable[[], None], float]:
        return {
            self.section_assignment: 5,
            self.whole_assignment: 2,
            self.allocatable_assignment: 1,
            self.where: 2,
            self.forall: 2,
            self.reduction_to_scalar: 3,
        }

    def shape_for(self, array: Variable) -> Shape:
        rank = self.between(1, min(2, len(array.bounds)))
        extents = {self.size: 12, self.size - 3: 4, 1: 1, 0: 1}
        if self.indices and self.size > 100:
            extents = {3: 1}  # Inside a long loop.
        return [self.weighted(extents) for _ in range(rank)]

    def triplet(self, extent: int, bounds: tuple[int, int]) -> str:
        low, high = bounds
        step = self.weighted({1: 8, -1: 1, 2: high - low > 2 * extent + 2})
        first = low + (self.between(0, 2) if self.chance(0.2 + self.hostility) else 1)
        last = first + abs(step) * (extent - 1)
        ends = [first, last] if step > 0 else [last, first]
        parts = [self.at_run_time(end) if self.chance(0.15) else str(end) for end in ends]
        return ":".join(parts + [str(step)] * (step != 1))

    def section(self, array: Variable, shape: Shape, *, is_assigned: bool = False) -> str:
        parts = [s.text for s in self.subscripts(array, usual=not self.hostile())]
        dimensions = list(range(len(shape)))
        if self.chance(0.25):
            dimensions = sorted(self.random.sample(range(len(parts)), len(shape)))
        for dimension, extent in zip(dimensions, shape, strict=True):
            parts[dimension] = self.triplet(extent, array.bounds[dimension])
            if self.chance(0.06):
                vector = self.index_arrays[0 if is_assigned else self.between(0, 1)]
                parts[dimension] = f"{vector}(1:{extent})+({array.bounds[dimension][0]})"
        return array.at(*parts)

    def operand(self, shape: Shape) -> str:
        arrays = self.outputs if self.chance(0.2 + self.hostility) else self.inputs
        fitting = [array for array in arrays if len(array.bounds) >= len(shape)]
        if not fitting:
            return f"spread({self.operand(shape[:1])}, 2, {shape[1]})"
        array = self.pick(*fitting)
        if self.chance(0.85):
            return self.section(array, shape)
        if len(shape) == 2:
            return f"transpose({self.section(array, shape[::-1])})"
        if len(array.bounds) == 1:
            return f"{self.pick('cshift', 'eoshift')}({self.section(array, shape)}, 1)"
        dim = self.between(1, 2)
        wider = [4, *shape] if dim == 1 else [*shape, 4]
        mask = f", mask={self.mask(wider)}" if self.chance(0.3) else ""
        return self.pick(
            f"sum({self.section(array, wider)}, dim={dim}{mask})",
            f"maxval({self.section(array, wider)}, dim={dim})",
            f"count({self.mask(wider)}, dim={dim})",
        )

    def array_value(self, shape: Shape) -> str:
        first = self.operand(shape)
        if self.chance(0.2):
            return first if "sum(" not in first else f"modulo({first}, 1009)"
        if self.chance(0.1):
            return f"merge({first}, {self.value()}, {self.mask(shape)})"
        second = self.weighted({self.operand: 5, self.scalar_operand: 3})(shape)
        return f"modulo(3*{first} + {second}, 1009)"

    def scalar_operand(self, shape: Shape) -> str:
        """It may read what the statement assigns, and must be evaluated before."""
        return f"mod({self.reduced(shape)}, 1009)" if self.chance(0.3) else self.term()

    def mask(self, shape: Shape) -> str:
        return f"{self.operand(shape)} > {self.pick(20, 500, 500, 990, 5000)}"

    def reduced(self, shape: Shape) -> str:
        form = self.pick("sum", "sum", "extreme", "count", "test", "dot", "product", "bits", "loc")
        if form == "count":
            return f"count({self.mask(shape)})"
        if form == "test":
            return f"merge(1, 0, {self.pick('any', 'all')}({self.mask(shape)}))"
        if form == "dot":
            left, right = self.operand(shape[:1]), self.operand(shape[:1])
            return f"int(dot_product(real(mod({left}, 9), 8), real(mod({right}, 99), 8)))"
        values = self.array_value(shape)
        mask = f", mask={self.mask(shape)}" if self.chance(0.3) else ""
        if form == "extreme":
            extreme = f"{self.pick('maxval', 'minval')}({values} - 600{mask})"
            return f"mod({extreme}, 100003)"  # Of no elements, it is the largest integer.
        if form == "product":
            return f"product(1 - 2*modulo({values}, 2){mask})"
        if form == "loc":
            return f"sum({self.pick('maxloc', 'minloc')}(mod({values}, 5){mask}))"
        name = "sum" if form == "sum" else self.pick("iall", "iany", "iparity")
        return f"{name}(mod({values}, 1009){mask})"

    def section_assignment(self, shape: Shape | None = None) -> None:
        arrays = [a for a in self.outputs if len(a.bounds) >= len(shape or [])]
        array = self.pick(*arrays)
        shape = shape or self.shape_for(array)
        value = self.value() if self.chance(0.15) else self.array_value(shape)
        self.emit(f"{self.section(array, shape, is_assigned=True)} = {value}")

    def whole_assignment(self) -> None:
        if self.indices:
            return self.section_assignment()
        array = self.pick(*self.outputs)
        other = self.variable("y", array.bounds, self.storage())
        backwards = array.at(*(f"{high}:{low}:-1" for low, high in array.bounds))
        operand = self.pick(array.whole, array.whole, backwards, self.term())
        self.emit(f"{array.whole} = modulo({other.whole} + 3*{operand}, 1009)")

    def allocatable_assignment(self) -> None:
        """The left side keeps its shape and bounds, or on the host may be allocated anew."""
        shape = self.shape_for(self.pick(*self.outputs))
        name = self.local("z", "integer, allocatable", parenthesized([":"] * len(shape)))
        spare = 0 if self.for_gpu else self.pick(0, 0, 0, 2)
        bounds = parenthesized([f"0:{extent - 1 + spare}" for extent in shape])
        self.work.setup.append(f"allocate({name}{bounds}, source=1)")
        self.emit(f"{name} = {self.array_value(shape)} + 0")
        if len(shape) == 1 and not self.for_gpu and self.hostile():
            self.emit(f"{name} = {name}(ubound({name}, 1):lbound({name}, 1) + 1:-1)")
        self.show(f"{name}_low", f"lbound({name}, 1)")
        self.work.results.append(f"call show_array('{name}', {name}, size({name}))")

    def where(self) -> None:
        shape = self.shape_for(self.pick(*self.outputs))
        openings = [f"where ({self.mask(shape)})", f"elsewhere ({self.mask(shape)})", "elsewhere"]
        for opening in openings[:1] + [o for o in openings[1:] if self.chance(0.3)]:
            with self.scope(opening):
                for _ in range(self.pick(1, 1, 2)):
                    self.section_assignment(shape)
        self.emit("end where")

    def forall(self) -> None:
        """Each iteration assigns an element of its own, and reads any."""
        array = self.pick(*self.outputs)
        if self.indices and self.size > 100:
            return self.section_assignment()
        indices = [Bounded(self.local("f"), 1, self.size) for _ in array.bounds]
        ranges = [f"{index.text} = {':'.join(self.loop_range())}" for index in indices]
        if self.chance(0.3):
            ranges.append(f"mod({indices[0].text}, 3) /= 1")
        with self.scope(f"forall ({', '.join(ranges)})", "end forall"):
            self.indices += indices
            self.terms += [index.text for index in indices]
            self.usual_subscripts[array.name] = list(map(self.fitted, indices, array.bounds))
            for _ in range(self.pick(1, 1, 2)):
                read = self.element(array, usual=self.chance(0.5))
                self.emit(f"{self.element(array, usual=True)} = {self.value(read)}")

    def reduction_to_scalar(self) -> None:
        value = self.reduced(self.shape_for(self.pick(*self.inputs, *self.outputs)))
        target = self.output() if self.chance(0.3) else self.new_scalar()
        self.emit(f"{target} = {f'mod({target}, 99) + ' * self.chance(0.3)}{value}")
        if self.chance(0.5):
            self.terms.append(target)
