"""`__ldcg`, `__stwt` and the like, which Flang leaves as calls where the data is one number."""

from __future__ import annotations

import re

from flang_passes import Builder, erase, find, fir, gpu, llvm, replace, types

_LOAD = re.compile(r"__ld(ca|cg|cs|lu|cv)_[ir][48]")
_STORE = re.compile(r"__st(wb|cg|cs|wt)_[ir][48]")
_PAST_THE_CACHE = ("cg", "cv", "wt")
"""Programs rely on these to see another block's stores. The others are only hints."""


def lower(code: gpu.Module) -> None:
    for call in find(code, fir.Call):
        name, builder = fir.callee_name(call) or "", Builder.before(call)
        if (hint := _LOAD.fullmatch(name) or _STORE.fullmatch(name)) is None:
            continue
        address = fir.convert(builder, call.args[0], types.LLVM_PTR)
        is_volatile = hint[1] in _PAST_THE_CACHE
        if call.results:
            type = call.result.type
            load = llvm.Load.create(builder, address, volatile_=is_volatile, result_type=type)
            replace(call, load.result)
        else:
            llvm.Store.create(builder, call.args[1], address, volatile_=is_volatile)
            erase(call)
