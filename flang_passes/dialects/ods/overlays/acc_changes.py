"""How `acc` has changed after the change "main"."""

from __future__ import annotations

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import Change, optional
from flang_passes.dialects.ods.overlays.fir_changes import symbol_visibility


def acc(table: Table) -> None:
    change = Change(table, "acc-synthetic")
    for name, op in table["ops"].items():
        if "dataClause" in op.get("attributes", ()):
            change.attribute(name, "synthetic", "unit")
            change.syntax(name, "'synthetic' synthetic |", before="@main('name'")
        elif "sym_name" in op.get("attributes", ()):
            symbol_visibility(table, name)
    Change(table, "acc-loop-location").dialect_attribute(
        "acc.loop_loc",
        "'<' struct(params) '>'",
        directive=optional("location"),
        loops="[location]",
    )
    Change(table, "acc-enums").bracket_enums()
