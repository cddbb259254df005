"""What the MLIR bindings lack, for any dialect."""

from typing import TYPE_CHECKING, Any

from mlir import ir

# The bindings' stubs make `Value` generic in its type, which is of no use with opaque types.
if TYPE_CHECKING:
    Value = ir.Value[Any]
else:
    Value = ir.Value

__all__ = ["Value"]
