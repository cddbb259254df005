"""OpenACC recipes, and nests of constructs with random clauses."""

from __future__ import annotations

from pass_inputs.writer import Writer

TYPES = (
    "!fir.box<i32>",
    "!fir.box<!fir.array<?xf32>>",
    "!fir.class<!fir.type<t{i:i32}>>",
    "!fir.ref<i32>",
)
KINDS = ("private", "firstprivate", "reduction")


def _var(value: str, type: str) -> str:
    return f"{'varPtr' if 'fir.ref' in type else 'var'}({value} : {type})"


class RecipeWriter(Writer):
    hazards = (
        "kernels",
        "shared clause",
        "unused clause",
        "several yields",
        "same name",
        "mapped descriptor",
    )

    def module(self) -> None:
        if not self.plant("same name", 1):
            self._unit()
            return
        for _ in range(2):
            with self.region("module {"):
                self._unit()

    def _unit(self) -> None:
        self.recipes = [
            (f"@r{number}", self.random.choice(KINDS), self.random.choice(TYPES))
            for number in self.up_to(5, 1)
        ]
        for recipe in self.recipes:
            self._recipe(*recipe)
        arguments = ", ".join(f"%a{number}: {type}" for number, type in enumerate(TYPES))
        for _ in self.up_to(2, 1):
            with self.region(f"func.func {self.name('@f')}(%flag: i1, %n: i32, {arguments}) {{"):
                self.visible = [(type, f"%a{number}") for number, type in enumerate(TYPES)]
                self.host_clauses: set[str] = set()
                self.blocks(lambda: self._statements(0, False), lambda: self.emit("return"), most=3)

    def _recipe(self, name: str, kind: str, type: str) -> None:
        operator = " reduction_operator <add>" * (kind == "reduction")
        self._recipe_region(f"acc.{kind}.recipe {name} : {type}{operator} init", type, 1, True)
        if kind != "private":
            second = "copy" if kind == "firstprivate" else "combiner"
            self._recipe_region(second, type, 2, kind == "reduction")
        if self.chance(0.4):
            self._recipe_region("destroy", type, 2, False)

    def _recipe_region(self, opening: str, type: str, count: int, yields: bool) -> None:
        def leave() -> None:
            self.emit(f"acc.yield {self.pick(type)} : {type}" if yields else "acc.terminator")

        def statements() -> None:
            if self.chance(0.5):
                self.define(f"fir.undefined {type}", type)
            for _ in self.up_to(2):
                self._use(type)

        with self.region(f"{opening} {{"):
            self.visible = [(type, self.name()) for _ in range(count)]
            self.emit(f"^entry({', '.join(f'{name}: {type}' for name in self.values(type))}):")
            self.emit("%flag = fir.undefined i1")
            several = not yields or self.plant("several yields")
            self.blocks(statements, leave, most=3 if several else 1)

    def _use(self, type: str) -> None:
        values = [self.random.choice(self.values(type)[-3:]) for _ in self.up_to(2, 1)]
        self.emit(f"fir.call @use({', '.join(values)}) : ({', '.join([type] * len(values))}) -> ()")

    def _statements(self, depth: int, on_device: bool) -> None:
        for _ in self.up_to(3, 1 if depth == 0 else 0):
            roll, type = self.random.random(), self.random.choice(TYPES)
            if roll < 0.4 and depth < 3:
                self._construct(depth, on_device)
            elif roll < 0.55:
                self._declare(self.pick(type), type)
            elif roll < 0.65 and not on_device:
                clause = f"acc.copyin {_var(self.pick(type), type)} -> {type}"
                self.host_clauses.add(self.define(clause, type))
            elif roll < 0.7 and depth < 3:
                with self.region("fir.if %flag {"):
                    self._statements(depth + 1, on_device)
            else:
                self._use(type)

    def _declare(self, value: str, type: str) -> str:
        return self.define(f'fir.declare {value} {{uniq_name = "x"}} : ({type}) -> {type}', type)

    def _clause(self, recipe: str, kind: str, type: str, on_device: bool) -> str:
        variable = self.pick(type)
        if on_device and variable in self.host_clauses and not self.plant("mapped descriptor", 1):
            variable = self._declare(variable, type)
        clause = self.define(f"acc.{kind} {_var(variable, type)} recipe({recipe}) -> {type}", type)
        if not on_device:
            self.host_clauses.add(clause)
        return clause

    def _construct(self, depth: int, on_device: bool) -> None:
        operands: dict[str, list[tuple[str, str]]] = {}
        for _ in self.up_to(4):
            recipe, kind, type = self.random.choice(self.recipes)
            clause = self._clause(recipe, kind, type, on_device)
            if not self.plant("unused clause", 0.2):
                operands.setdefault(kind, []).append((clause, type))
        clauses = " ".join(
            f"{kind}({', '.join(v for v, _ in pairs)} : {', '.join(t for _, t in pairs)})"
            for kind, pairs in operands.items()
        )
        for _ in range(1 + self.plant("shared clause", 0.4)):
            name = "loop" if on_device else self.random.choice(["parallel", "serial", "loop"])
            if not on_device and self.plant("kernels"):
                name = "kernels"
            opening, closing = f"acc.{name} {clauses} {{", "}"
            if name == "loop":
                control = f"control({self.name()} : i32) = (%n : i32) to (%n : i32) step (%n : i32)"
                opening = f"acc.loop {clauses} {control} {{"
                closing = "} attributes {seq = [#acc.device_type<none>]}"
            with self.region(opening, closing):
                self._statements(depth + 1, on_device or name != "loop")
                self.emit("acc.terminator" if name == "kernels" else "acc.yield")
