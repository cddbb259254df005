"""Runs Python programs that use the driver API on the simulator, with Inputs/kernels.ll."""

import os
import re
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

from flang_passes.backends.gpu.image import make_image
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.toolkit import cuda_file, llvm_tool

INPUTS = Path(__file__).parent / "Inputs"
KERNEL = r"""define ptx_kernel void @\1(ptr %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %mine = getelementptr i32, ptr %p, i32 %t
  %s = getelementptr i32, ptr addrspace(3) @shared, i32 %t
\2  ret void
}"""


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    try:
        ptxas, fatbinary = cuda_file("bin/ptxas"), cuda_file("bin/fatbinary")
    except Failure as failure:
        pytest.skip(str(failure))
    folder = tmp_path_factory.mktemp("image")
    text = (INPUTS / "kernels.ll").read_text()
    (folder / "k.ll").write_text(re.sub(r"(?ms)^kernel (\w+) \{\n(.*?)^\}", KERNEL, text))
    for tool, arguments in [
        (llvm_tool("llvm-as"), "k.ll"),
        (llvm_tool("llc"), "-mcpu=sm_90 -mattr=+ptx80 k.bc -o k.ptx"),
        (ptxas, "-O0 -arch=sm_90 k.ptx -o k.cubin"),
        (fatbinary, "--64 --compress=false --create=k.fatbin --image3=kind=elf,sm=90,file=k.cubin"),
    ]:
        subprocess.run([tool, *arguments.split()], cwd=folder, check=True)
    parts = (folder / "k.fatbin").read_bytes(), (folder / "k.bc").read_bytes()
    (folder / "image").write_bytes(make_image(*parts))
    return folder / "image"


@pytest.fixture(scope="session")
def simulator(image, tmp_path_factory):
    """Runs flang-py-sim with these arguments."""
    cache = os.environ.get("XDG_CACHE_HOME") or str(tmp_path_factory.mktemp("cache"))
    variables = {"IMAGE": str(image), "XDG_CACHE_HOME": cache, "PYTHONPATH": str(INPUTS)}
    command = Path(sysconfig.get_path("scripts"), "flang-py-sim")

    def run(*arguments, environment=(), **options):
        env = os.environ | variables | dict(environment)
        options |= {"capture_output": True, "text": True, "timeout": 120}
        return subprocess.run([command, *arguments], env=env, **options)

    return run


@pytest.fixture(scope="session")
def simulate(simulator):
    """Runs a program that starts with the names of Inputs/cuda.py."""

    def run(program, *options, **keywords):
        source = "from cuda import *\n" + textwrap.dedent(program)
        return simulator(*options, sys.executable, "-SB", "-c", source, **keywords)

    return run
