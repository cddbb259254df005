"""The typed ops of the `complex` dialect."""

from typing import TYPE_CHECKING

from flang_passes.dialects.ods.views import classes_on_demand

if TYPE_CHECKING:
    from flang_passes.dialects.ods.stubs.complex import *
else:
    __getattr__, __dir__ = classes_on_demand("complex", globals())
