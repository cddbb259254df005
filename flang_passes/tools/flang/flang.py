"""Finding Flang. A command that needs none of our passes imports little else."""

from __future__ import annotations

import os
import re
import signal
import sys
from typing import NamedTuple, NoReturn

from flang_passes.tools.flang.failure import Failure

_VERSION = 22
_NAMES = (f"flang-{_VERSION}", f"flang-new-{_VERSION}", "flang", "flang-new")
_HOW_TO_INSTALL = (
    f"install Flang {_VERSION} (Debian: apt-get install flang-{_VERSION} libomp-{_VERSION}-dev),"
    " or name it with --flang=PATH"
)


class Flang(NamedTuple):
    path: str

    @staticmethod
    def find(named: str | None) -> Flang:
        if named is not None:
            for path in _programs(named):
                return Flang(path)
            raise Failure(f"cannot run '{named}' as Flang: {_HOW_TO_INSTALL}")
        for name in _NAMES:
            for path in _programs(name):
                if str(_VERSION) in name or _asked_version_is_ours(path):
                    return Flang(path)
        raise Failure(f"no Flang {_VERSION} on PATH: {_HOW_TO_INSTALL}")

    def take_over(self, arguments: list[str]) -> NoReturn:
        """Replace this process by Flang."""
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and Flang would inherit.
        os.execv(self.path, [self.path, *arguments])

    def tool(self, name: str) -> str | None:
        """Another program of the same installation."""
        return next(iter(_programs(f"{self._folder}/{name}")), None)

    @property
    def has_default_configuration(self) -> bool:
        """Whether a file of flags lies beside it, which it may read without being asked to."""
        return any(name.endswith(".cfg") for name in os.listdir(self._folder))

    @property
    def _folder(self) -> str:
        return os.path.dirname(os.path.realpath(self.path))


def is_our_version(banner: str) -> bool:
    return re.search(rf"flang(-new)? version {_VERSION}\.", banner) is not None


def _programs(name: str) -> list[str]:
    """The programs of this name, but for a link to `flang-py`, which would run itself for ever."""
    paths = [name] if os.sep in name else [os.path.join(each, name) for each in os.get_exec_path()]
    return [
        path
        for path in paths
        if os.path.isfile(path)
        and os.access(path, os.X_OK)
        and os.path.realpath(path) != os.path.realpath(sys.argv[0])
    ]


def _asked_version_is_ours(path: str) -> bool:
    from flang_passes.tools.flang.children import Child

    with Child([path, "--version"], stdin=os.devnull, keep_output=True) as child:
        return child.wait() == 0 and is_our_version(child.output())
