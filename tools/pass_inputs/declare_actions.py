"""Allocations and deallocations with `acc.declare_action` attributes, good and bad."""

from __future__ import annotations

from pass_inputs.writer import Writer

HEAP = "!fir.heap<f32>"
BOX = f"!fir.box<{HEAP}>"
REF = f"!fir.ref<{BOX}>"
UNTYPED = "!fir.ref<!fir.box<none>>"
ACTIONS = ("preAlloc", "postAlloc", "preDealloc", "postDealloc")
LATER_CALLS = (
    "AllocatableAllocate",
    "AllocatableAllocateSource",
    "AllocatableDeallocate",
    "AllocatableDeallocatePolymorphic",
    "PointerAllocateSource",
    "PointerDeallocatePolymorphic",
)


class DeclareActionWriter(Writer):
    hazards = (
        "one recipe on both sides",
        "other runtime calls",
        "cuf ops",
        "nested module",
        "qualified recipe",
        "two arguments",
        "action after a terminator",
    )

    def module(self) -> None:
        self.faulty = self.chance(0.15)
        """Whether to write what both tools refuse."""
        if self.plant("nested module", 1):
            with self.region("module {"), self.region("module @inner {"):
                self._unit()
        else:
            self._unit()

    def _unit(self) -> None:
        self.recipes = {action: [self._recipe() for _ in range(2)] for action in ACTIONS}
        for _ in self.up_to(2, 1):
            arguments = f"%flag: i1, %n: index, %dummy: {REF}, %box: {BOX}, %raw: {UNTYPED}"
            with self.region(f"func.func {self.name('@f')}({arguments}) {{"):
                self.visible = [(REF, "%dummy")]
                self.blocks(lambda: self._statements(0), self._leave, most=4)

    def _recipe(self) -> str:
        name, roll = self.name("@recipe"), self.random.random()
        if roll < 0.1:
            return name
        if self.faulty and roll < 0.15:
            self.emit(f"fir.global {name} : i32")
            return name
        if self.plant("qualified recipe", 0.3):
            home = self.name("@m")
            self.emit(f"module {home} {{ func.func private {name}() }}")
            return f"{home}::{name}"
        arguments = f"{REF}, i32" if self.plant("two arguments", 0.2) else REF * self.chance(0.7)
        result = " -> i32" * self.chance(0.1)
        marker = " attributes {acc.declare_action}" * self.chance(0.2)
        self.emit(f"func.func private {name}({arguments}){result}{marker}")
        return name

    def _actions(self) -> str:
        chosen = {a: self.random.choice(self.recipes[a]) for a in ACTIONS if self.chance(0.35)}
        if "preDealloc" in chosen and self.plant("one recipe on both sides"):
            chosen["postDealloc"] = chosen["preDealloc"]
        listed = ", ".join(f"{action} = {recipe}" for action, recipe in chosen.items())
        return f"{{acc.declare_action = #acc.declare_action<{listed}>}}"

    def _statements(self, depth: int) -> None:
        for _ in self.up_to(4):
            roll, address = self.random.random(), self.pick(REF)
            if roll < 0.1:
                self.define(f"fir.alloca {BOX}", REF)
            elif roll < 0.25:
                self.define(f'fir.declare {address} {{uniq_name = "a"}} : ({REF}) -> {REF}', REF)
            elif roll < 0.35:
                self.define(f"fir.convert {self._untyped(address)} : ({UNTYPED}) -> {REF}", REF)
            elif roll < 0.5 and depth < 3:
                loop = f"fir.do_loop {self.name()} = %n to %n step %n {{"
                with self.region(self.random.choice(["fir.if %flag {", loop])):
                    self._statements(depth + 1)
            elif self.faulty and self.chance(0.2):
                self._unconvertible()
            else:
                self._host_action(address)

    def _untyped(self, address: str) -> str:
        return self.define(f"fir.convert {address} : ({REF}) -> {UNTYPED}")

    def _runtime_call(self, name: str, argument: str) -> None:
        self.define(f"fir.call @_FortranA{name}({argument}) {self._actions()} : ({UNTYPED}) -> i32")

    def _host_action(self, address: str) -> None:
        roll = self.random.random()
        if self.plant("cuf ops", 0.3):
            op = self.random.choice(["cuf.allocate", "cuf.deallocate"])
            attributes = self._actions().replace("{", "{data_attr = #cuf.cuda<pinned>, ")
            self.define(f"{op} {address} : {REF} {attributes} -> i32")
        elif self.plant("other runtime calls", 0.3):
            self._runtime_call(self.random.choice(LATER_CALLS), self._untyped(address))
        elif roll < 0.4:
            self.emit(f"fir.store %box to {address} {self._actions()} : {REF}")
        elif roll < 0.7:
            box = self.define(f"fir.load {address} : {REF}")
            self.define(f"fir.box_addr {box} {self._actions()} : ({BOX}) -> {HEAP}")
        else:
            name = self.random.choice(["PointerAllocate", "PointerDeallocate"])
            self._runtime_call(name, self._untyped(address))

    def _unconvertible(self) -> None:
        match self.random.randrange(4):
            case 0:
                self._runtime_call("Assign", "%raw")
            case 1:
                self._runtime_call("PointerAllocate", "%raw")
            case 2:
                self.emit(f"fir.call @_FortranAPointerAllocate() {self._actions()} : () -> ()")
            case _:
                self.define(f"fir.box_addr %box {self._actions()} : ({BOX}) -> {HEAP}")

    def _leave(self) -> None:
        self.emit(
            f"return {self._actions()}" if self.plant("action after a terminator") else "return"
        )
