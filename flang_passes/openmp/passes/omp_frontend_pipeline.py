"""The pipeline `omp-frontend-pipeline`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from flang_passes import Pass, Pipeline


@dataclass(frozen=True)
class OmpFrontendPipeline(Pipeline):
    """Run the OpenMP passes that Flang runs right after lowering, in its order."""

    name = "omp-frontend-pipeline"

    do_concurrent_to_openmp: Literal["none", "host", "device"] = "none"
    """Where `do concurrent` loops run, as for Flang's `-fdo-concurrent-to-openmp`."""

    def passes(self) -> list[Pass]:
        from .omp_automap_to_target_data import OmpAutomapToTargetData
        from .omp_do_concurrent_conversion import OmpDoConcurrentConversion
        from .omp_function_filtering import OmpFunctionFiltering
        from .omp_generic_loop_conversion import OmpGenericLoopConversion
        from .omp_map_info_finalization import OmpMapInfoFinalization
        from .omp_maps_for_privatized_symbols import OmpMapsForPrivatizedSymbols
        from .omp_mark_declare_target import OmpMarkDeclareTarget

        place = self.do_concurrent_to_openmp
        conversion = OmpDoConcurrentConversion(map_to=place, guard_arguments=True)
        return [
            *([] if place == "none" else [conversion]),
            OmpMapsForPrivatizedSymbols(),
            OmpAutomapToTargetData(reallocation=True),
            OmpMapInfoFinalization(),
            OmpMarkDeclareTarget(),
            OmpGenericLoopConversion(),
            OmpFunctionFiltering(),  # It does nothing to a module for the host.
        ]
