"""Which GPU dimension each level of OpenACC parallelism runs on."""

from __future__ import annotations

from enum import Enum

from flang_passes.openacc.utils.dimensions import ParDim
from flang_passes.openacc.utils.preconditions import require


class ParLevel(Enum):
    """A level of OpenACC parallelism. Its `str` is its word in the IR."""

    SEQ = 0
    GANG_DIM1 = 1
    GANG_DIM2 = 2
    GANG_DIM3 = 3
    WORKER = 4
    VECTOR = 5

    def __str__(self) -> str:
        return self.name.lower()


GANG_LEVELS = (ParLevel.GANG_DIM1, ParLevel.GANG_DIM2, ParLevel.GANG_DIM3)
_DEFAULT = {
    ParLevel.SEQ: ParDim.SEQUENTIAL,
    ParLevel.GANG_DIM1: ParDim.BLOCK_X,
    ParLevel.GANG_DIM2: ParDim.BLOCK_Y,
    ParLevel.GANG_DIM3: ParDim.BLOCK_Z,
    ParLevel.WORKER: ParDim.THREAD_Y,
    ParLevel.VECTOR: ParDim.THREAD_X,
}


class MappingPolicy:
    """Gangs on blocks, workers on `thread_y` and vector lanes on `thread_x`.

    For another mapping, override `map`: the other methods follow from it.
    """

    def map(self, level: ParLevel) -> ParDim:
        return _DEFAULT[level]

    def gang_dim(self, level: ParLevel = ParLevel.GANG_DIM1) -> ParDim:
        require(level in GANG_LEVELS, f"the level must be a gang level, not '{level}'")
        return self.map(level)

    def worker_dim(self) -> ParDim:
        return self.map(ParLevel.WORKER)

    def vector_dim(self) -> ParDim:
        return self.map(ParLevel.VECTOR)

    def seq_dim(self) -> ParDim:
        return self.map(ParLevel.SEQ)

    def is_gang(self, dim: ParDim) -> bool:
        return any(dim is self.map(level) for level in GANG_LEVELS)

    def is_worker(self, dim: ParDim) -> bool:
        return dim is self.worker_dim()

    def is_vector(self, dim: ParDim) -> bool:
        return dim is self.vector_dim()

    def is_seq(self, dim: ParDim) -> bool:
        return dim is self.seq_dim()


DEFAULT_POLICY = MappingPolicy()


def gang_dim1_par_dims(policy: MappingPolicy = DEFAULT_POLICY) -> list[ParDim]:
    """The dimensions of work that is shared among gangs: `[block_x]` by default."""
    return [policy.gang_dim(ParLevel.GANG_DIM1)]


def seq_par_dims(policy: MappingPolicy = DEFAULT_POLICY) -> list[ParDim]:
    """The dimensions of work that is not shared: `[sequential]` by default."""
    return [policy.seq_dim()]
