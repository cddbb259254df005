"""The pipeline `cuf-pipeline`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Pipeline
from flang_passes.cuda.passes.cuf_add_constructor import CufAddConstructor
from flang_passes.cuda.passes.cuf_alloc_delay import CufAllocDelay
from flang_passes.cuda.passes.cuf_allocation_convert import CufAllocationConvert
from flang_passes.cuda.passes.cuf_compute_shared_memory import CufComputeSharedMemory
from flang_passes.cuda.passes.cuf_convert import CufConvert
from flang_passes.cuda.passes.cuf_device_global import CufDeviceGlobal
from flang_passes.cuda.passes.cuf_function_rewrite import CufFunctionRewrite
from flang_passes.cuda.passes.cuf_launch_attach_attr import CufLaunchAttachAttr
from flang_passes.cuda.passes.cuf_predefined_var_to_gpu import CufPredefinedVarToGpu
from flang_passes.cuda.passes.cuf_transform_device_func import CufTransformDeviceFunc


@dataclass(frozen=True)
class CufPipeline(Pipeline):
    """Lower CUDA Fortran from FIR to a GPU module and calls of the runtime."""

    name = "cuf-pipeline"

    compute_capability: int = 0
    """That of the GPU, such as 90."""
    alloc_delay: bool = True
    """Run `cuf-alloc-delay`."""

    def passes(self) -> list[Pass]:
        return [
            *([CufAllocDelay()] if self.alloc_delay else []),
            CufPredefinedVarToGpu(),
            CufTransformDeviceFunc(compute_capability=self.compute_capability),
            CufDeviceGlobal(gpu_functions=True),
            CufFunctionRewrite(),
            CufComputeSharedMemory(align=True),
            CufAllocationConvert(),
            CufConvert(address_at_use=True),
            CufAddConstructor(),
            CufLaunchAttachAttr(),
        ]
