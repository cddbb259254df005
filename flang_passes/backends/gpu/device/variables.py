"""The linkage of a device's global variables."""

from __future__ import annotations

from flang_passes import Builder, builtin, fir, ops_in, types

_TYPE_DESCRIPTION = "_QM__fortran_type_infoTderivedtype"


def is_defined(variable: fir.Global) -> bool:
    return variable.init_val is not None or bool(len(variable.region.blocks))


def describes_type(variable: fir.Global) -> bool:
    return isinstance(variable.type, types.Record) and variable.type.symbol == _TYPE_DESCRIPTION


def define_as_zeros(variable: fir.Global, linkage: str) -> None:
    variable.link_name = linkage
    if isinstance(variable.type, types.Box):
        variable.type = f"tuple<{variable.type}>"  # To Flang, a zero descriptor is a null address.
    inside = Builder.in_new_block(variable.region)
    fir.HasValue.create(inside, fir.ZeroBits.create(inside, result_type=variable.type).result)


def set_linkage(module: builtin.Module) -> None:
    for variable in ops_in(module.entry_block, fir.Global):
        if not is_defined(variable) or variable.data_attr == "shared":
            continue
        if variable.constant and "acc.declare" not in variable.attributes:
            # Each file that uses a constant has a copy.
            variable.link_name = variable.link_name or "linkonce_odr"
        elif describes_type(variable):
            # Each file has a copy of this too, and the runtime looks up the one that is left.
            variable.link_name = "weak"
        elif variable.link_name == "internal":
            # The runtime looks a variable up by its name.
            variable.link_name = None
