"""Programs that `flang-py` has built, beside the same loops in OpenMP."""

from benchmarks.timing import INPUTS, Bench, heading, installed, row

_PROGRAMS: dict[str, tuple[str, list[str]]] = {
    "a stencil in `parallel loop`": ("stencil.f90", []),
    "loops in `kernels`": ("kernels.F90", ["loops"]),
    "array statements in `kernels`": ("kernels.F90", ["arrays"]),
}
"""Each source has the directives of both models. With it, the program's arguments."""


def beside_openmp(bench: Bench, flang: str) -> None:
    heading("Program", "Seconds", "Time")
    for name, (source, arguments) in _PROGRAMS.items():
        if bench.wants(name) and (flang_py := installed("flang-py")):
            bench.run([flang_py, "-O2", "-fopenacc", INPUTS / source, "-o", "acc"])
            bench.run([flang, "-O2", "-fopenmp", INPUTS / source, "-o", "omp"])
            ours, theirs = bench.best(["./acc", *arguments], ["./omp", *arguments])
            row(name, f"{ours.seconds:.2f}", f"{ours.seconds / theirs.seconds:.2f}x")
