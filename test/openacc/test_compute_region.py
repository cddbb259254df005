"""build_compute_region."""

import pytest

import flang_passes
from flang_passes.dialects.ods import ops
from flang_passes.dialects.ods.build import Builder
from flang_passes.ir.symbols import string_attribute
from flang_passes.ir.traversal import find, last_op, next_op, ops_in
from flang_passes.openacc.utils.compute_region import build_compute_region
from flang_passes.openacc.utils.preconditions import PreconditionError
from flang_passes.verifier.run import verify

TEXT = """
func.func @host(%x: i32, %c: i1, %stream: !gpu.async.token) {
  %width = acc.par_width par_dim(#acc.par_dim<thread_x>)
  scf.execute_region {
    %double = arith.addi %x, %x : i32
    scf.yield
  }
  acc.kernel_environment {
    %square = arith.muli %x, %x : i32
  }
  return
}
func.func @straight(%a: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  return %sum : i32
}
func.func @branching(%a: i32, %c: i1, %unused: f32) -> i32 {
  cf.cond_br %c, ^first, ^second(%a : i32)
^first:
  return %a : i32
^second(%b: i32):
  return %b : i32
}
func.func @endless() {
  cf.br ^spin
^spin:
  cf.br ^spin
}
func.func private @declared()
"""


class Program:
    def __init__(self):
        self.module = flang_passes.parse(TEXT)
        functions = find(self.module.operation, "func.func")
        self.host, self.straight, self.branching, self.endless, self.declared = (
            function.regions[0] for function in functions
        )
        self.x, self.c, self.stream = self.host.blocks[0].arguments
        width, wrapper, environment, self.end = ops_in(self.host.blocks[0])
        self.width, self.inner = width.result, wrapper.regions[0]
        self.unterminated = environment.regions[0]

    def build(self, source, **options):
        op = build_compute_region(Builder.before(self.end), source, origin="test", **options)
        verify(self.module)
        return op


@pytest.fixture
def program():
    return Program()


def body(op):
    return op.regions[0].blocks[0]


def names(block):
    return [op.name for op in ops_in(block)]


def test_arguments_stand_for_launch_operands_then_inputs(program):
    mapping = {}
    op = program.build(
        program.inner, launch_args=[program.width], input_args=[program.x], mapping=mapping
    )
    launch, x = body(op).arguments
    assert (str(launch.type), str(x.type)) == ("index", "i32")
    assert names(body(op)) == ["arith.addi", "acc.yield"]
    original, copy = ops_in(program.inner.blocks[0])[0], ops_in(body(op))[0]
    assert list(copy.operands) == [x, x]
    assert mapping == {program.x: x, original.result: copy.result}
    assert list(original.operands) == [program.x, program.x]
    assert next_op(op) == program.end


def test_origin_stream_and_kernel_names_are_passed_on(program):
    op = program.build(
        program.inner,
        input_args=[program.x],
        stream=program.stream,
        kernel_func_name="a kernel",
        kernel_module_name="kernels",
    )
    assert ops.operands(op, "stream") == [program.stream]
    assert len(body(op).arguments) == 1
    assert string_attribute(op, "origin") == "test"
    assert str(op.attributes["kernel_func_name"]) == '@"a kernel"'
    assert str(op.attributes["kernel_module_name"]) == "@kernels"


def test_last_op_is_kept_if_it_is_no_terminator(program):
    op = program.build(program.unterminated, input_args=[program.x])
    assert names(body(op)) == ["arith.muli", "acc.yield"]


def test_nothing_is_captured(program):
    op = build_compute_region(Builder.before(program.end), program.inner, origin="test")
    assert list(ops_in(body(op))[0].operands) == [program.x, program.x]
    with pytest.raises(flang_passes.Error, match="outside the region"):
        verify(program.module)


def test_body_of_a_function_with_outputs(program):
    entry = program.straight.blocks[0]
    op = program.build(
        program.straight,
        input_args=[program.x],
        input_args_to_map=list(entry.arguments),
        output=[*last_op(entry).operands, *entry.arguments],
    )
    total, end = ops_in(body(op))
    assert ops.operands(op, "inputArgs") == [program.x]
    assert list(end.operands) == [total.result, *body(op).arguments]
    assert [str(type) for type in op.results.types] == ["i32", "i32"]


def test_several_blocks_are_wrapped(program):
    a, c, unused = program.branching.blocks[0].arguments
    mapping = {}
    op = program.build(
        program.branching,
        input_args=[program.x, program.c],
        input_args_to_map=[a, c],
        output=[a],
        mapping=mapping,
    )
    wrapper, end = ops_in(body(op))
    assert list(end.operands) == [wrapper.result]
    entry, first, second = wrapper.regions[0]
    assert [names(block) for block in (first, second)] == [["scf.yield"], ["scf.yield"]]
    assert list(last_op(first).operands) == [body(op).arguments[0]]
    assert list(last_op(second).operands) == list(second.arguments)
    assert len(entry.arguments) == 0 and unused not in mapping
    assert names(program.branching.blocks[1]) == ["func.return"]


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda p: p.build(p.declared), "must not be empty"),
        (lambda p: p.build(p.inner, input_args_to_map=[p.x]), "as long as 'input_args'"),
        (lambda p: p.build(p.inner, launch_args=[p.x]), "must come from 'acc.par_width'"),
        (lambda p: p.build(p.straight), "each argument that the region uses must be mapped"),
        (lambda p: p.build(p.inner, input_args=[p.x], output=[p.c]), "each output must be"),
        (lambda p: p.build(p.endless), "must have a way out"),
        (
            lambda p: p.build(
                p.branching,
                input_args=[p.x, p.c],
                input_args_to_map=list(p.branching.blocks[0].arguments)[:2],
            ),
            "of the types of 'output'",
        ),
    ],
)
def test_broken_precondition_is_named_and_changes_nothing(program, call, problem):
    before = flang_passes.to_text(program.module)
    with pytest.raises(PreconditionError, match=problem):
        call(program)
    assert flang_passes.to_text(program.module) == before
