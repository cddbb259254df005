"""The image that a program hands to the CUDA driver.

It is a fat binary of NVIDIA's. Behind that, where the driver does not look, is the LLVM bitcode
from which it was made, for the simulator.
"""

from __future__ import annotations

import struct

SYMBOL = "__flang_py_image"
SECTION = ".flang_py_image"
STAND_IN_SUFFIX = "__not_on_device"
"""Of a function that stands in a type's description for a procedure, and ends the program."""

_FAT_BINARY = struct.Struct("<IHHQ")
"""Its header: a magic number, a version, the size of the header, and that of the rest."""
_BITCODE = struct.Struct("<8sQ")
_BITCODE_MAGIC = b"NVVM-IR\0"


def make_image(fat_binary: bytes, bitcode: bytes) -> bytes:
    return (
        fat_binary[: _size_of(fat_binary)] + _BITCODE.pack(_BITCODE_MAGIC, len(bitcode)) + bitcode
    )


def bitcode_in(image: bytes) -> bytes | None:
    """None if the image is not one of ours. Other bytes may follow it."""
    try:
        end = _size_of(image)
        magic, size = _BITCODE.unpack_from(image, end)
    except struct.error:
        return None
    return image[end + _BITCODE.size :][:size] if magic == _BITCODE_MAGIC else None


def _size_of(fat_binary: bytes) -> int:
    _, _, header, rest = _FAT_BINARY.unpack_from(fat_binary)
    return int(header + rest)
