"""The ops of multi-image Fortran."""

from __future__ import annotations

from flang_passes.dialects.ods.constraints import (
    element_of,
    is_integer,
    is_numerical,
    is_polymorphic,
    rank_of,
)
from flang_passes.dialects.types import Array, Box, unwrap_ref
from flang_passes.verifier.checks import signature
from flang_passes.verifier.checks.subject import Subject


@signature("mif.num_images")
def num_images(op: Subject) -> None:
    op.refuse(
        op.count("team") and op.count("team_number"),
        "team and team_number must not be provided at the same time",
    )


@signature("mif.this_image")
def this_image(op: Subject) -> None:
    op.refuse(
        op.count("dim") and not op.count("coarray"),
        "`dim` must be provied at the same time as the `coarray` argument.",
    )


@signature("mif.sync_images")
def sync_images(op: Subject) -> None:
    if not isinstance(images := op.optional_type("image_set"), Box):
        return
    if isinstance(array := unwrap_ref(images), Array):
        op.require(rank_of(array) <= 1, "`image_set` must be a boxed integer expression of rank 1.")
        op.require(is_integer(array.element), "`image_set` must be a boxed array of integer.")
    else:
        op.require(is_integer(array), "`image_set` must be a boxed scalar integer expression.")


@signature("mif.co_broadcast")
def broadcast(op: Subject) -> None:
    op.refuse(is_polymorphic(op.type("a")), "`A` cannot be polymorphic.")


@signature("mif.co_max", "mif.co_min")
def extremum(op: Subject) -> None:
    element = element_of(op.type("a"))
    op.require(
        is_integer(element) or element.name in ("float", "!fir.char"),
        "`A` shall be of type integer, real or character.",
    )


@signature("mif.co_sum")
def total(op: Subject) -> None:
    op.require(is_numerical(element_of(op.type("a"))), "`A` shall be of numeric type.")
