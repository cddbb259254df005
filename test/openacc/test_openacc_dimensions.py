"""Parallel dimensions, the attributes beside them, and the mapping policy."""

import subprocess
import sys
from pathlib import Path

import pytest

import flang_passes
from flang_passes import find, openacc, to_text
from flang_passes.openacc import MappingPolicy, ParDim, ParLevel, PreconditionError

SEQ, TX, TY, TZ, BX, BY, BZ = ParDim


@pytest.fixture
def module():
    return flang_passes.parse("""
      func.func @f(%m: memref<i32>, %x: i32, %n: index) {
        %0 = acc.privatize : () -> !acc.private_type<memref<i32>>
        acc.reduction_accumulate %x to %m <add> par_dims(#acc<par_dims[thread_x, block_x]>)
            : i32 -> memref<i32>
        %1 = arith.addi %x, %x : i32
        %2 = arith.muli %x, %x {acc.par_dims = 1, acc.active_par_dims = #acc<par_dims[block_x]>,
                                acc.gpu_block_redundant, acc.chunk_size = 4} : i32
        %3 = acc.par_width par_dim(#acc.par_dim<block_x>)
        %4 = acc.par_width %n par_dim(#acc.par_dim<thread_x>)
        %5 = acc.par_width %n par_dim(#acc.par_dim<block_x>)
        acc.compute_region launch(%a = %3, %b = %4, %c = %5) {
        } <{origin = "acc.parallel"}>
        return
      }""")


@pytest.fixture
def op(module):
    return lambda name: find(module.operation, name)[0]


def test_lists_stay_canonical():
    dims = []
    for dim in TX, BX, TY, TX:
        openacc.insert_par_dim(dims, dim)
    assert dims == [BX, TY, TX]
    openacc.remove_par_dim(dims, TX)
    openacc.remove_par_dim(dims, BY)
    assert dims == [BX, TY]


def test_reading_keeps_the_order(op):
    assert openacc.par_dims(op("acc.reduction_accumulate")) == [TX, BX]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("arith.addi", "{acc.par_dims = #acc<par_dims[block_y, thread_z]>}"),
        ("acc.privatize", " par_dims(#acc<par_dims[block_y, thread_z]>) :"),
    ],
)
def test_set_and_update(module, op, name, text):
    target = op(name)
    assert openacc.par_dims(target) is None
    assert not openacc.has_par_dims(target) and not openacc.has_seq_par_dims(target)
    with pytest.raises(PreconditionError, match="must have parallel dimensions"):
        openacc.update_par_dims(target, [SEQ])

    openacc.set_par_dims(target, [])
    assert openacc.has_par_dims(target)
    with pytest.raises(PreconditionError, match="must not be empty"):
        openacc.has_seq_par_dims(target)
    with pytest.raises(PreconditionError, match="must not have parallel dimensions yet"):
        openacc.set_par_dims(target, [SEQ])

    openacc.update_par_dims(target, [SEQ])
    assert openacc.has_seq_par_dims(target)
    openacc.update_par_dims(target, [BX, SEQ])
    assert not openacc.has_seq_par_dims(target)
    openacc.update_par_dims(target, [BY, TZ])
    assert text in to_text(module)


def test_copy(op):
    with pytest.raises(PreconditionError, match=r"'acc\.privatize' must have"):
        openacc.copy_par_dims(op("acc.privatize"), op("arith.addi"))
    openacc.copy_par_dims(op("acc.reduction_accumulate"), op("arith.addi"))
    assert openacc.par_dims(op("arith.addi")) == [TX, BX]
    with pytest.raises(PreconditionError, match=r"'arith\.addi' must not have"):
        openacc.copy_par_dims(op("acc.reduction_accumulate"), op("arith.addi"))


def test_attributes_of_the_wrong_kind(op):
    wrong = op("arith.muli")
    assert not openacc.has_active_par_dims(wrong)
    assert not openacc.is_block_redundant(wrong)
    assert not openacc.has_chunk_size(wrong) and openacc.chunk_size(wrong) is None
    with pytest.raises(PreconditionError, match=r"^<string>:7:14: .*must be a list"):
        openacc.par_dims(wrong)


def test_setters_overwrite(module, op):
    target = op("arith.muli")
    openacc.set_active_par_dims(target, [])
    assert openacc.has_active_par_dims(target) and openacc.active_par_dims(target) == []
    openacc.set_active_par_dims(target, [TX, BZ])
    openacc.set_block_redundant(target)
    openacc.set_chunk_size(target, 32)
    openacc.set_chunk_size(target, -1)
    with pytest.raises(PreconditionError, match="64 bits"):
        openacc.set_chunk_size(target, 1 << 63)

    again = flang_passes.parse(to_text(module))
    (target,) = find(again.operation, "arith.muli")
    assert openacc.active_par_dims(target) == [TX, BZ]
    assert openacc.is_block_redundant(target)
    assert openacc.has_chunk_size(target) and openacc.chunk_size(target) == -1


def test_the_first_width_of_a_dimension_counts(op):
    n = op("func.func").regions[0].blocks[0].arguments[2]
    widths = openacc.launch_widths(op("acc.compute_region"))
    assert list(widths) == [BX, TX]
    assert widths[BX] is None and widths[TX] == n
    with pytest.raises(PreconditionError, match=r"expected 'acc\.compute_region'"):
        openacc.launch_widths(op("func.func"))


def test_default_policy():
    policy = MappingPolicy()
    assert [policy.map(level) for level in ParLevel] == [SEQ, BX, BY, BZ, TY, TX]
    tests = policy.is_seq, policy.is_gang, policy.is_worker, policy.is_vector
    assert [list(filter(test, ParDim)) for test in tests] == [[SEQ], [BX, BY, BZ], [TY], [TX]]
    assert openacc.gang_dim1_par_dims() == [BX]
    assert openacc.seq_par_dims() == [SEQ]
    with pytest.raises(PreconditionError, match="gang level, not 'worker'"):
        policy.gang_dim(ParLevel.WORKER)


def test_replaced_policy():
    class Transposed(MappingPolicy):
        def map(self, level):
            return {ParLevel.GANG_DIM1: BZ, ParLevel.GANG_DIM3: BX, ParLevel.WORKER: TZ}.get(
                level, super().map(level)
            )

    assert openacc.gang_dim1_par_dims(Transposed()) == [BZ]
    assert list(filter(Transposed().is_worker, ParDim)) == [TZ]


def test_public_names_load_on_demand():
    assert all(getattr(openacc, name) is not None for name in openacc.__all__)
    probe = "import sys, flang_passes.openacc; sys.exit('mlir' in sys.modules)"
    subprocess.run([sys.executable, "-c", probe], check=True)


def test_public_names_are_documented():
    page = (Path(__file__).parents[2] / "docs/openacc/utilities.md").read_text()
    assert [name for name in openacc.__all__ if f"`{name}" not in page] == []
