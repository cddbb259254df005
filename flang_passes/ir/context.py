"""An MLIR context in which Flang's dialects stay unregistered."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from mlir import ir, passmanager

from flang_passes.ir import hashing  # noqa: F401

if TYPE_CHECKING:
    _BareContext = ir.Context
else:
    # `ir.Context` itself registers acc and omp, whose verifiers reject FIR types.
    _BareContext = ir.Context.__base__

UPSTREAM_DIALECTS = frozenset(
    "affine arith builtin cf complex dlti func gpu index llvm math memref nvvm rocdl scf ub"
    " vector".split()
)

# The bindings cannot load one dialect at a time, but a pass loads those it depends on.
_LOADERS = (
    "builtin.module(convert-math-to-libm, convert-complex-to-standard, lower-affine,"
    " convert-parallel-loops-to-gpu, gpu-kernel-outlining, convert-nvgpu-to-nvvm,"
    " convert-amdgpu-to-rocdl, empty-tensor-to-alloc-tensor, xegpu-blocking)"
)


def has_no_python_module(*dialects: str) -> None:
    """Spare the bindings a failing import, of some 25 µs, whenever they meet such an op or type."""
    for dialect in dialects:
        name = f"mlir.dialects.{dialect}"
        sys.modules.setdefault(name, ModuleType(name))


class Context(_BareContext):
    """A context with `UPSTREAM_DIALECTS` loaded, and room for what is cached about its IR."""

    def __init__(self) -> None:
        super().__init__()
        self.caches: dict[str, Any] = {}
        self.allow_unregistered_dialects = True
        self.enable_multithreading(False)
        empty = ir.Module.create(ir.Location.unknown(self))
        passmanager.PassManager.parse(_LOADERS, self).run(empty.operation)


def caches(context: ir.Context) -> dict[str, Any]:
    """The caches of a context, which are dropped with it."""
    if not isinstance(context, Context):
        raise TypeError("this IR was not read by flang_passes, so its context is of no use here")
    return context.caches
