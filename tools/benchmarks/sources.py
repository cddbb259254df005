"""Fortran of any size for the benchmark. Each function takes a count and returns text."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.modules import FLANG_PASSES
from benchmarks.timing import INPUTS, TEST_INPUTS

LOOP = "do i = 1, n\n  t = b(i)*NUMBER\n  a(i) = a(i) + t\nend do\n"
SUM = "do i = 1, n\n  s = s + a(i)*NUMBER\nend do\n"
ARRAYS = "a = a + b*NUMBER\n"
PARALLEL = f"!$acc parallel loop private(t)\n{LOOP}"


def kernels(body: str) -> str:
    return f"!$acc kernels\n{body}!$acc end kernels\n"


def subroutine(body: str, name: str = "f", declarations: str = "") -> str:
    head = f"subroutine {name}(a, b, n, s)\nreal :: a(n), b(n), s, t\n{declarations}"
    return f"{head}{body}end subroutine\n"


def in_one_subroutine(text: str, count: int) -> str:
    return subroutine(numbered(count, text))


def in_one_construct(text: str, count: int) -> str:
    return subroutine(kernels(numbered(count, text)))


def in_one_loop(count: int) -> str:
    body = numbered(count, "t = b(i)*NUMBER\na(i) = a(i) + t\n")
    return subroutine(kernels(f"do i = 1, n\n{body}end do\n"))


def nest(count: int) -> str:
    loops = numbered(count, "do iNUMBER = 1, n\nt = b(iNUMBER)\n")
    return subroutine(kernels(loops + "a(i2) = t\n" + "end do\n" * count))


def numbered(count: int, text: str) -> str:
    return "".join(text.replace("NUMBER", str(number)) for number in range(2, count + 2))


def subroutines(body: str, declarations: str, count: int) -> str:
    return numbered(count, subroutine(body, "fNUMBER", declarations))


def caller(count: int) -> str:
    """A main program that calls what `subroutines` gives."""
    calls = numbered(count, "call fNUMBER(a, b, 1000, s)\n")
    return f"real :: a(1000) = 0, b(1000) = 1, s = 0\n{calls}print *, s\nend\n"


def one_launch(count: int) -> str:
    """A program whose one parallel loop has that many iterations."""
    head = f"integer, parameter :: n = {count}\nreal :: a(n) = 0, b(n) = 1\n"
    return f"{head}{numbered(1, PARALLEL)}print *, a(n)\nend\n"


def copies(paths: Sequence[Path], count: int) -> str:
    """The first module of each file, that many times and under new names."""
    module = re.compile(r"^(module \w+)(.*?^end module\n)", re.MULTILINE | re.DOTALL)
    parts = (module.findall(path.read_text())[0] for path in paths)
    return numbered(count, "".join(f"{head}NUMBER{rest}" for head, rest in parts))


OPENACC = f"{PARALLEL}!$acc parallel loop reduction(+:s)\n{SUM}{kernels(LOOP + ARRAYS)}"
OPENMP = f"""\
!$omp target teams loop private(t) map(a, b)
{LOOP}!$omp target teams distribute parallel do reduction(+:s) map(to: a)
{SUM}"""
CUDA = """\
allocate(d(n), e(n))
d = a
e = d
t = s*NUMBER
b = e
deallocate(d, e)
"""


class Source(NamedTuple):
    make: Callable[[int], str]
    flags: tuple[str, ...] = ("-emit-hlfir", "-fopenacc")
    """Of `flang -fc1`."""
    suffix: str = ".f90"


HOST = ["acc-codegen-pipeline", "acc-to-host"]
GPU = ["acc-gpu-pipeline"]

PIPELINES = {
    "OpenACC for the host": (Source(partial(subroutines, OPENACC, "")), HOST),
    "OpenACC for a GPU": (Source(partial(subroutines, OPENACC, "")), GPU),
    "OpenMP": (
        Source(partial(subroutines, OPENMP, ""), ("-emit-hlfir", "-fopenmp")),
        ["omp-frontend-pipeline"],
    ),
    "CUDA Fortran": (
        Source(
            partial(subroutines, CUDA, "real, device, allocatable :: d(:), e(:)\n"),
            ("-emit-fir",),
            ".cuf",
        ),
        ["cuf-pipeline"],
    ),
}
_OPENACC_FILES = [TEST_INPUTS / f"acc_{name}.f90" for name in ("jacobi", "resident", "spectra")]
_CUDA_FILES = [INPUTS / "cuf_reduce.cuf", INPUTS / "cuf_workspace.cuf"]
_PLAIN_FILES = [INPUTS / "f_fields.f90", INPUTS / "f_shapes.f90"]
FILES = [*_OPENACC_FILES, *_CUDA_FILES, *_PLAIN_FILES]
_OPENACC_MODULES = Source(partial(copies, _OPENACC_FILES), ("-emit-fir", "-fopenacc"))
_OPENACC_PASSES = """acc-initialize-fir-analyses acc-implicit-declare acc-implicit-data
    acc-if-clause-lowering acc-legalize-serial acc-loop-tiling
    offload-livein-value-canonicalization""".split()
_CUDA_PASSES = """cuf-predefined-var-to-gpu cuf-transform-device-func cuf-device-global
    cuf-function-rewrite cuf-allocation-convert cuf-convert""".split()
REAL = {
    "OpenACC, small": (_OPENACC_MODULES, 1, FLANG_PASSES),
    "OpenACC, large": (_OPENACC_MODULES, 26, FLANG_PASSES),
    "OpenACC, very large": (_OPENACC_MODULES, 260, FLANG_PASSES),
    "OpenACC, seven passes": (_OPENACC_MODULES, 26, _OPENACC_PASSES),
    "CUDA Fortran, six passes": (
        Source(partial(copies, _CUDA_FILES), ("-emit-fir",), ".cuf"),
        58,
        _CUDA_PASSES,
    ),
    "HLFIR, no pass": (Source(partial(copies, _PLAIN_FILES), ("-emit-hlfir",)), 44, []),
}
"""Modules as people write them, with how many copies of each, and the passes to run."""
_SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "`parallel` loops in a function": (partial(in_one_subroutine, PARALLEL), 240),
    "`kernels` with a loop": (partial(in_one_subroutine, kernels(LOOP)), 240),
    "`kernels` with an array statement": (partial(in_one_subroutine, kernels(ARRAYS)), 240),
    "loops and statements in one `kernels`": (partial(in_one_construct, LOOP + ARRAYS), 120),
    "statements in one loop": (in_one_loop, 120),
    "loops in a nest": (nest, 6),
}
GROWTH = {
    f"{name}, {target}": (Source(make), count, passes)
    for target, passes in (("host", HOST), ("GPU", GPU))
    for name, (make, count) in _SHAPES.items()
}
