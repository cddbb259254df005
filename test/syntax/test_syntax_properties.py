"""Properties of reading and printing, over the syntax tests' modules."""

import re
from functools import cache
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from flang_passes.ir.errors import Error
from flang_passes.ir.strings import quote
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read
from flang_passes.verifier.run import verify

SYNTAX = Path(__file__).parent.parent / "syntax"
FILES = st.sampled_from(sorted(SYNTAX.glob("ops/*.mlir")))
TOKEN = re.compile(r'"[^"]*"|[%@^!#]?[\w$.-]*\w|->|\S')
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def reprint(text, generic=False, cache_lines=True):
    module = read(text, cache_lines=cache_lines)
    options = PrintOptions(generic=generic)
    return "".join(print_lines(module.operation, options, cache_lines=cache_lines))


@cache
def printed(path, generic):
    return reprint(path.read_text(encoding="utf-8"), generic)


scalars = st.sampled_from(["i1", "ui8", "f64", "index", "complex<f32>", "!fir.char<1,?>"])
extents = st.lists(st.sampled_from(["?x", "0x", "12x"]), min_size=1, max_size=3).map("".join)
types = st.recursive(
    scalars,
    lambda inner: st.one_of(
        st.builds("!fir.array<{}{}>".format, extents, inner),
        st.builds("!fir.box<!fir.{}<{}>>".format, st.sampled_from(["heap", "ptr"]), inner),
        st.builds("tuple<{}, {}>".format, inner, inner),
        st.builds("!fir.boxproc<({}) -> {}>".format, inner, scalars),
        # A record's name stands for its fields, so that no name has two definitions.
        inner.map(lambda t: f"!fir.type<r{t.encode().hex()}{{x:{t}}}>"),
    ),
    max_leaves=4,
)


@quick
@given(st.lists(st.tuples(types, st.text(max_size=6)), min_size=1, max_size=4), st.booleans())
def test_printing_then_reading_is_the_identity(variables, generic):
    body = "".join(
        f"    %{index} = fir.undefined {type} {{uniq_name = {quote(name)}}}\n"
        for index, (type, name) in enumerate(variables)
    )
    text = f"module {{\n  func.func @f() {{\n{body}    return\n  }}\n}}\n"
    assert reprint(reprint(text, generic)) == text


@quick
@given(FILES, st.booleans(), st.randoms(use_true_random=True))
def test_layout_and_comments_do_not_change_the_module(path, generic, random):
    gaps = [" ", "  ", "\t", "\n", "\r\n", "\n\n  ", ' // %x = fir.load "{\n']
    share = random.choice([0.02, 0.3, 1])

    def relaid(found):
        keep = found[0][0] == '"' or random.random() > share
        return found[0] if keep else random.choice(gaps)

    text = re.sub(r'"[^"]*"|(?://.*|\s)+', relaid, printed(path, generic))
    assert reprint(text) == printed(path, False)


def damaged(text, random):
    tokens = list(TOKEN.finditer(text))
    spot, other = random.choice(tokens), random.choice(tokens)[0]
    new = random.choice(["", other, f"{other} {spot[0]}", chr(random.randrange(256))])
    return text[: spot.start()] + new + (text[spot.end() :] if random.random() > 0.05 else "")


def outcome(text, cache_lines):
    """The module's print, which must be valid and stable, or the place of the error."""
    try:
        module = read(text, cache_lines=cache_lines)
    except Error as error:
        assert error.diagnostic.position.file == "<string>"
        return error.diagnostic.position
    verify(module)
    result = "".join(print_lines(module.operation, cache_lines=cache_lines))
    assert reprint(result) == result
    return result


@settings(quick, max_examples=200)
@given(FILES, st.booleans(), st.randoms(use_true_random=True))
def test_damaged_file_gives_an_error_or_a_valid_module_with_or_without_the_cache(
    path, generic, random
):
    text = damaged(printed(path, generic), random)
    assert outcome(text, cache_lines=True) == outcome(text, cache_lines=False)


# Lines of one shape, with text that looks like code wherever free text may stand.
LINES = [
    "fir.store %i to %r : !fir.ref<i32>",
    "%N = arith.addi %i, %i : i32",
    "%N = fir.undefined TYPE",
    "%N = fir.alloca i32 {uniq_name = STRING}",
    "%N = fir.alloca i32 {acc.var_name = #acc.var_name<STRING>}",
    "%N = arith.addi %i, %i {acc.var_name = #acc.var_name<STRING>, t = !fir.ref<TYPE>} : i32",
    "%N = fir.alloca TYPE\n  %cN = acc.copyin varPtr(%N : !fir.ref<TYPE>) -> !fir.ref<TYPE>",
    '%N = arith.addi %i, %i : i32 "fir.store"(%i, %r) : (i32, !fir<ref<i32>>) -> ()',
]
TYPES = ["!llvm.struct<STRING, (i32)>", "tensor<2xf32, STRING>", "!x.y<STRING>", "!x.y<@N>"]
STRINGS = ['"a"', '"b"', '""', '"a\tb"', '"\\61"', '"\udce9"', '"// %i"', '"> loc(#l)"']
ENDS = ["", " loc(STRING:1:2)", " loc(#l)", " loc(unknown)"]


@st.composite
def similar_lines(draw):
    def pick(choices):
        return draw(st.sampled_from(choices))

    shape = pick(LINES).replace("TYPE", pick(TYPES)) + pick(ENDS)
    shape += pick(["", " //", ' // "']).replace("//", "//" + pick(ENDS))
    return "".join(
        f"  {shape}\n".replace("STRING", pick(STRINGS)).replace("N", f"v{n}") for n in range(3)
    )


@settings(quick, max_examples=150)
@given(similar_lines(), st.booleans())
def test_strings_and_comments_are_read_and_printed_alike_with_or_without_the_cache(lines, generic):
    text = f'#l = loc("l":3:4)\nfunc.func @f(%i: i32, %r: !fir.ref<i32>) {{\n{lines}  return\n}}'
    options = PrintOptions(generic=generic, debug_info=True, local_scope=True)

    def result(reading, printing):
        module = read(text, allow_unregistered_dialect=True, cache_lines=reading)
        return print_lines(module.operation, options, cache_lines=printing)

    assert result(True, False) == result(False, False) == result(False, True)
