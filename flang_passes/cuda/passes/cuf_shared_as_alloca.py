"""The pass `cuf-shared-as-alloca`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import builtin, cuf, fir
from flang_passes import Builder, Pass, Report
from flang_passes import enum_attribute, find, get_attribute, replace, set_attribute
from flang_passes.cuda.passes.cuf_compute_shared_memory import is_assumed_size

_MEMORY = "cuf.data_attr"


@dataclass(frozen=True)
class CufSharedAsAlloca(Pass):
    """Disguise shared variables as stack slots while Flang lowers array assignments.

    Flang takes a `cuf.shared_memory` to overlap everything. So it leaves each array assignment with
    one to its runtime, or gives it a temporary on the heap.
    """

    name = "cuf-shared-as-alloca"

    undo: bool = False
    """Make them `cuf.shared_memory` again."""

    def run(self, module: builtin.Module, report: Report) -> None:
        if self.undo:
            for slot in find(module, fir.Alloca):
                if getattr(get_attribute(slot, _MEMORY), "value", None) == "shared":
                    _recreate(slot, cuf.SharedMemory)
            return
        for variable in find(module, cuf.SharedMemory):
            # One of assumed size does overlap the other dynamic ones.
            if not is_assumed_size(variable):
                disguised = _recreate(variable, fir.Alloca)
                set_attribute(disguised, _MEMORY, enum_attribute("cuf.cuda", "shared"))


def _recreate(
    old: cuf.SharedMemory | fir.Alloca, kind: type[cuf.SharedMemory | fir.Alloca]
) -> cuf.SharedMemory | fir.Alloca:
    new = kind.create(
        Builder.before(old),
        old.typeparams,
        old.shape,
        in_type=old.in_type,
        uniq_name=old.uniq_name,
        bindc_name=old.bindc_name,
        result_type=old.result.type,
    )
    replace(old, new.result)
    return new
