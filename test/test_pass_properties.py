"""What must hold for every generated input of each pass."""

import random
import sys
from collections import Counter
from pathlib import Path

import flang_passes
from flang_passes.dialects import arith, fir, llvm, types
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.attributes import attribute_of
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.errors import Error
from flang_passes.ir.symbols import Symbols
from flang_passes.ir.traversal import find, find_with_attribute, next_op, ops_in, walk
from flang_passes.verifier.run import verify

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

from pass_inputs import generate

SEEDS = range(120)


def modules(pass_name, seeds=SEEDS):
    for seed in seeds:
        sample = generate(pass_name, seed)
        yield flang_passes.parse(sample.text, f"seed-{seed}"), sample.hazard


def transform(module, pass_name):
    flang_passes.run(module, pass_name, remarks=True)
    verify(module)


class Machine:
    """Runs a generated function along one random path, and logs what it can observe."""

    def __init__(self, function, seed):
        self.choices = random.Random(seed)
        self.addresses = {}
        self.memory = {}
        self.log = []
        self.executed = Counter()
        block = function.regions[0].blocks[0]
        for _ in range(25):
            *body, terminator = ops_in(block)
            self.run(body)
            if not (successors := list(terminator.successors)):
                break
            block = self.choices.choice(successors)

    def address(self, value):
        return self.addresses.get(value, value)

    def observe(self, address):
        """What is at an address, and what that points to."""
        content = self.memory.get(address)
        return address, content, self.memory.get(content)

    def run(self, body):
        for op in body:
            self.executed[op] += 1
            operands = [self.address(value) for value in op.operands]
            if op.name == "cuf.alloc":
                self.memory[op.result] = "allocated"
            elif op.name == "fir.declare":
                assert operands[0] in self.memory
                self.addresses[op.result] = operands[0]
            elif op.name == "fir.coordinate_of":
                self.addresses[op.result] = operands[0], arith.constant_value(operands[1])
            elif op.name == "fir.store":
                self.memory[operands[1]] = operands[0]
            elif op.name == "fir.load":
                self.addresses[op.result] = self.memory.get(operands[0])
            elif op.name in ("fir.if", "fir.do_loop"):
                for _ in range(self.choices.randrange(2 if op.name == "fir.if" else 3)):
                    self.run(ops_in(op.regions[0].blocks[0]))
            elif op.name in ("fir.call", "cuf.allocate", "cuf.free"):
                # Any callee may know the caller's own tuple argument.
                bases = [*operands, *self.arguments(op)]
                slots = [(base, index) for base in bases for index in range(4)]
                self.log.append((op, [self.observe(address) for address in (*bases, *slots)]))

    @staticmethod
    def arguments(op):
        while op.name != "func.func":
            op = op.parent
        return list(op.regions[0].blocks[0].arguments)


def test_alloc_delay_keeps_what_each_path_observes_and_allocates_once(seeds=SEEDS):
    moved = 0
    for module, _ in modules("cuf-alloc-delay", seeds):
        (function,) = find(module.operation, "func.func")
        allocations = {op: op.block for op in find(function, "cuf.alloc")}
        before = [Machine(function, path).log for path in range(4)]
        transform(module, "cuf-alloc-delay")
        for path, log in enumerate(before):
            machine = Machine(function, path)
            assert machine.log == log, function.location
            assert all(machine.executed[op] <= 1 for op in allocations), function.location
        moved += sum(op.block != block for op, block in allocations.items())
    assert moved > 5


def test_no_recipe_or_clause_is_left_on_a_descriptor():
    bufferized = 0
    for module, _ in modules("fir-acc-recipe-bufferization", SEEDS[:60]):
        transform(module, "fir-acc-recipe-bufferization")
        symbols = Symbols()
        for clause in find(module.operation, "acc.private", "acc.firstprivate", "acc.reduction"):
            recipe = symbols.lookup(clause, clause.attributes["recipe"])
            address = recipe.attributes["type"].value
            assert isinstance(type_of(address), types.Pointer)
            assert clause.result.type == ops.operand(clause, "var").type == address
            yields = find(recipe, "acc.yield")
            assert {value.type for op in yields for value in op.operands} == {address}
            bufferized += types.is_box_address(type_of(address))
    assert bufferized > 100


def test_each_declare_action_is_called_on_its_side_or_is_an_error():
    called = 0
    for module, _ in modules("acc-declare-action-conversion"):
        original = set(walk(module.operation))
        try:
            transform(module, "acc-declare-action-conversion")
        except Error as error:
            assert "declare action" in str(error)
            continue
        expected = set()
        for op in find_with_attribute(module.operation, "acc.declare_action"):
            actions = attribute_of(op.attributes["acc.declare_action"])
            for action, name in actions.parameters.items() if actions else ():
                if Symbols().lookup(op, name.path):
                    expected.add((str(op.location), name.path[-1], action.startswith("pre")))
        found = set()
        for call in set(walk(module.operation)) - original:
            host = next_op(call)
            while host is not None and host not in original:
                host = next_op(host)
            before = host is not None and host.location == call.location
            found.add((str(call.location), fir.callee_name(call), before))
        assert found == expected
        called += len(found)
    assert called > 100


def test_host_functions_keep_only_their_targets(seeds=SEEDS[:80]):
    kept = 0
    for module, hazard in modules("omp-host-op-filter", seeds):
        root = module.operation
        targets = [op.location for op in find(root, "omp.target")]
        try:
            transform(module, "omp-host-op-filter")
        except Error as error:
            refusals = {"host_eval": "cannot have host_eval", "call from device code": "@host"}
            assert refusals[hazard] in str(error)
            continue
        assert [op.location for op in find(root, "omp.target")] == targets
        for function in find(root, "llvm.func") if root.attributes["omp.is_target_device"] else ():
            if "omp.declare_target" not in function.attributes:
                for block in function.regions[0]:
                    names = {op.name for op in ops_in(block) if not llvm.is_pure(op)}
                    assert names <= {"omp.map.info", "omp.target", "llvm.return"}
                    kept += "omp.target" in names
    assert kept > 20
