"""Typed ops, and the builder's checks."""

import subprocess
import sys
from pathlib import Path

import pytest
from mlir import ir

import flang_passes as fp
from flang_passes import Builder, EditError, acc, arith, cf, find, fir, func, gpu, llvm, omp, scf
from flang_passes.dialects.ods import spec, views
from flang_passes.dialects.ods.interfaces import INTERFACES

ROOT = Path(__file__).resolve().parents[2]
TEXT = """
func.func @f(%x: i32, %flag: i1, %p: !fir.ref<i32>, %n: index) {
  %slot = fir.alloca !fir.array<?xf32>, %n {bindc_name = "a"}
  fir.store %x to %p : !fir.ref<i32>
  %in = acc.copyin varPtr(%p : !fir.ref<i32>) -> !fir.ref<i32> {name = "p"}
  acc.parallel dataOperands(%in : !fir.ref<i32>) {
    acc.yield
  }
  %map = omp.map.info var_ptr(%p : !fir.ref<i32>, i32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<i32>
  fir.call @g(%x) fastmath<contract> : (i32) -> ()
  %less = arith.cmpi slt, %x, %x : i32
  cf.cond_br %flag, ^a(%x : i32), ^b
^a(%y: i32):
  return
^b:
  return
}
"""  # noqa: E501


class Sample:
    def __init__(self):
        self.module = fp.parse(TEXT, "f.fir")
        (self.function,) = find(self.module, func.Func)
        self.x, self.flag, self.p, self.n = self.function.entry_block.arguments
        (self.store,) = find(self.module, fir.Store)
        self.builder = Builder.before(self.store)

    def only(self, kind):
        (op,) = find(self.module, kind)
        return op

    def text(self):
        fp.verify(self.module)
        return str(self.module)


@pytest.fixture
def s():
    return Sample()


def test_fields(s):
    slot, entry, branch = s.only(fir.Alloca), s.only(acc.DataEntry), s.only(cf.CondBr)
    assert (s.store.value, s.store.memref) == (s.x, s.p)
    assert (slot.shape, slot.typeparams, slot.res) == ([s.n], [], slot.result)
    assert (slot.bindc_name, slot.uniq_name, slot.pinned) == ("a", None, False)
    assert slot.in_type.shape == (None,)
    assert (entry.var, entry.var_ptr_ptr, entry.name_) == (s.p, None, "p")
    assert (entry.data_clause, entry.structured, entry.name) == ("acc_copyin", True, "acc.copyin")
    assert s.only(omp.MapInfo).map_type == ("to", "from")
    assert (s.only(fir.Call).callee, s.only(fir.Call).fastmath) == ("g", ("contract",))
    assert s.only(arith.Cmpi).predicate == "slt"
    assert (branch.true_dest_operands, branch.false_dest) == ([s.x], s.function.body.blocks[2])
    assert (s.function.sym_name, s.function.function_type.results) == ("f", ())
    assert str(fp.position(s.store)) == "f.fir:4:3" and "f.fir:4:3" in repr(s.store)


def test_a_view_is_its_op(s):
    plain = s.only("fir.store")
    assert type(plain) is ir.Operation and s.store in {plain} and plain in {s.store}
    assert fir.Store.of(plain) == s.store and fir.Load.of(plain) is None
    assert isinstance(fp.typed(s.only("acc.copyin")), acc.DataClause)
    assert type(s.only(acc.DataEntry)) is acc.Copyin
    assert fp.users(s.p, fir.Store) == [s.store]
    assert fp.enclosing(s.store, func.AnyFunction).sym_name == "f"
    with pytest.raises(TypeError, match="cannot be viewed as Load"):
        fir.Load(plain)
    with pytest.raises(AttributeError):
        s.store.memory = s.p


def test_assignment_edits_in_place(s):
    region, entry, call = s.only(acc.Parallel), s.only(acc.Copyin), s.only(fir.Call)
    region.if_cond = s.flag
    region.data_clause_operands = []
    call.args, call.callee, call.fastmath = [s.x, s.x], "h", ()
    entry.implicit, entry.name_ = True, None
    s.only(omp.MapInfo).map_type = {"always", "to"}
    s.only(arith.Cmpi).predicate = "ne"
    for line in "parallel if(%arg1) {", "@h(%arg0, %arg0) :", "{implicit = true}", "always, to)":
        assert line in s.text()
    assert "cmpi ne" in s.text()


def test_create(s):
    builder = s.builder
    half = arith.constant(builder, 0.5, "f32")
    arith.Mulf.create(builder, half, half, fastmath="contract")
    arith.constant(builder, float("-inf"), "f64")
    thread = gpu.ThreadId.create(builder, dimension="y")
    llvm.MlirConstant.create(builder, value=3, result_type="i16")
    loop = scf.Parallel.create(builder, [thread.result], [s.n], [s.n])
    scf.Reduce.create(Builder.in_new_block(loop.region, ["index"]))
    branch = fir.if_then(builder, arith.compare(builder, "olt", half, half))
    fir.store(Builder.before_terminator(branch.entry_block), s.x, s.p)
    acc.Present.create(builder, s.p, var_type="i32", result_type=s.p.type, attributes={"k": 1})
    for line in (
        "mulf %cst, %cst fastmath<contract> : f32",
        "0xFFF0000000000000 : f64",
        "gpu.thread_id  y",
        "(3 : i16) : i16",
        "scf.parallel (%arg4) = (%thread_id_y) to (%arg3)",
        "cmpf olt",
        "acc.present varPtr(%arg2 : !fir.ref<i32>) -> !fir.ref<i32> {k = 1 : i64}",
    ):
        assert line in s.text()


def test_create_by_name_gets_what_the_op_needs(s):
    constant = s.builder.create("arith.constant", results=["i32"], attributes={"value": 7})
    assert str(constant.attributes["value"]) == "7 : i32"
    fp.set_attribute(constant, "value", 8)
    assert str(constant.attributes["value"]) == "8 : i32"
    assert len(fp.regions(s.builder.create("scf.if", [s.flag]))) == 2
    assert str(s.builder.create("arith.addi", [s.x, s.x]).result.type) == "i32"
    assert fp.region(s.function.operation, "body") == s.function.body


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda s: s.builder.create("arith.addii"), "did you mean 'arith.addi'"),
        (lambda s: s.builder.create("airth.addi"), "did you mean 'arith.addi'"),
        (lambda s: s.builder.create("arith.addi", [s.x]), "cannot have 1 operands"),
        (lambda s: s.builder.create("scf.if", [s.flag], regions=1), "has 2 regions"),
        (lambda s: s.builder.create("fir.convert", [s.p]), "needs the type of its result"),
        (lambda s: s.builder.create("fir.store", [s.x, s.p], results=["i1"]), "have 1 results"),
        (lambda s: s.builder.create("fir.load", [s.store], results=["i1"]), "must be a value"),
        (lambda s: arith.constant(s.builder, 300, "i8"), "not a constant of type 'i8'"),
        (lambda s: arith.constant(s.builder, 0.5, "i8"), "not a constant of type 'i8'"),
        (lambda s: fir.alloca(s.builder, "!fir.rf<i32>"), "is not a type"),
        (lambda s: fir.alloca(s.builder, 32), "expected a type"),
        (lambda s: fir.Store.create(s.builder, s.x), "needs 'memref'"),
        (lambda s: fir.Store.create(s.builder, s.x, address=s.p), "has no 'address'"),
        (lambda s: fir.Store.create(s.builder, s.x, s.p, s.p), "by position: value, memref"),
        (lambda s: arith.compare(s.builder, "less", s.x, s.x), "one of: eq, ne"),
        (lambda s: setattr(s.only(acc.Copyin), "data_clause", "copy"), "is not a value of"),
        (lambda s: setattr(s.store, "value", None), "cannot have 0 operands"),
        (lambda s: find("module", "fir.load"), "expected an op, not str"),
    ],
)
def test_a_mistake_fails_on_its_line_and_changes_nothing(s, mistake, message):
    before = s.text()
    with pytest.raises((EditError, TypeError), match=message):
        mistake(s)
    assert s.text() == before


def test_a_misspelt_name_warns(s):
    with pytest.warns(UserWarning, match="did you mean 'fir.store'") as caught:
        assert find(s.module, "fir.stor") == []
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "use",
    [
        lambda op: op.args,
        lambda op: op.callee,
        lambda op: op.results,
        lambda op: fir.Call.of(op),
        lambda op: fp.operands(op, "args"),
        lambda op: fp.get_attribute(op, "callee"),
        lambda op: fp.enclosing(op, "func.func"),
        lambda op: fp.symbols(op),
        fp.walk,
        fp.regions,
        fp.callee,
        fp.effects,
        fp.symbol_name,
        fp.verify,
        fir.callee_name,
    ],
)
def test_a_replaced_op_is_refused(s, use):
    call = s.only(fir.Call)
    assert fp.operands(fp.set_operands(call, {"args": []}), "args") == []
    with pytest.raises(EditError, match="was erased"):
        use(call)
    assert (call.name, fp.position(call).line) == ("fir.call", 10)


def test_every_op_has_a_class_and_every_interface_real_members():
    for dialect in (*spec.DIALECTS, "arith", "cf", "func", "gpu", "llvm", "memref", "scf"):
        assert len(views.class_names(dialect)) >= len(spec.table(dialect)["ops"])
        for title, name in views.class_names(dialect).items():
            assert getattr(getattr(fp, dialect), title) is views.op_class(name)
    for interface, members in INTERFACES.items():
        assert all(issubclass(views.op_class(m), views.op_class(interface)) for m in members)


def test_the_stubs_are_current(tmp_path):
    script = ROOT / "tools/generate_stubs.py"
    subprocess.run([sys.executable, script, "--output", tmp_path], check=True)
    committed = ROOT / "flang_passes/dialects/ods/stubs"
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {
        p.name: p.read_text() for p in committed.iterdir()
    }
