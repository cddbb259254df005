"""The verifier on IR that no reader has seen, and its fast paths against its general one."""

import random

import pytest
from mlir import ir

from flang_passes.dialects.ods import constraints
from flang_passes.dialects.ods.spec import DIALECTS, op_spec, table
from flang_passes.dialects.ods.type_parser import TypeParser, TypeTable
from flang_passes.ir import editing
from flang_passes.ir.cloning import clone
from flang_passes.ir.context import Context
from flang_passes.ir.errors import Error
from flang_passes.ir.listeners import recording
from flang_passes.ir.traversal import find, walk
from flang_passes.syntax import reader
from flang_passes.syntax.module import Module
from flang_passes.verifier import run as verifier
from flang_passes.verifier.after_reading import verify_read
from flang_passes.verifier.checks import checks_of
from flang_passes.verifier.checks.table import has_kind
from flang_passes.verifier.incremental import verify_both_ways, verify_changes


def unread(text, **options):
    """A module as a plugin could leave it: MLIR's parser does not know Flang's rules."""
    operation = ir.Operation.parse(f"module {{ {text} }}", context=Context()).operation
    return Module(operation, **options)


def verdict(check, *arguments):
    try:
        check(*arguments)
    except Error as error:
        return error.diagnostic.message
    return None


VALUE = '%n = "fir.undefined"() : () -> i32\n'
ALLOCA = '"fir.alloca"() {{in_type = i32{}}} : () -> !fir.ref<i32>'
BOUNDS = '"omp.loop_nest"(%n, %n) ({}, {}) : (i32, i32) -> ()'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"fir.nonsense"() : () -> ()', "unregistered operation 'fir.nonsense' found in dialect"),
        ('"toy.print"() : () -> ()', "dialect 'toy' is not registered"),
        ('"fir.undefined"() : () -> !fir.nonsense', "unknown type 'nonsense' in dialect 'fir'"),
        ('"fir.undefined"() : () -> !fir.ref<!fir.ref<i8>>', "has the invalid type"),
        ('"fir.undefined"() : () -> tuple<!fir.ref<!toy.box>>', "dialect 'toy' is not"),
        ('"fir.undefined"() : () -> !fir.ref<tensor<2x!fir.odd>>', "unknown type 'odd'"),
        ("func.func private @f(!hlfir.nonsense)", "unknown type 'nonsense' in dialect 'hlfir'"),
        ("module attributes {a.b = [{c = #acc.nonsense}]} {}", "unknown attribute 'nonsense'"),
        ("module attributes {a.b = #cuf.cuda<moon>} {}", "expected one of: constant, device"),
        ('module attributes {a.b = #acc<"?">} {}', "has the invalid attribute"),
        ('"omp.master"() ({ ^a(%x: !fir.odd): }, {}) : () -> ()', "unknown type 'odd'"),
        ('"fir.freemem"() : () -> ()', "requires a single operand"),
        (VALUE + '"fir.undefined"(%n) : (i32) -> i32', "requires zero operands"),
        (VALUE + '"fir.store"(%n) : (i32) -> ()', "expected 2 operands, but found 1"),
        ('"fir.undefined"() : () -> ()', "requires one result"),
        ('"fir.undefined"() {"\\FF"} : () -> ()', "requires one result"),
        ('"omp.barrier"() : () -> i32', "requires zero results"),
        (VALUE + BOUNDS, "requires the same number of values in each operand group"),
        ('"omp.barrier"() ({}) : () -> ()', "requires zero regions"),
        ('"omp.master"() ({}, {^a:}) : () -> ()', "requires one region"),
        ('"hlfir.where"() ({}) : () -> ()', "expected 2 regions"),
        (ALLOCA.format(""), "requires dense i32 array attribute 'operandSegmentSizes'"),
        (ALLOCA.format(", operandSegmentSizes = array<i32: 0>"), "must have 2 elements, but got 1"),
        (ALLOCA.format(", operandSegmentSizes = array<i32: 1, 0>"), "with the total size (1)"),
        (ALLOCA.format(", operandSegmentSizes = array<i32: 1, -1>"), "cannot have negative"),
        (
            VALUE + '"acc.kernel_environment"(%n, %n) ({^a:}, {})'
            " {operandSegmentSizes = array<i32: 0, 2, 0, 0>} : (i32, i32) -> ()",
            "has several async operands but no device types for them",
        ),
    ],
)
def test_what_the_reader_would_have_refused(text, message):
    assert message in verdict(verifier.verify, unread(text))


def test_other_dialects_can_be_allowed():
    text = '"toy.print"() {a = #toy.note, b = "!fir.odd"} : () -> !fir.ref<!toy.box>'
    assert verdict(verifier.verify, unread(text, allow_unregistered_dialect=True)) is None


def test_mlirs_own_rules_are_applied_and_the_module_survives():
    module = unread("func.func @f(%n: i32) -> i32 { return %n : i32 }")
    (end,) = find(module.operation, "func.return")
    end.operands[0].set_type(ir.IndexType.get(end.context))
    assert "must match the type" in verdict(verifier.verify, module)
    end.operands[0].set_type(ir.IntegerType.get_signless(32, end.context))
    assert verdict(verifier.verify, module) is None


@pytest.mark.parametrize("dialect", DIALECTS)
def test_all_that_the_tables_ask_for_is_understood(dialect):
    native = ir.UnitAttr.get(Context())
    odd = TypeParser("!fir.void", TypeTable()).whole_type()
    for name, constraint in table(dialect)["constraints"].items():
        tests = [test for choice in constraint["tests"] for test in choice.split("|")]
        passed = {test for test in tests if constraints.passes_test(odd, test)}
        assert passed <= {"any", "fir-or-builtin"}, name
    for spec in map(op_spec, table(dialect)["ops"]):
        for field in spec.attributes.values():
            kind = field.kind.strip("[]")
            assert has_kind(native, kind, dialect) == (kind in ("unit", "any"))


def test_hand_written_checks_name_ops_that_exist():
    from flang_passes.verifier.checks import _CHECKS

    for dialect in DIALECTS:
        checks_of(next(iter(table(dialect)["ops"])))
    assert [name for name in _CHECKS if op_spec(name) is None] == []


@pytest.mark.parametrize(
    ("text", "acc_pointer", "mappable", "omp_pointer"),
    [
        ("!fir.ref<f32>", True, True, True),
        ("!fir.llvm_ptr<f32>", True, False, True),
        ("!fir.class<none>", False, True, False),
        ("!fir.boxchar<1>", False, False, False),
        ("!llvm.ptr<1>", True, False, True),
        ("memref<?xf32>", True, False, True),
        ("memref<*xf32>", True, False, False),
        ("!acc.private_type<memref<f32>>", True, False, False),
    ],
)
def test_pointer_like_and_mappable_types(text, acc_pointer, mappable, omp_pointer):
    type = TypeParser(text, TypeTable()).whole_type()
    assert constraints.is_pointer_like(type) == acc_pointer
    assert constraints.is_mappable(type) == mappable
    assert constraints.is_omp_pointer_like(type) == omp_pointer


# One op a line, and most shapes of line more than once, so that the reader's cache is used.
PROGRAM = """\
!t = !fir.type<t{a:f32,n:i32}>
omp.critical.declare @lock
omp.declare_reduction @sum : f32 init {
^bb0(%a: f32):
  omp.yield(%a : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
fir.global @g : f32 {
  %0 = fir.undefined f32
  %1 = fir.no_reassoc %0 : f32
  fir.has_value %1 : f32
}
func.func @f(%flag: i1, %i: index, %t: !fir.ref<!t>) {
  %x = fir.alloca f32
  %y = fir.alloca f32
  %a = hlfir.designate %t{"a"} : (!fir.ref<!t>) -> !fir.ref<f32>
  %b = hlfir.designate %t{"a"} : (!fir.ref<!t>) -> !fir.ref<f32>
  %n = hlfir.designate %t{"n"} : (!fir.ref<!t>) -> !fir.ref<i32>
  %in = acc.copyin varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
  acc.enter_data dataOperands(%in : !fir.ref<f32>)
  acc.enter_data dataOperands(%in : !fir.ref<f32>)
  fir.if %flag {
    %v = fir.load %x : !fir.ref<f32>
    %w = fir.load %y : !fir.ref<f32>
    fir.do_loop %k = %i to %i step %i {
      fir.store %v to %y : !fir.ref<f32>
    }
    scf.if %flag {
      fir.store %w to %a : !fir.ref<f32>
    }
  }
  omp.parallel reduction(@sum %x -> %own : !fir.ref<f32>) {
    omp.critical(@lock) {
      omp.terminator
    }
    omp.terminator
  }
  omp.atomic.capture {
    omp.atomic.read %y = %x : !fir.ref<f32>, !fir.ref<f32>, f32
    omp.atomic.update %x : !fir.ref<f32> {
    ^bb0(%old: f32):
      omp.yield(%old : f32)
    }
  }
  %map = omp.map.info var_ptr(%x : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  omp.target map_entries(%map -> %near : !fir.ref<f32>) {
    %z = fir.alloca f32
    %u = fir.load %near : !fir.ref<f32>
    fir.store %u to %z : !fir.ref<f32>
    omp.terminator
  }
  fir.select %i : index [1, ^next(%i : index), unit, ^next(%i : index)]
^next(%j: index):
  return
}
"""  # noqa: E501


def damaged(rng):
    lines = PROGRAM.splitlines()
    at = rng.randrange(1, len(lines))
    old, new = rng.choice(
        [("f32", "i32"), ('"a"', '"n"'), ("%in ", "%x "), ("%near", "%x"), ("@", "@no"), ("", "")]
    )
    if old:
        at = rng.choice([index for index, line in enumerate(lines) if old in line])
        lines[at] = lines[at].replace(old, new)
    else:
        lines.insert(max(1, at + rng.randint(-3, 3)), lines.pop(at))
    return "\n".join(lines)


def test_reading_agrees_with_verifying_everything(monkeypatch):
    verdicts = []

    def both(module, fresh, forward_references):
        fast = verdict(verify_read, module, fresh, forward_references)
        verdicts.append((fast is None, verdict(verifier.verify, module) is None, 0 in fresh))

    monkeypatch.setattr(reader, "verify_read", both)
    rng = random.Random(0)
    for _ in range(200):
        text, done = damaged(rng), len(verdicts)
        verdict(reader.read, text)
        assert all(fast == general for fast, general, _ in verdicts[done:]), text
    assert {(True, True, True), (False, False, True)} <= set(verdicts)


def edit(rng, module):
    """One edit of any kind, without regard for the result."""
    ops = walk(module.operation)[1:]
    op, other = rng.choice(ops), rng.choice(ops)
    values = [value for each in ops for value in (*each.operands, *each.results)]
    value = rng.choice(values)
    kind = rng.randrange(8)
    if kind < 3:
        (editing.move_before, editing.move_after, editing.move_before)[kind](op, other)
    elif kind == 3:
        editing.erase(op)
    elif kind == 4:
        editing.replace_uses(value, rng.choice([v for v in values if v.type == value.type]))
    elif kind == 5:
        editing.set_type(value, rng.choice(values).type)
    elif names := op.attributes.keys():
        replacement = rng.choice([None, ir.StringAttr.get("n", op.context)])
        editing.set_attribute(op, rng.choice(names), replacement)


def test_verifying_changes_agrees_with_verifying_everything():
    outcomes = set()
    for seed in range(500):
        module = reader.read(PROGRAM)
        with recording(module.operation.context) as changes:
            try:
                edit(random.Random(seed), module)
            except editing.EditError:
                continue
        fast = verdict(verify_changes, module.operation, changes)
        general = verdict(verifier.verify, module)
        assert (fast is None) == (general is None), (seed, fast, general)
        outcomes.add(fast is None)
    assert outcomes == {True, False}


def test_verifying_both_ways_finds_an_edit_that_was_not_recorded():
    module = reader.read(PROGRAM)
    with recording(module.operation.context) as changes:
        del find(module, "fir.alloca")[0].attributes["in_type"]
    assert verdict(verify_changes, module.operation, changes) is None
    with pytest.raises(Error, match="in_type") as caught:
        verify_both_ways(module.operation, changes)
    assert "only the pass's changes" in caught.value.diagnostic.notes[-1].message


TWO_OPS = """
func.func private @callee(i32)
fir.global @g : i32 {
  %0 = fir.undefined i32
  fir.has_value %0 : i32
}
func.func @caller(%x: i32) {
  %0 = fir.convert %x : (i32) -> i32
  func.call @callee(%x) : (i32) -> ()
  return
}
"""


def call_nothing(ops):
    editing.set_attribute(ops["func.call"], "callee", ir.FlatSymbolRefAttr.get("missing"))


def retype_callee(ops):
    callee = ops["fir.global"].block.operations[0]
    editing.set_attribute(callee, "function_type", ir.TypeAttr.get(ir.FunctionType.get([], [])))


@pytest.mark.parametrize(
    "spoil",
    [
        call_nothing,
        retype_callee,
        lambda ops: clone(ops["fir.global"], ir.InsertionPoint(ops["fir.global"])),
        lambda ops: clone(ops["fir.convert"], ir.InsertionPoint(ops["fir.global"])),
        lambda ops: editing.move_before(ops["fir.undefined"], ops["func.call"]),
        lambda ops: editing.set_operand(ops["fir.has_value"], 0, ops["fir.convert"].result),
    ],
)
def test_a_change_is_verified_against_the_rest_of_the_module(spoil):
    module = reader.read(TWO_OPS)
    with module.operation.context as context, recording(context) as changes:
        spoil({op.name: op for op in walk(module.operation)})
    found = verdict(verify_changes, module.operation, changes)
    assert found is not None
    assert found == verdict(verifier.verify, module)
