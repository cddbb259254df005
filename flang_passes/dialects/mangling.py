"""Reading the unique names that Flang gives to a program's entities, such as `_QMmFsubEa`.

A name of the source is in lower case, and a capital before it says what it is: M a module, F a
procedure around it, E a variable, EC a named constant, C a common block, P a procedure, T a type.
"""

from __future__ import annotations

import re

# `_QQ` starts a name that the compiler made up.
_ENTITY = r"_Q(?!Q).*[ECP]([^A-Z]*)"
# The scopes, the type's own name, its kind parameters, and a mark that a later pass may add.
_DERIVED_TYPE = r"(_Q.*)T([^A-Z]+)((?:KN?\d+)*)(?:UnboxProc)?"
_VARIABLE = r"_Q.*EC?([a-z_][a-z0-9_$]*)"


def source_name(unique: str, *, any_entity: bool = False) -> str:
    """The variable in a unique name: `a` in `_QMmFsubEa`. Any other name comes back as it is.

    With `any_entity`, a common block, a procedure or a variable of the compiler's counts too.
    """
    found = re.fullmatch(_ENTITY if any_entity else _VARIABLE, unique)
    return found[1] if found else unique


def type_descriptor_names(derived_type: str) -> list[str]:
    """The global that describes a type: as lowering names it, and as it is renamed without dots."""
    if not (found := re.fullmatch(_DERIVED_TYPE, derived_type)):
        return []
    scopes, name, kinds = found.groups()
    dotted = f"{scopes}E.dt.{name}{kinds.replace('N', '-').replace('K', '.')}"
    return [dotted, dotted.replace(".", "X")]
