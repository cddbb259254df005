"""Asks Flang's driver for its jobs. The rest of `flang-py` is imported while that answers."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.flang import Flang
from flang_passes.tools.flang.options import OPENACC, Options, names_architecture, with_languages
from flang_passes.tools.flang.scratch import temporary_folder

_BUILD = "flang_passes.tools.flang.build"


def plan_and_build(flang: Flang, options: Options) -> int:
    """Do what the command line asks for, and give the exit status."""
    arguments = options.flang_arguments
    if arguments[:1] == ["-fc1"]:
        if options.has_passes or options.emit_before:
            raise Failure("'-fc1' runs Flang alone; leave it out to use the flags of flang-py")
        flang.take_over(arguments)
    if options.emit_before:
        arguments = ["-S", "-o", "-", *arguments]
    if options.has_cuda_fortran:
        if not options.architectures:
            raise Failure("CUDA Fortran needs a GPU to build for, such as --offload-arch=sm_90")
        arguments = with_languages(arguments)
    if OPENACC.name in arguments or options.has_cuda_fortran:
        # Flang would take the GPU for one of OpenMP's.
        arguments = [word for word in arguments if not names_architecture(word)]
    with temporary_folder() as scratch:
        plan = jobs.plan(flang, arguments, scratch, partial(import_module, _BUILD))
        if plan.jobs:
            from flang_passes.tools.flang.build import Build

            return Build(flang, options, plan, scratch).run()
    flang.take_over(options.flang_arguments)  # To answer `--version`, or say what is wrong.
