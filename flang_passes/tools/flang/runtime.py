"""What is linked into users' programs. It ships as source, and is compiled on first use."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.scratch import temporary_folder

SOURCES = Path(__file__).parents[2] / "runtime"
_SIZES = "sizes.txt"


class CachedFolder(ABC):
    """Files that are built once, and again when their sources or their `identity` change."""

    name: str

    def __init__(self, scratch: str, identity: Sequence[str] = ()) -> None:
        self._scratch, self._identity = scratch, identity

    @abstractmethod
    def sources(self) -> Sequence[Path]: ...

    @abstractmethod
    def build(self, folder: Path) -> None:
        """Fill an empty folder, which may be moved afterwards."""

    @cached_property
    def folder(self) -> str:
        """It is in the user's cache if it can be."""
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        cached = Path(home, "flang-passes", f"{self.name}-{self._key()}")
        if os.path.isabs(home):
            with suppress(OSError):
                if not _is_whole(cached):
                    self._add_to_cache(cached)
                return str(cached)
        self._build_whole(private := Path(self._scratch, self.name))
        return str(private)

    def run(self, command: Sequence[str], folder: Path) -> None:
        with Child(command, stdin=os.devnull, keep_output=True, folder=str(folder)) as child:
            if child.wait():
                raise Failure(f"cannot build the library '{self.name}':\n{child.output()}")

    def _key(self) -> str:
        sources = b"".join(path.read_bytes() for path in sorted(self.sources()))
        return hashlib.sha256(os.fsencode(" ".join(self._identity)) + sources).hexdigest()[:16]

    def _add_to_cache(self, cached: Path) -> None:
        """Of the builds that try at once, one compiles it and the others wait."""
        cached.parent.mkdir(parents=True, exist_ok=True)
        with open(cached.parent / f"{self.name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_whole(cached):
                return
            with temporary_folder(cached.parent) as holder:
                self._build_whole(new := Path(holder, self.name))
                with suppress(FileNotFoundError):
                    cached.rename(Path(holder, "damaged"))
                new.rename(cached)

    def _build_whole(self, folder: Path) -> None:
        folder.mkdir()
        self.build(folder)
        (folder / _SIZES).write_bytes(_sizes(folder))


class CachedLibrary(CachedFolder):
    """One for the Flang at hand."""

    def __init__(self, flang: Flang, banner: str, scratch: str) -> None:
        super().__init__(scratch, [x for x in banner.splitlines() if "Configuration" not in x])
        self._flang = flang

    @property
    def flang_command(self) -> list[str]:
        targets = (line.split()[1] for line in self._identity if line.startswith("Target: "))
        return [os.path.abspath(self._flang.path), *(f"--target={each}" for each in targets)]

    @property
    def link_flags(self) -> list[str]:
        return [f"-L{self.folder}", f"-l{self._archive_name}"]

    def archive(self, folder: Path) -> None:
        """Replace the folder's objects by the library that `link_flags` names."""
        objects = sorted(folder.glob("*.o"))
        archiver = self._flang.tool("llvm-ar") or "ar"
        self.run([archiver, "rcs", f"lib{self._archive_name}.a", *map(str, objects)], folder)
        for path in objects:
            path.unlink()

    @property
    def _archive_name(self) -> str:
        return f"flang_py_{self.name.replace('-', '_')}"


class OpenAccRuntime(CachedLibrary):
    """The module `openacc`, its header, and its routines for a host that is its own device."""

    name = "openacc"

    def sources(self) -> Sequence[Path]:
        return list((SOURCES / "openacc").iterdir())

    def build(self, folder: Path) -> None:
        shutil.copyfile(SOURCES / "openacc" / "openacc_lib.h", folder / "openacc_lib.h")
        self._compile("openacc.f90", "module.o", folder)
        self.compile_routines(folder)
        self.archive(folder)

    def compile_routines(self, folder: Path) -> None:
        self._compile("host.f90", "host.o", folder)
        # With both, the link step need not be told how the sources were compiled.
        self._compile("routines.f90", "routines.o", folder, "-funderscoring")
        self._compile("routines.f90", "plain_names.o", folder, "-fno-underscoring")

    def _compile(self, source: str, output: str, folder: Path, *flags: str) -> None:
        path = str(SOURCES / "openacc" / source)
        self.run([*self.flang_command, *flags, "-O1", "-fPIC", "-c", path, "-o", output], folder)


def c_compiler() -> list[str]:
    """The command that compiles our C files, with warnings on."""
    if path := shutil.which("cc") or shutil.which("gcc") or shutil.which("clang"):
        return [os.path.abspath(path), "-std=gnu11", "-O2", "-fPIC", "-Wall", "-Wextra"]
    raise Failure("GPU code needs a C compiler, and PATH has no 'cc' (Debian: apt-get install gcc)")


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
