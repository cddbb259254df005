"""A seeded generator of OpenACC programs that must print what their serial builds print."""

from acc_programs.array_syntax import ArraySyntaxWriter
from acc_programs.corners import CornerWriter
from acc_programs.gangs import GangWriter
from acc_programs.nests import NestWriter
from acc_programs.serial_code import SerialCodeWriter
from acc_programs.writer import Case, Writer

KINDS: dict[str, tuple[type[Writer], list[str]]] = {
    "kernels_loops": (SerialCodeWriter, []),
    "kernels_aliases": (SerialCodeWriter, ["aliases"]),
    "kernels_jumps": (SerialCodeWriter, ["jumps"]),
    "kernels_corners": (CornerWriter, []),
    "kernels_arrays": (ArraySyntaxWriter, []),
    "kernels_array_aliases": (ArraySyntaxWriter, ["aliases"]),
    "regions": (SerialCodeWriter, ["regions"]),
    "nests": (NestWriter, []),
    "schedules": (NestWriter, ["schedules"]),
    "jumps": (NestWriter, ["jumps", "schedules"]),
    "privates": (NestWriter, ["privates"]),
    "unusual_privates": (NestWriter, ["privates", "unusual"]),
    "reductions": (NestWriter, ["reductions"]),
    "unusual_reductions": (NestWriter, ["reductions", "unusual"]),
    "atomics": (NestWriter, ["atomics"]),
    "routines": (NestWriter, ["routines", "privates"]),
    "concurrent": (NestWriter, ["concurrent"]),
    "gangs": (GangWriter, []),
}
"""Each kind of case, with its writer and the features that this may use."""


def generate(kind: str, seed: int, *, for_gpu: bool = False) -> Case:
    writer, features = KINDS[kind]
    return writer(kind, seed, features, for_gpu=for_gpu).case()
