"""A loop that acc-compute-lowering made visits the indices of the original, in their order."""

import itertools
import operator
from typing import NamedTuple

from hypothesis import example, given, settings
from hypothesis import strategies as st

import flang_passes
from flang_passes.dialects.arith import constant_value
from flang_passes.ir.traversal import find, ops_in


class Dimension(NamedTuple):
    first: int
    last: int
    step: int
    inclusive: bool
    type: str = "index"
    at_run_time: tuple[bool, bool, bool] = (True, True, True)

    def indices(self):
        beyond = self.inclusive * (1 if self.step > 0 else -1)
        return range(self.first, self.last + beyond, self.step)


def width(type):
    return 64 if str(type) == "index" else int(str(type)[1:])


@st.composite
def dimensions(draw):
    type = draw(st.sampled_from(["index", "i8", "i32", "i64", "i128"]))
    # Also near the ends of the type, where a count made in that type would overflow.
    far = {"i8": 120, "i32": 2**31 - 8, "i128": 2**100}.get(type, 2**60)
    middle = draw(st.sampled_from([0, 0, far, -far]))
    first, last = (middle + draw(st.integers(-6, 6)) for _ in range(2))
    step = draw(st.sampled_from([1, -1, 2, -2, 3, -3, 7, -7, 100]))
    if draw(st.integers(0, 3)) == 0:  # From one end of the type towards the other.
        half = 2 ** (width(type) - 1)
        first, last = draw(st.permutations([-half + first - middle + 6, half + last - middle - 7]))
        step = draw(st.sampled_from([half - 1, half // 2, half // 3, -half // 2, -half]))
    at_run_time = draw(st.tuples(*[st.booleans()] * 3))
    return Dimension(first, last, step, draw(st.booleans()), type, at_run_time)


def program(nest, mode, construct, branches):
    """The text of a function with one loop, and the arguments to call it with."""
    parameters, arguments, constants = [], [], []
    for number, dimension in enumerate(nest):
        for part, value, late in zip("fls", dimension, dimension.at_run_time, strict=False):
            if late:
                parameters.append(f"%{part}{number}: {dimension.type}")
                arguments.append(value)
            else:
                constants.append(f"%{part}{number} = arith.constant {value} : {dimension.type}")
    types = ", ".join(dimension.type for dimension in nest)
    indices, firsts, lasts, steps = (
        ", ".join(f"%{part}{number}" for number in range(len(nest))) for part in "ifls"
    )
    control = ", ".join(f"%i{number} : {each.type}" for number, each in enumerate(nest))
    inclusive = ", ".join(str(dimension.inclusive).lower() for dimension in nest)
    loop = f"""
        acc.loop control({control}) = ({firsts} : {types}) to ({lasts} : {types})
            step ({steps} : {types}) {{
          {"cf.br ^rest ^rest:" * branches}
          fir.call @visit({indices}) : ({types}) -> ()
          acc.yield
        }} inclusiveUpperbound(array<i1: {inclusive}>) {mode}"""
    body = f"{construct} {{ {loop} \n acc.yield }}" if construct else loop
    return (
        f"func.func @f({', '.join(parameters)}) {{ {' '.join(constants)} {body} \n return }}",
        arguments,
    )


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


ARITHMETIC = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.divsi": quotient,
    "arith.remsi": lambda a, b: a - b * quotient(a, b),
    "arith.divui": operator.floordiv,
    "arith.maxsi": max,
    "arith.select": lambda condition, a, b: a if condition else b,
    **dict.fromkeys(["arith.index_cast", "arith.extsi", "arith.trunci"], int),
}


def execute(block, arguments, values, visited):
    """Run the ops that the pass makes. It fails on any other, and on a broken `nsw`."""
    values.update(zip(block.arguments, arguments, strict=True))
    for op in ops_in(block):
        inputs = [values[value] for value in op.operands]
        if op.name == "arith.constant":
            values[op.result] = constant_value(op.result)
        elif op.name in ARITHMETIC:
            half = 2 ** (width(op.result.type) - 1)
            if op.name == "arith.divui":
                inputs = [number % (2 * half) for number in inputs]
            exact = ARITHMETIC[op.name](*inputs)
            values[op.result] = (exact + half) % (2 * half) - half
            assert values[op.result] == exact or "nsw" not in str(
                op.attributes.get("overflowFlags")
            )
        elif op.name == "arith.cmpi":
            assert "cmpi slt" in op.get_asm(use_local_scope=True, assume_verified=True)
            values[op.result] = inputs[0] < inputs[1]
        elif op.name == "acc.par_width":
            values[op.result] = None
        elif op.name == "fir.call":
            visited.append(tuple(inputs))
        elif op.name == "cf.br":
            execute(op.successors[0], inputs, values, visited)
        elif op.name in ("scf.for", "scf.parallel"):
            depth = len(inputs) // 3
            for point in itertools.product(*(range(*inputs[at::depth]) for at in range(depth))):
                execute(op.regions[0].blocks[0], point, values, visited)
        elif op.name in ("acc.kernel_environment", "acc.compute_region", "scf.execute_region"):
            execute(op.regions[0].blocks[0], inputs, values, visited)
        else:
            assert op.name in ("scf.yield", "scf.reduce", "acc.yield", "func.return")


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(dimensions(), min_size=1, max_size=3),
    st.sampled_from(["independent", "auto_", "seq"]),
    st.sampled_from(["", "acc.parallel", "acc.serial"]),
    st.booleans(),
)
@example([Dimension(2**62 + 5, -(2**62), 1, True, "i64")], "seq", "", False)
@example([Dimension(1, 5 - 2**100, 1, True, "i128", (False, True, False))], "seq", "", False)
@example([Dimension(9, 0, -3, False)], "seq", "", False)
@example([Dimension(5, 1, 1, True), Dimension(5, 1, 1, True)], "auto_", "acc.parallel", False)
@example([Dimension(-128, 127, 51, True, "i8")], "independent", "acc.parallel", False)
@example(
    [Dimension(1, 2, 1, True), Dimension(6, 0, -2, False), Dimension(0, 9, 2, True)],
    "seq",
    "",
    True,
)
def test_lowered_loop_visits_the_same_indices(nest, mode, construct, branches):
    text, arguments = program(nest, mode, construct, branches)
    module = flang_passes.parse(text)
    flang_passes.run(module, "acc-compute-lowering")
    (function,) = find(module.operation, "func.func")
    visited = []
    execute(function.regions[0].blocks[0], arguments, {}, visited)
    assert visited == list(itertools.product(*(dimension.indices() for dimension in nest)))
