"""OpenACC's directives, compute constructs and loops."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from flang_passes.dialects.acc import COMPUTE_CONSTRUCTS
from flang_passes.ir.traversal import defining_op, enclosing, find
from flang_passes.verifier.checks import context, signature
from flang_passes.verifier.checks.subject import Subject

LOOPS = (
    *("acc.loop", "fir.do_loop", "fir.iterate_while", "fir.do_concurrent.loop", "cuf.kernel"),
    *("scf.for", "scf.forall", "scf.parallel", "scf.while", "affine.for", "affine.parallel"),
)


def _data_ops(names: str) -> tuple[str, ...]:
    return ("acc.map_info", *(f"acc.{name}" for name in names.split()))


_ANY_DATA = (
    _data_ops("attach copyin create deviceptr getdeviceptr nocreate present"),
    "expect data entry/exit operation or acc.getdeviceptr as defining op",
)
_DECLARED = (
    _data_ops("copyin create deviceptr getdeviceptr present declare_device_resident declare_link"),
    "expect valid declare data entry operation or acc.getdeviceptr as defining op",
)
_ENTRY = "expect data entry operation as defining op"
# The ops that a directive's data operands may come from, and what is said if they do not.
_SOURCES = {
    **dict.fromkeys((*COMPUTE_CONSTRUCTS, "acc.data"), _ANY_DATA),
    **dict.fromkeys(("acc.declare", "acc.declare_enter", "acc.declare_exit"), _DECLARED),
    "acc.enter_data": (_data_ops("attach copyin create"), _ENTRY),
    "acc.host_data": (_data_ops("use_device"), _ENTRY),
    "acc.update": (_data_ops("update_device getdeviceptr"), _ANY_DATA[1]),
}
# What is said of a directive without data operands.
_EMPTY = {
    "acc.data": "at least one operand or the default attribute must appear on the data operation",
    "acc.declare": "at least one operand must appear on the declare operation",
    "acc.declare_enter": "at least one operand must appear on the declare operation",
    "acc.declare_exit": "at least one operand must appear on the declare operation",
    "acc.enter_data": "at least one operand must be present in dataOperands on the enter data "
    "operation",
    "acc.exit_data": "at least one operand must be present in dataOperands on the exit data "
    "operation",
    "acc.host_data": "at least one operand must appear on the host_data operation",
    "acc.update": "at least one value must be present in dataOperands",
}


@signature(*_EMPTY)
def has_data(op: Subject) -> None:
    if op.name in ("acc.data", "acc.declare_exit"):
        found = len(op.operands) or op.has("defaultAttr")
    else:
        found = op.count("dataClauseOperands")
    op.require(found, _EMPTY[op.name], prefix=False)


@context(*_SOURCES)
def data_operands(op: Subject) -> None:
    names, problem = _SOURCES[op.name]
    for value in op.values("dataClauseOperands"):
        if defining_op(value, *names) is None:
            op.fail(problem, prefix=False)


@context("acc.parallel", "acc.serial", "acc.loop")
def private_operands(op: Subject) -> None:
    for clause in "private", "firstprivate", "reduction":
        values = op.values(f"{clause}Operands")
        for value in values:
            if defining_op(value, f"acc.{clause}") is None:
                op.fail(f"expected {clause} as defining op")
        if len(set(values)) < len(values):
            op.fail(f"{clause} operand appears more than once")


def _check_one_each(op: Subject, group: str, keyword: str) -> None:
    """A clause with one value for each device type."""
    if op.count(group) not in (0, len(op.listed(f"{group}DeviceType"))):
        op.fail(f"{keyword} operands count must match {keyword} device_type count")


def _check_segments(op: Subject, group: str, keyword: str) -> None:
    """A clause with a list of values for each device type."""
    segments, devices = op.listed(f"{group}Segments"), op.get(f"{group}DeviceType")
    count = op.count(group)
    if sum(segments) != count or min(segments, default=0) < 0 or (count and devices is None):
        op.fail(f"{keyword} operand count does not match count in segments")
    if devices is not None and len(devices) != len(segments):
        op.fail(f"{keyword} segment count does not match device_type count")


@signature("acc.parallel", "acc.kernels")
def launch_sizes(op: Subject) -> None:
    op.refuse(
        max(op.listed("numGangsSegments"), default=0) > 3,
        "num_gangs expects a maximum of 3 values per segment",
    )
    _check_segments(op, "numGangs", "num_gangs")
    _check_one_each(op, "numWorkers", "num_workers")
    _check_one_each(op, "vectorLength", "vector_length")


@signature(*COMPUTE_CONSTRUCTS, "acc.update")
def queues(op: Subject) -> None:
    _check_segments(op, "waitOperands", "wait")
    _check_one_each(op, "asyncOperands", "async")


@signature(*COMPUTE_CONSTRUCTS, "acc.update", "acc.data")
def bare_queues(op: Subject) -> None:
    for clause, problem in (
        ("async", "asyncOnly attribute cannot appear with asyncOperand"),
        ("wait", "wait attribute cannot appear with waitOperands"),
    ):
        both = {*op.listed(f"{clause}Only")} & {*op.listed(f"{clause}OperandsDeviceType")}
        op.refuse(both - {"radeon"}, problem, prefix=False)  # Upstream skips the last device type.


@signature("acc.enter_data", "acc.exit_data", "acc.wait")
def single_queue(op: Subject) -> None:
    op.refuse(
        op.has("async") and op.count("asyncOperand"),
        "async attribute cannot appear with asyncOperand",
        prefix=False,
    )
    op.refuse(
        op.name != "acc.wait" and op.has("wait") and op.count("waitOperands"),
        "wait attribute cannot appear with waitOperands",
        prefix=False,
    )
    op.refuse(
        op.count("waitDevnum") and not op.count("waitOperands"),
        "wait_devnum cannot appear without waitOperands",
        prefix=False,
    )


@context("acc.init", "acc.shutdown", "acc.set")
def on_host(op: Subject) -> None:
    inside = enclosing(op.operation, *COMPUTE_CONSTRUCTS, "acc.loop") is not None
    op.refuse(inside, "cannot be nested in a compute operation")


@signature("acc.set")
def sets_something(op: Subject) -> None:
    op.require(
        op.has("device_type") or op.count("defaultAsync") or op.count("deviceNum"),
        "at least one default_async, device_num, or device_type operand must appear",
    )


@signature("acc.routine")
def routine(op: Subject) -> None:
    levels = Counter({*op.listed("gang"), *op.listed("gangDimDeviceType")})
    for level in "worker", "vector", "seq":
        levels.update({*op.listed(level)})
    problem = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time"
    general = levels.pop("none", 0)
    op.refuse(general > 1, problem, prefix=False)
    for device, count in sorted(levels.items()):
        if count + general > 1 and device != "radeon":  # Upstream skips the last device type.
            op.fail(f"{problem} for device_type `{device}`", prefix=False)


@signature("acc.loop")
def loop_bounds(op: Subject) -> None:
    if not (count := op.count("upperbound")):
        return
    for group, what in ("step", "steps"), ("lowerbound", "lowerbounds"):
        if op.count(group) != count:
            problem = f"number of upperbounds expected to be the same as number of {what}"
            op.fail(problem, prefix=False)
    op.refuse(
        op.has("inclusiveUpperbound") and len(op.get("inclusiveUpperbound")) != count,
        "inclusiveUpperbound size is expected to be the same as upperbound size",
        prefix=False,
    )


@signature("acc.loop")
def loop_clauses(op: Subject) -> None:
    if op.has("collapse"):
        op.require(
            op.has("collapseDeviceType"),
            "collapse device_type attr must be define when collapse attr is present",
        )
        op.require(
            len(op.get("collapse")) == len(op.get("collapseDeviceType")),
            "collapse attribute count must match collapse device_type count",
        )
    if count := op.count("gangOperands"):
        op.require(
            op.has("gangOperandsArgType"),
            "gangOperandsArgType attribute must be defined when gang operands are present",
        )
        op.require(
            len(op.get("gangOperandsArgType")) == count,
            "gangOperandsArgType attribute count must match gangOperands count",
        )
    levels = ("gang", "worker", "vector", "workerNumOperandsDeviceType", "vectorOperandsDeviceType")
    for name in ("collapseDeviceType", *levels):
        for device, times in Counter(op.listed(name)).items():
            op.refuse(times > 1, f"duplicate device_type `{device}` found in {name} attribute")
    _check_segments(op, "gangOperands", "gang")
    _check_one_each(op, "workerNumOperands", "worker")
    _check_one_each(op, "vectorOperands", "vector")
    _check_segments(op, "tileOperands", "tile")
    modes = [device for name in ("auto_", "independent", "seq") for device in op.listed(name)]
    op.refuse(
        len(set(modes)) < len(modes),
        "only one of auto, independent, seq can be present at the same time",
        prefix=False,
    )
    op.require(
        "none" in modes, "at least one of auto, independent, seq must be present", prefix=False
    )
    parallel = {
        device for name in (*levels, "gangOperandsDeviceType") for device in op.listed(name)
    }
    op.refuse(
        parallel.intersection(op.listed("seq")),
        "gang, worker or vector cannot appear with seq",
        prefix=False,
    )


@context("acc.loop")
def loop_body(op: Subject) -> None:
    op.require(op.blocks(), "expected non-empty body.", prefix=False)
    if op.arguments():
        problem = "unstructured acc.loop must not have induction variables"
        op.refuse(op.has("unstructured"), problem, prefix=False)
    elif not op.has("unstructured"):
        _check_contained_loops(op)


def _check_contained_loops(op: Subject) -> None:
    """A loop without induction variables stands for a nest of other loops inside it."""
    counts = dict(zip(op.listed("collapseDeviceType"), op.listed("collapse"), strict=False))
    depth = max([counts.get("none", 1), *counts.values()])
    nest = find(op.operation, *LOOPS)[: depth + 1]
    for outer, inner in pairwise(nest):
        if (parent := enclosing(inner, *LOOPS)) is None or parent != outer:
            op.fail("found sibling loops inside container-like acc.loop", prefix=False)
    op.refuse(
        len(nest) <= depth,
        "failed to find enough loop-like operations inside container-like acc.loop",
        prefix=False,
    )
