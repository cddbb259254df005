"""Passes from a user's file or from an installed package."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType

from flang_passes.ir.errors import Crash, Error
from flang_passes.pass_manager.base import Pass, Pipeline
from flang_passes.syntax.parse.source import read_file

ENTRY_POINT_GROUP = "flang_passes.passes"

_loaded: list[str] = []


class PluginCrash(Crash):
    """A bug in a user's code."""

    def traceback(self) -> str:
        """The traceback without the frames of this package and of importlib."""
        import traceback

        assert self.__cause__
        package = os.path.dirname(os.path.dirname(__file__)) + os.sep
        ours = (package, "<frozen importlib", os.path.dirname(traceback.__file__) + "/importlib/")
        trace = traceback.TracebackException.from_exception(self.__cause__)
        trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
        return "".join(trace.format())


def any_loaded() -> bool:
    return bool(_loaded)


def passes_in(module: ModuleType) -> list[type[Pass]]:
    """The named passes that a module defines."""
    return [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Pass)
        and value.__module__ == module.__name__
        and "name" in vars(value)
    ]


def from_file(path: str) -> list[type[Pass]]:
    code = read_file(path, "plugin")
    module = ModuleType(f"flang_passes_plugin_{len(_loaded)}")
    module.__file__ = path
    _loaded.append(path)
    sys.modules[module.__name__] = module
    # As for a script, the files beside it can be imported.
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    try:
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise PluginCrash(f"cannot load plugin '{path}'") from error
    return _checked(module, f"plugin '{path}'")


def any_installed() -> bool:
    """Whether a package on the path names passes. `importlib.metadata` is slow to import."""
    for folder in filter(os.path.isdir, [entry or "." for entry in sys.path]):
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith((".dist-info", ".egg-info")) and _names_passes(f"{folder}/{name}"):
                    return True
    return False


def _names_passes(metadata: str) -> bool:
    with suppress(OSError), open(f"{metadata}/entry_points.txt", "rb") as file:
        return f"[{ENTRY_POINT_GROUP}]".encode() in file.read()
    return False


def installed() -> Iterator[type[Pass]]:
    """The passes that entry points name, one class or a whole module each."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        origin = f"entry point '{entry.name} = {entry.value}'"
        _loaded.append(origin)
        try:
            loaded = entry.load()
        except (Exception, SystemExit) as error:
            raise PluginCrash(f"cannot load {origin}") from error
        yield from _checked(loaded, origin)


def _checked(loaded: object, origin: str) -> list[type[Pass]]:
    if isinstance(loaded, ModuleType):
        classes = passes_in(loaded)
    else:
        is_pass = isinstance(loaded, type) and issubclass(loaded, Pass) and hasattr(loaded, "name")
        classes = [loaded] if is_pass else []  # type: ignore[list-item]
    if not classes:
        raise Error(f"{origin} has no pass: subclass flang_passes.Pass and give it a 'name'")
    for cls in classes:
        if not isinstance(cls.name, str) or not re.fullmatch(r"\w[\w-]*", cls.name):
            raise Error(f"{origin}: the name {cls.name!r} of {cls.__name__} cannot be a flag")
        if issubclass(cls, Pipeline):
            if cls.passes is Pipeline.passes:
                raise Error(f"{origin}: {cls.__name__} has no 'passes' method")
        elif cls.run is Pass.run:
            raise Error(f"{origin}: {cls.__name__} has no 'run' method")
        if cls.__annotations__ and "__dataclass_fields__" not in vars(cls):
            # Otherwise its options would silently be plain class attributes.
            raise Error(f"{origin}: put @dataclass(frozen=True) on {cls.__name__}")
    return classes
