"""The pipeline `acc-codegen-pipeline`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import Pass, Pipeline
from flang_passes.openacc.passes.acc_compute_lowering import AccComputeLowering
from flang_passes.openacc.passes.acc_count_loops import AccCountLoops
from flang_passes.openacc.passes.acc_declare_action_conversion import (
    AccDeclareActionConversion,
)
from flang_passes.openacc.passes.acc_fir_map_info_prep import AccFirMapInfoPrep
from flang_passes.openacc.passes.acc_if_clause_lowering import AccIfClauseLowering
from flang_passes.openacc.passes.acc_implicit_data import AccImplicitData
from flang_passes.openacc.passes.acc_implicit_declare import AccImplicitDeclare
from flang_passes.openacc.passes.acc_implicit_reduction import AccImplicitReduction
from flang_passes.openacc.passes.acc_implicit_routine import AccImplicitRoutine
from flang_passes.openacc.passes.acc_loop_tiling import AccLoopTiling
from flang_passes.openacc.passes.acc_optimize_firstprivate_map import (
    AccOptimizeFirstprivateMap,
)
from flang_passes.openacc.passes.acc_parallelize_kernels import AccParallelizeKernels
from flang_passes.openacc.passes.acc_recipe_materialization import (
    AccRecipeMaterialization,
)
from flang_passes.openacc.passes.acc_repair_frontend import AccRepairFrontend
from flang_passes.openacc.passes.fir_acc_recipe_bufferization import (
    FirAccRecipeBufferization,
)
from flang_passes.openacc.passes.offload_livein_value_canonicalization import (
    OffloadLiveinValueCanonicalization,
)
from flang_passes.openacc.passes.openacc_legalize_data_values import (
    OpenaccLegalizeDataValues,
)
from flang_passes.openacc.utils.device_clauses import DeviceType


@dataclass(frozen=True)
class AccCodegenPipeline(Pipeline):
    """Lower Flang's OpenACC, in FIR or HLFIR, to compute regions and maps."""

    name = "acc-codegen-pipeline"

    device_type: DeviceType = "none"
    """Clauses after `device_type` with this name are preferred to the general ones."""

    def passes(self) -> list[Pass]:
        return [
            # First, so that no original is mapped only because the body uses it by mistake.
            AccRepairFrontend(),
            AccDeclareActionConversion(),
            AccCountLoops(device_type=self.device_type),
            # Before the implicit clauses, which go by the reductions that these add.
            AccImplicitReduction(device_type=self.device_type),
            AccParallelizeKernels(device_type=self.device_type),
            # Ahead of the globals, since those of a new routine must be declared too.
            AccImplicitRoutine(device_type=self.device_type),
            OffloadLiveinValueCanonicalization(),
            AccImplicitDeclare(),
            AccImplicitData(
                ignore_default_none=True, copy_gang_reductions=True, scalar_members=True
            ),
            # An optional argument may have become firstprivate.
            AccRepairFrontend(implicit_only=True),
            # While privates and reductions are clauses, so that each new loop gets its copies.
            AccLoopTiling(),
            FirAccRecipeBufferization(),
            AccRecipeMaterialization(hoist_from_seq_loops=True, device_type=self.device_type),
            # Once the private copies are plain code, so that the host's branch has them too.
            AccIfClauseLowering(self_clause=True),
            # Any earlier, it would also bind the elements outside a section to the section's copy.
            OpenaccLegalizeDataValues(),
            AccOptimizeFirstprivateMap(rebuild_descriptors=False),
            OffloadLiveinValueCanonicalization(),
            AccComputeLowering(device_type=self.device_type, gang_routines=True),
            AccFirMapInfoPrep(),
        ]
