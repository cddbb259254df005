"""The module `openacc` and its library, compiled on first use for the Flang at hand."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.scratch import temporary_folder

_SOURCES = Path(__file__).parents[2] / "runtime" / "openacc"
_HEADER = "openacc_lib.h"
_OBJECTS = {
    "modules.o": ("openacc.f90",),
    "routines.o": ("routines.f90", "-funderscoring"),
    # The link step need not be told how the sources were compiled.
    "plain_names.o": ("routines.f90", "-fno-underscoring"),
}
_LIBRARY = "flang_py_openacc"
_SIZES = "sizes.txt"


class OpenAccRuntime:
    def __init__(self, flang: Flang, banner: str, scratch: str) -> None:
        self._flang, self._scratch = flang, scratch
        self._identity = [line for line in banner.splitlines() if "Configuration" not in line]

    @property
    def link_flags(self) -> list[str]:
        return [f"-L{self.folder}", f"-l{_LIBRARY}"]

    @cached_property
    def folder(self) -> str:
        """Holds the module, the header and the library. It is in the user's cache if it can be."""
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        cached = Path(home, "flang-passes", f"openacc-{self._key()}")
        if os.path.isabs(home):
            with suppress(OSError):
                if not _is_whole(cached):
                    self._add_to_cache(cached)
                return str(cached)
        self._compile(private := Path(self._scratch, "openacc"))
        return str(private)

    def _key(self) -> str:
        sources = b"".join(path.read_bytes() for path in sorted(_SOURCES.iterdir()))
        return hashlib.sha256(os.fsencode(" ".join(self._identity)) + sources).hexdigest()[:16]

    def _add_to_cache(self, cached: Path) -> None:
        """Of the builds that try at once, one compiles it and the others wait."""
        cached.parent.mkdir(parents=True, exist_ok=True)
        with open(cached.parent / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_whole(cached):
                return
            with temporary_folder(cached.parent) as holder:
                self._compile(new := Path(holder, "openacc"))
                with suppress(FileNotFoundError):
                    cached.rename(Path(holder, "damaged"))
                new.rename(cached)

    def _compile(self, folder: Path) -> None:
        folder.mkdir()
        shutil.copyfile(_SOURCES / _HEADER, folder / _HEADER)
        targets = (line.split()[1] for line in self._identity if line.startswith("Target: "))
        flang = [os.path.abspath(self._flang.path), *(f"--target={each}" for each in targets)]
        commands = [
            [*flang, *flags, "-O1", "-fPIC", "-c", str(_SOURCES / source), "-o", name]
            for name, (source, *flags) in _OBJECTS.items()
        ]
        commands.append([self._flang.tool("llvm-ar") or "ar", "rcs", f"lib{_LIBRARY}.a", *_OBJECTS])
        for command in commands:
            with Child(command, stdin=os.devnull, keep_output=True, folder=str(folder)) as child:
                if child.wait():
                    raise Failure(f"cannot build the module 'openacc':\n{child.output()}")
        for name in _OBJECTS:
            (folder / name).unlink()
        (folder / _SIZES).write_bytes(_sizes(folder))


def _is_whole(folder: Path) -> bool:
    """False if a file is missing or cut short, as after a full disk or a clean-up by age."""
    try:
        listed = (folder / _SIZES).read_bytes()
        return bool(listed) and listed == _sizes(folder)
    except OSError:
        return False


def _sizes(folder: Path) -> bytes:
    files = (path for path in sorted(folder.iterdir()) if path.name != _SIZES)
    return os.fsencode("".join(f"{path.name} {path.stat().st_size}\n" for path in files))
