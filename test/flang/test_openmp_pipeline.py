"""`omp-frontend-pipeline` in the place of Flang's own passes."""

import os
import subprocess
from pathlib import Path

import pytest

import flang_passes

INPUTS = Path(__file__).parent / "Inputs/openmp"
GPU = ["-fopenmp-is-target-device", "-triple", "amdgcn-amd-amdhsa"]
DUMPS = ["ir-before-all", "ir-module-scope", "op-generic", "debuginfo", "local-scope"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def openmp_flags(program, loops):
    version = 60 if program.startswith("omp60") else 52
    return ["-fopenmp", f"-fopenmp-version={version}", f"-fdo-concurrent-to-openmp={loops}"]


def through_our_passes(program, loops, target=()):
    """The module that Flang has before its first OpenMP pass, after our pipeline."""
    flags = [*openmp_flags(program, loops), *target, "-mmlir", "--mlir-disable-threading"]
    flags += [word for dump in DUMPS for word in ("-mmlir", f"--mlir-print-{dump}")]
    command = ["flang", "-fc1", "-emit-hlfir", *flags, INPUTS / f"{program}.f90", "-o", os.devnull]
    lines = []
    # Flang's own passes come next, and may crash. It is stopped before them.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as flang:
        for line in flang.stderr:
            if lines or line.startswith('"builtin.module"'):
                lines.append(line)
            if line.startswith("}) "):
                break
        flang.kill()
    module = flang_passes.parse("".join(lines))
    flang_passes.run(module, f"omp-frontend-pipeline{{do-concurrent-to-openmp={loops}}}")
    return module


def printed_on_four_threads(program):
    return output(f"./{program}", env={**os.environ, "OMP_NUM_THREADS": "4"}, timeout=60)


def printed_by(module):
    Path("ours.mlir").write_text(flang_passes.to_text(module, generic=True))
    output("flang", "-fc1", "-fopenmp", "-emit-obj", "-mrelocation-model", "pic", "ours.mlir")
    output("flang", "-fopenmp", "ours.o", "-o", "ours")
    return printed_on_four_threads("ours")


@pytest.mark.parametrize(
    ("program", "loops", "target"),
    [
        ("omp_plume", "host", []),
        ("omp_steam", "none", GPU),
        ("omp_wells", "none", []),
        ("omp60_signals", "none", GPU),
    ],
)
def test_gives_what_flang_gives(program, loops, target):
    flags = [*openmp_flags(program, loops), *target, "-mmlir", "--mlir-print-debuginfo"]
    theirs = output("flang", "-fc1", "-emit-hlfir", *flags, INPUTS / f"{program}.f90", "-o", "-")
    ours = flang_passes.to_text(through_our_passes(program, loops, target), debug_info=True)
    assert ours.splitlines() == theirs.splitlines()


@pytest.mark.parametrize(
    ("program", "loops"), [("omp_plume", "host"), ("omp_steam", "none"), ("omp_wells", "none")]
)
def test_program_prints_what_flangs_build_prints(program, loops):
    output("flang", *openmp_flags(program, loops), INPUTS / f"{program}.f90", "-o", "theirs")
    assert printed_by(through_our_passes(program, loops)) == printed_on_four_threads("theirs")


@pytest.mark.parametrize("loops", ["host", "device"])
def test_mended_loops_print_what_the_serial_build_prints(loops):
    """Without a device, the OpenMP runtime runs a target region on the host."""
    output("flang", INPUTS / "omp_mended.f90", "-o", "serial")
    module = through_our_passes("omp_mended", loops)
    assert len(flang_passes.find(module, "fir.do_concurrent")) == 1, "only the inner loop is left"
    assert printed_by(module) == printed_on_four_threads("serial")
