"""The `omp.private` ops that a construct's `private` clause names."""

from __future__ import annotations

from flang_passes import omp
from flang_passes import AnyOp, Value
from flang_passes import entry_block, get_attribute, has_uses, operand_groups, symbols


def privatized(construct: AnyOp) -> list[tuple[Value, omp.Private | None]]:
    """Each variable of the clause with its privatizer. Empty for an op without the clause."""
    if not (names := get_attribute(construct, "private_syms")):
        return []
    found = (symbols(construct).lookup(construct, name, omp.Private) for name in names)
    return list(zip(operand_groups(construct)["private_vars"], found, strict=True))


def reads_original(privatizer: omp.Private | None) -> bool:
    """Whether a private copy takes its value, its bounds or its length from the original."""
    if privatizer is None or entry_block(privatizer.copy_region) is not None:
        return True
    init = entry_block(privatizer.init_region)
    return init is not None and has_uses(init.arguments[0])
