"""What OpenMP's attributes say of a module, a function or a global."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes import AnyOp, Attribute, get_attribute, set_attribute

_ATTRIBUTE = "omp.declare_target"


class DeclareTarget(NamedTuple):
    """The clauses of a `declare target` directive."""

    device_type: str = "any"
    """`host`, `nohost` or `any`."""
    capture_clause: str = "to"
    automap: bool = False


def declare_target(op: AnyOp) -> DeclareTarget | None:
    """None if a function or a global is not `declare target`."""
    found = get_attribute(op, _ATTRIBUTE)
    if not isinstance(found, Attribute):
        return None
    return DeclareTarget(
        **{k: v for k, v in found.parameters.items() if k in DeclareTarget._fields}
    )


def set_declare_target(op: AnyOp, clauses: DeclareTarget) -> None:
    set_attribute(op, _ATTRIBUTE, Attribute("omp.declaretarget", clauses._asdict()))


def is_device_module(module: AnyOp) -> bool:
    return get_attribute(module, "omp.is_target_device") is True


def requires_shared_memory(module: AnyOp) -> bool:
    """Whether the program has `requires unified_shared_memory`."""
    required = get_attribute(module, "omp.requires")
    return isinstance(required, Attribute) and "unified_shared_memory" in required.value
