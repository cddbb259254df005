"""Any valid Fortran, in regions that must keep its meaning: `kernels`, mostly, and `serial`.

Many loops are independent, and many others differ from such a loop in one detail.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

from acc_programs.variables import PLAIN, UNUSUAL, Variable, VariableWriter
from acc_programs.writer import Bounded, Directive, indented

ACCUMULATIONS = (
    "{s} = {s} + {v}",
    "{s} = {v} + {s}",
    "{s} = {s} - {v}",
    "{s} = {v} + {s} - {w}",
    "{s} = {s}*merge(-1, 1, {c})",
    "{s} = max({s}, {v})",
    "{s} = min({v}, {s}, {w})",
    "{s} = iand({s}, not(ishft(1, mod({v}, 5))))",
    "{s} = ior({s}, ishft(1, mod({v}, 20)))",
    "{s} = ieor({v}, {s})",
    "if ({c}) {s} = {s} + 1",
    "if ({v} > {s}) {s} = {v}",
    "if ({s} > {v}) {s} = {v}",
)
NEAR_ACCUMULATIONS = (
    "{s} = {v} - {s}",
    "{s} = {s}/2 + {v}",
    "{s} = modulo({s} + {s} + {v}, 1009)",
    "{s} = {s} + mod({s}, 3)",
    "{s} = abs({s} - {v})",
    "{s} = {s} + 0.5d0*({v} - 700)",
    "{s} = max({s}, {v}) + 1",
    "{s} = max(-{s}, {v} - 900)",
    "{s} = min({s} + {v}, 2000) - {w}",
    "{s} = {s}*merge(-1, 1, {c}) + {v}",
    "if ({s} < 2000) {s} = {s} + {v}",
    "if ({v} > {s}) {s} = {w}",
    "{s} = merge({s} + {v}, 0, {c})",
)
OTHER_ACCUMULATIONS = (
    ("real(8)", "3", "int({s})", "{s} = {s} + {v}"),
    ("real(8)", "3", "int({s})", "{s} = {v} - {s}"),
    ("real(4)", "-2000", "int({s})", "{s} = max({s}, -1.0 - {v})"),
    ("real(8)", "2000", "int({s})", "{s} = min({s}, 1d0 + {v})"),
    ("real(4)", "3", "int({s})", "{s} = {s}*merge(-1, 1, {c})"),
    ("real(4)", "3", "int({s})", "{s} = {s}/merge(-1, 1, {c})"),
    ("complex(8)", "(1, 2)", "int({s}%re - 3*{s}%im)", "{s} = {s} + cmplx({v}, {w}, 8)"),
    ("integer(8)", "3", "int({s})", "{s} = {s} + {v}"),
    ("logical", ".true.", "merge(1, 0, {s})", "{s} = {s} .and. {v} > 20"),
    ("logical", ".false.", "merge(1, 0, {s})", "{s} = {v} < 20 .or. {s}"),
    ("logical", ".true.", "merge(1, 0, {s})", "{s} = {s} .neqv. {c}"),
    ("logical", ".true.", "merge(1, 0, {s})", "{s} = {s} .eqv. {c}"),
    ("logical", ".true.", "merge(1, 0, {s})", "{s} = .not. {s} .and. {c}"),
    ("logical", ".false.", "merge(1, 0, {s})", "if ({v} < 50) {s} = .true."),
)
"""A type, a first value, the result as an integer, and a statement."""


class SerialCodeWriter(VariableWriter):
    def write(self) -> None:
        self.hostility = self.pick(0, 0.05, 0.15, 0.4)
        """How often a choice is one that is likely to make a dependence."""
        self.is_simple = self.chance(0.6)
        """One loop with plain subscripts and few statements, so that one detail decides."""
        self.deepest = self.pick(1, 2, 2) if self.is_simple else 3
        if self.chance(0.1):
            self.size, self.deepest = self.pick(300, 5000), 1
        self.indices: list[Bounded] = []
        self.subscript_scalars: list[Bounded] = []
        self.usual_subscripts: dict[str, list[Bounded]] = {}
        self.scalars: list[Variable] = []
        self.may_jump = False
        self.outputs = [self.new_array("a") for _ in range(self.between(1, 2))]
        self.inputs = [self.new_array("x")]
        if self.has("aliases"):
            for array in list(self.outputs):
                if self.chance(0.6) and (alias := self.alias(array, scalar=False)):
                    self.pick(self.outputs, self.inputs).append(alias)
        self.region()

    def hostile(self) -> bool:
        return self.chance(self.hostility)

    def storage(self) -> str:
        if self.has("aliases"):
            return self.pick(*["local"] * 3, "target", "target", "target_argument", *UNUSUAL)
        return self.pick(*PLAIN)

    def new_array(self, prefix: str) -> Variable:
        rank = min(self.deepest, self.pick(1, 1, 2, 2, 2, 3))
        rank = self.deepest if self.is_simple else rank
        extent = {1: 12 * self.size + 12, 2: 2 * self.size + 10, 3: self.size + 10}[rank]
        lows = [-1 if self.is_simple and self.chance(0.8) else self.pick(1, 0, -4)] * rank
        return self.variable(prefix, [(low, low + extent) for low in lows], self.storage())

    def new_scalar(self) -> str:
        if self.scalars and self.hostile():
            return self.pick(*self.scalars).whole
        scalar = None
        if self.has("aliases") and self.chance(0.3):
            scalar = self.alias(self.pick(*self.outputs, *self.scalars), scalar=True)
        if self.has("regions"):
            scalar = self.variable("s", [], self.pick("local", "module", "common", "declared"))
        scalar = scalar or self.variable("s", [], self.storage())
        if self.chance(0.3) and scalar.storage == "local" and not self.has("regions"):
            self.work.results.pop()  # A scalar that is dead after the region.
        self.scalars.append(scalar)
        return scalar.whole

    # Regions

    def region(self) -> None:
        name = self.pick("serial", "serial", "parallel") if self.has("regions") else "kernels"
        data, self.construct = Directive("data"), Directive(name)
        if name == "parallel":
            self.construct.clauses += ["num_gangs(1)", "num_workers(1)", "vector_length(1)"]
        if self.chance(0.4 if self.has("regions") else 0.05):
            self.construct.add(self.offload_condition())
        with ExitStack() as stack:
            if self.has("regions"):
                data.add(f"copyin({self.inputs[0].name})")
                stack.enter_context(self.block(data, "!$acc end data"))
            stack.enter_context(self.block(self.construct, f"!$acc end {name}"))
            for _ in range(1 if self.is_simple else self.pick(1, 1, 2)):
                self.outermost_statement()
        if self.has("regions"):
            self.give_scalars_clauses(data)

    def give_scalars_clauses(self, data: Directive) -> None:
        for scalar in self.scalars:
            if scalar.storage == "declared":
                continue
            if self.chance(0.6):
                owner = self.pick(data if self.is_offloaded else self.construct, self.construct)
                owner.add(f"copy({scalar.common_block or scalar.name})")
                continue
            if self.chance(0.5):
                self.construct.add(f"firstprivate({scalar.name})")
            self.restore_in_serial_build(scalar)

    def outermost_statement(self) -> None:
        self.usual_subscripts.clear()
        self.loop()

    # Subscripts

    def any_subscript(self) -> Bounded:
        known = self.indices + self.subscript_scalars
        if not known:
            return Bounded("3", 3, 3)
        (i, low, high), (j, j_low, j_high) = self.pick(*known), self.pick(*known)
        n, row = self.size, self.size - self.pick(0, 0, 1, 3)
        if self.chance(0.1) and low >= 1 and high <= n:
            return Bounded(f"{self.pick(*self.index_arrays)}({i})", 1, n)
        if self.chance(0.15):
            k = self.between(-1, 2)
            if self.chance(0.5):
                return Bounded(f"{i}+{self.at_run_time(k)}", low + k, high + k)
            return Bounded(f"{i}*{self.at_run_time(k)}", *sorted([low * k, high * k]))
        return self.pick(
            Bounded(i, low, high),
            Bounded(f"2*{i}", 2 * low, 2 * high),
            Bounded(f"3*{i}", 3 * low, 3 * high),
            Bounded(f"{n + 1}-{i}", n + 1 - high, n + 1 - low),
            Bounded(f"{i}+{j}", low + j_low, high + j_high),
            Bounded(f"{i}-{j}", low - j_high, high - j_low),
            Bounded(f"{i}+{row}*({j}-1)", low + row * (j_low - 1), high + row * (j_high - 1)),
            Bounded(f"({i})/2", low // 2, high // 2 + 1),
            Bounded(f"modulo({i}, {row})", 0, row),
            Bounded(f"min({i}, {row})", min(low, row), row),
            Bounded("3", 3, 3),
        )

    @cached_property
    def index_arrays(self) -> tuple[str, str]:
        """A permutation of 1 to `size`, and an array in which those numbers repeat."""
        n, i = self.size, self.local("i")
        names = self.local("order", shape=f"({n})"), self.local("bin", shape=f"({n})")
        self.work.setup += [
            f"do {i} = 1, {n}",
            f"  {names[0]}({i}) = 1 + mod(13*{i}, {n})",
            f"  {names[1]}({i}) = 1 + mod({i}*{i}, 7)",
            "end do",
        ]
        return names

    def fitted(self, subscript: Bounded, bounds: tuple[int, int]) -> Bounded:
        """The subscript, or another, moved to where it may be off by 2 and still be in bounds."""
        low, high = bounds[0] + 2, bounds[1] - 2
        while subscript.high - subscript.low > high - low:
            subscript = self.any_subscript()
        return subscript.plus(max(low - subscript.low, min(0, high - subscript.high)))

    def subscripts(self, array: Variable, *, usual: bool) -> list[Bounded]:
        """An array's usual subscripts are the same throughout a loop."""
        if array.name not in self.usual_subscripts:
            indices = self.indices[: len(array.bounds)][::-1]
            if self.chance(0.2):
                self.random.shuffle(indices)
            first = [self.any_subscript() for _ in array.bounds[len(indices) :]]
            plain = 0.95 if self.is_simple else 0.7
            first += [i if self.chance(plain) else self.any_subscript() for i in indices]
            self.usual_subscripts[array.name] = list(map(self.fitted, first, array.bounds))
        subscripts = list(self.usual_subscripts[array.name])
        while not usual:
            which = self.random.randrange(len(subscripts))
            if self.chance(0.7):
                subscripts[which] = self.usual_subscripts[array.name][which].plus(
                    self.pick(-2, -1, 1, 2)
                )
            else:
                subscripts[which] = self.fitted(self.any_subscript(), array.bounds[which])
            usual = self.chance(0.6)
        return subscripts

    def element(self, array: Variable, *, usual: bool) -> str:
        return array.at(*(s.text for s in self.subscripts(array, usual=usual)))

    def output(self) -> str:
        return self.element(self.pick(*self.outputs), usual=not self.hostile())

    def term(self) -> str:
        if self.scalars and self.hostile():
            return self.pick(*self.scalars).whole
        if self.chance(0.3):
            return self.element(self.pick(*self.inputs), usual=self.chance(0.5))
        return self.output() if self.chance(0.25) else super().term()

    # Statements

    @contextmanager
    def scope(self, opening: str, closing: str = "") -> Iterator[None]:
        """A block, outside which its indices and subscripts have no known limits."""
        outer = list(self.indices), list(self.subscript_scalars), dict(self.usual_subscripts)
        with self.block(opening, closing):
            yield
        self.indices, self.subscript_scalars, self.usual_subscripts = outer

    def loop(self) -> None:
        depth = min(self.pick(1, 1, 2, 2, 3), self.deepest - len(self.indices))
        if self.is_simple:
            depth = self.deepest - len(self.indices)
        counter = self.local("k") if not self.indices and self.chance(0.08) else None
        if counter:
            self.emit(f"{counter} = 0")
        directive = self.loop_directive(depth) if self.chance(0.4) else None
        joined = directive is not None and any("(" in clause for clause in directive.clauses)
        could_jump, self.may_jump = self.may_jump, self.has("jumps")
        self.may_exit = directive is None
        names = [self.local("i", self.pick(*["integer"] * 7, "integer(8)")) for _ in range(depth)]
        with ExitStack() as stack:
            for name in names:
                limits = self.loop_range()
                if self.indices and not joined and self.chance(0.15):
                    outer = self.indices[-1].text
                    limits = self.pick(["1", outer], [outer, str(self.size)])
                stack.enter_context(self.scope(f"do {name} = {', '.join(limits)}", "end do"))
                is_wide = f"integer(8) :: {name}" in self.work.declarations
                self.indices.append(Bounded(f"int({name})" if is_wide else name, 1, self.size))
                self.terms.append(self.indices[-1].text)
            if counter:
                guard = f"if ({self.condition()}) " if self.chance(0.5) else ""
                self.emit(f"{guard}{counter} = {counter} + 1")
                self.subscript_scalars += [Bounded(counter, 0, self.size**depth)] * 3
            self.statements(1 if self.is_simple else self.between(0, 3))
            if self.chance(0.5 if self.is_simple else 0.8):
                self.store()
        self.may_jump, self.may_exit = could_jump, False
        if directive is None and self.chance(0.15):
            self.emit(f"{self.new_scalar()} = {names[0]}")

    def loop_directive(self, depth: int) -> Directive:
        directive = Directive("loop")
        if self.construct.name != "kernels" or self.chance(0.3):
            directive.add(self.pick("auto", "auto", "seq"))
        if self.chance(0.7):
            loops = self.pick(depth, self.between(1, depth))
            # With `seq`, tiles would be the author's own choice of another order.
            is_tiled = "seq" not in directive.clauses and self.chance(0.5)
            directive.add(self.tile_clause(loops) if is_tiled else f"collapse({loops})")
        self.emit(directive)
        return directive

    def statements(self, count: int) -> None:
        for _ in range(count):
            self.weighted(self.statement_weights())()

    def statement_weights(self) -> dict[Callable[[], None], float]:
        return {
            self.store: 2,
            self.stencil: 2,
            self.temporary: 3,
            self.accumulation: 3,
            self.other_accumulation: 1,
            self.running_best: 0.3,
            self.subscript_scalar: 1,
            self.branch: 1.5,
            self.scratch_array: 0.5,
            self.concurrent_loop: 0.5 * self.has("regions"),
            self.loop: 2 * (len(self.indices) < self.deepest),
            self.call: 2 * self.has("aliases"),
            self.call_with_hidden_effect: 0.6 * self.has("aliases"),
            self.associate: 4 * self.has("aliases"),
            self.moving_pointer: self.has("aliases"),
            self.jump: 6 * self.may_jump,
        }

    def store(self) -> None:
        """Most stores read what they overwrite, so as not to hide an earlier wrong value."""
        element = self.output()
        self.emit(f"{element} = {self.value(*[element] * self.chance(0.7), *self.terms[-1:])}")

    def stencil(self) -> None:
        """It reads a neighbour in any direction, which tiles or threads may have changed."""
        array = self.pick(*self.outputs)
        here = self.subscripts(array, usual=True)
        neighbour = array.at(*(s.plus(self.pick(-1, 0, 1)).text for s in here))
        self.emit(f"{self.element(array, usual=True)} = {self.value(neighbour)}")

    def temporary(self) -> None:
        scalar = self.new_scalar()
        if self.hostile():
            self.emit(f"{self.output()} = {self.value(scalar)}")
        guard = f"if ({self.condition()}) " if self.chance(0.1 + self.hostility) else ""
        self.emit(f"{guard}{scalar} = {self.value()}")
        if self.chance(0.8):
            self.terms.append(scalar)

    def accumulate(self, target: str, template: str) -> None:
        self.emit(template.format(s=target, v=self.value(), w=self.value(), c=self.condition()))

    def accumulation(self) -> None:
        target = self.output() if self.chance(0.2) else self.new_scalar()
        if self.chance(0.15):
            self.emit(f"{target} = 0")
        for _ in range(self.pick(1, 1, 1, 2)):
            near = self.chance(0.1 + self.hostility)
            self.accumulate(target, self.pick(*(NEAR_ACCUMULATIONS if near else ACCUMULATIONS)))
        if self.hostile():
            self.terms.append(target)

    def other_accumulation(self) -> None:
        type_, first, result, template = self.pick(*OTHER_ACCUMULATIONS)
        name = self.local("r", type_)
        self.work.setup.append(f"{name} = {first}")
        self.show(name, result.format(s=name))
        if self.has("regions"):
            self.construct.add(f"copy({name})")
        self.accumulate(name, template)
        if self.hostile():
            self.terms.append(result.format(s=name))

    def running_best(self) -> None:
        best, place, value = self.new_scalar(), self.new_scalar(), self.value()
        with self.scope(f"if ({value} {self.pick('>', '>=', '<')} {best}) then", "end if"):
            self.emit(f"{best} = {value}", f"{place} = {self.value()}")

    def subscript_scalar(self) -> None:
        name, first, second = self.local("k"), self.any_subscript(), self.any_subscript()
        self.emit(f"{name} = {first.text}")
        if self.hostile():
            self.emit(f"if ({self.condition()}) {name} = {second.text}")
            first = Bounded(name, min(first.low, second.low), max(first.high, second.high))
        self.subscript_scalars.append(first._replace(text=name))
        array = self.pick(*self.outputs)
        if array.name not in self.usual_subscripts:
            subscripts = self.subscripts(array, usual=True)
            subscripts[-1] = self.fitted(self.subscript_scalars[-1], array.bounds[-1])
            self.usual_subscripts[array.name] = subscripts

    def branch(self) -> None:
        """The scalar is set on one path, or on both."""
        scalar = self.new_scalar() if self.chance(0.5) else None
        for opening in [f"if ({self.condition()}) then", "else"][: self.pick(1, 2, 2)]:
            with self.scope(opening):
                self.statements(1)
                if scalar:
                    self.emit(f"{scalar} = {self.value()}")
        self.emit("end if")
        self.terms += filter(None, [scalar])

    def scratch_array(self) -> None:
        """A small array that each iteration fills, or fills but for one element."""
        array, i = self.variable("w", [(1, 3)], "local"), self.local("i")
        with self.scope(f"do {i} = {2 if self.hostile() else 1}, 3", "end do"):
            self.emit(f"{array.at(i)} = {self.value(i)}")
        self.terms.append(self.pick(f"sum({array.whole})", array.at("1")))
        if self.hostile():
            self.emit(f"{array.at('1')} = {self.value()}")

    def concurrent_loop(self) -> None:
        """Its index is not the variable of that name outside it."""
        array, index = self.variable("w", [(1, 3)], "local"), self.local("k")
        self.emit(f"{index} = {self.value()}")
        with self.scope(f"do concurrent ({index} = 1:3)", "end do"):
            self.emit(f"{array.at(index)} = {self.value(index)}")
        self.terms.append(index)

    def call(self) -> None:
        if self.chance(0.2):
            self.terms.append(f"{self.helper('twist')}({self.term()})")
            return
        target = self.pick(self.output, self.new_scalar)()
        routine = self.helper(self.pick("put", "bump", "put_if_odd"))
        self.emit(f"call {routine}({target}, {self.value()})")
        if target in (scalar.whole for scalar in self.scalars):
            self.terms.append(target)

    def call_with_hidden_effect(self) -> None:
        """The routine uses a variable that is not among its arguments."""
        state, name = self.variable("g", [], "declared").name, self.name("visit")
        home = self.pick(self.module, self.library)
        only_reads = self.chance(0.4)
        body = ["!$acc routine seq", "integer, value :: v"]
        body += [] if only_reads else [f"{state} = modulo(3*{state} + v, 1009)"]
        body += [f"{name} = {state} + v"]
        prefix = "pure " * only_reads
        home.procedures += [f"{prefix}integer function {name}(v)", *indented(body), "end"]
        if only_reads:
            self.emit(f"{state} = {self.value()}")
        result = self.new_scalar()
        self.emit(f"{result} = {name}({self.value()})")
        self.terms.append(result)

    def associate(self) -> None:
        name, array = self.name("view"), self.pick(*self.outputs)
        if self.chance(0.4) or not self.indices:
            selector, target = self.pick(self.output, self.new_scalar)(), name
        else:
            # A window that moves with the loop, or stays. Its subscript may undo the movement.
            index = self.pick(self.indices[0], *self.indices).text
            low, high = array.bounds[-1]
            n = self.size
            moving = [*[f"{low + n}-{index}:"] * 3, f"{low + n}:{low}:-1", f"{low + 1}:"]
            window = self.pick(*moving, *[f"{low}+{index}:"] * (high - low > 2 * n))
            others = [s.text for s in self.subscripts(array, usual=True)[:-1]]
            selector, target = array.at(*others, window), f"{name}({index})"
        with self.scope(f"associate ({name} => {selector})", "end associate"):
            self.emit(f"{target} = {self.value(*[target] * self.chance(0.6))}")
            self.terms.append(target)
            if self.chance(0.3):
                self.store()

    def moving_pointer(self) -> None:
        targets = [a for a in self.outputs if a.storage in ("target", "pointer", "target_argument")]
        if targets:
            name = self.local("p", "integer, pointer")
            self.emit(f"{name} => {self.element(self.pick(*targets), usual=not self.hostile())}")
            self.emit(f"{name} = {self.value(name)}")

    def jump(self) -> None:
        form = self.pick("cycle", "exit", "goto", "while", "select")
        if form == "goto":
            label = self.label()
            with self.scope(f"if ({self.condition()}) goto {label}", f"{label} continue"):
                self.pick(self.store, self.temporary, self.accumulation)()
        elif form == "while":
            left = self.local("k")
            self.emit(f"{left} = {self.value(modulus=4)}")
            with self.scope(f"do while ({left} > 0)", "end do"):
                self.emit(f"{left} = {left} - 1")
                self.pick(self.store, self.temporary, self.accumulation)()
        elif form == "select":
            self.emit(f"select case ({self.value(modulus=4)})")
            for case in "case (0)", self.pick("case (2:)", "case default"):
                with self.scope(case):
                    self.pick(self.store, self.temporary, self.accumulation)()
            self.emit("end select")
        else:
            self.emit(f"if ({self.condition(7)}) {form if self.may_exit else 'cycle'}")
