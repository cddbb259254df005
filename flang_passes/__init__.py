"""The GPU offload passes of LLVM Flang, in Python."""
