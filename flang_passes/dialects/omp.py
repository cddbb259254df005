"""The typed ops of OpenMP. `clauses` has the block arguments that their clauses declare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flang_passes.dialects.ods.clauses import clause_arguments as clause_arguments
from flang_passes.dialects.ods.views import classes_on_demand

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.omp import *
else:
    __getattr__, __dir__ = classes_on_demand("omp", globals())
