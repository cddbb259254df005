"""Finding, editing and cloning ops."""

import pytest
from mlir import ir

import flang_passes
from flang_passes.dialects import arith, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir import blocks, editing, traversal
from flang_passes.ir.cloning import clone, clone_region, inline_region
from flang_passes.ir.editing import EditError
from flang_passes.ir.listeners import recording
from flang_passes.ir.symbols import Symbols, symbol_name, symbol_path
from flang_passes.ir.traversal import find, ops_in, users
from flang_passes.verifier.run import verify

TEXT = """
func.func @f(%flag: i1, %spare: i32) {
  %x = fir.undefined i32
  %sum = arith.addi %x, %x : i32
  %r = fir.if %flag -> i32 {
    %product = arith.muli %sum, %x : i32
    fir.result %product : i32
  } else {
    fir.result %x : i32
  }
  cf.br ^last
^dead:
  fir.call @g(%r) : (i32) -> ()
  cf.br ^last
^last:
  return
}
module @inner {
  func.func private @f()
}
"""


class Sample:
    def __init__(self):
        self.module = flang_passes.parse(TEXT)
        self.root = self.module.operation
        self.function, self.declaration = find(self.root, "func.func")
        self.entry, self.dead, self.last = self.function.regions[0]
        self.x, self.sum, self.branch, self.jump = ops_in(self.entry)
        (self.product,) = find(self.root, "arith.muli")
        (self.call,) = find(self.root, "fir.call")


@pytest.fixture
def s():
    return Sample()


def names(ops):
    return [op.name for op in ops]


def test_find(s):
    wanted = "fir.if", "arith.muli"
    assert find(s.root, *wanted) == [s.branch, s.product]
    assert find(s.root, *wanted, post_order=True) == [s.product, s.branch]
    assert find(s.root, *wanted, skip=["fir.if"]) == [s.branch]
    assert find(s.branch, *wanted, skip=["fir.if"]) == [s.branch, s.product]
    assert traversal.find_with_attribute(s.root, "callee") == [s.call]


def test_relations(s):
    assert names(users(s.x.result)) == ["fir.result", "arith.muli", "arith.addi"]
    assert traversal.defining_op(s.x.result, "fir.undefined") == s.x
    assert traversal.defining_op(s.x.result, "fir.load") is None
    assert traversal.defining_op(s.entry.arguments[0]) is None
    assert list(traversal.ancestors(s.product)) == [s.branch, s.function, s.root]
    assert traversal.ancestor_in(s.entry.region, s.product) == s.branch
    assert traversal.ancestor_in(s.entry.region, s.declaration) is None
    assert traversal.last_op(s.entry) == s.jump
    assert traversal.values_from_above(s.branch.regions[0]) == [s.sum.result, s.x.result]


def test_an_op_stays_in_a_set_when_it_is_edited(s):
    ops = {s.x}
    editing.set_attribute(s.x, "mark", ir.UnitAttr.get(s.root.context))
    assert find(s.root, "fir.undefined")[0] in ops


def test_symbols(s):
    symbols = Symbols()
    assert symbols.lookup(s.call, "f") == s.function
    assert symbols.lookup(s.declaration, "f") == s.declaration
    reference = ir.Attribute.parse("@inner::@f", s.root.context)
    assert symbols.lookup(s.call, reference) == s.declaration
    assert symbols.lookup(s.call, ("f", "f")) is None
    assert symbols.lookup(s.call, "g") is None
    assert symbol_name(s.call) is None
    odd = ir.Attribute.parse(r'@"a::@b"::@"\FF"::@c', s.root.context)
    assert symbol_path(odd) == ["a::@b", "\udcff", "c"]
    editing.erase(s.declaration)
    assert symbols.lookup(s.call, reference) is None


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: editing.erase(s.sum), "'arith.muli' still uses it"),
        (lambda s: editing.erase(s.root), "not in a block"),
        (lambda s: editing.erase_blocks(s.last), "still branches to"),
        (lambda s: editing.erase_blocks(s.entry), "'fir.call' still uses it"),
        (lambda s: editing.erase_arguments(s.entry, s.entry.arguments), "'fir.if' still uses it"),
        (lambda s: editing.erase_arguments(s.last, s.entry.arguments), "not an argument"),
        (lambda s: editing.move_before(s.branch, s.product), "into itself"),
        (lambda s: editing.move_before(s.x, s.root), "not in a block"),
        (lambda s: editing.move_after(s.x, s.root), "not in a block"),
        (lambda s: blocks.move_blocks(s.entry.region, s.branch.regions[0]), "into itself"),
        (lambda s: editing.replace(s.branch, [s.product.result]), "a value that it defines"),
        (lambda s: editing.replace(s.branch, []), "has 1 results, not 0"),
        (lambda s: editing.set_type(s.x.result, ir.IndexType.get(ir.Context())), "another"),
        (lambda s: Builder.before(s.root), "not in a block"),
        (lambda s: Builder.after(s.root), "not in a block"),
    ],
)
def test_a_refused_edit_changes_nothing(s, edit, message):
    before = flang_passes.to_text(s.module)
    with pytest.raises(EditError, match=message):
        edit(s)
    assert flang_passes.to_text(s.module) == before


def test_a_value_of_another_module_is_refused(s):
    other = Sample()
    with pytest.raises(EditError, match="another module"):
        editing.replace_uses(s.x.result, other.x.result)


@pytest.mark.parametrize(
    "edit",
    [
        lambda s: editing.erase(s.product),
        lambda s: editing.move_before(s.x, s.branch),
        lambda s: editing.move_to_end(s.x, s.dead),
        lambda s: editing.set_operand(s.sum, 0, s.product.result),
        lambda s: editing.set_attribute(s.call, "callee", None),
        lambda s: clone(s.branch, ir.InsertionPoint(s.jump)),
        lambda s: Builder.before(s.jump).create("fir.call", [s.branch.result]),
    ],
)
def test_erased_ir_cannot_be_used(s, edit):
    editing.erase_blocks(s.dead)
    editing.erase(s.branch)
    with pytest.raises(EditError, match="was erased"):
        edit(s)
    verify(s.module)


def test_an_erased_block_without_ops_cannot_be_used(s):
    block = editing.add_block(s.entry.region)
    editing.erase_blocks(block)
    with pytest.raises(EditError, match="this block was erased"):
        Builder.at_end(block).create("fir.call", [s.x.result])


def test_erasing_releases_what_was_used(s):
    editing.erase(s.x, s.call, s.branch, s.sum)
    editing.erase_blocks(s.dead)
    assert list(s.last.predecessors) == [s.entry]
    assert users(s.entry.arguments[0]) == []
    assert names(ops_in(s.entry)) == ["cf.br"]
    verify(s.module)


def test_changes_are_recorded(s):
    with recording(s.root.context) as changes:
        assert not changes
        editing.move_before(s.x, s.x)
        assert not changes
        one = arith.constant(Builder.before(s.sum), 1, types.I32)
        editing.move_after(s.x, traversal.owner_of(one))
        editing.replace(s.sum, [one])
        assert not changes.symbols_erased
        with recording(s.root.context) as inner:
            editing.erase(s.declaration)
    assert names(changes.rewritten) == ["arith.constant", "arith.muli", "builtin.module"]
    assert changes.moved == [s.x]
    assert names(changes.left) == ["func.func", "builtin.module"]
    assert changes.symbols_erased and inner.symbols_erased
    assert inner.moved == []


def test_replace_uses_within(s):
    spare = s.entry.arguments[1]
    editing.replace_uses(s.x.result, spare, within=[s.sum])
    assert users(spare) == [s.sum]
    assert len(users(s.x.result)) == 2


def test_clone_maps_values_at_any_depth(s):
    spare = s.entry.arguments[1]
    mapping = {s.x.result: spare}
    copy = clone(s.branch, ir.InsertionPoint(s.jump), mapping)
    assert mapping[s.branch.result] == copy.result
    assert list(find(copy, "arith.muli")[0].operands) == [s.sum.result, spare]
    assert s.x.result in list(s.product.operands)
    verify(s.module)


def test_clone_region_copies_branches_and_drops_mapped_arguments(s):
    builder = Builder.before(s.function)
    holder = builder.create("scf.execute_region", regions=1)
    flag = arith.constant(Builder.before(holder), 1, types.I1)
    entry, _, last = clone_region(s.entry.region, holder.regions[0], {s.entry.arguments[0]: flag})
    assert [str(type) for type in entry.arguments.types] == ["i32"]
    assert list(entry.successors) == [last]
    (branch,) = find(holder, "fir.if")
    assert list(branch.operands) == [flag]
    assert names(users(branch.result)) == ["fir.call"]
    assert users(s.branch.result) == [s.call]


def test_inline_region(s):
    (value,) = inline_region(s.branch.regions[0], ir.InsertionPoint(s.branch), [])
    editing.replace(s.branch, [value])
    assert names(ops_in(s.entry)) == ["fir.undefined", "arith.addi", "arith.muli", "cf.br"]
    verify(s.module)
    with pytest.raises(EditError, match="not one finished block"):
        inline_region(s.entry.region, ir.InsertionPoint(s.jump), [])
