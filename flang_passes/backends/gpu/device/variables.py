"""The linkage of a device's global variables."""

from __future__ import annotations

from flang_passes import builtin, fir, ops_in


def set_linkage(module: builtin.Module) -> None:
    for variable in ops_in(module.entry_block, fir.Global):
        is_defined = variable.init_val is not None or bool(len(variable.region.blocks))
        if not is_defined or variable.data_attr == "shared":
            continue
        if variable.constant and "acc.declare" not in variable.attributes:
            # Each file that uses a constant has a copy.
            variable.link_name = variable.link_name or "linkonce_odr"
        elif variable.link_name == "internal":
            # The runtime looks a variable up by its name.
            variable.link_name = None
