"""Character variables of unknown length, which Flang hands to a construct as `!fir.boxchar`."""

from __future__ import annotations

from flang_passes.analysis.live_ins import live_ins
from flang_passes.dialects import acc, fir, types
from flang_passes.dialects.ods.build import Builder
from flang_passes.dialects.ods.type_parser import type_of
from flang_passes.ir.editing import replace_uses


def pass_strings_by_descriptor(construct: acc.ComputeConstruct) -> None:
    """No data clause can map a `!fir.boxchar`, so give the construct a descriptor for each."""
    for string, users in live_ins(construct).items():
        type = type_of(string)
        if not isinstance(type, types.Numbered) or type.name != "!fir.boxchar":
            continue
        data = types.Character(type.number, None)
        reference, outside = types.reference_to(data), Builder.before(construct)
        parts = fir.Unboxchar.create(outside, string, result_types=[reference, types.INDEX])
        address, length = parts.results
        box = fir.Embox.create(
            outside, address, typeparams=[length], result_type=types.Box("!fir.box", data)
        )
        inside = Builder.at_start(construct.entry_block, construct.location)
        mapped = fir.BoxAddr.create(inside, box.result, result_type=reference).result
        rebuilt = fir.Emboxchar.create(inside, mapped, length, result_type=type)
        replace_uses(string, rebuilt.result, within=users)
