"""What the MLIR bindings lack, for any dialect."""

from typing import TYPE_CHECKING, Any

# The bindings' stubs make `Value` generic in its type, which is of no use with opaque types.
if TYPE_CHECKING:
    from mlir import ir

    Value = ir.Value[Any]
else:

    def __getattr__(name):
        # Some modules here are imported while MLIR is still being loaded.
        if name != "Value":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from mlir import ir

        return globals().setdefault(name, ir.Value)


__all__ = ["Value"]
