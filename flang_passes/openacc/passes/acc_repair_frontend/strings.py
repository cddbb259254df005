"""Character variables of unknown length, which Flang hands to a construct as `!fir.boxchar`."""

from __future__ import annotations

from flang_passes import Builder, acc, fir, live_ins, replace_uses, type_of, types


def pass_strings_by_descriptor(construct: acc.ComputeConstruct) -> None:
    """No data clause can map a `!fir.boxchar`, so give the construct a descriptor for each."""
    for string, users in live_ins(construct).items():
        type = type_of(string)
        if not isinstance(type, types.Numbered) or type.name != "!fir.boxchar":
            continue
        data = types.Character(type.number, None)
        reference, outside = types.reference_to(data), Builder.before(construct)
        parts = fir.Unboxchar.create(outside, string)
        address, length = parts.results
        box = fir.Embox.create(
            outside, address, typeparams=[length], result_type=types.Box("!fir.box", data)
        )
        inside = Builder.at_start(construct.entry_block, construct.location)
        mapped = fir.BoxAddr.create(inside, box.result, result_type=reference).result
        rebuilt = fir.Emboxchar.create(inside, mapped, length, result_type=type)
        replace_uses(string, rebuilt.result, within=users)
