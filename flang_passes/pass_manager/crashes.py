"""Exceptions that are no fault of the input: a bug in a plugin, or one of ours."""

from __future__ import annotations

import os
import sys

from flang_passes.ir.errors import Error


def summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(": ")


class Crash(Error):
    """Our code raised the exception that is this one's `__cause__`."""

    def traceback(self) -> str:
        """Nothing for a user; everything in Python's development mode."""
        import traceback

        return "".join(traceback.format_exception(self.__cause__)) if sys.flags.dev_mode else ""


class PluginCrash(Crash):
    """A user's code raised it."""

    def traceback(self) -> str:
        """The traceback without the frames of this package and of importlib."""
        import traceback

        assert self.__cause__
        package = os.path.dirname(os.path.dirname(__file__)) + os.sep
        ours = (package, "<frozen importlib", os.path.dirname(traceback.__file__) + "/importlib/")
        trace = traceback.TracebackException.from_exception(self.__cause__)
        trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
        return "".join(trace.format())
