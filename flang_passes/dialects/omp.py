"""The typed ops of OpenMP."""

from typing import TYPE_CHECKING

from flang_passes.dialects.ods.views import classes_on_demand

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.omp import *
else:
    __getattr__, __dir__ = classes_on_demand("omp", globals())
