"""What the lowered code uses at run time: OpenMP's threads and locks, and the current gang."""

from __future__ import annotations

from typing import NamedTuple

from flang_passes import fir, fortran, llvm, omp, types
from flang_passes import Builder, Value
from flang_passes import declare_function, nearest_table, owner_of, symbols


class Gang(NamedTuple):
    """The gang that runs some code."""

    number: fortran.Term
    """From 0."""
    total: fortran.Term


ONLY_GANG = Gang(number=0, total=1)

# A gang routine may be in another file, or be called by the host or by threads of the user's own.
# So its caller tells it the gang in these variables, which are `ONLY_GANG` at all other times.
_GANG_VARIABLES = ("__acc_host_gang_number", "__acc_host_gang_total")


def open_team(builder: Builder, most: fortran.Term | None = None) -> tuple[Builder, Gang]:
    """A new `omp.parallel`. Gives a builder in it, and its thread as a gang."""
    threads = []
    if most is not None:
        math = fortran.Arithmetic(builder)
        fewest = math.minimum(most, _ask_openmp(builder, "omp_get_max_threads"))
        threads = [fir.convert(builder, math.value(fewest), types.I32)]
    inside = _open_region(omp.Parallel.create(builder, num_threads=threads))
    names = "omp_get_thread_num", "omp_get_num_threads"
    return inside, Gang(*(_ask_openmp(inside, name) for name in names))


def open_critical(builder: Builder, name: str) -> Builder:
    """A new `omp.critical`. The lock has a name, since the user may hold the unnamed one."""
    user = owner_of(builder.block)
    if symbols(user).lookup(user, name) is None:
        omp.CriticalDeclare.create(_at_start_of_module(builder), sym_name=name)
    return _open_region(omp.Critical.create(builder, name_=name))


def announce_gang(builder: Builder, gang: Gang) -> None:
    for address, term in zip(_gang_addresses(builder), gang, strict=True):
        value = fir.convert(builder, fortran.Arithmetic(builder).value(term), types.I64)
        llvm.Store.create(builder, value, address)


def announced_gang(builder: Builder) -> Gang:
    math = fortran.Arithmetic(builder)
    loads = (
        llvm.Load.create(builder, at, result_type=types.I64) for at in _gang_addresses(builder)
    )
    return Gang(*(math.value(load.result) for load in loads))


def _gang_addresses(builder: Builder) -> list[Value]:
    user = owner_of(builder.block)
    for name, initial in zip(_GANG_VARIABLES, ONLY_GANG, strict=True):
        if symbols(user).lookup(user, name) is None:
            llvm.MlirGlobal.create(
                _at_start_of_module(builder),
                sym_name=name,
                global_type=types.I64,
                value=initial,
                linkage="linkonce",
                thread_local_=True,
            )
    return [llvm.MlirAddressof.create(builder, global_name=name).result for name in _GANG_VARIABLES]


def _ask_openmp(builder: Builder, name: str) -> Value:
    declare_function(owner_of(builder.block), name, results=[types.I32])
    return fortran.Arithmetic(builder).value(fir.call(builder, name, results=[types.I32]).result)


def _open_region(op: omp.Parallel | omp.Critical) -> Builder:
    return Builder.before(omp.Terminator.create(Builder.in_new_block(op.region)))


def _at_start_of_module(builder: Builder) -> Builder:
    module = nearest_table(owner_of(builder.block))
    assert module is not None
    return Builder.at_start(module.regions[0].blocks[0], builder.location)
