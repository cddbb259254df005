"""The memory analysis: where an address points, what an op accesses, and what a loop depends on."""

from flang_passes.exports import export_lazily

export_lazily(globals())
