"""The device library: the routines of Flang's runtime and of libm that device code may call."""

from __future__ import annotations

import os
from pathlib import Path

from flang_passes.tools.flang.gpu import lowering, programs
from flang_passes.tools.flang.runtime import CachedLibrary
from flang_passes.tools.flang.toolkit import llvm_tool

_SOURCES = Path(__file__).parents[3] / "runtime" / "device"
_PARTS = """bytes messages descriptors derived_types assignment allocation inquiries output
characters arrays growing numbers openacc""".split()
"""The Fortran files, each after the modules that it uses."""
_BITCODE = "library.bc"
_UNSPELLABLE = {
    "__flang_py_trap": "llvm.trap",
    "__flang_py_fence": "llvm.nvvm.membar.sys",
    "__flang_py_sleep": "llvm.nvvm.nanosleep",
    "__flang_py_malloc": "malloc",
}
"""What the library calls under another name, since `bind(c)` or the lowering forbids its own."""
_LARGE = """_QMdevice_bytesPcopy_bytes _QMdevice_descriptorsPelement _QMdevice_messagesPadd_entry
_QMdevice_messagesPend_program _QMdevice_assignmentPassign_with _QMdevice_arraysPput""".split()
"""A copy of these at each call would make `ptxas` slow."""


class DeviceLibrary(CachedLibrary):
    name = "device"

    @property
    def bitcode(self) -> Path:
        return Path(self.folder, _BITCODE)

    def sources(self) -> list[Path]:
        return [*sorted(_SOURCES.iterdir()), Path(__file__), Path(lowering.__file__)]

    def build(self, folder: Path) -> None:
        flang, failure = os.path.abspath(self._flang.path), "cannot build the device library"
        source, ir = folder / "library.f90", folder / "library.mlir"
        source.write_text("".join(f"include '{part}.f90'\n" for part in _PARTS))
        # OpenMP is only for its atomics.
        front_end = ["-fc1", "-emit-hlfir", "-fopenmp", "-w", "-mmlir", "--mlir-print-op-generic"]
        programs.run([flang, *front_end, "-I", _SOURCES, source, "-o", ir], failure, folder)
        # Arguments may overlap and have their addresses kept, and a descriptor is read as data.
        aliasing = ("-mllvm", "-force-no-alias=false", "-mllvm", "-disable-tbaa")
        text = lowering.lower(flang, ir, *aliasing).replace(" captures(none)", "")
        (folder / "library.ll").write_bytes(os.fsencode(lowering.redirect(text, _UNSPELLABLE)))
        # Without lines of its own, inlined code gets the line of the user's statement.
        finish = ["-strip-debug", "-passes=forceattrs,function(sroa,simplifycfg)"]
        finish += ["-force-attribute=optsize", *(f"-force-attribute={x}:noinline" for x in _LARGE)]
        programs.run([llvm_tool("opt"), *finish, "library.ll", "-o", _BITCODE], failure, folder)
        for path in folder.iterdir():
            if path.name != _BITCODE:
                path.unlink()
