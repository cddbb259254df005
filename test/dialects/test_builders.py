"""What a builder works out by itself: result types and `fastmath` flags."""

import pytest

import flang_passes as fp
from flang_passes import (
    Builder,
    EditError,
    acc,
    arith,
    erase,
    find,
    fir,
    func,
    llvm,
    math,
    parse,
    types,
)

FUNCTION = "func.func @f(%x: i32) {\n%0 = arith.addi %x, %x : i32\nreturn\n}"


def test_constants_of_one_type_keep_their_own_values():
    module = parse(FUNCTION)
    builder = Builder.before(*find(module, "func.return"))
    for value in 0.0, -0.0, 1:
        arith.constant(builder, value, "i8" if value else "f32")
    arith.constant(builder, 2, "i8")
    values = [str(op.attributes["value"]) for op in find(module, "arith.constant")]
    assert values == ["0.000000e+00 : f32", "-0.000000e+00 : f32", "1 : i8", "2 : i8"]


@pytest.mark.parametrize("erased", ["operand", "point"])
def test_erased_ir_is_refused(erased):
    module = parse(FUNCTION)
    (add,) = find(module, "arith.addi")
    argument, result = add.operands[0], add.result
    builder = Builder.before(add) if erased == "point" else Builder.after(add)
    fir.convert(builder, argument, "i64")
    erase(add)
    with pytest.raises(EditError, match="was erased"):
        fir.convert(builder, argument if erased == "point" else result, "i64")


TYPES = {
    "n": "index",
    "x": "f32",
    "xs": "vector<4xf32>",
    "z": "complex<f64>",
    "array": "!fir.ref<!fir.array<?xf32>>",
    "heap": "!fir.heap<f32>",
    "box": "!fir.box<!fir.ptr<!fir.array<?xi32>>>",
    "text": "!fir.boxchar<2>",
    "buffer": "memref<f64>",
}


class Values:
    """A builder at the end of a function, and that function's arguments by name."""

    def __init__(self):
        parameters = ", ".join(f"%{name}: {type}" for name, type in TYPES.items())
        self.module = parse(f"func.func @f({parameters}) {{ return }}")
        (function,) = find(self.module, func.Func)
        vars(self).update(zip(TYPES, function.entry_block.arguments, strict=True))
        self.b = Builder.before_terminator(function.entry_block)

    @property
    def shape(self):
        return fir.Shape.create(self.b, [self.n]).result


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda v: fir.Allocmem.create(v.b, in_type="f32"), "!fir.heap<f32>"),
        (lambda v: fir.ShapeShift.create(v.b, [v.n] * 4), "!fir.shapeshift<2>"),
        (lambda v: fir.Slice.create(v.b, [v.n] * 3), "!fir.slice<1>"),
        (lambda v: fir.Embox.create(v.b, v.array, v.shape), "!fir.box<!fir.array<?xf32>>"),
        (lambda v: fir.Embox.create(v.b, v.heap), "!fir.box<!fir.heap<f32>>"),
        (lambda v: fir.BoxAddr.create(v.b, v.box), "!fir.ptr<!fir.array<?xi32>>"),
        (lambda v: fir.BoxDims.create(v.b, v.box, v.n), "index index index"),
        (lambda v: fir.ArrayCoor.create(v.b, v.box, indices=[v.n]), "!fir.ref<i32>"),
        (lambda v: fir.Unboxchar.create(v.b, v.text), "!fir.ref<!fir.char<2,?>> index"),
        (lambda v: fir.Load.create(v.b, v.heap), "f32"),
        (lambda v: fir.IsPresent.create(v.b, v.box), "i1"),
        (lambda v: acc.Copyin.create(v.b, v.heap, var_type="f32"), "!fir.heap<f32>"),
        (lambda v: arith.Cmpf.create(v.b, v.xs, v.xs, predicate="olt"), "vector<4xi1>"),
        (lambda v: math.Sqrt.create(v.b, v.x), "f32"),
        (lambda v: fp.complex.Abs.create(v.b, v.z), "f64"),
        (lambda v: fp.complex.Create.create(v.b, v.x, v.x), "complex<f32>"),
        (lambda v: fp.index.Cmp.create(v.b, v.n, v.n, pred="slt"), "i1"),
        (lambda v: fp.memref.Load.create(v.b, v.buffer), "f64"),
        (lambda v: fp.nvvm.ReadPtxSregTidX.create(v.b), "i32"),
        (lambda v: fp.nvvm.ReadPtxSregClock64.create(v.b), "i64"),
        (lambda v: llvm.IntrStacksave.create(v.b), "!llvm.ptr"),
    ],
)
def test_result_types_follow_from_the_operands(make, expected):
    values = Values()
    assert " ".join(map(str, make(values).results.types)) == expected
    fp.verify(values.module)


def test_a_type_that_does_not_follow_must_be_given():
    v = Values()
    section = fir.Slice.create(v.b, [v.n] * 3).result
    with pytest.raises(EditError, match="needs the type of its result"):
        fir.Embox.create(v.b, v.array, v.shape, section)


def test_llvm_types_are_equal_to_those_that_are_read():
    context = parse("").operation.context
    members = [types.LLVM_PTR, types.llvm_array(2, types.I8)]
    for type in types.llvm_function(), types.llvm_function(members, types.llvm_struct(members)):
        assert fp.type_of(fp.to_type(type, context)) == type


FLAGS = """
func.func @mixed(%x: f32) {
  %0 = arith.addf %x, %x fastmath<reassoc> : f32
  %1 = arith.mulf %x, %x fastmath<contract> : f32
  %2 = arith.subf %x, %x fastmath<contract> : f32
  return
}
func.func @strict(%x: f32) {
  %0 = arith.addf %x, %x : f32
  return
}
func.func @calls(%x: f32) {
  fir.call @g() fastmath<fast> : () -> ()
  return
}
func.func @empty(%x: f32) { return }
"""


@pytest.mark.parametrize(
    ("name", "position", "expected"),
    [
        ("mixed", 0, "reassoc"),  # Those of the op that the builder is at.
        ("mixed", -1, "contract"),
        ("strict", -1, "none"),
        ("calls", -1, "fast"),
        ("empty", -1, "contract"),  # The commonest in the module.
    ],
)
def test_new_real_ops_get_the_flags_of_the_code_around(name, position, expected):
    module = parse(FLAGS)
    block = fp.symbols(module).lookup(module, name, func.Func).entry_block
    builder, (x,) = Builder.before(fp.ops_in(block)[position]), block.arguments
    assert math.Sin.create(builder, x).fastmath == (expected,)
    assert fir.Call(fir.call(builder, "h", [x], [x.type])).fastmath == (expected,)
    assert fir.Call(fir.call(builder, "g")).fastmath == ("none",)
    assert math.Sin.create(builder, x, fastmath="nnan").fastmath == ("nnan",)
    assert math.Sin.create(builder.with_fastmath("none"), x).fastmath == ("none",)


def test_induction_variables_leave_out_what_a_loop_carries():
    module = parse("""
    func.func @f(%n: index) {
      %r = fir.do_loop %i = %n to %n step %n iter_args(%sum = %n) -> index { fir.result %i : index }
      scf.parallel (%j, %k) = (%n, %n) to (%n, %n) step (%n, %n) { }
      return
    }""")
    (serial,), (parallel,) = find(module, fir.DoLoop), find(module, fp.scf.Parallel)
    assert fp.induction_variables(serial) == [serial.entry_block.arguments[0]]
    assert fp.induction_variables(parallel) == list(parallel.entry_block.arguments)
    with pytest.raises(ValueError, match="is not a loop"):
        fp.induction_variables(*find(module, func.Func))
