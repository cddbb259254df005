"""How device code travels in the host's object files, and so in static libraries too.

It lies, compressed, in a section of its own. The host's linker chooses the members of
libraries and joins their sections, and so tells which device code belongs to a program.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from flang_passes.backends.gpu import image
from flang_passes.tools.flang.gpu.llvm_text import LlvmText
from flang_passes.tools.flang.gpu.programs import run
from flang_passes.tools.flang.toolkit import llvm_tool

_SECTION = ".flang_py_device"
_MARK = "__flang_py_device."
"""A host symbol for each device symbol, so that a member is linked if only a kernel needs it."""


def embedding(code: str) -> str:
    """Lines to add to the host's LLVM IR."""
    module, packed = LlvmText(code), zlib.compress(os.fsencode(code))
    escaped = "\\" + packed.hex("\\")
    defined, needed = _marks([*module.functions, *module.variables]), _marks(module.undefined)
    references = ", ".join(f"ptr @{mark}" for mark in needed)
    kept = ["__flang_py.code", "__flang_py.needs"]
    lines = [
        f'@{kept[0]} = internal constant [{len(packed)} x i8] c"{escaped}", section "{_SECTION}"',
        f"@{kept[1]} = internal constant [{len(needed)} x ptr] [{references}]",
        f"@llvm.used = appending global [2 x ptr] [ptr @{kept[0]}, ptr @{kept[1]}], "
        'section "llvm.metadata"',
        *(f"@{mark} = weak hidden constant i8 0" for mark in defined),
        *(f"@{mark} = external constant i8" for mark in needed),
    ]
    return "".join(f"{line}\n" for line in lines)


def _marks(names: Iterable[str]) -> list[str]:
    return [f'"{_MARK}{name}"' for name in names]


def device_code_in(linked: Path) -> Iterator[str]:
    """That of each object file which went into a program."""
    section = linked.with_suffix(".section")
    dump = f"--dump-section={_SECTION}={section}"
    run(
        [llvm_tool("llvm-objcopy"), dump, linked, os.devnull],
        "cannot read the program's device code",
    )
    rest = section.read_bytes()
    while rest := rest.lstrip(b"\0"):
        stream = zlib.decompressobj()
        yield os.fsdecode(stream.decompress(rest))
        rest = stream.unused_data


def write_image_object(content: bytes, files: Iterable[str], triple: str, path: Path) -> None:
    """An object file with the image that was made from the device code of `files`."""
    path.with_suffix(".image").write_bytes(content)
    needed = {name for code in files for name in LlvmText(code).undefined}
    assembly = [
        f'.section {image.SECTION}, "a", %progbits',
        ".balign 16",
        f".globl {image.SYMBOL}",
        f".hidden {image.SYMBOL}",
        f'{image.SYMBOL}: .incbin "{path.stem}.image"',
        f'.section {_SECTION}, "aR", %progbits',
        # No file defines the marks of the device library, or of what no kernel reaches.
        *(f".weak {mark}\n.hidden {mark}\n{mark}:" for mark in _marks(sorted(needed))),
        ".byte 0",  # So the section is there even if no file has device code.
        '.section .note.GNU-stack, "", %progbits',
    ]
    path.with_suffix(".s").write_text("\n".join(assembly) + "\n")
    flags = [f"-triple={triple}", "-filetype=obj", f"{path.stem}.s", "-o", path.name]
    run([llvm_tool("llvm-mc"), *flags], "cannot embed the device code", path.parent)
