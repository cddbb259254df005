"""Links MLIR's library on another core, while this one does what needs no MLIR.

The linking takes a quarter of a small run, so this module imports almost nothing before it starts.
"""

import _thread
import ctypes
import gc
import os
import resource
import sys
import time
from importlib.machinery import PathFinder

# Only one library is linked at a time, so those that the imports below need go first.
_LIBRARIES = "_bisect _contextvars _datetime _json _opcode _typing _uuid math mmap".split()
_STANDARD = "contextlib dataclasses faulthandler json logging".split()
_WITHOUT_MLIR = (
    "dialects.ods.attribute_text dialects.ods.constraints dialects.ods.interfaces dialects.ods.spec"
    " tools.opt.console tools.opt.flags pass_manager.registry processes syntax.hooks"
    " syntax.exact_reals syntax.parse.source syntax.versions verifier.checks analysis".split()
)
"""Our modules that every run needs and that, with all they import, do without MLIR."""


def prepare() -> None:
    """Set up a process that is to run the command."""
    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY:
        sys.dont_write_bytecode = True  # Python would keep a cut file, and fail on it ever after.
    # Nearly all that a run allocates lives until it ends.
    gc.disable()
    # LLVM's libraries have many thousands of functions, and a run calls few of them.
    sys.setdlopenflags(os.RTLD_LAZY)
    load_mlir()


def load_mlir() -> None:
    for name in _LIBRARIES:
        try:  # noqa: SIM105  # `contextlib` can wait.
            __import__(name)
        except ImportError:  # Each version of Python has its own.
            pass
    for folder in getattr(PathFinder.find_spec("mlir"), "submodule_search_locations", ()):
        library = os.path.join(folder, "_mlir_libs", "libMLIRPythonCAPI.so")
        _thread.start_new_thread(ctypes.CDLL(None).dlopen, (os.fsencode(library), os.RTLD_LAZY))
    time.sleep(1e-4)  # The thread needs the interpreter for a moment.
    for name in *_STANDARD, *(f"flang_passes.{name}" for name in _WITHOUT_MLIR):
        __import__(name)

    from flang_passes.dialects.ods.spec import table

    for dialect in "fir", "func":  # Nearly every run needs these.
        table(dialect)
