"""Links a program's device code into one image."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from flang_passes.backends.gpu.image import STAND_IN_SUFFIX, make_image
from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.gpu import programs, unsupported
from flang_passes.tools.flang.gpu.architectures import Architectures
from flang_passes.tools.flang.gpu.library import DeviceLibrary
from flang_passes.tools.flang.gpu.llvm_text import LlvmText
from flang_passes.tools.flang.toolkit import cuda_file, llvm_tool

_EMPTY = 'target triple = "nvptx64-nvidia-cuda"\n'
_MESSAGES = "__flang_py_messages"
"""The runtime sets this variable of the device library."""
_USES_HEAP = ".visible .global .u8 __flang_py_uses_heap;\n"
"""The runtime looks for this one, and then enlarges the device's heap."""
_STAND_IN_ADDRESS = re.compile(rf"ptr @([\w.$]+){STAND_IN_SUFFIX}\b")


class DeviceLink:
    """Its files are in `folder`."""

    def __init__(
        self, architectures: Architectures, library: DeviceLibrary, folder: Path, *, lines: bool
    ) -> None:
        self._architectures, self._library, self._folder = architectures, library, folder
        self._lines = lines
        self._cpu = (f"-mcpu={architectures.for_ptx}", "-mattr=+ptx80")

    def image_of(self, files: Sequence[str]) -> bytes:
        """`files` holds the LLVM IR of each source."""
        program = self._optimize(files or [_EMPTY])
        if errors := unsupported.errors_in(program):
            jobs.show("".join(errors))
            raise Failure()
        self._make_ptx(program)
        return make_image(self._assemble(), (self._folder / "program.bc").read_bytes())

    def _optimize(self, files: Sequence[str]) -> LlvmText:
        names = [f"{number}.ll" for number in range(len(files))]
        defined = {name for text in files for name in LlvmText(text).functions}
        modules = [LlvmText(_with_bound_procedures(text, defined)) for text in files]
        for name, module in zip(names, modules, strict=True):
            (self._folder / name).write_bytes(os.fsencode(module.with_annotated_accesses()))
        public = [_MESSAGES, *(name for each in modules for name in each.kernels + each.variables)]
        (self._folder / "public.txt").write_text("\n".join(public))

        self._llvm("llvm-link", "--suppress-warnings", *names, "-o", "linked.bc")
        if any(each.undefined for each in modules):
            self._add_library("linked.bc", self._library.bitcode, "linked.bc")
        self._llvm(
            "opt",
            *self._cpu,
            "-passes=internalize,globaldce,default<O2>",
            "-internalize-public-api-file=public.txt",
            *("linked.bc", "-o", "program.bc"),
        )
        return LlvmText(self._llvm("llvm-dis", "program.bc", "-o", "-"))

    def _add_library(self, code: str, library: Path, output: str, *flags: str) -> None:
        only_needed = ("--suppress-warnings", "--only-needed", *flags)
        self._llvm("llvm-link", *only_needed, code, library, "-o", output)

    def _make_ptx(self, program: LlvmText) -> None:
        # With any other kind of debug information, the PTX would be marked for a debugger.
        text = program.text.replace(
            "emissionKind: LineTablesOnly", "emissionKind: DebugDirectivesOnly"
        )
        # The driver finds plain variables by name, and no other definition can come any more.
        text = re.sub(r"(?m)^(@\S+ = )(?:common|weak) ", r"\1", text)
        (self._folder / "program.ll").write_bytes(os.fsencode(text))
        code, passes = "program.ll", "verify"
        if any(name.startswith("__nv_") for name in program.undefined):
            libdevice = cuda_file("nvvm/libdevice/libdevice.10.bc")
            self._add_library(code, libdevice, "whole.bc", "--internalize")
            code, passes = "whole.bc", "default<O2>"
        strip = () if self._lines else ("-strip-debug",)
        self._llvm("opt", *self._cpu, *strip, f"-passes={passes}", code, "-o", "final.bc")
        self._llvm("llc", *self._cpu, "-O2", "final.bc", "-o", "program.ptx")
        if "malloc" in program.undefined:
            with open(self._folder / "program.ptx", "a") as ptx:
                ptx.write(_USES_HEAP)

    def _assemble(self) -> bytes:
        """Gives a fat binary, from which the driver picks a cubin, or else compiles the PTX."""
        images = [f"kind=ptx,sm={self._architectures.for_ptx.removeprefix('sm_')},file=program.ptx"]
        lines = ("--generate-line-info",) if self._lines else ()
        for name in self._architectures.names:
            self._cuda("ptxas", f"-arch={name}", *lines, "program.ptx", "-o", f"{name}.cubin")
            images.append(f"kind=elf,sm={name.removeprefix('sm_')},file={name}.cubin")
        flags = ("--64", "--compress=false", "--create=program.fatbin")
        self._cuda("fatbinary", *flags, *(f"--image3={each}" for each in images))
        return (self._folder / "program.fatbin").read_bytes()

    def _llvm(self, tool: str, *arguments: str | Path) -> str:
        return self._run(llvm_tool(tool), arguments)

    def _cuda(self, tool: str, *arguments: str) -> str:
        return self._run(cuda_file(f"bin/{tool}"), arguments)

    def _run(self, tool: Path, arguments: Sequence[str | Path]) -> str:
        failure = f"{tool.name} failed on the program's device code"
        return programs.run([tool, *arguments], failure, self._folder)


def _with_bound_procedures(text: str, defined: set[str]) -> str:
    """Puts the procedures that some file defines in the place of their stand-ins."""
    names = defined.intersection(_STAND_IN_ADDRESS.findall(text))
    if not names:
        return text
    text = _STAND_IN_ADDRESS.sub(lambda at: f"ptr @{at[1]}" if at[1] in names else at[0], text)
    new = sorted(names.difference(LlvmText(text).undefined))
    return text + "".join(f"declare void @{name}()\n" for name in new)
