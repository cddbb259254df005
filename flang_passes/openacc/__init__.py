"""OpenACC: its passes, and the code-generation utilities of LLVM main."""

from flang_passes.exports import export_lazily

export_lazily(globals())
