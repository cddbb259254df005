"""The process around the command: signals, start-up and exit."""

import gc
import os
import resource
import signal
import sys

from flang_passes.tools.opt import startup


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
    startup.load_mlir()

    from flang_passes.pass_manager import plugins
    from flang_passes.tools.opt import command

    status = command.run(sys.argv[1:])
    if plugins.any_loaded() and status != command.CLOSED_PIPE:
        sys.exit(status)  # A plugin may count on exit handlers.
    os._exit(status)  # Freeing a large module op by op takes as long as printing it.
