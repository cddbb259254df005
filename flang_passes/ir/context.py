"""An MLIR context in which Flang's dialects stay unregistered, and which owns the IR in it.

Every handle keeps its context alive, but not its module. So the context owns the module and all
that was erased from it, and frees them when the last handle has gone. For that to happen it must
hold no handle itself: such a cycle goes through C++, where Python cannot collect it.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mlir import ir, passmanager

from flang_passes.ir import bindings

if TYPE_CHECKING:
    from flang_passes.ir.index import NameIndex
    from flang_passes.ir.listeners import Listener

    _BareContext = ir.Context
else:
    # `ir.Context` itself registers acc and omp, whose verifiers reject FIR types.
    _BareContext = ir.Context.__base__

# The bindings cannot load one dialect at a time, but a pass loads those it depends on.
_LOADERS = (
    "builtin.module(convert-math-to-libm, convert-complex-to-standard, lower-affine,"
    " convert-parallel-loops-to-gpu, gpu-kernel-outlining, convert-nvgpu-to-nvvm,"
    " convert-amdgpu-to-rocdl, empty-tensor-to-alloc-tensor, xegpu-blocking)"
)


class Caches(dict[str, Any]):
    """What is remembered about a context's IR. It may hold handles, so the `Module` keeps it."""


class Context(_BareContext):
    """A context with the upstream dialects of `known_dialects` loaded."""

    graveyard = 0
    """The address of the op that holds erased IR. A handle to freed IR would crash."""

    def __init__(self) -> None:
        super().__init__()
        self.allow_unregistered_dialects = True
        self.enable_multithreading(False)
        self.allows_unknown_dialects = False
        """Whether the user lets ops be of a dialect that is neither Flang's nor loaded."""
        self.erased: set[int] = set()
        """The addresses of the erased ops."""
        self.edit_count = 0
        self.plain_data: dict[str, Any] = {}
        """What must last as long as the context. It holds no handle."""
        self.listeners: list[Listener] = []
        self.index: NameIndex | None = None
        """Only there while all edits are known to go through the helpers."""
        self.weak_caches = weakref.ref(Caches())
        self._roots: set[int] = set()

        location = ir.Location.unknown(self)
        empty = ir.Module.create(location)
        passmanager.PassManager.parse(_LOADERS, self).run(empty.operation)

        graveyard = ir.Operation.create("erased.ops", regions=1, loc=location, ip=False).operation
        block = graveyard.regions[0].blocks.append(ir.NoneType.get(self), arg_locs=[location])
        self._graveyard_block = bindings.block_address(block)
        self.graveyard = bindings.address(graveyard)
        graveyard._set_invalid()  # So that the handle does not free it.

    def adopt(self, root: ir.Operation) -> None:
        """Take over an op that is in no block, and that its handle would otherwise free."""
        if not root.attached:
            bindings.op_at(self.graveyard).regions[0].blocks[0].append(root)
            bindings.remove_from_block(root)
            self._roots.add(bindings.address(root))

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        # At exit, the globals of a module may be gone already.
        if self.graveyard and not is_exiting():
            for root in self._roots:
                bindings.append_root(self._graveyard_block, root)
            bindings.destroy(self.graveyard)


bindings.hash_ops_by_address(Context)


def context_of(part: Any) -> Context:
    """The context of an op, a value, a type, an attribute or a location."""
    context = part.context
    if not isinstance(context, Context):
        raise TypeError(_FOREIGN)
    return context


def caches(context: ir.Context) -> Caches:
    """The caches of a context. Once its `Module` is gone, they last while the caller keeps them."""
    if not isinstance(context, Context):
        raise TypeError(_FOREIGN)
    if (known := context.weak_caches()) is None:
        known = Caches()
        context.weak_caches = weakref.ref(known)
    return known


_FOREIGN = "this IR was not read by flang_passes, so its context is of no use here"
