"""Counting the bytes of a block's shared memory."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import acc, find, fortran, ops_in
from flang_passes.openacc.utils.preconditions import require

DEFAULT_ALIGNMENT = 16


def align_offset(offset: int, alignment: int = DEFAULT_ALIGNMENT) -> int:
    """The first multiple of a power of two that is not below an offset."""
    is_power_of_two = alignment > 0 and alignment.bit_count() == 1
    require(is_power_of_two, f"the alignment must be a power of two, not {alignment}")
    return fortran.align_up(offset, alignment)


@dataclass
class SharedMemoryBudget:
    """Hands out aligned pieces of a limited number of bytes."""

    max_total_bytes: int
    bytes_used: int = 0

    def try_allocate(self, size: int, alignment: int = DEFAULT_ALIGNMENT) -> bool:
        """Take `size` bytes at the next aligned offset. If they do not fit, nothing changes."""
        end = align_offset(self.bytes_used, alignment) + size
        if end > self.max_total_bytes:
            return False
        self.bytes_used = end
        return True


def existing_shared_memory_bytes(region: ir.Region) -> int:
    """Where the last `acc.gpu_shared_memory` in a region ends, at any depth."""
    total = 0
    for outer in (op for block in region for op in ops_in(block)):
        for op in find(outer, acc.GpuSharedMemory):
            total = align_offset(total) + op.static_upper_bound_bytes
    return total
