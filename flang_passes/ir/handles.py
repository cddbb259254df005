"""The forms in which helpers take an op, and the refusal of one that was erased."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar

from mlir import ir

from flang_passes.ir.bindings import address
from flang_passes.ir.context import Context
from flang_passes.ir.errors import EditError, Position, position_of

if TYPE_CHECKING:
    from typing_extensions import Self


class AnyOp(Protocol):
    """An `ir.Operation`, a view of one, or a `Module`."""

    @property
    def operation(self) -> ir.Operation: ...


def live(op: AnyOp) -> ir.Operation:
    """The `ir.Operation` that a helper was given. Raises `EditError` if it was erased."""
    try:
        operation = op.operation
    except AttributeError:
        raise TypeError(f"expected an op, not {type(op).__name__}") from None
    context = operation.context
    if type(context) is Context and context.erased and address(operation) in context.erased:
        raise erased_error(operation)
    return operation


def is_erased(op: AnyOp) -> bool:
    operation = op.operation
    context = operation.context
    return type(context) is Context and address(operation) in context.erased


def position(op: AnyOp) -> Position | None:
    """Where in a file an op comes from, even if it was erased."""
    return position_of(op.operation.location)


def erased_error(op: ir.Operation) -> EditError:
    return EditError(f"'{op.name}' was erased and cannot be used")


class View(ir.OpView):
    """The base of the typed ops. A view is equal to its op, and serves wherever that does."""

    __slots__ = ()

    classes: ClassVar[dict[str, type[Self]]]
    """By op name: this class or, if it is an interface, the classes of the ops that have it."""

    @classmethod
    def of(cls, op: AnyOp | None) -> Self | None:
        """An op as this class, or None if it is another op."""
        if op is None or (found := cls.classes.get(op.operation.name)) is None:
            return None
        return found(op.operation)


AnyView = TypeVar("AnyView", bound=View)
Kind = str | type[View]
"""An op's name, or its class."""


def classes_of(kinds: tuple[Kind, ...]) -> dict[str, type[View] | None]:
    """The names that these kinds stand for, each with the class in which to give such an op."""
    classes: dict[str, type[View] | None] = {}
    for kind in kinds:
        if isinstance(kind, str):
            classes[kind] = None
        elif isinstance(kind, type) and issubclass(kind, View):
            classes.update(kind.classes)
        else:
            raise TypeError(f"expected the name or the class of an op, not {kind!r}")
    return classes
