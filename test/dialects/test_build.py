"""Making ops, and the helpers for single dialects."""

import pytest
from mlir import ir

import flang_passes
from flang_passes import Builder, remove_attribute, set_attribute, set_operands, to_attribute
from flang_passes.dialects import arith, fir, llvm, types
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.attributes import Symbol, attribute_of
from flang_passes.ir import editing
from flang_passes.ir.editing import EditError
from flang_passes.ir.traversal import find, owner_of, users
from flang_passes.verifier.run import verify


@pytest.fixture
def module():
    return flang_passes.parse("func.func @f() {\n return\n}")


@pytest.fixture
def builder(module):
    return Builder.before(*find(module.operation, "func.return"))


def test_built_ops_are_those_that_are_read(module, builder):
    slot = fir.alloca(builder, types.I32)
    fir.store(builder, arith.constant(builder, -3, types.I32), slot)
    wide = fir.convert(builder, fir.load(builder, slot), types.I64)
    fir.call(builder, 'a "b"', [fir.convert(builder, wide, types.I64)])
    attributes = {"uniq_name": "x", "fortran_attrs": ("target", "optional")}
    builder.create("fir.declare", {"memref": slot}, results=[slot.type], attributes=attributes)
    read = flang_passes.parse("""
        func.func @f() {
          %0 = fir.alloca i32
          %c = arith.constant -3 : i32
          fir.store %c to %0 : !fir.ref<i32>
          %1 = fir.load %0 : !fir.ref<i32>
          %2 = fir.convert %1 : (i32) -> i64
          fir.call @"a \\"b\\""(%2) : (i64) -> ()
          %3 = fir.declare %0 {uniq_name = "x", fortran_attrs = #fir.var_attrs<optional, target>}
            : (!fir.ref<i32>) -> !fir.ref<i32>
          return
        }""")
    assert str(module.operation) == str(read.operation)


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        ([1, True, "a\n", {"t": types.I32}], "any", '[1, true, "a\\0A", {t = i32}]'),
        (["a b", Symbol(("m", "f"))], "[symbol]", '[@"a b", @m::@f]'),
        ([True, False], "array<i1>", "array<i1: true, false>"),
        (7, "ui32", "7 : ui32"),
        (["nvidia"], "[#acc.device_type]", "[#acc.device_type<nvidia>]"),
        ("contract", "#arith.fastmath", "#arith.fastmath<contract>"),
    ],
)
def test_to_attribute(builder, value, kind, text):
    assert str(to_attribute(value, builder.context, kind)) == text


def test_none_restores_a_default_and_false_removes_a_unit(builder):
    slot = fir.alloca(builder, types.I32)
    set_attribute(owner_of(slot), "pinned", True)
    assert isinstance(owner_of(slot).attributes["pinned"], ir.UnitAttr)
    set_attribute(owner_of(slot), "pinned", False)
    assert "pinned" not in owner_of(slot).attributes
    attributes = {"varType": types.I32, "dataClause": "acc_copy"}
    clause = builder.create("acc.copyin", {"var": slot}, results=[slot.type], attributes=attributes)
    assert attribute_of(clause.attributes["dataClause"]).value == "acc_copy"
    set_attribute(clause, "dataClause", None)
    assert attribute_of(clause.attributes["dataClause"]).value == "acc_copyin"
    remove_attribute(clause, "dataClause")
    assert "dataClause" not in clause.attributes


def test_named_operands_give_an_upstream_op_its_segments(module, builder):
    one = arith.constant(builder, 1)
    loop = builder.create("scf.parallel", {"lowerBound": one, "upperBound": one, "step": one})
    Builder.at_end(editing.add_block(loop.regions[0], [one.type])).create("scf.reduce")
    verify(module)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda b, v: b.create("fir.lod"), "there is no op 'fir.lod'"),
        (lambda b, v: b.create("fir.load", {"address": v}), "no operand 'address'; it has: memref"),
        (lambda b, v: b.create("fir.load", {}), "cannot have 0 operands 'memref'"),
        (lambda b, v: b.create("fir.declare", [v]), "takes its operands by name"),
        (lambda b, v: b.create("arith.addi", {"lhs": v}), "cannot have 0 operands 'rhs'"),
        (lambda b, v: b.create("fir.call", attributes={"x": object()}), "cannot make an attribute"),
        (lambda b, v: fir.load(b, v), "cannot load from a value of type 'index'"),
        (lambda b, v: arith.constant(b, 300, types.Integer(8)), "not a constant of type 'i8'"),
    ],
)
def test_mistakes_are_named(builder, make, message):
    with pytest.raises(EditError, match=message):
        make(builder, arith.constant(builder, 1))


def test_set_operands_keeps_regions_attributes_and_users(module, builder):
    one = arith.constant(builder, 1)
    bounds = {"lowerBound": one, "upperBound": one, "step": one}
    loop = builder.create("fir.do_loop", bounds, attributes={"unordered": True})
    Builder.at_end(editing.add_block(ops.region(loop, "region"), [one.type])).create("fir.result")
    call = fir.call(builder, "g", [one], [types.INDEX])
    assert set_operands(loop, {"step": arith.constant(Builder.before(loop), 2)}) == loop
    user = fir.call(builder, "h", [call.result])
    rebuilt = set_operands(call, {"args": [one, one]})
    assert editing.is_erased(call)
    assert fir.callee_name(rebuilt) == "g"
    assert users(rebuilt.result) == [user]
    verify(module)
    loop = set_operands(loop, {"initArgs": [one]})
    assert ops.operands(loop, "initArgs") == [one]
    assert "unordered" in loop.attributes
    assert len(find(loop, "fir.result")) == 1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("arith.constant true", 1),
        ("arith.constant -1 : i8", -1),
        (f"arith.constant {1 << 100} : i128", 1 << 100),
        ("llvm.mlir.constant(dense<4> : vector<2xi32>) : vector<2xi32>", 4),
        ("arith.constant 1.0 : f32", None),
        ("arith.constant dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>", None),
        ("fir.undefined i32", None),
    ],
)
def test_constant_value(text, value):
    module = flang_passes.parse(f"%0 = {text}")
    assert arith.constant_value(module.operation.regions[0].blocks[0].operations[0].result) == value


@pytest.mark.parametrize(
    ("name", "divisor", "pure"),
    [
        ("sdiv", "constant(2 : i8)", True),
        ("sdiv", "constant(-1 : i8)", False),
        ("sdiv", "constant(0 : i8)", False),
        ("udiv", "constant(-1 : i8)", True),
        ("udiv", "constant(256 : index)", False),
        ("udiv", "undef", False),
        ("add", "undef", True),
    ],
)
def test_purity(name, divisor, pure):
    module = flang_passes.parse(f"%0 = llvm.mlir.{divisor} : i8\n%1 = llvm.{name} %0, %0 : i8")
    assert llvm.is_pure(*find(module.operation, f"llvm.{name}")) == pure


def test_original_def_and_names():
    module = flang_passes.parse("""
        !t = !fir.ref<i32>
        func.func @f(%dummy: !t {fir.bindc_name = "n"}) {
          %0 = fir.convert %dummy : (!t) -> !t
          %1:2 = hlfir.declare %0 {uniq_name = "_QMmFfEcount"} : (!t) -> (!t, !t)
          %2 = fir.convert %1#1 : (!t) -> !fir.ref<f32>
          %3 = fir.load %2 : !fir.ref<f32>
          return
        ^dead:
          %4 = fir.convert %4 : (!t) -> !t
          return
        }""")
    first, second, cycle = (op.result for op in find(module.operation, "fir.convert"))
    (loaded,) = (op.result for op in find(module.operation, "fir.load"))
    assert fir.original_def(second) == owner_of(first).operands[0]
    assert fir.original_def(second, strip_declare=False) == owner_of(second).operands[0]
    assert fir.original_def(loaded) == loaded
    assert fir.original_def(cycle) == cycle
    assert [fir.variable_name(value) for value in (first, loaded, cycle)] == ["n", "count", None]


def test_original_def_leaves_a_compute_region():
    module = flang_passes.parse("""
        !t = !acc.private_type<memref<i32>>
        func.func @f(%handle: !t, %n: index) {
          %width = acc.par_width %n par_dim(#acc.par_dim<thread_x>)
          acc.compute_region launch(%w = %width) ins(%in = %handle) : (!t) {
            %view = acc.unwrap_private %in : !t to memref<i32>
            acc.yield
          } <{origin = "acc.parallel"}>
          return
        }""")
    (function,) = find(module.operation, "func.func")
    (view,) = find(function, "acc.unwrap_private")
    assert fir.original_def(view.result) == function.regions[0].blocks[0].arguments[0]
    assert fir.original_def(view.result, leave_regions=False) == view.block.arguments[1]


@pytest.mark.parametrize(("stated", "name"), [("x", "x"), ("<acc.varname.placeholder>", "y")])
def test_an_openacc_name_comes_first(stated, name):
    attributes = f'acc.var_name = #acc.var_name<"{stated}">, bindc_name = "y"'
    module = flang_passes.parse(f"%0 = fir.alloca i32 {{{attributes}}}")
    assert fir.variable_name(find(module.operation, "fir.alloca")[0].result) == name
