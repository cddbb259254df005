"""`flang-py-sim`, from its arguments to its exit status."""

from __future__ import annotations

import mmap
import os
import re
import shutil
import signal
import sys
from contextlib import suppress
from typing import NoReturn

import click

from flang_passes.tools.flang import interrupts
from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.scratch import temporary_folder
from flang_passes.tools.flang.toolkit import llvm_tool
from flang_passes.tools.sim.driver import SimulatedDriver

_DEFAULT_ARCH = 90


def _arch_number(context: click.Context, option: click.Parameter, name: str | None) -> int | None:
    if name is None:
        return None
    if found := re.fullmatch(r"sm_([1-9][0-9]{1,2})[af]?", name):
        return int(found[1])
    raise click.BadParameter(f"'{name}' is not a name like sm_90")


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--checks/--no-checks", default=True, help="Check each access, or run faster.")
@click.option("--report", is_flag=True, help="List launches, sectors, copies and allocations.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**64 - 1),
    default=0,
    metavar="N",
    help="Choose another order of blocks and threads.",
)
@click.option(
    "--devices",
    type=click.IntRange(0, 8),
    default=2,
    show_default=True,
    metavar="N",
    help="The number of GPUs.",
)
@click.option(
    "--arch",
    callback=_arch_number,
    metavar="sm_NN",
    help="Their architecture.  [default: one that PROGRAM was built for, or sm_90]",
)
@click.argument("program")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def main(
    checks: bool,
    report: bool,
    seed: int,
    devices: int,
    arch: int | None,
    program: str,
    arguments: tuple[str, ...],
) -> NoReturn:
    """Run PROGRAM, built with 'flang-py --offload-arch', on simulated GPUs.

    It stops with status 70 at a data race, a bad address or a skipped barrier. Otherwise the output
    and the exit status are the program's own. Build with -g to see source lines.
    """
    interrupts.handle_signals()
    try:
        path = _find(program)
        settings = {
            "CHECKS": int(checks),
            "REPORT": int(report),
            "SEED": seed,
            "DEVICES": devices,
            "ARCH": arch or _arch_of(path),
        }
        status = _simulate([path, *arguments], settings)
    except Failure as failure:
        _fail(str(failure), failure.status)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 126)
    if status < 0:
        _end_by_signal(-status)
    sys.exit(status)


def _find(program: str) -> str:
    if "/" in program and os.path.exists(program):
        return program
    if path := shutil.which(program):
        return path
    hint = f"; did you mean './{program}'?" if os.path.isfile(program) else ""
    raise Failure(f"cannot find the program '{program}'{hint}", 127)


def _arch_of(program: str) -> int:
    """That of its PTX. A script has none, and an empty file cannot be mapped."""
    with (
        suppress(OSError, ValueError),
        open(program, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents,
    ):
        if found := re.search(rb"\n\.target sm_([0-9]+)", contents):
            return int(found[1])
    return _DEFAULT_ARCH


def _simulate(command: list[str], settings: dict[str, int]) -> int:
    with temporary_folder() as scratch:
        driver = SimulatedDriver(scratch)
        values = {
            **settings,
            "KERNELS": driver.kernel_cache(),
            "PYTHON": sys.executable,
            "SYMBOLIZER": llvm_tool("llvm-symbolizer"),
        }
        environment = {f"FLANG_PY_SIM_{name}": str(value) for name, value in values.items()}
        libraries = filter(None, [driver.folder, os.environ.get("LD_LIBRARY_PATH")])
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(libraries)
        with Child(command, environment=environment) as child:
            return child.wait()


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"flang-py-sim: error: {message}", err=True)
    sys.exit(status)


def _end_by_signal(number: int) -> NoReturn:
    with suppress(OSError):  # SIGKILL has no handler to reset.
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    sys.exit(128 + number)
