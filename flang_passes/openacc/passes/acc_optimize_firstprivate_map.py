"""The pass `acc-optimize-firstprivate-map`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import acc, arith, fir, fortran, func, hlfir, types
from flang_passes import OFFLOAD_REGIONS, Builder, Pass, Report, Value
from flang_passes import ancestor_in, ancestors, defining_op, enclosing, erase, find, has_uses, is_a
from flang_passes import is_defined_inside, move_before, replace, replace_uses, type_of, users

_REGIONS = (*OFFLOAD_REGIONS, "acc.compute_region")
# What can be asked of a descriptor that has no address.
_INQUIRIES = frozenset(
    "fir.box_dims fir.box_rank fir.box_elesize fir.box_typecode fir.box_isalloc fir.box_isptr"
    " fir.box_isarray fir.is_assumed_size fir.is_contiguous_box fir.box_total_elements".split()
)


@dataclass(frozen=True)
class AccOptimizeFirstprivateMap(Pass):
    """Read firstprivate scalars and array bounds on the host, so that they need no mapping."""

    name = "acc-optimize-firstprivate-map"

    rebuild_descriptors: bool = True
    """Pass an array's bounds as values too. That takes `fir.create_box`, which LLVM 22 lacks."""

    def run(self, function: func.Func, report: Report) -> None:
        for mapping in find(function, acc.FirstprivateMap):
            reason = self._optimize(mapping)
            subject = fir.describe(mapping.result) if report.wants_remarks else ""
            if reason is None:
                report.passed(mapping, f"{subject} needs no mapping")
                report.count("mappings removed")
                replace(mapping, mapping.var)
            else:
                report.missed(mapping, f"{subject} stays mapped: {reason}")

    def _optimize(self, mapping: acc.FirstprivateMap) -> str | None:
        """Why the mapping is still needed, or None if its variable will do."""
        variable = mapping.var
        if (region := enclosing(mapping, *_REGIONS)) is not None:
            if defining_op(variable, acc.DataEntry) or is_defined_inside(variable, region):
                return None
            if has_uses(mapping.result):
                if any(is_defined_inside(value, region) for value in mapping.operands):
                    return "its bounds are computed on the device"
                move_before(mapping, region)
        if not has_uses(mapping.result):
            return None
        is_optional = _may_be_optional(variable)
        if is_optional and not _is_known_present(mapping):
            return "it may be absent"
        type = type_of(variable)
        held = types.pointee(type) if type.name == "!fir.ref" else types.NONE
        if types.is_trivial(held):
            return _load_on_host(mapping, folds_presence=is_optional)
        if self.rebuild_descriptors and _is_plain_array(held):
            return _read_bounds_on_host(mapping)
        return "it is not a number or a logical"


def _may_be_optional(variable: Value) -> bool:
    origin = defining_op(fir.original_def(variable, strip_declare=False))
    if is_a(origin, fir.AnyDeclare, hlfir.Designate, hlfir.Associate):
        declare = fir.AnyDeclare.of(origin)
        return declare is not None and "optional" in (declare.fortran_attrs or ())
    return not is_a(origin, fir.Alloca, fir.Allocmem)


def _is_known_present(mapping: acc.FirstprivateMap) -> bool:
    variable = fir.original_def(mapping.var)
    for branch in filter(None, map(fir.If.of, ancestors(mapping))):
        test = defining_op(branch.condition, fir.IsPresent)
        is_in_then = ancestor_in(branch.then_region, mapping) is not None
        if test is not None and is_in_then and fir.original_def(test.val) == variable:
            return True
    return False


def _load_on_host(mapping: acc.FirstprivateMap, *, folds_presence: bool) -> str | None:
    loads = users(mapping.result, fir.Load)
    tests = users(mapping.result, fir.IsPresent) if folds_presence else []
    if len(loads) + len(tests) != len(users(mapping.result)):
        return "its address is used"
    for test in tests:
        replace(test, arith.constant(Builder.before(test), True, types.I1))
    for load in loads:
        load.memref = mapping.var
        move_before(load, mapping)
    return None


def _is_plain_array(box: types.Type) -> bool:
    """Whether a descriptor says no more than an address, bounds and strides."""
    array = types.unwrap_ref(box)
    if box.name != "!fir.box" or not isinstance(array, types.Array) or array.shape is None:
        return False
    return not types.has_dynamic_size(array.element)


def _read_bounds_on_host(mapping: acc.FirstprivateMap) -> str | None:
    loads = users(mapping.result, fir.Load)
    regions = {enclosing(load, *_REGIONS) for load in loads}
    region = regions.pop() if len(regions) == 1 else None
    if region is None or len(loads) != len(users(mapping.result)):
        return "its address is used"
    used = [load for load in loads if has_uses(load.result)]
    erase(*set(loads) - set(used))
    if used:
        host = Builder.before(region, mapping.location)
        lowers, extents, strides = zip(
            *fortran.dimensions_of(host, fir.load(host, mapping.var)), strict=True
        )
        for load in used:
            _rebuild(load, {"lbounds": lowers, "extents": extents, "strides": strides})
    return "the address of its data is needed" if has_uses(mapping.result) else None


def _rebuild(load: fir.Load, dimensions: dict[str, tuple[Value, ...]]) -> None:
    builder, box, readers = Builder.after(load), load.result, users(load.result)
    needs_address = any(reader.name not in _INQUIRIES for reader in readers)
    if needs_address:
        address = fortran.address_in(builder, box)
    else:
        type = type_of(box)
        assert isinstance(type, types.Box)
        address = fir.ZeroBits.create(builder, result_type=types.address_type(type)).result
    rebuilt = builder.create(
        "fir.create_box", {"memref": address, **dimensions}, results=[box.type]
    )
    replace_uses(box, rebuilt.result, within=readers)
    if not needs_address:
        erase(load)
