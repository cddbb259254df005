"""Makes a library for the host out of a program's device code. The simulated driver runs this."""

from __future__ import annotations

import ctypes
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.runtime import c_compiler
from flang_passes.tools.sim.llvm import Module
from flang_passes.tools.sim.translate import translate

_LIBRARIES_KEPT = 1000


def main() -> None:
    """The bitcode is the standard input. The mode is `traced` or `plain`."""
    mode, driver, output = sys.argv[1:]
    try:
        _compile(sys.stdin.buffer.read(), driver, Path(output), traced=mode == "traced")
    except (Failure, OSError) as error:
        sys.exit(str(error))
    _drop_oldest(Path(output).parent)


def _compile(bitcode: bytes, driver: str, output: Path, *, traced: bool) -> None:
    module = Module(bitcode)
    translate(module, ctypes.CDLL(driver), traced=traced)
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        code, library = Path(folder, "kernels.o"), Path(folder, "kernels.so")
        # Traced code spends its time in the checks, so optimizing it would not pay.
        module.write_object(code, optimize=not traced)
        flags = ["-shared", "-nostartfiles", "-Wl,-z,defs,-z,noexecstack,-Bsymbolic"]
        command = [*c_compiler(), *flags, str(code), driver, "-lm", "-o", str(library)]
        if subprocess.run(command, check=False).returncode:
            raise Failure("cannot link the translated device code")
        library.replace(output)


def _drop_oldest(folder: Path) -> None:
    libraries = list(folder.glob("*.so"))
    if len(libraries) > _LIBRARIES_KEPT:
        with suppress(FileNotFoundError):  # Another run is doing the same.
            libraries.sort(key=lambda path: path.stat().st_mtime)
            for path in libraries[: _LIBRARIES_KEPT // 2]:
                path.unlink()
