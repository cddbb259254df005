"""Constants of f80 and f128, held against MLIR's own print of their bits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mlir import ir

from flang_passes.ir.errors import Error
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

EXPONENTS = st.sampled_from([0, 1, 15309, 16383, 17406, 17407, 32766]) | st.integers(0, 32766)


@st.composite
def bit_patterns(draw):
    width, exponent = draw(st.sampled_from([80, 128])), draw(EXPONENTS)
    stored = width - 16
    dropped = draw(st.sampled_from([0, 11, 60, stored]))
    significand = draw(st.integers(0, 2**stored - 1)) >> dropped << dropped
    if width == 80:  # Its leading bit is stored, and set in all normal numbers.
        significand = significand % 2**63 + (2**63 if exponent else 0)
    sign = draw(st.sampled_from([0, 0x8000]))
    return f"0x{sign | exponent:04X}{significand:0{stored // 4}X} : f{width}"


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(bit_patterns())
def test_mlirs_print_is_read_exactly_and_mlir_reads_ours_exactly(bits):
    context = ir.Context()
    native = str(ir.Operation.parse(f"module attributes {{a.b = {bits}}} {{}}", context=context))
    module = read(native).operation
    assert str(module) == native
    printed = "".join(print_lines(module))
    assert str(ir.Operation.parse(printed, context=context)) == native
    if str(ir.Operation.parse(native, context=context)) == native:
        assert printed == native


@pytest.mark.parametrize("first", ["", "\n"])
def test_what_follows_a_respelled_constant_keeps_its_column(first):
    line = "%a = arith.constant 0.1 : f80 %b = fir.undefined f80 %c = arith.constant 0.2 : f80"
    line += " %d = arith.addf %a, %c : f80"
    number = len(first) + 1
    options = PrintOptions(debug_info=True, local_scope=True)
    printed = print_lines(read(first + line, "in").operation, options)
    columns = [line.index(f"%{name} = ") + len("%a = ") + 1 for name in "abcd"]
    assert [text.split()[-1] for text in printed[1:5]] == [
        f'loc("in":{number}:{column})' for column in columns
    ]
    with pytest.raises(Error) as raised:
        read(first + line.replace("%a, %c", "%a, %x"), "in")
    assert raised.value.diagnostic.position == ("in", number, line.rindex("%c") + 1)
