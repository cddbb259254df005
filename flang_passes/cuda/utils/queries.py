"""The ops with which code asks where it runs."""

from __future__ import annotations

from flang_passes import Rewriter, arith, cuf, fortran, pattern, types
from flang_passes.cuda.utils.allocation import replace_with_call
from flang_passes.cuda.utils.device import runs_on_device


@pattern
def answer_on_device(query: cuf.OnDevice, rewriter: Rewriter) -> None:
    rewriter.replace(query, arith.constant(rewriter, runs_on_device(query), types.I1))


@pattern
def lower_device_is_active(query: cuf.DeviceIsActive, rewriter: Rewriter) -> None:
    """It guards the host's clean-up of device memory, which device code must skip."""
    if runs_on_device(query):
        rewriter.replace(query, arith.constant(rewriter, False, types.I1))
    else:
        replace_with_call(rewriter, query, fortran.call_runtime(rewriter, "CUFDeviceIsActive"))
