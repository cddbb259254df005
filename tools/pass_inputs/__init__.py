"""Seeded generators of valid input for each pass."""

from pass_inputs.alloc_delay import AllocDelayWriter
from pass_inputs.declare_actions import DeclareActionWriter
from pass_inputs.host_filter import HostFilterWriter
from pass_inputs.recipes import RecipeWriter
from pass_inputs.writer import Sample, Writer

WRITERS: dict[str, type[Writer]] = {
    "cuf-alloc-delay": AllocDelayWriter,
    "fir-acc-recipe-bufferization": RecipeWriter,
    "acc-declare-action-conversion": DeclareActionWriter,
    "omp-host-op-filter": HostFilterWriter,
}


def generate(pass_name: str, seed: int) -> Sample:
    writer = WRITERS[pass_name](seed)
    writer.module()
    return Sample("\n".join(writer.lines) + "\n", writer.planted)
