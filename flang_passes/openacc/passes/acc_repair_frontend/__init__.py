"""The pass `acc-repair-frontend`."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from flang_passes import Pass, Report, acc, find

from . import do_variables
from .clauses import repair_clauses
from .cray_pointers import copy_pointee_descriptors
from .host_variables import capture_at_each_call
from .strings import pass_strings_by_descriptor
from .unset_privates import drop_unset_privates


@dataclass(frozen=True)
class AccRepairFrontend(Pass):
    """Fix what Flang 22 gets wrong in OpenACC's private, firstprivate and reduction clauses.

    Correct IR is left alone.
    """

    name = "acc-repair-frontend"

    implicit_only: bool = False
    """Look only at the recipes of implicit clauses, for a second run after `acc-implicit-data`."""

    def run(self, module: ir.Operation, report: Report) -> None:
        if self.implicit_only:
            return repair_clauses(module, report, implicit_only=True)
        # Compute constructs, and the loops that are in none.
        outermost = find(module, acc.PrivatizingConstruct, skip=(acc.PrivatizingConstruct,))
        for construct in outermost:
            capture_at_each_call(construct, report)
            do_variables.keep_final_values(construct, report)
            do_variables.make_private(construct, report)
        repair_clauses(module, report)
        for construct in outermost:
            drop_unset_privates(construct, report)
            copy_pointee_descriptors(construct)
            if isinstance(construct, acc.ComputeConstruct):
                pass_strings_by_descriptor(construct)
