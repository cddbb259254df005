"""The library inside someone's program: lifetime, threads, processes and signals."""

import copy
import gc
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mlir import ir

import flang_passes as fp

TEXT = """func.func @f(%x: i32, %p: !fir.ref<i32>) {
  fir.store %x to %p : !fir.ref<i32>
  return
}"""


def live_contexts():
    gc.collect()
    return ir.Context._get_live_count()


def erased_store():
    (store,) = fp.find(fp.parse(TEXT).operation, "fir.store")
    fp.type_of(store.operands[1])
    fp.erase(store)
    return store


@pytest.mark.parametrize(
    "keep, text",
    [
        (lambda: fp.parse(TEXT).operation, "fir.store"),
        (lambda: fp.find(fp.parse(TEXT).operation, "fir.store")[0], "fir.store"),
        (lambda: fp.find(fp.parse(TEXT).operation, "fir.store")[0].operands[0], "argument"),
        (lambda: fp.parse(TEXT).operation.regions[0].blocks[0], "fir.store"),
        (erased_store, "fir.store"),
    ],
)
def test_any_handle_keeps_its_module_and_the_last_one_frees_it(keep, text):
    before = live_contexts()
    handle = keep()
    assert live_contexts() == before + 1
    fp.parse(TEXT)
    assert text in str(handle)
    del handle
    assert live_contexts() == before


def test_an_op_without_its_module_can_be_printed_and_edited_without_a_leak():
    before = live_contexts()
    root = fp.parse(TEXT).operation
    (store,) = fp.find(root, "fir.store")
    fp.fir.load(fp.Builder.after(store), fp.operand(store, "memref"))
    fp.erase(store)
    assert "fir.load %arg1" in fp.to_text(root)
    del root, store
    assert live_contexts() == before


def test_a_failed_read_frees_its_context():
    before = live_contexts()
    with pytest.raises(fp.Error):
        fp.parse(TEXT.replace("%x to", "%p to"))
    assert live_contexts() == before


def test_threads_on_separate_modules():
    def work(depth):
        text = "func.func @f(%c: i1) {\n" + "fir.if %c {\n" * depth + "}\n" * depth + "return\n}"
        module = fp.parse(text)
        fp.run(module, "cuf-alloc-delay")
        return fp.to_text(module).count("fir.if")

    limit, depths = sys.getrecursionlimit(), [2, 300, 3, 4] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, depths)) == depths
    assert sys.getrecursionlimit() == limit


class Raises(fp.Pass):
    name = "raises"

    def run(self, op, report):
        raise KeyError("mine")


class Fails(fp.Pass):
    name = "fails"

    def run(self, op, report):
        report.error(op, "no")


@pytest.mark.parametrize(
    "fail",
    [
        lambda: fp.parse("fir.nope"),
        lambda: fp.parse(TEXT.replace("fir.store %x to %p : !fir.ref<i32>", "fir.result")),
        lambda: fp.run(fp.parse(TEXT), Raises()),
        lambda: fp.run(fp.parse(TEXT), Fails()),
        lambda: fp.run(fp.parse(TEXT), "cuf-alloc-delay("),
        lambda: fp.erase(erased_store()),
    ],
)
def test_errors_survive_pickling(fail):
    with pytest.raises((fp.Error, fp.EditError)) as caught:
        fail()
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (type(twin), str(twin), vars(twin)) == (
        caught.type,
        str(caught.value),
        vars(caught.value),
    )


def test_an_op_and_its_view_hash_alike():
    module = fp.parse(TEXT)
    ops = set(fp.walk(module))
    assert all(op.opview in ops for op in ops)


def test_ops_of_other_contexts_hash_as_before_the_import():
    code = """
from mlir import ir
module = ir.Module.parse("func.func private @f()", ir.Context())
view = module.body.operations[0]
ops = {view.operation}
import flang_passes
flang_passes.parse("")
assert view in ops and view.operation in ops
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_ctrl_c_stays_a_keyboard_interrupt():
    text = "\n".join(TEXT.replace("@f", f"@f{number}") for number in range(300))

    def work():
        module = fp.parse(text)
        fp.run(module, "cuf-alloc-delay, acc-declare-action-conversion")
        for _ in range(20):
            fp.walk(module)
        return fp.to_text(module)

    want, limit = work(), sys.getrecursionlimit()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for step in range(1, 40):
            with pytest.raises(KeyboardInterrupt):
                # Repeated, since Python drops an exception that is raised in a finalizer.
                signal.setitimer(signal.ITIMER_VIRTUAL, step / 1000, 0.5)
                while True:
                    work()
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert (work(), sys.getrecursionlimit()) == (want, limit)


@pytest.mark.parametrize("duplicate", [fp.Module.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_a_module_of_its_own(duplicate):
    module = fp.parse(TEXT, "f.fir")
    twin = duplicate(module)
    assert fp.to_text(twin, debug_info=True) == fp.to_text(module, debug_info=True)
    fp.erase(*fp.find(twin, "fir.store"))
    assert "fir.store %arg0 to %arg1" in str(module) and "fir.store" not in str(twin)
    assert twin.operation.context is not module.operation.context


def test_the_command_keeps_only_the_last_chunk(tmp_path):
    chunk = "func.func @f(%p: !fir.ref<i32>) {\n  cuf.free %p : !fir.ref<i32>"
    chunk += " {data_attr = #cuf.cuda<device>}\n  return\n}\n"
    (tmp_path / "in.fir").write_text("// -----\n".join([chunk] * 6))
    # As in `main`, collection is off.
    program = """import gc, sys; gc.disable()
from mlir import ir
from flang_passes.tools.opt import command
assert command.run(sys.argv[1:]) == 0
print(ir.Context._get_live_count())"""
    arguments = ["--split-input-file", "--cuf-allocation-convert", "in.fir", "-o", "out.fir"]
    command = [sys.executable, "-c", program, *arguments]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) in ("0\n", "1\n")
    assert (tmp_path / "out.fir").read_text().count("fir.call @_FortranACUFMemFree") == 6
