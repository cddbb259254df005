"""The simulated `libcuda.so.1`, which is compiled on first use."""

from __future__ import annotations

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.runtime import SOURCES, CachedFolder, c_compiler
from flang_passes.tools.flang.toolkit import cuda_file

_NAME = "libcuda.so.1"


class SimulatedDriver(CachedFolder):
    name = "sim"

    def sources(self) -> Sequence[Path]:
        """The translator is among them, as what it makes is kept beside the driver."""
        return [*SOURCES.glob("sim/*.[ch]"), *Path(__file__).parent.glob("*.py")]

    def build(self, folder: Path) -> None:
        if platform.machine() != "x86_64":
            raise Failure(f"the simulator runs only on x86-64, and this is {platform.machine()}")
        headers = ["-D_GNU_SOURCE", "-isystem", str(cuda_file("include/cuda.h").parent)]
        linking = ["-shared", "-fvisibility=hidden", f"-Wl,-soname,{_NAME},-z,defs,-Bsymbolic"]
        files = sorted(map(str, SOURCES.glob("sim/*.c")))
        libraries = ["-lm", "-ldl", "-lpthread"]
        self.run([*c_compiler(), *headers, *linking, *files, *libraries, "-o", _NAME], folder)

    def kernel_cache(self) -> str:
        """The folder for translated device code."""
        folder = f"{self.folder}-kernels"
        with suppress(OSError):
            os.makedirs(folder, exist_ok=True)
        return folder if os.access(folder, os.W_OK) else self._scratch
