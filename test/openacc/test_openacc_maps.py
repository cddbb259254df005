"""Map queries, map flags and map sizes."""

import pytest
from mlir import ir

import flang_passes
from flang_passes import find, openacc, operand, operands, optional_operand
from flang_passes.dialects.ods.attributes import attribute_of, native_attribute
from flang_passes.dialects.ods.spec import table
from flang_passes.openacc import DataDescKind, MapFlags, PreconditionError

ARGUMENTS = "%x: !r, %y: !r, %slot: !fir.llvm_ptr<!r>, %n: index"


@pytest.fixture
def body():
    """Gives the ops of a function with this body."""
    modules = []

    def make(text, arguments=ARGUMENTS):
        source = f"!r = !fir.ref<f32>\nfunc.func @f({arguments}) {{\n{text}\nreturn\n}}"
        modules.append(flang_passes.parse(source))
        (function,) = find(modules[-1].operation, "func.func")
        return flang_passes.ops_in(function.regions[0].blocks[0])[:-1]

    return make


def entry(op, clause, name="%e", var="%x", more=""):
    return f"{name} = acc.{op} varPtr({var} : !r) dataClause(acc_{clause}) {more} -> !r\n"


def exit(op, clause, name="%e", var="%x"):
    target = f"to varPtr({var} : !r)" if op in ("copyout", "update_host") else ""
    return f"acc.{op} accPtr({name} : !r) {target} dataClause(acc_{clause})\n"


def info(flags, more="", kind="none", name="%m", var="%x"):
    return f"""{name} = acc.map_info varPtr({var} : !r) varType(f32) {more}
        descKind({kind}) mapFlags({flags}) -> !r\n"""


@pytest.mark.parametrize("bits", [MapFlags, DataDescKind])
def test_every_bit_is_in_the_dialect_and_in_its_order(bits):
    module = flang_passes.parse("")
    everything = bits.from_words(bits.__members__)
    native = native_attribute(everything.attribute, module.operation.context)
    assert attribute_of(native).value == everything.words()
    assert str(bits.NONE) == "none"


def test_queries_on_a_full_map(body):
    size, op = body(
        "%s = arith.constant 0 : i64\n"
        + info(
            "to, ptr_and_obj",
            "varPtrPtr(%slot : !fir.llvm_ptr<!r>) desc(%y : !r) size(%s : i64) elementSize(4)",
            "cfi, openacc",
        )
    )
    assert openacc.has_attach_point(op)
    assert openacc.desc_kind(op) == DataDescKind.CFI | DataDescKind.OPENACC
    assert openacc.map_descriptor(op) == op.block.arguments[1]
    assert openacc.map_element_size(op) == 4
    assert openacc.map_size(op) == size.result
    assert openacc.map_flags(op).value == 0x11


def test_queries_on_other_ops(body):
    bare, own, clause, other = body(
        info("none")
        + info("to", kind="openacc", name="%own")
        + entry("copyin", "copyin")
        + "%c = arith.constant 0 : i64"
    )
    assert openacc.map_descriptor(own) == operand(own, "var")
    assert openacc.map_flags(bare) is MapFlags.NONE
    assert openacc.map_flags(clause) is None
    for op in bare, clause, other:
        assert not openacc.has_attach_point(op)
        assert openacc.desc_kind(op) is DataDescKind.NONE
        for query in openacc.map_descriptor, openacc.map_element_size, openacc.map_size:
            assert query(op) is None
    assert not openacc.has_attach_point(None)
    assert not openacc.has_copy_out_sibling(other)
    for op in bare, other:
        assert openacc.data_clause_map_flags(op, ptr_and_obj=True) is MapFlags.NONE


def test_attach_points_of_clauses(body):
    ops = body(
        entry("attach", "attach", "%0")
        + entry("getdeviceptr", "detach", "%1")
        + "%2 = acc.copyin varPtr(%x : !r) varPtrPtr(%slot : !fir.llvm_ptr<!r>) -> !r"
    )
    assert list(map(openacc.has_attach_point, ops)) == [True] * 3


def test_paired_exits(body):
    first, second, delete, _, copyout = body(
        entry("create", "create")
        + entry("create", "copyout", "%f")
        + exit("delete", "create")
        + exit("copyout", "copyout", "%f", var="%e")
        + exit("copyout", "copyout")
    )
    assert openacc.paired_exit_ops(first.result) == [copyout, delete]
    assert len(openacc.paired_exit_ops(second.result)) == 1


def test_exit_location(body):
    never, closed, silent, located, _ = body(
        entry("copyin", "copyin", "%never")
        + entry("copyin", "copyin")
        + info("to", name="%silent")
        + info("to", 'exitLoc(loc("a.f90":7:3))')
        + exit("delete", "copyin")
        + 'loc("a.f90":9:1)'
    )

    def line(*ops):
        location = openacc.mapping_exit_location([op.result for op in ops])
        return location and location.start_line

    assert line(never, silent) is None
    assert line(never, silent, located, closed) == 7
    assert line(closed, located) == 9


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (entry("copyin", "copy") + exit("copyout", "copy"), "to,from"),
        (entry("copyin", "copyin") + exit("delete", "copyin"), "to"),
        (entry("copyin", "copyin_readonly") + exit("delete", "copyin_readonly"), "to"),
        (entry("copyin", "reduction") + exit("copyout", "reduction"), "to,from,reduction"),
        (entry("copyin", "copyin", more="implicit(true)"), "to,implicit"),
        (entry("create", "create") + "%t = acc.declare_enter dataOperands(%e : !r)", "none"),
        (entry("create", "create_zero"), "init_zero"),
        (entry("create", "create") + "{modifiers = #acc<data_clause_modifier zero>}", "init_zero"),
        (entry("create", "copyout_zero") + exit("copyout", "copyout_zero"), "from,init_zero"),
        (entry("present", "present"), "present"),
        (entry("nocreate", "no_create"), "no_create"),
        (entry("deviceptr", "deviceptr"), "devptr"),
        (entry("declare_link", "declare_link"), "none"),
        (entry("declare_device_resident", "declare_device_resident"), "device_resident"),
        (entry("firstprivate_map", "firstprivate"), "to,private"),
        (entry("getdeviceptr", "private"), "private"),
        (entry("getdeviceptr", "delete") + exit("delete", "present"), "present"),
        (
            entry("getdeviceptr", "delete") + exit("delete", "declare_device_resident"),
            "device_resident",
        ),
        (entry("getdeviceptr", "update_host") + exit("update_host", "update_host"), "from"),
        (entry("update_device", "update_device") + "acc.update dataOperands(%e : !r)", "to"),
        (
            entry("update_device", "update_device") + "acc.update dataOperands(%e : !r) ifPresent",
            "to,if_present",
        ),
        (
            entry("getdeviceptr", "copyout")
            + "acc.exit_data dataOperands(%e : !r) finalize\n"
            + exit("copyout", "copyout"),
            "from,delete",
        ),
        (
            entry("getdeviceptr", "delete")
            + "acc.exit_data dataOperands(%e : !r)\n"
            + exit("delete", "delete"),
            "none",
        ),
        # Only the newest exit counts.
        (entry("create", "create") + exit("copyout", "copyout") + exit("delete", "create"), "none"),
    ],
)
def test_clause_flags(body, text, flags):
    op = body(text)[0]
    found = openacc.data_clause_map_flags(op)
    assert str(found) == flags
    assert openacc.data_clause_map_flags(op, ptr_and_obj=True) == found | MapFlags.PTR_AND_OBJ


DATA = "acc.data dataOperands(%e, %m : !r, !r) { acc.terminator }\n"


def test_copyin_with_copyout(body):
    copyin, copyout, *_ = body(
        entry("copyin", "copyin")
        + entry("create", "copyout", "%m")
        + DATA
        + exit("delete", "copyin")
        + exit("copyout", "copyout", "%m")
    )
    assert str(openacc.data_clause_map_flags(copyin)) == "to,from"
    assert str(openacc.data_clause_map_flags(copyout)) == "from"
    assert not openacc.has_copy_out_sibling(copyout)


@pytest.mark.parametrize(
    ("sibling", "construct", "expected"),
    [
        (entry("create", "copyout_zero", "%m"), DATA, True),
        (info("from"), DATA, True),
        (info("from"), "acc.kernel_environment dataOperands(%e, %m : !r, !r) {}", True),
        (info("to, from"), DATA, False),
        (entry("copyin", "copy", "%m"), DATA, False),
        (info("from", var="%y"), DATA, False),
        (info("from"), "acc.data dataOperands(%e : !r) { acc.terminator }", False),
        (info("from"), "%t = acc.declare_enter dataOperands(%e, %m : !r, !r)", False),
    ],
)
def test_siblings(body, sibling, construct, expected):
    op = body(entry("create", "create") + sibling + construct)[0]
    assert openacc.has_copy_out_sibling(op) is expected


@pytest.mark.parametrize(
    ("dims", "flags"),
    [(None, 0x80), ("", 0x80), ("block_x, thread_y, thread_x", 0x1C080), ("thread_z", 0x80)],
)
def test_privatize_flags(body, dims, flags):
    clause = "" if dims is None else f"par_dims(#acc<par_dims[{dims}]>)"
    (op,) = body(f"%p = acc.privatize {clause} : () -> !acc.private_type<!r>")
    assert openacc.privatize_map_flags(op).value == flags
    with pytest.raises(PreconditionError, match=r"expected 'acc\.privatize'"):
        openacc.privatize_map_flags(op.parent)


def test_privatize_flags_follow_the_policy(body):
    class NoGangs(openacc.MappingPolicy):
        def is_gang(self, dim):
            return False

    (op,) = body(
        "%p = acc.privatize par_dims(#acc<par_dims[block_x]>) : () -> !acc.private_type<!r>"
    )
    assert openacc.privatize_map_flags(op, policy=NoGangs()) is MapFlags.PRIVATE


@pytest.mark.parametrize(
    ("own", "given", "size"),
    [
        ("!fir.ref<{}>", "!fir.array<7xf32>", 28),
        ("!fir.ref<{}>", "tuple<!fir.ref<i32>, !fir.ref<f32>>", 16),
        ("!fir.ref<{}>", "!fir.type<empty>", 0),
        ("!fir.ref<{}>", "!fir.type<t{a:!fir.box<!fir.heap<!fir.array<?xf32>>>}>", -1),
        ("!fir.ref<{}>", "!fir.type<t{a:!fir.array<2x!fir.type<u{p:!fir.box<i8>}>>}>", -1),
        ("!fir.ref<{}>", "!fir.array<?xf32>", -1),
        ("!fir.ref<{}>", "!fir.box<!fir.heap<f64>>", 8),
        ("!fir.ref<{}>", "!fir.class<!fir.heap<!fir.type<t{a:i32}>>>", -1),
        ("!llvm.ptr", "i16", 2),
        ("memref<10xf32>", "tensor<10xf32>", 40),
        ("memref<vector<[4]xf32>>", "vector<[4]xf32>", -1),
    ],
)
def test_size(body, own, given, size):
    (op,) = body(f"%v = fir.undefined {own.format(given)}")
    assert openacc.map_info_size_bytes(op.result, ir.Type.parse(given, op.context)) == size


def test_size_given_elsewhere(body):
    (bounds,) = body("%b = acc.bounds extent(%n : index)")
    x, index = bounds.block.arguments[0], flang_passes.types.INDEX
    assert openacc.map_info_size_bytes(x, index) == 8
    assert openacc.map_info_size_bytes(x, index, DataDescKind.CFI) == 0
    assert openacc.map_info_size_bytes(x, index, bounds=[bounds.result]) == 0

    narrow = flang_passes.parse("module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {}")
    layout = openacc.data_layout(narrow.operation)
    assert openacc.map_info_size_bytes(x, index, layout=layout) == 4

    detached = bounds.parent.clone(ip=False).operation
    assert openacc.map_info_size_bytes(detached.regions[0].blocks[0].arguments[0], index) == -1


def test_source_extents(body):
    *_, user = body(
        """%plain = acc.bounds extent(%n : index) loc("a.f90":3:1)
        %known = acc.bounds extent(%n : index) sourceExtent(%n : index)
        %open = acc.bounds extent(%n : index)
        %e = acc.copyin varPtr(%a : !fir.ref<!fir.array<1x2x?x4x5xf32>>)
            bounds(%plain, %known, %open, %given, %plain) -> !fir.ref<!fir.array<1x2x?x4x5xf32>>""",
        "%a: !fir.ref<!fir.array<1x2x?x4x5xf32>>, %n: index, %given: !acc.data_bounds_ty",
    )
    before = operands(user, "bounds")
    assert openacc.populate_source_extents(before, [1, 2]) == before
    after = openacc.populate_source_extents(before, [1, 2, None, 4, 5])
    assert after == operands(user, "bounds") and after[1:4] == before[1:4]

    constant, plain, known, open, *_ = flang_passes.ops_in(user.block)
    assert plain.result == after[0] == after[4]
    assert optional_operand(plain, "sourceExtent") == constant.result
    assert str(constant.attributes["value"]) == "1 : index"
    assert constant.location == plain.location and plain.location.start_line == 3
    assert optional_operand(known, "sourceExtent") == user.block.arguments[1]
    assert optional_operand(open, "sourceExtent") is None


def test_every_flag_that_can_be_read_can_be_queried():
    for flags in openacc.MapFlags, openacc.DataDescKind:
        bits = {name.lower(): flag.value for name, flag in flags.__members__.items()}
        assert bits == table("acc")["enums"][flags.__name__]["cases"]
