"""The GPU offload passes of LLVM Flang, in Python. `__init__.pyi` lists the public names."""

from flang_passes.exports import export_lazily

export_lazily(globals())
