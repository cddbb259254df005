"""The typed ops of OpenACC, and the names in its interfaces of ops."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flang_passes.dialects.ods.interfaces import INTERFACES
from flang_passes.dialects.ods.views import classes_on_demand

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.acc import *
else:
    __getattr__, __dir__ = classes_on_demand("acc", globals())

COMPUTE_CONSTRUCTS = INTERFACES["acc.ComputeConstruct"]
CLAUSES_WITH_RECIPE = INTERFACES["acc.RecipeClause"]
RECIPES = INTERFACES["acc.Recipe"]
