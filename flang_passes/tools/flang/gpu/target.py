"""Builds for NVIDIA GPUs."""

from __future__ import annotations

import re
from pathlib import Path

from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.gpu import lowering, objects
from flang_passes.tools.flang.gpu.architectures import Architectures
from flang_passes.tools.flang.gpu.library import DeviceLibrary
from flang_passes.tools.flang.gpu.linking import DeviceLink
from flang_passes.tools.flang.gpu_runtime import GpuRuntime
from flang_passes.tools.flang.jobs import Job
from flang_passes.tools.flang.options import Options
from flang_passes.tools.flang.scratch import temporary_folder
from flang_passes.tools.flang.targets import OpenAcc, RunPasses
from flang_passes.tools.flang.toolkit import cuda_file

_DEVICE_PASSES = ("--acc-lower-device-code", "--gpu-extract-device-code")
_HOST_PASSES = ("--acc-to-gpu-runtime",)


class OnGpu(OpenAcc):
    """Each object file carries its device code as LLVM IR. The link step makes cubins of that."""

    device_type = "nvidia"
    lowering_passes = ("--acc-gpu-pipeline",)
    # The result has ops that LLVM 22 lacks. Only our own passes read it.
    lowering_flags = ("--syntax=auto",)
    lowered_routines = ("acc_f_",)

    def __init__(self, flang: Flang, options: Options, banner: str, scratch: str) -> None:
        self._architectures = Architectures.of(options.architectures)
        cuda_file("bin/ptxas")  # Say at once if it is missing.
        super().__init__(GpuRuntime(flang, banner, scratch))
        self._flang, self._scratch = flang, scratch
        # Flang's driver sees them if they are in a response file.
        self.linker_flags_to_accept += tuple(f"--offload-arch={x}" for x in options.architectures)
        self._library = DeviceLibrary(flang, banner, scratch)
        self._triple = re.findall(r"^Target: (.*)", banner, re.MULTILINE)[0]
        debugging = [word for word in options.flang_arguments if re.match(r"-g(?!cc)", word)]
        self._has_lines = debugging[-1:] not in ([], ["-g0"])

    def split(self, ir: Path, run_passes: RunPasses) -> str:
        embedding = ""
        if b'"gpu.module"' in ir.read_bytes():
            run_passes(_DEVICE_PASSES, device := ir.with_suffix(".device.mlir"))
            embedding = objects.embedding(lowering.lower(self._flang.path, device))
        run_passes(_HOST_PASSES, ir)
        return embedding

    def link(self, job: Job, *, quietly: bool = False) -> None:
        """A first link, with an empty image, gathers the device code."""
        with temporary_folder(self._scratch) as name:
            folder = Path(name)
            trial, image = folder / "trial", folder / "image.o"
            objects.write_image_object(b"", [], self._triple, image)
            flags = ["--unresolved-symbols=ignore-all", "-o", str(trial)]
            super().link(Job([*job.command, str(image), *flags]), quietly=True)

            files = list(objects.device_code_in(trial))
            link = DeviceLink(self._architectures, self._library, folder, lines=self._has_lines)
            objects.write_image_object(link.image_of(files), files, self._triple, image)
            super().link(Job([*job.command, str(image)]), quietly=quietly)
