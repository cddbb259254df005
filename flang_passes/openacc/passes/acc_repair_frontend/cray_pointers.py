"""Cray pointees. Flang keeps a descriptor for each, and sets it again before every use."""

from __future__ import annotations

from flang_passes import acc, fir, fortran
from flang_passes import Builder
from flang_passes import defining_op, find, live_ins, replace_uses, users


def copy_pointee_descriptors(outermost: acc.PrivatizingConstruct) -> None:
    """Give each gang and iteration its own descriptor, or they would overwrite each other's."""
    for construct in find(outermost, acc.PrivatizingConstruct, post_order=True):
        for value, its_users in live_ins(construct).items():
            declare = defining_op(value, fir.AnyDeclare)
            if declare is None or "cray_pointee" not in (declare.fortran_attrs or ()):
                continue
            # Only the runtime's call, through a convert, writes it.
            if set(its_users).isdisjoint(op.operation for op in users(value, fir.Convert)):
                continue
            builder = Builder.at_start(construct.entry_block, construct.location)
            replace_uses(value, fortran.spill(builder, fir.load(builder, value)), within=its_users)
