"""Data layouts, and the sizes of types."""

import pytest
from mlir import ir

import flang_passes
from flang_passes import find, openacc, types

X86 = """#dlti.dl_spec<i8 = dense<8> : vector<2xi64>, i32 = dense<32> : vector<2xi64>,
    i64 = dense<64> : vector<2xi64>, f80 = dense<128> : vector<2xi64>,
    "dlti.endianness" = "little">"""
I386 = """#dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>, index = 32 : i32,
    !llvm.ptr<3> = dense<[16, 8, 16, 16]> : vector<4xi64>, i8 = dense<8> : vector<2xi64>,
    i32 = dense<32> : vector<2xi64>, i64 = dense<[32, 64]> : vector<2xi64>,
    f64 = dense<[32, 64]> : vector<2xi64>, f80 = dense<32> : vector<2xi64>>"""


def size(type, spec=X86, kinds=""):
    attributes = f'fir.kindmap = "{kinds}"' + (f", dlti.dl_spec = {spec}" if spec else "")
    module = flang_passes.parse(f"module attributes {{{attributes}}} {{}}")
    op = module.operation
    return openacc.data_layout(op).size_of(ir.Type.parse(type, op.context))


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("i1", (1, 1)),
        ("i24", (3, 4)),
        ("i128", (16, 8)),
        ("ui64", (8, 8)),
        ("index", (8, 8)),
        ("bf16", (2, 2)),
        ("f80", (10, 16)),
        ("f128", (16, 16)),
        ("complex<f64>", (16, 8)),
        ("complex<f80>", (26, 16)),
        ("vector<2x3xf32>", (32, 32)),
        ("vector<12xi1>", (2, 2)),
        ("memref<3x5xi32>", (60, 4)),
        ("memref<2xf80>", (32, 16)),
        ("tuple<i8, f64>", (16, 8)),
        ("tuple<f64, i32>", (16, 8)),
        ("(i32) -> ()", (8, 8)),
        ("!llvm.ptr<1>", (8, 8)),
        ("!llvm.array<3 x struct<(i64, i8)>>", (48, 8)),
        ('!llvm.struct<"a (b", packed (i8, ptr, array<2 x f32>)>', (17, 1)),
        ("!fir.logical<8>", (8, 8)),
        ("!fir.int<4>", (4, 4)),
        ("!fir.char<4,3>", (12, 4)),
        ("!fir.heap<!fir.array<?xf32>>", (8, 8)),
        ("!fir.boxchar<1>", (16, 8)),
        ("!fir.vector<4:f32>", (16, 16)),
        ("!fir.array<0x7xf32>", (0, 4)),
        ("!fir.type<empty>", (0, 1)),
        ("!fir.type<padded{a:i8,b:f64,c:i8}>", (24, 8)),
        ("!fir.type<tight<{a:i8,b:f64,c:i8}>>", (10, 1)),
        ("!fir.box<f32>", (24, 8)),
        ("!fir.box<!fir.ptr<!fir.array<?x?xf32>>>", (72, 8)),
        ("!fir.box<!fir.array<*:f32>>", (384, 8)),
        ("!fir.class<none>", (40, 8)),
        ("!fir.type<list{n:i8,next:!fir.box<!fir.ptr<!fir.type<list>>>}>", (48, 8)),
    ],
)
def test_size(type, expected):
    assert size(type) == expected


@pytest.mark.parametrize(
    "type",
    [
        "none",
        "tuple<>",
        "tuple<i8, none>",
        "tensor<4xf32>",
        "memref<?xf32>",
        "memref<*xf32>",
        "vector<[4]xf32>",
        '!llvm.struct<"hidden", opaque>',
        "!llvm.struct<(i8, vector<[4]xf32>)>",
        "!fir.shape<1>",
        "!fir.char<1,?>",
        "!fir.array<2x?xf32>",
        "!fir.array<*:f32>",
        "!fir.array<4000000000x4000000000xf32>",
        "!fir.type<text(n:i32){c:i8}>",
        "!fir.type<endless{again:!fir.type<endless>}>",
    ],
)
def test_no_size(type):
    assert size(type) is None


def test_spec_decides():
    assert size("index", I386) == (4, 4)
    assert size("!fir.ref<i8>", I386) == size("!llvm.ptr<1>", I386) == (4, 4)
    assert size("!llvm.ptr<3>", I386) == (2, 1)
    assert size("!fir.type<t{a:i8,b:f64}>", I386) == (12, 4)
    assert size("f80", I386).stride == 12


def test_default_layout_aligns_wide_integers_to_four():
    assert [size(type, None) for type in ("i16", "i64", "f64")] == [(2, 2), (8, 4), (8, 8)]


def test_kind_map():
    assert size("!fir.logical<1>", kinds="a1:32,l1:64") == (8, 8)
    assert size("!fir.char<1,3>", kinds="a1:32,l1:64") == (12, 4)


def test_deep_records():
    assert size("".join(f"!fir.type<t{n}{{a:" for n in range(300)) + "i32" + "}>" * 300) == (4, 4)


def test_inner_spec_adds_to_outer():
    module = flang_passes.parse("""
      module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>} {
        gpu.module @g attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
          func.func private @device()
        }
        module { func.func private @host() }
      }""")
    device, host = (
        openacc.data_layout(op, allow_default=False) for op in find(module.operation, "func.func")
    )
    index, address = types.INDEX, types.reference_to(types.I1)
    assert [device.size_of(index).bytes, device.size_of(address).bytes] == [2, 4]
    assert [host.size_of(index).bytes, host.size_of(address).bytes] == [8, 4]


def test_no_layout():
    module = flang_passes.parse("func.func private @f()")
    (function,) = find(module.operation, "func.func")
    assert openacc.data_layout(None) is None
    assert openacc.data_layout(function) is openacc.data_layout(module.operation) is not None
    assert openacc.data_layout(function, allow_default=False) is None
    assert openacc.data_layout(function.clone(ip=False).operation) is None
