"""Lets MLIR parse a large module on several cores. Each thread takes a run of the module's ops."""

from __future__ import annotations

import re
import resource
from contextlib import ExitStack, suppress
from itertools import accumulate, pairwise
from threading import Thread

from mlir import ir

from flang_passes.ir import bindings
from flang_passes.ir.context import Context
from flang_passes.ir.traversal import find, is_a

_TOP_OP = re.compile(r'\n  [a-z"]')
_SLICE = 1 << 16
_PLACE = "parts.place"
# The function is the allocation scope that a `memref.alloca` in a recipe needs.
_OPENER = 'func.func @part() { "parts.holder"() ({'
_CLOSER = "\n}, {}) : () -> () return }"
# The first two have a meaning in one parse only. The others are the usual ops of upstream's that
# are valid only in their module; a part with one would be parsed in vain.
_NOT_IN_PARTS = "distinct", "dense_resource", "call @", "gpu.launch_func", "llvm.mlir.global"


def parse_in_parts(
    text: str, aliases: str, end: int, name: str, context: Context, count: int
) -> ir.Operation | None:
    """The op of a text that starts with `aliases` and closes a module before the offset `end`.

    MLIR has yet to verify it as a whole. None if the text is not valid or cannot be divided: the
    cuts are guessed from the indentation, and a wrong guess shows when a part is parsed.
    """
    # LLVM aborts if there is no room for the stack of one of its threads.
    limits = resource.RLIMIT_AS, resource.RLIMIT_DATA
    if any(resource.getrlimit(limit)[0] != resource.RLIM_INFINITY for limit in limits):
        return None
    end = max(text.rfind("\n}", 0, end), 0)
    found = (_TOP_OP.search(text, end * part // count, end) for part in range(count))
    cuts = sorted({cut.start() for cut in found if cut})
    if len(cuts) < 2 or any(word in text for word in _NOT_IN_PARTS):
        return None
    # Line breaks stand for what a text leaves out, so that each op keeps its line.
    spans = list(pairwise([*cuts, end]))
    lines = list(accumulate(text.count("\n", *span) for span in [(0, cuts[0]), *spans]))
    place = "\n" * (lines[-1] - lines[0]) + f'"{_PLACE}"() : () -> ()'
    frame = text[: cuts[0]] + place + text[end:]
    (whole,) = _parse_at_once([bytearray(frame.encode())], name, context)
    places = find(whole, _PLACE) if whole else []
    if len(places) != 1 or not is_a(places[0].parent, "builtin.module"):
        return None
    texts = [
        _part(aliases + _OPENER + "\n" * line, text, *span)
        for line, span in zip(lines, spans, strict=False)
    ]
    runs = [_ops_in_holder(part) if part else [] for part in _parse_at_once(texts, name, context)]
    return whole if all(runs) and _fill(places[0], runs) else None


def _part(head: str, text: str, start: int, end: int) -> bytearray:
    data = bytearray(head.encode())
    # In small slices, so that the text is copied only once.
    for at in range(start, end, _SLICE):
        data += text[at : min(at + _SLICE, end)].encode()
    data += _CLOSER.encode()
    return data


def _parse_at_once(
    texts: list[bytearray], name: str, context: Context
) -> list[ir.Operation | None]:
    roots = [0] * len(texts)

    def parse(index: int) -> None:
        roots[index] = bindings.parse(texts[index], name, context)

    with ExitStack() as stack, suppress(RuntimeError):  # If a thread cannot be started.
        stack.enter_context(bindings.ignoring_diagnostics(context))
        context.enable_multithreading(True)
        stack.callback(context.enable_multithreading, False)
        for index in range(1, len(texts)):
            (thread := Thread(target=parse, args=[index])).start()
            stack.callback(thread.join)
        parse(0)
    return [context.own(root) if root else None for root in roots]


def _ops_in_holder(part: ir.Operation) -> list[ir.Operation]:
    """Empty if the text has ended the holder's block."""
    if part.name != "func.func" or len(part.regions[0].blocks) != 1:
        return []
    holder, *others = bindings.ops_of_block(part.regions[0].blocks[0])
    if len(others) != 1 or [len(region.blocks) for region in holder.regions] != [1, 0]:
        return []
    return bindings.ops_of_block(holder.regions[0].blocks[0])


def _fill(place: ir.Operation, runs: list[list[ir.Operation]]) -> bool:
    """Put the ops in their place. False if they might have been read otherwise there."""
    for run in runs:
        for op in run:
            op.move_before(place)
    block = place.block
    place.erase()
    # The name of a value in the module could clash with one in another part.
    return not any(len(op.results) for op in bindings.ops_of_block(block))
