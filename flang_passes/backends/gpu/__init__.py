"""Lowering for NVIDIA GPUs. docs/gpu.md shows how the passes fit together."""
