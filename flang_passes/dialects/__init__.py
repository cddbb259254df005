"""What each op, type and attribute of Flang's dialects is.

A dialect has a file here if it has helpers. The module of any other holds only its typed ops.
"""

from types import ModuleType

_WITHOUT_FILE = "builtin cf complex cuf fircg func gpu hlfir index math memref mif nvvm omp scf"


def __getattr__(name: str) -> object:
    if name not in _WITHOUT_FILE.split():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # This package is imported while MLIR is still being loaded.
    from flang_passes.dialects.ods.views import classes_on_demand

    module = ModuleType(f"{__name__}.{name}", f"The typed ops of the `{name}` dialect.")
    module.__getattr__, module.__dir__ = classes_on_demand(name, vars(module))
    return globals().setdefault(name, module)
