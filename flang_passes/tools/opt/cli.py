"""The process around the command: signals, start-up and exit."""

import os
import signal
import sys

from flang_passes.tools.opt import startup


def main() -> None:
    # Python would put off Ctrl-C until native code returns, and then print a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    startup.prepare()

    from flang_passes.pass_manager import plugins
    from flang_passes.tools.opt import command

    status = command.run(sys.argv[1:])
    if plugins.any_loaded() and status != command.CLOSED_PIPE:
        sys.exit(status)  # A plugin may count on exit handlers.
    os._exit(status)  # Freeing a large module op by op takes as long as printing it.
