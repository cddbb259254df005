"""The coarrays that `mif` has gained since LLVM 22."""

from __future__ import annotations

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import Change, effects

_SIGNATURE = "{} ':' signature(OPERANDS RESULTS)"
_STATUS = {"stat": "AnyReferenceLike?", "errmsg": "AnyRefOrBoxType?"}
_STATUS_FORMAT = f"[ 'stat' stat! ] [ 'errmsg' errmsg! ] {_SIGNATURE}"
_STATUS_EFFECTS = effects("write", "stat") + effects("write", "errmsg")
_TEAM = {"team": "AnyRefOrBoxType?"}


def mif(table: Table) -> None:
    table["constraints"] |= {
        "AnyType": {"summary": "any type", "tests": ["any"]},
        "Reference": {"summary": "Reference to an entity type", "tests": ["!fir.ref"]},
    }
    _storage(Change(table, "mif-coarrays"))
    _queries(Change(table, "mif-queries"))
    # With a coarray and without `dim`, the result is an array.
    this_image = table["ops"]["mif.this_image"]
    this_image["operands"]["coarray"] = "AnyType?"
    this_image["results"]["res"] = "AnyType"


def _storage(change: Change) -> None:
    change.op(
        "mif.alloc_coarray",
        operands={
            "box": "Reference",
            "lcobounds": "fir_BoxType",
            "ucobounds": "fir_BoxType",
            **_STATUS,
        },
        attributes={"uniq_name": {"kind": "string"}},
        traits=["segments"],
        effects=effects("allocate") + effects("read write", "box") + _STATUS_EFFECTS,
        format=f"box 'lcobounds' lcobounds 'ucobounds' ucobounds {_STATUS_FORMAT}",
    )
    change.op(
        "mif.dealloc_coarray",
        operands={"coarray": "Reference", **_STATUS},
        traits=["segments"],
        effects=effects("free") + effects("free", "coarray") + _STATUS_EFFECTS,
        format=f"coarray {_STATUS_FORMAT}",
    )
    element = {"coarray": "AnyRefOrBoxType", "cosubscripts": "AnyIntegerType*"}
    element_format = "coarray [ '[' cosubscripts! ']' ]"
    change.op(
        "mif.get_coarray",
        operands={**element, "dest": "AnyRefOrBoxType", **_STATUS},
        traits=["segments"],
        effects=effects("read", "coarray") + effects("write", "dest") + _STATUS_EFFECTS,
        format=f"'from' {element_format} 'to' dest {_STATUS_FORMAT}",
    )
    change.op(
        "mif.put_coarray",
        operands={**element, "src": "AnyRefOrBoxType", "notify": "AnyRefOrBoxType?", **_STATUS},
        traits=["segments"],
        effects=effects("write", "coarray") + effects("read", "src") + _STATUS_EFFECTS,
        format=f"'from' src 'to' {element_format} [ 'notify' notify! ] {_STATUS_FORMAT}",
    )


def _queries(change: Change) -> None:
    change.op(
        "mif.image_index",
        operands={
            "coarray": "AnyType",
            "sub": "fir_BoxType",
            **_TEAM,
            "team_number": "AnyInteger?",
        },
        results={"res": "I32"},
        traits=["segments"],
        format="'coarray' coarray 'sub' sub [ 'team' team! ] [ 'team_number' team_number! ] "
        + _SIGNATURE,
    )
    change.op(
        "mif.image_status",
        operands={"image": "AnyIntegerType", **_TEAM},
        results={"res": "AnyInteger"},
        format=f"image [ 'team' team! ] {_SIGNATURE}",
    )
    for name in "mif.lcobound", "mif.ucobound":
        change.op(
            name,
            operands={"coarray": "AnyType", "dim": "AnyInteger"},
            results={"res": "AnyInteger"},
            traits=["no-effect"],
            format=f"'coarray' coarray 'dim' dim {_SIGNATURE}",
        )
    change.op(
        "mif.coshape",
        operands={"coarray": "AnyType"},
        results={"res": "fir_BoxType"},
        traits=["no-effect"],
        format=f"'coarray' coarray {_SIGNATURE}",
    )
