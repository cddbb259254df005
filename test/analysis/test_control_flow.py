"""Dominance and loops, against their definitions."""

import random

import pytest

import flang_passes
from flang_passes.analysis.dominance import Dominance, DominatorTree
from flang_passes.analysis.loops import loops
from flang_passes.ir.traversal import find


def function_with(edges):
    lines = ["func.func @f(%n: i32) {"]
    for block, targets in enumerate(edges):
        lines += [f"^b{block}:"] * (block > 0)
        cases = "".join(f", {n}: ^b{target}" for n, target in enumerate(targets[1:]))
        lines.append(
            f"cf.switch %n : i32, [default: ^b{targets[0]}{cases}]" if targets else "return"
        )
    module = flang_passes.parse("\n".join([*lines, "}"]))
    (function,) = find(module.operation, "func.func")
    return module, function.regions[0], list(function.regions[0])


def random_edges(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 14)
    return [rng.choices(range(1, count), k=rng.choice([0, 1, 2, 2, 3])) for _ in range(count)]


def reached(edges, starts, without=None):
    seen, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in seen and node != without:
            seen.add(node)
            pending += edges[node]
    return seen


def test_dominators_are_the_blocks_that_cut_off_others():
    for edges in map(random_edges, range(200)):
        _module, region, blocks = function_with(edges)
        tree, live = DominatorTree(region), reached(edges, [0])
        nodes = range(len(edges))
        cut_off = [set(nodes) - reached(edges, [0], without=node) for node in nodes]
        for a in nodes:
            assert tree.is_reachable(blocks[a]) == (a in live)
            assert {b for b in nodes if tree.dominates(blocks[a], blocks[b])} == cut_off[a]
        for a in live:
            for b in live:
                shared = [node for node in live if {a, b} <= cut_off[node]]
                nearest = min(shared, key=lambda node: len(cut_off[node]))
                assert tree.common_dominator([blocks[a], blocks[b]]) == blocks[nearest]


def test_loops_are_the_blocks_that_reach_each_other():
    for edges in map(random_edges, range(200)):
        _module, region, blocks = function_with(edges)
        after = [reached(edges, targets) for targets in edges]
        expected = {
            frozenset(b for b in after[a] if a in after[b])
            for a in range(len(edges))
            if a in after[a]
        }
        assert {frozenset(map(blocks.index, loop.blocks)) for loop in loops(region)} == expected


def test_entries():
    _module, region, blocks = function_with([[1, 2], [2], [1, 3], [4], [4, 3]])
    irreducible, nest = loops(region)
    assert irreducible.entries == blocks[1:3]
    assert nest.entries == [blocks[3]]


def test_a_long_chain_needs_no_recursion():
    _module, region, blocks = function_with([[n + 1] for n in range(3000)] + [[1]])
    tree = DominatorTree(region)
    assert tree.immediate_dominator(blocks[-1]) == blocks[-2]
    assert tree.immediate_dominator(blocks[0]) is None
    assert tree.common_dominator([blocks[-1], blocks[7]]) == blocks[7]
    assert [len(loop.blocks) for loop in loops(region)] == [3000]


@pytest.fixture
def nested():
    module = flang_passes.parse("""
        func.func @f(%flag: i1) {
          %first = fir.undefined i32
          %result = fir.if %flag -> i32 {
            %then = fir.zero_bits i32
            fir.result %then : i32
          } else {
            fir.call @otherwise() : () -> ()
            fir.result %first : i32
          }
          cf.cond_br %flag, ^left, ^right
        ^left:
          return
        ^right:
          fir.unreachable
        }""")
    names = "undefined if zero_bits call unreachable".split()
    yield [find(module.operation, f"fir.{name}")[0] for name in names]


def test_dominance_across_regions(nested):
    first, branch, then, otherwise, last = nested
    dominance = Dominance()
    assert dominance.op_dominates(first, then)
    assert dominance.value_dominates(branch.result, last)
    assert dominance.value_dominates(first.block.arguments[0], otherwise)
    assert not dominance.op_dominates(first, first)
    assert not dominance.value_dominates(branch.result, then)
    assert not dominance.op_dominates(then, otherwise)
    assert not dominance.op_dominates(then, last)
    assert not dominance.op_dominates(last, first)


def test_meeting_point(nested):
    first, branch, then, otherwise, last = nested
    region, dominance = first.block.region, Dominance()
    assert dominance.meeting_point(region, [last, then, otherwise]) == branch
    exits = find(first.parent, "func.return", "fir.unreachable")
    assert dominance.meeting_point(region, exits).name == "cf.cond_br"
    assert dominance.meeting_point(region, []) is None
