"""One use of memory by an op."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes.analysis.memory.locations import Location
from flang_passes.dialects import fir
from flang_passes.dialects.sources import trace
from flang_passes.ir import Value
from flang_passes.ir.traversal import defining_op


@dataclass(frozen=True)
class Access:
    op: ir.Operation
    address: Value | None
    """The operand that it goes through. None if a procedure finds the location by itself."""
    location: Location
    reads: bool = False
    writes: bool = False
    overwrites: bool = False
    """Whether it surely sets all of the location."""
    is_atomic: bool = False
    is_assumed: bool = False
    """Whether it is only possible, since nothing is known of the op or the procedure."""

    @property
    def description(self) -> str:
        """The variable, as a remark names it."""
        if self.address is None:
            root = self.location.root
            is_named = isinstance(root, str) and root
            return f"'{fir.source_name(str(root))}'" if is_named else "data outside the procedure"
        declares = (v for v in trace(self.address) if defining_op(v, fir.AnyDeclare))
        return fir.describe(next(declares, self.address))
