#!/usr/bin/env python3
"""Build a folder that tests and times flang-py's programs on any machine with NVIDIA's driver.

Copy it there and start its `run.sh`. It has the test programs, each with its right output, and four
kernels in Fortran and in CUDA C. This needs the extras [gpu] and [test], and g++.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.toolkit import cuda_file, llvm_tool

ROOT = Path(__file__).resolve().parents[1]
PARTS = ROOT / "tools" / "gpu_folder"
LIMIT = 50_000_000
LIKE_SERIAL = re.compile(r"RUN: %like-serial %s %t$", re.MULTILINE)
CHECKED = re.compile(r"RUN: .* %s -o %t && flang-py-sim %t \| FileCheck %s$", re.MULTILINE)


def output_of(*command: str | Path, folder: str) -> bytes:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def build(source: Path, program: Path, architectures: list[str], scratch: str) -> None:
    flags = ["-O2", "-fopenacc", f"--offload-arch={','.join(architectures)}", "-w"]
    output_of("flang-py", *flags, "-Wl,-s,--gc-sections", source, "-o", program, folder=scratch)


def checked_output(program: Path, source: Path, devices: int) -> bytes | None:
    """What it prints on the simulator, if that is what the source's CHECK lines say."""
    run = subprocess.run(["flang-py-sim", f"--devices={devices}", program], capture_output=True)
    check = subprocess.run([llvm_tool("FileCheck"), source], input=run.stdout, capture_output=True)
    return None if run.returncode or check.returncode else run.stdout


def add_test(source: Path, folder: Path, architectures: list[str], scratch: str) -> None:
    """Its right output is that of its serial build, or the simulator's if its CHECK lines hold."""
    text, program = source.read_text(), folder / source.stem
    if not LIKE_SERIAL.search(text) and not CHECKED.search(text):
        return
    build(source, program, architectures, scratch)
    if LIKE_SERIAL.search(text):
        output_of(Flang.find(None).path, source, "-o", "serial", folder=scratch)
        expected = output_of("./serial", folder=scratch)
    elif (simulated := checked_output(program, source, devices=1)) is not None:
        expected = simulated
    elif checked_output(program, source, devices=2) is not None:
        print(f"{source.name} is left out, since it needs two GPUs")
        return program.unlink()
    else:
        program.unlink()
        raise subprocess.SubprocessError("its output on the simulator is wrong")
    if "CHECK-DAG" in text:
        lines = sorted(expected.splitlines())
        program.with_suffix(".sorted").write_bytes(b"".join(line + b"\n" for line in lines))
    else:
        program.with_suffix(".expected").write_bytes(expected)


def add_benchmarks(folder: Path, architectures: list[str], scratch: str) -> None:
    build(PARTS / "benchmark.f90", folder / "openacc", architectures, scratch)
    build(PARTS / "benchmark.cuf", folder / "cuda-fortran", architectures, scratch)
    codes = (f"-gencode=arch={each.replace('sm', 'compute')},code={each}" for each in architectures)
    flags = ["-O3", *codes, "-L", cuda_file("lib"), "-Xcompiler=-static-libstdc++,-s"]
    nvcc = cuda_file("bin/nvcc")
    output_of(nvcc, *flags, PARTS / "benchmark.cu", "-o", folder / "cuda-c", folder=scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it must not exist yet")
    parser.add_argument("--offload-arch", nargs="+", default=["sm_80", "sm_90"], metavar="GPU")
    tests = sorted((ROOT / "test" / "flang" / "gpu").glob("*.*f*"))
    parser.add_argument("--tests", nargs="*", type=Path, default=tests, metavar="SOURCE")
    args = parser.parse_args()
    folder = args.folder.resolve()
    if folder.exists():
        parser.error(f"{folder} exists")
    for part in "tests", "benchmarks":
        (folder / part).mkdir(parents=True)
    shutil.copy(PARTS / "run.sh", folder)
    problems = []
    with tempfile.TemporaryDirectory() as scratch:
        for source in args.tests:
            try:
                add_test(source.resolve(), folder / "tests", args.offload_arch, scratch)
            except subprocess.SubprocessError as error:
                problems.append(f"{source.name} is missing: {error}")
        add_benchmarks(folder / "benchmarks", args.offload_arch, scratch)
    size = sum(path.stat().st_size for path in folder.rglob("*"))
    print(f"{folder}: {size / 1e6:.0f} MB")
    if size > LIMIT:
        problems.append(f"that is more than {LIMIT / 1e6:.0f} MB")
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
