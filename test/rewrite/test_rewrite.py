import random
from dataclasses import dataclass

import pytest
from mlir import rewrite

from flang_passes import (
    Builder,
    Error,
    GreedyConfig,
    Pass,
    Rewriter,
    apply_conversion,
    apply_greedily,
    apply_once,
    apply_to_ops,
    arith,
    erase,
    find,
    fir,
    folded,
    parse,
    pattern,
    run,
    to_text,
)

CALLS = """
func.func @f(%go: i1) {
  fir.call @a() : () -> ()
  fir.if %go {
    fir.call @b() : () -> ()
  }
  fir.call @c() : () -> ()
  return
}"""


def callees(module):
    return "".join(str(call.callee.name) for call in find(module, fir.Call))


def visits(drive):
    seen = []

    @pattern
    def note(op: fir.Call | fir.If, rewriter: Rewriter) -> None:
        seen.append(op.callee.name if isinstance(op, fir.Call) else "?")

    drive(parse(CALLS), [note])
    return "".join(seen)


def test_order_of_each_driver():
    assert visits(apply_once) == "ab?c"
    assert visits(lambda *given: apply_once(*given, top_down=True)) == "a?bc"
    assert visits(apply_greedily) == "c?ba"
    assert (
        visits(lambda *given: apply_greedily(*given, None, GreedyConfig(top_down=True))) == "a?bc"
    )
    assert visits(lambda *given: apply_conversion(*given, legal_dialects=["func"])) == "a?bc"
    assert visits(lambda module, patterns: apply_to_ops(find(module, fir.Call), patterns)) == "cba"


@pattern
def next_letter(call: "fir.Call", rewriter: Rewriter) -> None:
    if (name := call.callee.name) < "e":
        rewriter.replace(call, fir.call(rewriter, chr(ord(name) + 1)))


@pytest.mark.parametrize(
    ("config", "converges", "expected"),
    [
        (GreedyConfig(), True, "eee"),
        (GreedyConfig(max_iterations=1), False, "eee"),
        (GreedyConfig(max_iterations=1, max_rewrites=3), False, "ace"),
        (GreedyConfig(strictness="existing"), True, "bcd"),
        (GreedyConfig(strictness="existing-and-new"), True, "eee"),
    ],
)
def test_limits_and_strictness(config, converges, expected):
    module = parse(CALLS)
    assert apply_greedily(module, [next_letter], None, config) == converges
    assert callees(module) == expected


def test_only_a_conversion_goes_on_to_new_ops():
    once, converted = parse(CALLS), parse(CALLS)
    assert apply_once(once, [next_letter])
    apply_conversion(
        converted, [next_letter], is_legal=lambda op: fir.callee_name(op) in (None, "d")
    )
    assert (callees(once), callees(converted)) == ("bcd", "ddd")


def test_ops_that_stay_illegal():
    with pytest.raises(Error, match=r":3:3: .*'fir.call' that was explicitly marked illegal"):
        apply_conversion(parse(CALLS), [next_letter])
    with pytest.raises(Error, match=r"failed to legalize operation 'fir.call'$"):
        apply_conversion(parse(CALLS), [], legal_dialects=["builtin", "func"], full=True)


SUMS = """
func.func @f(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %unused = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %three = arith.addi %two, %one : i32
  %same = arith.muli %one, %x : i32
  %again = arith.muli %same, %one : i32
  return %three, %again : i32, i32
}"""


def test_a_conversion_folds_each_op_alone_and_only_to_legal_constants():
    module = parse(SUMS)
    apply_conversion(module, [], legal_dialects=())
    assert len(find(module, arith.Addi)) == 2
    assert "return %1, %arg0" in to_text(module)
    apply_conversion(module, [], is_legal=lambda op: op.name == "arith.constant" or None)
    assert "arith.addi %c2_i32, %c1_i32" in to_text(module)


def test_each_cleanup_can_be_turned_off():
    module = parse(SUMS)
    apply_greedily(module, config=GreedyConfig(fold=False, simplify_regions="disabled"))
    assert len(find(module, arith.Addi)) == 2
    assert len(find(module, arith.Constant)) == 1


def test_folded():
    module = parse(SUMS)
    (end,) = find(module, "func.return")
    builder, x = Builder.before(end), end.block.arguments[0]
    zero = arith.constant(builder, 0, "i32")
    assert folded(arith.Addi.create(builder, zero, x).result) == x
    assert folded(x) == x


def test_what_is_no_pattern():
    with pytest.raises(TypeError, match="name the op's class"):
        pattern(lambda op, rewriter: None)
    with pytest.raises(TypeError, match="decorate it with @pattern"):
        apply_once(parse(CALLS), [print])


def _use_zero(function):
    (sum_,) = find(function, arith.Subi)
    sum_.rhs = arith.constant(Builder.before(sum_), 0, "i32")


def _cancel(function):
    (product,) = find(function, arith.Addi)
    product.rhs = function.regions[0].blocks[0].arguments[1]


@pytest.mark.parametrize(
    ("edit", "gone"),
    [
        (_use_zero, "arith.subi"),
        (_cancel, "arith.subi"),
        (lambda function: erase(*find(function, fir.Store)), "fir.if"),
        (lambda f: arith.constant(Builder.before(find(f, fir.Store)[0]), 5), "arith.constant"),
    ],
)
def test_edits_between_passes_are_seen(edit, gone, monkeypatch):
    @dataclass(frozen=True)
    class Edit(Pass):
        name = "edit"
        anchor = "func.func"

        def run(self, function, report):
            edit(function)

    # The driver remembers only across built-in passes.
    monkeypatch.setattr("flang_passes.pass_manager.manager.is_built_in", lambda action: True)
    module = parse("""
    func.func @f(%x: i32, %y: i32, %p: !fir.ref<i32>, %go: i1) {
      %sum = arith.addi %x, %x : i32
      %rest = arith.subi %sum, %y : i32
      fir.if %go {
        fir.store %rest to %p : !fir.ref<i32>
      }
      return
    }""")
    run(module, "acc-legalize-serial", Edit(), "acc-legalize-serial")
    assert not find(module, gone)


def random_function(choose):
    """Integer arithmetic in blocks that branch at random, with much to fold and to merge."""
    count = choose.randint(1, 6)
    arity = [0, *(choose.randint(0, 2) for _ in range(count))]
    lines = ["func.func private @use(i8)", "func.func @f(%x: i8, %y: i8, %go: i1) {"]
    shared = ["%x", "%y"]

    def edge(values):
        target = choose.randint(1, count)
        passed = choose.choices(values, k=arity[target])
        types = ", ".join(["i8"] * len(passed))
        return f"^b{target}" + (f"({', '.join(passed)} : {types})" if passed else "")

    for block, arguments in enumerate(arity):
        own = [f"%a{block}_{number}" for number in range(arguments)]
        values = shared + own if block else shared
        if block:
            lines.append(f"^b{block}({', '.join(f'{value}: i8' for value in own)}):")
        for number in range(choose.choice([0, 0, 1, 5]) if block else 6):
            name = choose.choice("constant constant addi subi muli andi xori maxsi".split())
            operands = ", ".join(choose.choices(values, k=2))
            operands = choose.choice([-1, 0, 1, 127]) if name == "constant" else operands
            lines.append(f"%v{block}_{number} = arith.{name} {operands} : i8")
            values.append(f"%v{block}_{number}")
        lines.append(f"func.call @use({choose.choice(values)}) : (i8) -> ()")
        ends = [
            f"cf.cond_br %go, {edge(values)}, {edge(values)}",
            f"cf.br {edge(values)}",
            "return",
        ]
        lines.append(choose.choice(ends) if block else ends[0])
    return "\n".join([*lines, "}"])


@pytest.mark.parametrize("top_down", [False, True])
def test_same_as_the_driver_of_the_bindings(top_down):
    choose = random.Random(top_down)
    text = "\n".join(f"module {{\n{random_function(choose)}\n}}" for _ in range(150))
    ours, theirs = parse(text), parse(text)
    config = rewrite.GreedyRewriteConfig()
    config.use_top_down_traversal = top_down
    none = rewrite.RewritePatternSet(theirs.operation.context).freeze()
    for function, twin in zip(find(ours, "func.func"), find(theirs, "func.func"), strict=True):
        apply_greedily(function, config=GreedyConfig(top_down=top_down))
        rewrite.apply_patterns_and_fold_greedily(twin, none, config)
        assert to_text(function, debug_info=True, local_scope=True) == to_text(
            twin, debug_info=True, local_scope=True
        )
