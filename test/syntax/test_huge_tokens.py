"""A huge token costs a few copies of its text, and nothing for each escape or word in it."""

import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mlir import ir

from flang_passes.ir.strings import quote, unquote
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

COUNT = 100_000
ESCAPES = "\\00" * COUNT
TYPE = f"!fir.char<1,{COUNT}>"
BODIES = {
    "escapes": f'%0 = fir.string_lit "{ESCAPES}"({COUNT}) : {TYPE}',
    "generic": f'%0 = "fir.string_lit"() {{size = {COUNT}, value = "{ESCAPES}"}} : () -> {TYPE}',
    "upstream": f'%0 = llvm.mlir.constant("{ESCAPES}") : !llvm.array<{COUNT} x i8>',
    "not ASCII": f'%0 = fir.undefined i32 {{a = "{"é" * COUNT}"}}',
    "blob": f'%0 = fir.undefined i32 {{a = dense<"0x{"0123" * COUNT}"> : tensor<{2 * COUNT}xi8>}}',
    "comment": f"%0 = fir.undefined i32 // {'%a ' * COUNT}",
    "comments": "%0" + " //\n" * COUNT + "= arith.constant 0 : i32",
    "spaces": f"%0{'   ' * COUNT}= arith.constant 0 : i32",
}


@pytest.mark.skipif(sys.version_info < (3, 11, 5), reason="needs possessive repeats")
@pytest.mark.parametrize("name", BODIES)
def test_memory_is_a_small_multiple_of_the_text(name):
    text = f"func.func @f() {{\n  {BODIES[name]}\n  return\n}}\n"
    options = PrintOptions(generic=name == "generic")
    printed = "".join(print_lines(read(text).operation, options))
    tracemalloc.start()
    try:
        print_lines(read(text).operation, options)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * max(len(text), len(printed))
    assert (ESCAPES in printed) == (ESCAPES in text)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"nx0é", "\\\\", '\\"', "\\n", "\\t", "\\5c", "\\fF", "\\00"])))
def test_strings_mean_what_they_mean_to_mlir(pieces):
    literal = f'"{"".join(pieces)}"'
    native = ir.StringAttr(ir.Attribute.parse(literal, ir.Context()))
    assert unquote(literal).encode(errors="surrogateescape") == native.value_bytes
    assert quote(unquote(literal)) == str(native)
