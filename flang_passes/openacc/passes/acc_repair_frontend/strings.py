"""Character variables of unknown length, which Flang hands to a construct as `!fir.boxchar`."""

from __future__ import annotations

from flang_passes import Builder, acc, fir, live_ins, replace_uses, type_of, types


def pass_strings_by_descriptor(construct: acc.ComputeConstruct) -> None:
    """No data clause can map a `!fir.boxchar`, so give the construct a descriptor for each."""
    for string, users in live_ins(construct).items():
        if not types.is_boxchar(type := type_of(string)):
            continue
        outside = Builder.before(construct)
        address, length = fir.Unboxchar.create(outside, string).results
        box = fir.Embox.create(outside, address, typeparams=[length])
        inside = Builder.at_start(construct.entry_block, construct.location)
        mapped = fir.BoxAddr.create(inside, box.result).result
        rebuilt = fir.Emboxchar.create(inside, mapped, length, result_type=type)
        replace_uses(string, rebuilt.result, within=users)
