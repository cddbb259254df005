"""The pipeline `cuf-gpu-pipeline`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Pipeline
from flang_passes.backends.gpu.cuda_fortran.host_code import CufPrepareHostCode
from flang_passes.backends.gpu.cuda_fortran.to_runtime import CufToGpuRuntime
from flang_passes.cuda.passes.cuf_pipeline import CufPipeline
from flang_passes.cuda.passes.cuf_shared_as_alloca import CufSharedAsAlloca
from flang_passes.openacc.passes.acc_gpu_pipeline import AccGpuPipeline


@dataclass(frozen=True)
class CufGpuPipeline(Pipeline):
    """Lower the FIR of CUDA Fortran, with its OpenACC, to what `acc-gpu-pipeline` gives."""

    name = "cuf-gpu-pipeline"

    alloc_delay: bool = True
    """Run `cuf-alloc-delay`."""

    def passes(self) -> list[Pass]:
        return [
            CufSharedAsAlloca(undo=True),
            CufPrepareHostCode(),
            *AccGpuPipeline().passes(),
            *CufPipeline(alloc_delay=self.alloc_delay).passes(),
            CufToGpuRuntime(),
        ]
