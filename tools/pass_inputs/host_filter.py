"""Device modules whose host functions have targets in any nesting, with random clauses."""

from __future__ import annotations

from pass_inputs.writer import Writer

PTR = "!llvm.ptr"
DECLARATIONS = """\
llvm.func @external()
omp.private {type = private} @private : i32
omp.declare_reduction @add : i32 init {
^entry(%a: i32):
  omp.yield(%a : i32)
} combiner {
^entry(%a: i32, %b: i32):
  omp.yield(%a : i32)
}"""


class HostFilterWriter(Writer):
    hazards = (
        "block argument",
        "in_reduction",
        "host_eval",
        "map used as a pointer",
        "call from device code",
    )
    branch = "llvm.br"
    conditional_branch = "llvm.cond_br"

    def module(self) -> None:
        device = "true" if self.chance(0.95) else "false"
        with self.region(f"module attributes {{omp.is_target_device = {device}}} {{"):
            self.emit(DECLARATIONS)
            linkage = self.random.choice(["external", "internal", "weak"])
            self.emit(f"llvm.mlir.global {linkage} @g(0 : i32) {{{self._declare_target()}}} : i32")
            self.emit(
                "llvm.func @host() -> i32 {\n%0 = llvm.mlir.undef : i32\nllvm.return %0 : i32\n}"
            )
            for _ in self.up_to(2, 1):
                self._function()

    def _declare_target(self) -> str:
        if self.chance(0.7):
            return ""
        kind = self.random.choice(["host", "nohost", "any"])
        parameters = f"device_type = ({kind}), capture_clause = (to)"
        return f"omp.declare_target = #omp.declaretarget<{parameters}>"

    def _function(self) -> None:
        attribute = " {llvm.noalias}" * self.chance(0.4)
        result = self.random.choice(["", "", " -> i32", " -> (i32 {llvm.signext})"])
        signature = f"(%flag: i1, %n: i32, %p: {PTR}{attribute}){result}"
        attributes = f"attributes {{{self._declare_target()}}}"
        with self.region(f"llvm.func {self.name('@f')}{signature} {attributes} {{"):
            self.visible = [("i32", "%n"), (PTR, "%p")]
            if self.plant("block argument"):
                self.emit(f"llvm.br ^next(%p : {PTR})\n^next(%q: {PTR}):")
                self.visible.append((PTR, "%q"))
            leave = "llvm.return %n : i32" if result else "llvm.return"
            self.blocks(lambda: self._statements(0), lambda: self.emit(leave), most=4)

    def _statements(self, depth: int) -> None:
        for _ in self.up_to(5):
            roll = self.random.random()
            if roll < 0.3:
                self._integer()
            elif roll < 0.6:
                self._pointer()
            elif roll < 0.8:
                self._target()
            elif roll < 0.93 and depth < 3:
                self._nest(depth)
            else:
                self.emit("llvm.call @external() : () -> ()")

    def _integer(self) -> None:
        roll = self.random.random()
        if roll < 0.4:
            self.define(f"llvm.mlir.constant({self.random.randint(-1, 2)} : i32) : i32", "i32")
        elif roll < 0.55:
            self.define(f"llvm.load {self.pick(PTR)} : {PTR} -> i32", "i32")
        else:
            name = self.random.choice(["add", "mul", "sdiv", "udiv", "srem"])
            self.define(f"llvm.{name} {self.pick('i32')}, {self.pick('i32')} : i32", "i32")

    def _pointer(self) -> None:
        pointer, number = self.pick(PTR), self.pick("i32")
        choices = [
            f"llvm.mlir.addressof @g : {PTR}",
            f"llvm.alloca {number} x i32 : (i32) -> {PTR}",
            f"llvm.load {pointer} : {PTR} -> {PTR}",
            f"llvm.select %flag, {pointer}, {self.pick(PTR)} : i1, {PTR}",
            *[f"llvm.getelementptr {pointer}[{number}] : ({PTR}, i32) -> {PTR}, i32"] * 3,
        ]
        self.define(self.random.choice(choices), PTR)

    def _map(self, depth: int = 0, address: str = "") -> str:
        if not address and self.values("map") and self.chance(0.2):
            return self.pick("map")
        parts = [
            f"var_ptr({address or self.pick(PTR)} : {PTR}, i32) map_clauses(to) capture(ByRef)"
        ]
        if self.chance(0.3):
            parts.append(f"var_ptr_ptr({self.pick(PTR)} : {PTR})")
        if depth < 2 and self.chance(0.3):
            members = [self._map(depth + 1) for _ in self.up_to(2, 1)]
            indices = ", ".join(f"[{index}]" for index in range(len(members)))
            parts.append(f"members({', '.join(members)} : {indices} : {_types(members)})")
        if self.chance(0.3):
            bounds = self.define(f"omp.map.bounds upper_bound({self.pick('i32')} : i32)")
            parts.append(f"bounds({bounds})")
        return self.define(f"omp.map.info {' '.join(parts)} -> {PTR}", "map")

    def _binding(self, clause: str, values: list[str], symbol: str = "") -> tuple[str, list[str]]:
        """A clause that declares block arguments, and those arguments."""
        names = [self.name() for _ in values]
        pairs = ", ".join(f"{symbol} {v} -> {n}" for v, n in zip(values, names, strict=True))
        return f"{clause}({pairs} : {_types(values)})" * bool(values), names

    def _target(self) -> None:
        clauses = [clause for clause in self._plain_clauses() if self.chance(0.2)]
        maps = [self._map() for _ in self.up_to(3)]
        reduced = [self.pick(PTR)] if self.plant("in_reduction") else []
        if reduced and self.chance(0.5):
            maps.append(self._map(address=reduced[0]))
        if maps and self.plant("map used as a pointer"):
            clauses.append(f"is_device_ptr({maps[0]} : {PTR})")
        elif self.chance(0.3):
            # Flang gives this clause a map of its own.
            self._map(address="%p")
            _, own_map = self.visible.pop()
            clauses.append(
                f"is_device_ptr({self.random.choice([own_map, self.pick(PTR)])} : {PTR})"
            )
        bindings = [
            self._binding("has_device_addr", [self._map() for _ in range(self.chance(0.2))]),
            self._binding("in_reduction", reduced, "@add"),
            self._binding("map_entries", maps),
            self._binding("private", [self.pick(PTR) for _ in self.up_to(1)], "@private"),
        ]
        texts = [text for text, _ in bindings]
        if self.plant("host_eval", 0.3):
            texts.insert(1, f"host_eval({self.pick('i32')} -> {self.name()} : i32)")
        with self.region(f"omp.target {' '.join([*clauses, *texts])} {{"):
            for argument in (name for _, names in bindings for name in names if self.chance(0.5)):
                self.define(f"llvm.load {argument} : {PTR} -> i32")
            if self.plant("call from device code", 0.3):
                self.define("llvm.call @host() : () -> i32")
            self.emit("omp.terminator")

    def _plain_clauses(self) -> list[str]:
        return [
            f"allocate({self.pick('i32')} : i32 -> {self.pick(PTR)} : {PTR})",
            f"depend(taskdependin -> {self.pick(PTR)} : {PTR})",
            f"device({self.pick('i32')} : i32)",
            "if(%flag)",
            "nowait",
            f"thread_limit({self.pick('i32')} : i32)",
        ]

    def _nest(self, depth: int) -> None:
        if self.chance(0.5):
            text, arguments = self._binding("private", [self.pick(PTR)], "@private")
            opening = f"omp.parallel {text} {{"
        else:
            addresses, first = self._binding(
                "use_device_addr", [self._map() for _ in self.up_to(2)]
            )
            pointers, second = self._binding("use_device_ptr", [self._map() for _ in self.up_to(1)])
            entries = f"map_entries({self._map()} : {PTR})"
            opening, arguments = (
                f"omp.target_data {entries} {addresses} {pointers} {{",
                first + second,
            )
        with self.region(opening):
            self.visible += [(PTR, argument) for argument in arguments]
            leave = "omp.terminator"
            self.blocks(lambda: self._statements(depth + 1), lambda: self.emit(leave), most=2)


def _types(values: list[str]) -> str:
    return ", ".join([PTR] * len(values))
