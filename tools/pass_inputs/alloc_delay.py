"""Functions with device descriptors, host-association tuples, branches and nested regions."""

from __future__ import annotations

from collections.abc import Iterator

from pass_inputs.writer import Writer

BOX = "!fir.box<!fir.heap<f32>>"
REF = f"!fir.ref<{BOX}>"
SLOT = f"!fir.llvm_ptr<{REF}>"
SLOTS = 4
TUPLE = f"tuple<{', '.join([REF] * SLOTS)}>"
DEVICE = "data_attr = #cuf.cuda<device>"


class AllocDelayWriter(Writer):
    hazards = (
        "escaping address",
        "several stores",
        "later store",
        "several declares",
        "slot read",
        "slot stored twice",
        "foreign tuple",
        "late capture",
        "unreachable use",
    )

    def module(self) -> None:
        header = (
            f"func.func @f(%flag: i1, %n: index, %outside: {SLOT}, %host: !fir.ref<{TUPLE}>) {{"
        )
        with self.region(header):
            self.tuple = "%host" if self.plant("foreign tuple") else self._new_tuple()
            self.indices = [self.define(f"arith.constant {i} : i32") for i in range(SLOTS)]
            self.slots = {i: self._slot(i) for i in range(SLOTS) if self.chance(0.5)}
            self.free_slots = list(range(SLOTS))
            self.captured: list[int] = []
            self.filled = False
            self._prologue()
            self.filled = True
            self.blocks(self._statements, self._leave, unreachable=self.plant("unreachable use", 1))

    def _new_tuple(self) -> str:
        return self.define(f"fir.alloca {TUPLE}")

    def _slot(self, index: int) -> str:
        types = f"(!fir.ref<{TUPLE}>, i32) -> {SLOT}"
        return self.define(f"fir.coordinate_of {self.tuple}, {self.indices[index]} : {types}")

    def _prologue(self) -> None:
        """The set-up of several variables, mixed with each other and with their first uses."""
        variables = [self._variable() for _ in self.up_to(4, 1)]
        while variables:
            variable = self.random.choice(variables)
            if next(variable, True):
                variables.remove(variable)
            if self.chance(0.15):
                self._statement(0)

    def _variable(self) -> Iterator[None]:
        name = self.name("_QFfEa")
        attributes = f'{{{DEVICE}, uniq_name = "{name}"}}'
        if self.chance(0.1):
            self.define(f"cuf.alloc f32 {attributes} -> !fir.ref<f32>")
            return
        raw = self.define(f"cuf.alloc {BOX} {attributes} -> {REF}", "raw")
        yield
        for _ in range(2 if self.plant("several stores") else self.chance(0.9)):
            self._initialise(raw)
            yield
        if self.plant("escaping address"):
            self.emit(f"fir.store {raw} to %outside : {SLOT}")
        if self.chance(0.05):
            self.emit(f"fir.call @use({raw}) : ({REF}) -> ()")
        for _ in range(2 if self.plant("several declares") else self.chance(0.95)):
            declared = self.define(f"fir.declare {raw} {attributes} : ({REF}) -> {REF}", "declared")
            yield
            if self.chance(0.5):
                self._capture(declared)

    def _initialise(self, address: str) -> None:
        self.emit(f"fir.store {self.define(f'fir.undefined {BOX}')} to {address} : {REF}")

    def _capture(self, declared: str) -> None:
        if self.captured and self.plant("slot stored twice"):
            index = self.random.choice(self.captured)
        elif self.free_slots:
            index = self.free_slots.pop()
        else:
            return
        self.captured.append(index)
        self.emit(f"fir.store {declared} to {self.slots.get(index) or self._slot(index)} : {SLOT}")

    def _statements(self, depth: int = 0) -> None:
        for _ in self.up_to(3):
            self._statement(depth)

    def _statement(self, depth: int) -> None:
        roll, declared = self.random.random(), self.values("declared")
        if self.values("raw") and self.plant("later store", 0.15):
            self._initialise(self.pick("raw"))
        elif declared and self.plant("late capture", 0.2):
            self._capture(self.pick("declared"))
        elif self.captured and self.plant("slot read", 0.2):
            index = self.random.choice(self.captured)
            address = self.define(f"fir.load {self.slots.get(index) or self._slot(index)} : {SLOT}")
            self.emit(f"fir.call @use({address}) : ({REF}) -> ()")
        elif roll < 0.25 and declared:
            self._use(self.pick("declared"))
        elif roll < 0.35 and (self.filled or self.plant("late capture")):
            self.emit(f"fir.call @inner({self.tuple}) : (!fir.ref<{TUPLE}>) -> ()")
        elif roll < 0.55 and depth < 3:
            loop = f"fir.do_loop {self.name()} = %n to %n step %n {{"
            with self.region(self.random.choice(["fir.if %flag {", loop])):
                self._statements(depth + 1)
        else:
            self.emit(f"fir.call @other(%outside) : ({SLOT}) -> ()")

    def _use(self, declared: str) -> None:
        match self.random.randrange(3):
            case 0:
                self.emit(f"fir.call @use({declared}) : ({REF}) -> ()")
            case 1:
                self.define(f"cuf.allocate {declared} : {REF} {{{DEVICE}}} -> i32")
            case _:
                self._initialise(declared)

    def _leave(self) -> None:
        for declared in self.values("declared") if self.chance(0.5) else ():
            self.emit(f"cuf.free {declared} : {REF} {{{DEVICE}}}")
        self.emit(self.random.choice(["return", "fir.unreachable"]))
