"""same_output.py PASS SOURCE FOLDER FLAGS...

Builds a program with our pass in the place of Flang's, and checks that on four threads it prints
what its build without OpenMP prints.
"""

import os
import subprocess
import sys
from pathlib import Path

import flang_passes


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


name, source, folder, *flags = sys.argv[1:]
os.makedirs(folder, exist_ok=True)
os.chdir(folder)
openmp = "-fopenmp-simd" if name == "omp-simd-only" else "-fopenmp"
# With -fopenmp-simd, the driver does not hand the version on.
flags = ["-cpp", "-w", "-Xflang", "-fopenmp-version=60", *flags]

output("flang", *flags, source, "-o", "serial")
before = output("flang-py", *flags, openmp, f"--emit-before={name}", source)
module = flang_passes.parse(before)
unchanged = flang_passes.to_text(module, generic=True)
flang_passes.run(module, name)
lowered = flang_passes.to_text(module, generic=True)
assert lowered != unchanged, "the pass had no work"

Path("ours.mlir").write_text(lowered)
output("flang", "-fc1", "-fopenmp", "-emit-obj", "-mrelocation-model", "pic", "ours.mlir")
offload = [Path(__file__).with_name("host_as_device.f90")] if name == "lower-workdistribute" else []
output("flang", openmp, "ours.o", *offload, "-o", "ours")
on_four_threads = {**os.environ, "OMP_NUM_THREADS": "4"}
assert output("./ours", env=on_four_threads, timeout=120) == output("./serial")
