"""A pattern that never stops matching is an error, at the op and with the pattern's name."""

import pytest

from flang_passes import (
    Error,
    GreedyConfig,
    apply_greedily,
    apply_to_ops,
    arith,
    clone,
    find,
    fir,
    parse,
    pattern,
    replace_uses,
)

TEXT = """func.func @f() -> i32 {
  fir.call @a() : () -> ()
  %one = arith.constant 1 : i32
  return %one : i32
}"""


@pattern(fir.Call)
def remake(call, rewriter):
    rewriter.replace(call, fir.call(rewriter, "a"))


@pattern(fir.Call)
def duplicate(call, rewriter):
    clone(call, rewriter.point)
    clone(call, rewriter.point)


@pattern(fir.Call)
def toggle(call, rewriter):
    call.callee = "b" if call.callee == "a" else "a"


@pattern(arith.Constant)
def unfold(constant, rewriter):
    """The fold of `arith.addi` undoes this."""
    if constant.value == 1:
        two, minus_one = (arith.constant(rewriter, number, "i32") for number in (2, -1))
        replace_uses(constant.result, arith.Addi.create(rewriter, two, minus_one).result)


@pytest.mark.parametrize("endless", [remake, duplicate, toggle, unfold], ids=lambda p: p.name)
def test_an_endless_pattern_is_named(endless):
    with pytest.raises(Error, match=rf"f.fir:[23]:\d+: error: the pattern '{endless.name}' still"):
        apply_greedily(parse(TEXT, "f.fir"), [endless])


def test_starting_from_a_list_of_ops_ends_too():
    module = parse(TEXT)
    with pytest.raises(Error, match=r"'remake' still matches 'fir\.call' after 1000 rewrites"):
        apply_to_ops(find(module, fir.Call), [remake])


def test_the_limit_is_for_each_op_and_not_for_all():
    @pattern(fir.Call)
    def rename(call, rewriter):
        if call.callee == "a":
            rewriter.replace(call, fir.call(rewriter, "b"))

    module = parse("func.func @f() {" + "fir.call @a() : () -> ()\n" * 5 + "return }")
    assert apply_greedily(module, [rename], config=GreedyConfig(max_generations=1))


def test_a_limit_on_rewrites_ends_it_without_an_error():
    config = GreedyConfig(max_iterations=1, max_rewrites=5, max_generations=2)
    assert not apply_greedily(parse(TEXT), [remake], config=config)
