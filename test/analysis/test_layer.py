"""Facts, analyses, and the edits of blocks, clauses and functions."""

import contextlib
import random

import pytest

import flang_passes as fp
from flang_passes import Builder, EditError, cf, find, fir, func, omp
from flang_passes.analysis.calls import symbol_references
from flang_passes.ir.index import indexed

TEXT = """
omp.private {type = private} @own : i32
func.func @f(%x: i32, %flag: i1, %p: !fir.ref<i32>) {
  %slot = fir.alloca i32
  %read = fir.load %p : !fir.ref<i32>
  %r = fir.if %flag -> i32 {
    %sum = arith.addi %x, %x : i32
    fir.store %sum to %p : !fir.ref<i32>
    fir.result %sum : i32
  } else {
    fir.result %x : i32
  }
  %map = omp.map.info var_ptr(%p : !fir.ref<i32>, i32) map_clauses(to) capture(ByRef) -> !fir.ref<i32>
  omp.target map_entries(%map -> %in : !fir.ref<i32>) private(@own %p -> %mine : !fir.ref<i32>) {
    %v = fir.load %mine : !fir.ref<i32>
    omp.terminator
  }
  fir.call @g() : () -> ()
  return
}
func.func @g() {
  func.call @h() : () -> ()
  return
}
func.func private @h()
"""  # noqa: E501


class Sample:
    def __init__(self):
        self.module = fp.parse(TEXT)
        self.f, self.g, self.h = find(self.module, func.Func)
        self.x, self.flag, self.p = self.f.entry_block.arguments
        ops = map(fp.typed, fp.ops_in(self.f.entry_block))
        self.slot, self.read, self.branch, self.map, self.target, self.call, _ = ops

    def text(self):
        fp.verify(self.f)
        return str(self.module)


@pytest.fixture
def s():
    return Sample()


def test_traits_and_effects(s):
    assert fp.has_trait(s.target, "isolated") and fp.has_trait("arith.addi", "commutative")
    assert not fp.has_trait(s.branch, "isolated")
    assert [(e.kind, e.value) for e in fp.effects(s.branch)] == [("write", s.p)]
    assert [(e.kind, e.value) for e in fp.effects(s.slot)] == [("allocate", s.slot.result)]
    assert fp.effects(s.call) is None
    dead = [op for op in fp.ops_in(s.f.entry_block) if fp.is_trivially_dead(op)]
    assert dead == [s.slot, s.read]


def test_calls(s):
    graph = fp.call_graph(s.module)
    assert (fp.callee(s.call), fp.callee(s.read)) == ("g", None)
    assert (graph.callees(s.f), graph.calls_of(s.g)) == ([s.g], [s.call])
    assert graph.reachable(s.f) == [s.f, s.g, s.h]
    assert symbol_references(s.target) == ["own"]


def test_an_analysis_is_kept_until_an_edit(s):
    graph = fp.call_graph(s.module)
    assert fp.call_graph(s.module.operation) is graph
    fp.erase(s.call)
    graph = fp.call_graph(s.module)
    assert graph.reachable(s.f) == [s.f]
    fp.forget_analyses(s.module)
    assert fp.call_graph(s.module) is not graph


def test_the_symbol_table_follows_edits(s):
    table = fp.symbols(s.module)
    assert table.lookup(s.call, "new") is None
    new = fp.declare_function(s.call, "new", ["i32"], ["f32"])
    assert table.lookup(s.call, "new", func.Func) == new
    assert fp.declare_function(s.call, "new", ["i32"], ["f32"]) == new
    assert "func.func private @new(i32) -> f32" in s.text()
    with pytest.raises(EditError, match="already defined"):
        fp.declare_function(s.call, "new")
    assert table.unique_name(s.call, "new") == "new_0"
    new.sym_name = "newer"
    assert (table.lookup(s.call, "new"), table.lookup(s.call, "newer")) == (None, new)
    copy = fp.clone(new, Builder.after(new).point)
    fp.erase(new)
    assert table.lookup(s.call, "newer") == copy


@pytest.mark.parametrize("seed", range(30))
def test_the_index_gives_what_a_walk_gives(s, seed):
    pick = random.Random(seed).choice
    searches = [["fir.alloca"], ["fir.if", "fir.alloca", "func.func"], ["fir.load", "fir.call"]]

    def edit():
        inner = fp.walk(s.module)[1:]
        op, anchor = pick(inner), pick(inner)
        pick(
            [
                lambda: fir.alloca(Builder.before(anchor), "i32"),
                lambda: fp.move_before(op, anchor),
                lambda: fp.clone(op, Builder.before(anchor).point),
                lambda: fp.move_blocks(op.regions[0], anchor.regions[0]),
                lambda: len(inner) > 15 and fp.erase(op),
            ]
        )()

    def search(root, names, options):
        return [op.operation for op in find(root, *names, **options)]

    context = s.module.operation.context
    with indexed(s.module.operation):
        for _ in range(25):
            for _ in range(pick([1, 4])):
                with contextlib.suppress(EditError, IndexError):
                    edit()
            root = pick([s.module, pick(fp.walk(s.module))])
            names, options = pick(searches), pick([{}, {"post_order": True}, {"skip": ["fir.if"]}])
            found, index, context.index = search(root, names, options), context.index, None
            assert found == search(root, names, options)
            context.index = index


def test_split_and_inline_blocks(s):
    before, head = s.text(), s.f.entry_block
    tail = fp.split_block(s.branch)
    fp.add_argument(tail, "i1")
    argument = fp.add_argument(tail, "i32", index=0)
    fp.replace_uses(s.x, argument, inside=s.branch)
    jump = cf.Br.create(Builder.at_end(head), tail, [s.x, s.flag])
    assert "^bb1(%2: i32, %3: i1)" in s.text() and "arith.addi %2, %2" in s.text()
    with pytest.raises(EditError, match="still branches"):
        fp.inline_block(tail, Builder.at_end(head).point, [s.x, s.flag])
    fp.erase(jump)
    fp.inline_block(tail, Builder.at_end(head).point, [s.x, s.flag])
    assert s.text() == before


def test_move_blocks_before_a_block(s):
    then = s.branch.entry_block
    fp.move_blocks(s.branch.else_region, then)
    assert [len(fp.ops_in(block)) for block in s.branch.then_region] == [1, 3]
    with pytest.raises(EditError, match="into itself"):
        fp.move_blocks(s.f.body, then)


def test_add_and_drop_clauses(s):
    before = s.text()
    mapped = fp.add_clause_operand(s.target, "map_vars", s.map.result)
    private = fp.add_clause_operand(s.target, "private_vars", s.slot.result, symbol="own")
    assert (mapped.arg_number, private.arg_number) == (1, 3)
    assert fp.clause_arguments(s.target)["private_vars"][1] == (s.slot.result, private)
    assert "private(@own %arg2 -> %arg5, @own %0 -> %arg6 :" in s.text()
    with pytest.raises(EditError, match="needs a symbol"):
        fp.add_clause_operand(s.target, "private_vars", s.p)
    with pytest.raises(EditError, match="still used"):
        fp.drop_clause_operand(s.target, "private_vars", 0)
    fp.drop_clause_operand(s.target, "private_vars", 1)
    fp.drop_clause_operand(s.target, "map_vars", 1)
    assert s.text() == before


def test_dropping_a_map_renumbers_those_of_private_variables(s):
    fp.add_clause_operand(s.target, "map_vars", s.map.result)
    s.target.private_maps = [1]
    with pytest.raises(EditError, match="still refers"):
        fp.drop_clause_operand(s.target, "map_vars", 1)
    fp.drop_clause_operand(s.target, "map_vars", 0)
    assert omp.Target(s.target).private_maps == [0]


def test_outline_region(s):
    outlined = fp.outline_region(s.branch.then_region, "g")
    assert "%4 = fir.call @g_0(%arg0, %arg2) : (i32, !fir.ref<i32>) -> i32" in s.text()
    assert [op.name for op in fp.ops_in(outlined.entry_block)] == [
        "arith.addi",
        "fir.store",
        "func.return",
    ]
    assert find(s.f, fir.Store) == []
    with pytest.raises(EditError, match="has no end"):
        fp.outline_region(s.h.body, "empty")
