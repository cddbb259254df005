"""What the bindings cannot do, or do wrongly, each with its workaround. Nothing here checks."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable, Generator, Sequence
from functools import cache
from typing import Any

from mlir import ir

from flang_passes.ir import Value

NativeError: type[Exception] = ir.MLIRError  # type: ignore[attr-defined]
"""What the bindings raise; their stubs lack it."""

ADVANCE, SKIP, INTERRUPT = ir.WalkResult.ADVANCE, ir.WalkResult.SKIP, ir.WalkResult.INTERRUPT

_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_capsule_of = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
_OPERATION, _BLOCK, _VALUE = (
    f"mlir.ir.{kind}._CAPIPtr".encode() for kind in ("Operation", "Block", "Value")
)


def address(op: ir.Operation) -> int:
    """What identifies an op. The bindings make a new handle each time they hand it out."""
    found: int = _pointer_in(op._CAPIPtr, _OPERATION)
    return found


def op_at(op_address: int) -> ir.Operation:
    """A handle that does not own the op."""
    handle: Any = ir.Operation._CAPICreate(_capsule_of(op_address, _OPERATION, None))
    op: ir.Operation = handle.operation
    return op


def block_address(block: ir.Block) -> int:
    found: int = _pointer_in(block._CAPIPtr, _BLOCK)
    return found


def hash_ops_by_address(context_class: type) -> None:
    """Make the ops of such contexts, and their views, usable in sets. Others hash as before.

    The bindings compare ops by identity but hash them by contents, so an op that is edited is
    lost from a set, and ops that look alike all collide.
    """
    by_contents: Callable[[Any], int] = ir.Operation.__hash__

    def hash_op(op: ir.Operation) -> int:
        if type(op.context) is context_class:
            return address(op) >> 4
        return by_contents(op)

    def hash_view(view: ir.OpView) -> int:
        return hash_op(view.operation)

    ir.Operation.__hash__ = hash_op  # type: ignore[method-assign, assignment]
    ir.OpView.__hash__ = hash_view  # type: ignore[method-assign, assignment]


Visitor = Generator[ir.WalkResult, ir.Operation, None]
"""Is sent each op of a walk, and yields how to go on."""


def run_visitor(root: ir.Operation, visitor: Visitor, *, post_order: bool = False) -> None:
    """Walk, and let exceptions through. The bindings turn each, even Ctrl-C, into RuntimeError.

    A function could be interrupted before it reaches its `try`; a generator resumes inside it.
    """
    raised: list[BaseException] = []

    def guarded() -> Visitor:
        try:
            yield from visitor
        except GeneratorExit:
            raise
        except BaseException as error:
            raised.append(error)
        yield INTERRUPT

    running = guarded()
    next(running)
    if not raised:
        root.walk(running.send, ir.WalkOrder.POST_ORDER if post_order else ir.WalkOrder.PRE_ORDER)
    if raised:
        raise raised.pop()


def visit(
    root: ir.Operation,
    callback: Callable[[ir.Operation], ir.WalkResult],
    *,
    post_order: bool = False,
) -> None:
    """`root.walk(callback)`, by way of `run_visitor`."""

    def visitor() -> Visitor:
        result = ADVANCE
        while True:
            result = callback((yield result))

    run_visitor(root, visitor(), post_order=post_order)


def all_ops(root: ir.Operation, *, post_order: bool = False) -> list[ir.Operation]:
    """An op and every op inside it."""
    if not len(root.regions):
        return [root]
    found: list[ir.Operation] = []

    def visitor() -> Visitor:
        append, advance = found.append, ADVANCE
        while True:
            append((yield advance))

    run_visitor(root, visitor(), post_order=post_order)
    return found


def ops_of_block(block: ir.Block) -> list[ir.Operation]:
    # Iterating makes an OpView of each op, and so imports the Python module of its dialect.
    found = []
    after = ir.InsertionPoint.after
    op = ir.InsertionPoint.at_block_begin(block).ref_operation
    while op is not None:
        found.append(op)
        op = after(op).ref_operation
    return found


@cache
def _c_function(name: str, arity: int) -> Any:
    """A function of MLIR's C API. Each of its handles is one pointer."""
    library = ctypes.PyDLL(sys.modules["mlir._mlir_libs._mlir"].__file__)
    return ctypes.PYFUNCTYPE(ctypes.c_void_p, *[ctypes.c_void_p] * arity)((name, library))


def _call(name: str, *arguments: Any) -> int:
    result: int = _c_function(name, len(arguments))(*arguments)
    return result


def set_operands(op: ir.Operation, values: Sequence[Value]) -> None:
    """Change the number of operands too, in place."""
    array = (ctypes.c_void_p * len(values))(*[_pointer_in(v._CAPIPtr, _VALUE) for v in values])
    _call("mlirOperationSetOperands", address(op), len(values), array)


def insert_argument(block: ir.Block, index: int, type: ir.Type, location: ir.Location) -> Value:
    native_type = _pointer_in(type._CAPIPtr, b"mlir.ir.Type._CAPIPtr")
    native_location = _pointer_in(location._CAPIPtr, b"mlir.ir.Location._CAPIPtr")
    _call("mlirBlockInsertArgument", block_address(block), index, native_type, native_location)
    return block.arguments[index]


def move_block_before(block: ir.Block, anchor: ir.Block) -> None:
    moved, following = block_address(block), block_address(anchor)
    region = _call("mlirBlockGetParentRegion", following)
    _call("mlirBlockDetach", moved)
    _call("mlirRegionInsertOwnedBlockBefore", region, following, moved)


def owner_of_block(block: ir.Block) -> ir.Operation:
    """A block's own answer is the op that its handle came from, even after it has moved."""
    return op_at(_call("mlirBlockGetParentOperation", block_address(block)))


def append_root(block: int, root: int) -> None:
    """Put an op that is in no block at the end of one. Both are given by address."""
    _call("mlirBlockAppendOwnedOperation", block, root)


def remove_from_block(op: ir.Operation) -> None:
    """Unlike `detach_from_parent`, this does not make the handle free the op."""
    _call("mlirOperationRemoveFromParent", address(op))


def destroy(root: int) -> None:
    _call("mlirOperationDestroy", root)
