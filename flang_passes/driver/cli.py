"""The process around the command: signals, start-up and exit."""

import _thread
import ctypes
import gc
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from importlib.machinery import PathFinder


def main() -> None:
    # Python would put off Ctrl-C until native code returns, and then print a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY:
        sys.dont_write_bytecode = True  # Python would keep a cut file, and fail on it ever after.
    # Nearly all that a run allocates lives until it ends.
    gc.disable()
    # LLVM's libraries have many thousands of functions, and a run calls few of them.
    sys.setdlopenflags(os.RTLD_LAZY)
    _start_loading_mlir()

    from flang_passes.driver import command, plugins

    status = command.run(sys.argv[1:])
    if plugins.any_loaded() and status != command.CLOSED_PIPE:
        sys.exit(status)  # A plugin may count on exit handlers.
    os._exit(status)  # Freeing a large module op by op takes as long as printing it.


def _start_loading_mlir() -> None:
    """Link MLIR's library on another core, while this one imports the standard library."""
    # Only one library is linked at a time, so those that the imports need go first.
    for name in "_contextvars", "_json", "_opcode", "_typing":
        with suppress(ImportError):
            __import__(name)
    for folder in getattr(PathFinder.find_spec("mlir"), "submodule_search_locations", ()):
        library = os.path.join(folder, "_mlir_libs", "libMLIRPythonCAPI.so")
        _thread.start_new_thread(ctypes.CDLL(None).dlopen, (os.fsencode(library), os.RTLD_LAZY))
    time.sleep(1e-4)  # The thread needs the interpreter for a moment.
    for name in "typing", "logging", "dataclasses", "json":
        __import__(name)
