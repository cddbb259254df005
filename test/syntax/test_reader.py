"""Files as people save them, the places of errors, and the limits."""

import gc
import weakref
from pathlib import Path

import pytest

from flang_passes.ir.errors import Error
from flang_passes.ir.traversal import find
from flang_passes.syntax.parse.source import decode
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read

CLEAN = """\
module {
  func.func @f(%arg0: !fir.box<!fir.array<10xf32>>) {
    %0 = fir.declare %arg0 {a = 1 : i32, uniq_name = "caf\\C3\\A9 {"} : (!fir.box<!fir.array<10xf32>>) -> !fir.box<!fir.array<10xf32>>
    return
  }
}
"""  # noqa: E501
TYPED = CLEAN.replace("\\C3\\A9", "é").encode()


def reprint(text, **options):
    module = read(text, "in.mlir")
    return "".join(print_lines(module.operation, PrintOptions(**options)))


def failure(text, **options):
    with pytest.raises(Error) as raised:
        read(text, "in.mlir", **options)
    return raised.value.diagnostic


@pytest.mark.parametrize(
    "data",
    [
        TYPED,
        TYPED.replace(b"\n", b"\r\n"),
        b"// comment\r" + TYPED.replace(b"\n", b"\r"),
        TYPED.replace(b"  ", b"\t"),
        TYPED.replace(b"\n", b"  \n"),
        TYPED.rstrip(),
        b"\xef\xbb\xbf" + TYPED,
        TYPED.replace(b"\n", b' // \xe9t\xe9 "{\n'),
        TYPED.replace(b"\n", b" "),
        TYPED.replace(b" : ", b"\n:\n"),
        TYPED.replace(b"10xf32", b"10 x f32", 1),
        b"!a = !fir.array<10xf32>\n" + TYPED.replace(b"!fir.array<10xf32>", b"!a", 2),
        TYPED.replace(b"a = 1 : i32, ", b"").replace(b'{"}', b'{", a = 1 : i32}'),
    ],
)
def test_reads_like_the_clean_file(data):
    assert reprint(decode(data, "in.mlir")) == CLEAN


@pytest.mark.parametrize("text", ["", "\n", "// nothing"])
def test_empty_file_is_an_empty_module(text):
    assert reprint(text) == "module {\n}\n"


def test_stray_byte_in_a_string_is_kept():
    text = decode(b'fir.global @g {a = "\xe9"} : i32\nmodule attributes {a.b = "\xe9"} {}', "in")
    assert reprint(text).count('"\\E9"') == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.encode("utf-16-be"), "UTF-16"),
        (b"ML\xefR\x0d", "bytecode"),
    ],
)
def test_other_encodings_are_named(data, cause):
    with pytest.raises(Error, match=f"in.mlir:1:1: error: .*{cause}; convert"):
        decode(data, "in.mlir")


@pytest.mark.parametrize(
    "marked",
    [
        "func.func @f() {\n  %0 = fir.load ▶%a : !fir.ref<i32>\n  return\n}",
        "func.func @f() { %0 = fir.load ▶%a : !fir.ref<i32> return }",
        "func.func @f() {\n  %0 = fir.undefined i32 %1 = arith.addi %0, ▶%a : i32\n  return\n}",
        "func.func @f(%a: i32) {\n  fir.store %a\n    to ▶%b : !fir.ref<i32>\n  return\n}",
        "func.func @f(%a: i32) {\n  fir.select %a : i32 [unit, ▶^gone]\n}",
        "func.func @f(%a: !fir.ref<i32>) {\n  %0 = fir.load ▶%a : !fir.ref<i64>\n  return\n}",
        "func.func @f(%a: !fir.ref<i32>) {\n  %0 = fir.load %a ▶!fir.ref<i32>\n  return\n}",
        "func.func @f(%a: !fir.ref<i32>) {\n  %0 = fir.load %a▶\n  return\n}",
        "func.func @f(%a: !fir.ref<!fir.type<t{x:i32}>>, %b:▶) {\n  return\n}",
        "func.func @f(%a: i32) {\n  %0 = fir.undefined i32 %1 = ▶fir.box_addr %a : (i32) -> i32\n"
        "  return\n}",
        'func.func @f(%a: i32) {\n  %1 = ▶fir.box_addr %a : (i32) -> i32 loc("a.f90":9:9)\n'
        "  return\n}",
        "func.func @f(%c: i1) {\n  fir.if %c {\n    %0 = ▶fir.convert %1 : (i32) -> i64\n"
        "    %1 = fir.undefined i32\n  }\n  return\n}",
        "func.func @f() {\n  return▶",
        "func.func @f() {\n  return\n}\n▶}",
        "func.func @f() {\n  ▶\u00a0return\n}",
        "func.func @f(%a: i32) { %1 = ▶fir.box_addr %a : (i32) -> i32\n return }",
        "func.func private @f() func.func @g(%a: i32) { %1 = ▶fir.box_addr %a : (i32) -> i32\n"
        "return }",
        '▶"llvm.\\FF"() : () -> ()',
        '▶"fir.unreachable"() <{a}> : () -> ()',
        "fir.global @g : memref<▶\udce9>",
        "#a = 1\n#b = ▶array<i32: x>\n",
        "#a = [0.1 : f128, 0.2 : f128]\n#b = ▶array<i32: x>\n#c = 1\n",
    ],
)
@pytest.mark.parametrize("first_line", [1, 40])
def test_error_is_at_the_mark(marked, first_line):
    before = marked.partition("▶")[0]
    found = failure(marked.replace("▶", ""), first_line=first_line)
    line, column = first_line + before.count("\n"), len(before) - before.rfind("\n")
    assert found.position == ("in.mlir", line, column), found


@pytest.mark.parametrize(
    "body",
    [
        "acc.oops",
        "%0 = acc.oops",
        "fir.if %c { acc.oops }",
        "scf.if %c {\n  acc.oops // comment\n}",
        "%0 = fir.undefined i32\n  acc.oops\n",
        "acc.oops, %c",
    ],
)
@pytest.mark.parametrize("allow", [False, True])
def test_unknown_op_that_looks_like_an_attribute_name(body, allow):
    text = f"func.func @f(%c: i1 {{fir.target}}) {{ {body} }}"
    found = failure(text, allow_unregistered_dialect=allow)
    assert (found.message, found.notes) == ("custom op 'acc.oops' is unknown", ())
    assert text.splitlines()[found.position.line - 1].index("acc.") + 1 == found.position.column


def test_known_op_before_a_stray_comma():
    found = failure("func.func @f() {\n  fir.unreachable,\n}")
    assert found.message == "stray ',' or '=' next to 'fir.unreachable'"


@pytest.mark.parametrize("op", ["fir.load", "arith.negf"])
def test_invisible_character_is_named(op):
    found = failure(f"%0 = {op}\u00a0%1")
    assert found.message == "unexpected character U+00A0 (no-break space)"


def test_locations_are_those_of_the_users_text():
    text = (Path(__file__).parent.parent / "syntax/Inputs/layout.mlir").read_text(encoding="utf-8")
    printed = reprint(text, debug_info=True, local_scope=True)
    line, written = next(p for p in enumerate(text.splitlines(), 1) if "arith.addi" in p[1])
    assert f': i32 loc("in.mlir":{line}:{written.index("arith.addi") + 1})' in printed


def regions(depth):
    return "func.func @f(%c: i1) {\n" + "fir.if %c {\n" * depth + "}\n" * depth + "return\n}"


def nested(opener, core, closer):
    return lambda depth: opener * depth + core + closer * depth


def in_global(text):
    return lambda depth: f"fir.global @g {{a = {text(depth)}}} : i32"


def in_function(text):
    return lambda depth: f"func.func private @f() attributes {{a = {text(depth)}}}"


def alias_chain(depth):
    chain = "".join(f"!t{i + 1} = tuple<!t{i}>\n" for i in range(depth))
    return f"!t0 = i32\n{chain}fir.global @g : !t{depth}"


def record_chain(depth):
    chain = "".join(f"!t{i} = !fir.type<r{i + 1}{{x:!fir.type<r{i}>}}>\n" for i in range(depth))
    return f"{chain}fir.global @g : !fir.type<r{depth}>"


@pytest.mark.parametrize(
    "make",
    [
        regions,
        nested("module {\n", "", "}\n"),
        in_global(nested("tuple<", "i32", ">")),
        in_global(nested("!fir.llvm_ptr<", "i32", ">")),
        in_global(nested("[", "1", "]")),
        in_global(nested("{a = ", "1", "}")),
        in_function(nested("tuple<", "i32", ">")),
        in_function(nested("[", "1", "]")),
        in_function(nested("[\n", "1", "]\n")),
        lambda depth: regions(depth).replace("i1", f"i1, %t: {nested('tuple<', 'i1', '>')(depth)}"),
        lambda depth: (
            "!t = "
            + "".join(f"!fir.type<r{i}{{x:" for i in range(depth))
            + f"i32{'}>' * depth}\nfir.global @g : !t"
        ),
        alias_chain,
        record_chain,
    ],
)
def test_nesting_limit(make):
    assert reprint(reprint(make(300))) == reprint(make(300))
    assert "more than 500 deep" in failure(make(20_000)).message


@pytest.mark.parametrize(
    ("first", "doubling", "use"),
    [
        ("!a0 = i32", "!a{1} = tuple<!a{0}, !a{0}>", "fir.global @g : !a60"),
        ("#a0 = 1", "#a{1} = [#a{0}, #a{0}]", "fir.global @g {a = #a60} : i32"),
        (
            "",
            "!a{1} = !fir.type<r{1}{{x:!fir.type<r{0}>,y:!fir.type<r{0}>}}>",
            "fir.global @g : !a60",
        ),
    ],
)
def test_expansion_limit(first, doubling, use):
    text = "\n".join([first, *(doubling.format(i, i + 1) for i in range(60)), use])
    assert "out of all proportion" in failure(text).message


def test_inner_op_outlives_its_module():
    declare = find(read(CLEAN).operation, "fir.declare")[0]
    for _ in range(3):
        read(CLEAN)
    assert declare.parent.name == "func.func"


def test_unused_module_is_freed():
    context = weakref.ref(read(CLEAN).operation.context)
    for _ in range(2):
        read(CLEAN)
        gc.collect()
    assert context() is None
