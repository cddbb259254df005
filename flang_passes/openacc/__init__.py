"""The OpenACC code-generation utilities of LLVM main. docs/openacc.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flang_passes.dialects.data_layout import Size
    from flang_passes.dialects.sizes import DataLayout, data_layout
    from flang_passes.openacc.utils.clause_flags import (
        data_clause_map_flags,
        has_copy_out_sibling,
        privatize_map_flags,
    )
    from flang_passes.openacc.utils.compute_region import build_compute_region
    from flang_passes.openacc.utils.dimensions import (
        ParDim,
        active_par_dims,
        chunk_size,
        copy_par_dims,
        has_active_par_dims,
        has_chunk_size,
        has_par_dims,
        has_seq_par_dims,
        insert_par_dim,
        is_block_redundant,
        launch_widths,
        par_dims,
        remove_par_dim,
        set_active_par_dims,
        set_block_redundant,
        set_chunk_size,
        set_par_dims,
        update_par_dims,
    )
    from flang_passes.openacc.utils.map_queries import (
        DataDescKind,
        MapFlags,
        desc_kind,
        has_attach_point,
        map_descriptor,
        map_element_size,
        map_flags,
        map_size,
        mapping_exit_location,
        paired_exit_ops,
    )
    from flang_passes.openacc.utils.map_sizes import map_info_size_bytes, populate_source_extents
    from flang_passes.openacc.utils.policy import (
        MappingPolicy,
        ParLevel,
        gang_dim1_par_dims,
        seq_par_dims,
    )
    from flang_passes.openacc.utils.preconditions import PreconditionError
    from flang_passes.openacc.utils.private_storage import (
        SharedMemoryDecision,
        Verdict,
        is_shared_memory_candidate,
        private_base_memref_type,
        private_local_par_dims,
        privatize_op,
        shared_memory_decision,
        shared_memory_upper_bound_bytes,
    )
    from flang_passes.openacc.utils.shared_memory import (
        DEFAULT_ALIGNMENT,
        SharedMemoryBudget,
        align_offset,
        existing_shared_memory_bytes,
    )

__all__ = [
    "DEFAULT_ALIGNMENT",
    "DataDescKind",
    "DataLayout",
    "MapFlags",
    "MappingPolicy",
    "ParDim",
    "ParLevel",
    "PreconditionError",
    "SharedMemoryBudget",
    "SharedMemoryDecision",
    "Size",
    "Verdict",
    "active_par_dims",
    "align_offset",
    "build_compute_region",
    "chunk_size",
    "copy_par_dims",
    "data_clause_map_flags",
    "data_layout",
    "desc_kind",
    "existing_shared_memory_bytes",
    "gang_dim1_par_dims",
    "has_active_par_dims",
    "has_attach_point",
    "has_chunk_size",
    "has_copy_out_sibling",
    "has_par_dims",
    "has_seq_par_dims",
    "insert_par_dim",
    "is_block_redundant",
    "is_shared_memory_candidate",
    "launch_widths",
    "map_descriptor",
    "map_element_size",
    "map_flags",
    "map_info_size_bytes",
    "map_size",
    "mapping_exit_location",
    "paired_exit_ops",
    "par_dims",
    "populate_source_extents",
    "private_base_memref_type",
    "private_local_par_dims",
    "privatize_map_flags",
    "privatize_op",
    "remove_par_dim",
    "seq_par_dims",
    "set_active_par_dims",
    "set_block_redundant",
    "set_chunk_size",
    "set_par_dims",
    "shared_memory_decision",
    "shared_memory_upper_bound_bytes",
    "update_par_dims",
]

_HOMES = {
    "dialects.sizes": "DataLayout data_layout",
    "dialects.data_layout": "Size",
    "openacc.utils.clause_flags": "data_clause_map_flags has_copy_out_sibling privatize_map_flags",
    "openacc.utils.compute_region": "build_compute_region",
    "openacc.utils.dimensions": (
        "ParDim active_par_dims chunk_size copy_par_dims has_active_par_dims has_chunk_size"
        " has_par_dims has_seq_par_dims insert_par_dim is_block_redundant launch_widths par_dims"
        " remove_par_dim set_active_par_dims set_block_redundant set_chunk_size set_par_dims"
        " update_par_dims"
    ),
    "openacc.utils.map_queries": (
        "DataDescKind MapFlags desc_kind has_attach_point map_descriptor map_element_size"
        " map_flags map_size mapping_exit_location paired_exit_ops"
    ),
    "openacc.utils.map_sizes": "map_info_size_bytes populate_source_extents",
    "openacc.utils.policy": "MappingPolicy ParLevel gang_dim1_par_dims seq_par_dims",
    "openacc.utils.preconditions": "PreconditionError",
    "openacc.utils.private_storage": (
        "SharedMemoryDecision Verdict is_shared_memory_candidate private_base_memref_type"
        " private_local_par_dims privatize_op shared_memory_decision"
        " shared_memory_upper_bound_bytes"
    ),
    "openacc.utils.shared_memory": (
        "DEFAULT_ALIGNMENT SharedMemoryBudget align_offset existing_shared_memory_bytes"
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"flang_passes.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
