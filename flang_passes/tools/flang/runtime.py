"""The module `openacc` and its library, compiled on first use for the Flang at hand."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from flang_passes.tools.flang.flang import Failure, Flang

_SOURCES = Path(__file__).parents[2] / "runtime" / "openacc"
_HEADER, _MODULE = "openacc_lib.h", "openacc.f90"
_LIBRARY = "flang_py_openacc"
_ABI_FLAGS = ("-funderscoring", "-fno-underscoring")


class OpenAccRuntime:
    def __init__(self, flang: Flang, banner: str, arguments: list[str], scratch: str) -> None:
        self._flang, self._banner, self._scratch = flang, banner, scratch
        targets = (line.split()[1] for line in banner.splitlines() if line.startswith("Target: "))
        self._flags = [f"--target={target}" for target in targets]
        self._flags += [word for word in arguments if word in _ABI_FLAGS]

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
                if not cached.is_dir():
                    self._add_to_cache(cached)
                return str(cached)
        self._compile(private := Path(self._scratch, "openacc"))
        return str(private)

    def _key(self) -> str:
        sources = b"".join((_SOURCES / name).read_bytes() for name in (_HEADER, _MODULE))
        compiler = os.fsencode(" ".join([self._banner, *self._flags]))
        return hashlib.sha256(compiler + sources).hexdigest()[:16]

    def _add_to_cache(self, cached: Path) -> None:
        """The folder appears whole or not at all, however many builds try at once."""
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as holder:
            self._compile(new := Path(holder, "openacc"))
            try:
                new.rename(cached)
            except OSError:
                if not cached.is_dir():
                    raise

    def _compile(self, folder: Path) -> None:
        folder.mkdir()
        shutil.copyfile(_SOURCES / _HEADER, folder / _HEADER)
        flang = os.path.abspath(self._flang.path)
        for command in (
            [flang, *self._flags, "-O1", "-fPIC", "-c", str(_SOURCES / _MODULE), "-o", "openacc.o"],
            [self._flang.tool("llvm-ar") or "ar", "rcs", f"lib{_LIBRARY}.a", "openacc.o"],
        ):
            done = subprocess.run(
                command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL
            )
            if done.returncode:
                raise Failure(f"cannot build the module 'openacc':\n{os.fsdecode(done.stderr)}")
        (folder / "openacc.o").unlink()
