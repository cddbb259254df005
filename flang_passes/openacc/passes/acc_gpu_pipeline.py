"""The pipeline `acc-gpu-pipeline`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from flang_passes import Pass, Pipeline
from flang_passes.openacc.passes.acc_assign_parallel_dims import AccAssignParallelDims
from flang_passes.openacc.passes.acc_bind_routine import AccBindRoutine
from flang_passes.openacc.passes.acc_cg_to_gpu import AccCgToGpu
from flang_passes.openacc.passes.acc_codegen_pipeline import AccCodegenPipeline
from flang_passes.openacc.passes.acc_compute_lowering import AccComputeLowering
from flang_passes.openacc.passes.acc_declare_gpu_module_insertion import (
    AccDeclareGpuModuleInsertion,
)
from flang_passes.openacc.passes.acc_emit_remarks_data import AccEmitRemarksData
from flang_passes.openacc.passes.acc_gpu_to_fir import AccGpuToFir
from flang_passes.openacc.passes.acc_hoist_host_bounds import AccHoistHostBounds
from flang_passes.openacc.passes.acc_implicit_data import AccImplicitData
from flang_passes.openacc.passes.acc_implicit_declare import AccImplicitDeclare
from flang_passes.openacc.passes.acc_implicit_routine import AccImplicitRoutine
from flang_passes.openacc.passes.acc_loop_collapse import AccLoopCollapse
from flang_passes.openacc.passes.acc_loop_tiling import AccLoopTiling
from flang_passes.openacc.passes.acc_materialize_routine_bind_targets import (
    AccMaterializeRoutineBindTargets,
)
from flang_passes.openacc.passes.acc_merge_loops import AccMergeLoops
from flang_passes.openacc.passes.acc_outline_kernels import AccOutlineKernels
from flang_passes.openacc.passes.acc_parallelize_kernels import AccParallelizeKernels
from flang_passes.openacc.passes.acc_partition_loops import AccPartitionLoops
from flang_passes.openacc.passes.acc_place_predicates import AccPlacePredicates
from flang_passes.openacc.passes.acc_place_private_storage import AccPlacePrivateStorage
from flang_passes.openacc.passes.acc_place_reductions import AccPlaceReductions
from flang_passes.openacc.passes.acc_routine_lowering import AccRoutineLowering
from flang_passes.openacc.passes.acc_routine_to_gpu_func import AccRoutineToGpuFunc
from flang_passes.openacc.passes.acc_specialize_for_device import AccSpecializeForDevice
from flang_passes.openacc.passes.acc_split_launches import AccSplitLaunches
from flang_passes.openacc.passes.acc_use_device_canonicalizer import AccUseDeviceCanonicalizer
from flang_passes.openacc.passes.offload_target_verifier import OffloadTargetVerifier
from flang_passes.openacc.utils.device_clauses import DeviceType
from flang_passes.openacc.utils.device_memory import MOST_BYTES_ON_STACK

_DEVICE: DeviceType = "nvidia"
_SHARED_BYTES = 32768
"""Of a block's 49152. The rest is for reductions, and for the routines of other files."""


@dataclass(frozen=True)
class AccGpuPipeline(Pipeline):
    """Lower Flang's OpenACC, in FIR or HLFIR, to a `gpu.module` and launches for NVIDIA's GPUs."""

    name = "acc-gpu-pipeline"

    def passes(self) -> list[Pass]:
        common = AccCodegenPipeline(device_type=_DEVICE).passes()
        return [
            *(step for each in common for step in _with_device_steps(each)),
            AccDeclareGpuModuleInsertion(),
            AccRoutineToGpuFunc(device_type=_DEVICE),
            AccSplitLaunches(),
            AccMergeLoops(),
            AccAssignParallelDims(),
            AccLoopCollapse(),
            AccPlaceReductions(),
            AccPlacePredicates(),
            AccPlacePrivateStorage(),
            AccPartitionLoops(),
            AccCgToGpu(
                device_type=_DEVICE,
                max_workgroup_shared_memory=_SHARED_BYTES,
                max_thread_private_stack=MOST_BYTES_ON_STACK,
            ),
            AccOutlineKernels(),
            AccGpuToFir(),
        ]


def _with_device_steps(step: Pass) -> list[Pass]:
    """A step of `acc-codegen-pipeline`, after those that a GPU needs before it."""
    match step:
        case AccParallelizeKernels():
            return [replace(step, inner_loops=True)]
        case AccImplicitRoutine():
            return [AccHoistHostBounds(), replace(step, type_bound=True)]
        case AccImplicitDeclare():
            return [replace(step, dynamic_types=True)]
        case AccLoopTiling():
            return [replace(step, collapse=True)]
        case AccImplicitData():
            return [AccUseDeviceCanonicalizer(), step]
        case AccComputeLowering():
            return [
                AccMaterializeRoutineBindTargets(device_type=_DEVICE),
                AccBindRoutine(device_type=_DEVICE),
                OffloadTargetVerifier(device_type=_DEVICE),
                AccEmitRemarksData(),
                AccRoutineLowering(device_type=_DEVICE),
                AccSpecializeForDevice(),
                step,
            ]
    return [step]
