"""`flang-py` beside Flang, which ignores the directives, and the simulator."""

import sys
from importlib.util import find_spec
from pathlib import Path

from benchmarks import sources
from benchmarks.timing import INPUTS, ROOT, TEST_INPUTS, Bench, Command, heading, installed, row

_WITH_DIRECTIVES = [
    ROOT / "examples/heat.f90",
    TEST_INPUTS / "acc_jacobi.f90",
    TEST_INPUTS / "acc_spectra.f90",
]
_WITHOUT_DIRECTIVES = [
    TEST_INPUTS / "f_legacy.f90",
    INPUTS / "f_fields.f90",
    INPUTS / "f_shapes.f90",
]
_SCRIPTS = Path(sys.executable).parent
_HOST = (str(_SCRIPTS / "flang-py"), "-O2", "-w", "-fopenacc")
_GPU = (*_HOST, "--offload-arch=sm_90")


def builds(bench: Bench, flang: str) -> None:
    """Rows for a GPU need NVIDIA's tools."""
    plain = (flang, "-O2", "-w")
    targets = {"host": _HOST} | ({"GPU": _GPU} if find_spec("nvidia") else {})
    heading("Build", "Seconds", "Time", "Processor time")
    for target, ours in targets.items():
        for name, paths in ("with", _WITH_DIRECTIVES), ("without", _WITHOUT_DIRECTIVES):
            if bench.wants(case := f"compile {name} directives, {target}"):
                _row(bench, case, [([*ours, "-c", path], [*plain, "-c", path]) for path in paths])
        for count in 1, bench.scaled(40):
            if bench.wants(case := f"link {count + 1} objects, {target}"):
                _row(bench, case, [(_link(bench, ours, count), _link(bench, plain, count))])
    if "GPU" in targets and bench.wants("simulator") and (path := installed("flang-py-sim")):
        _simulator(bench, path)


def _row(bench: Bench, name: str, pairs: list[tuple[Command, Command]]) -> None:
    """The seconds are the mean of our commands."""
    bench.run(pairs[0][0])  # The first use compiles the runtime.
    ours, theirs = zip(*(bench.best(*pair) for pair in pairs), strict=True)
    seconds = [sum(run.seconds for run in runs) for runs in (ours, theirs)]
    processor = [sum(run.processor_seconds for run in runs) for runs in (ours, theirs)]
    ratios = (f"{our / their:.1f}x" for our, their in (seconds, processor))
    row(name, f"{seconds[0] / len(pairs):.2f}", *ratios)


def _link(bench: Bench, compiler: Command, count: int) -> Command:
    """Compiles a main program and that many sources, each with one parallel loop."""
    folder = bench.folder / f"{len(compiler)}-{count}"
    folder.mkdir(exist_ok=True)
    each = sources.subroutine(sources.PARALLEL, "fNUMBER")
    texts = [sources.caller(count), *(each.replace("NUMBER", str(n + 2)) for n in range(count))]
    objects = [folder / f"{number}.o" for number in range(len(texts))]
    for text, path in zip(texts, objects, strict=True):
        path.with_suffix(".f90").write_text(text)
        bench.run([*compiler, "-c", path.with_suffix(".f90"), "-o", path])
    return [*compiler, *objects, "-o", "program"]


def _simulator(bench: Bench, simulator: str) -> None:
    heading("Simulated iterations", "Processor seconds", "With `--no-checks`")
    for count in bench.scaled(1000), bench.scaled(100_000), bench.scaled(1_000_000):
        source = bench.write("simulated.f90", sources.one_launch, count)
        bench.run([*_GPU, source, "-o", "simulated"])
        bench.run([simulator, "./simulated"])
        runs = bench.best([simulator, "./simulated"], [simulator, "--no-checks", "./simulated"])
        row(f"{count:,}", *(f"{run.processor_seconds:.2f}" for run in runs))
