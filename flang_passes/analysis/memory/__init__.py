"""The memory analysis: where an address points, what an op accesses, and what a loop depends on."""
