"""The pass `acc-legalize-serial`."""

from __future__ import annotations

from dataclasses import dataclass

from flang_passes import acc, arith, func
from flang_passes import Pass, Report, Rewriter
from flang_passes import apply_greedily, move_blocks, operand_groups, pattern


@dataclass(frozen=True)
class AccLegalizeSerial(Pass):
    """Turn `acc.serial` into `acc.parallel` with one gang, one worker and one vector lane."""

    name = "acc-legalize-serial"

    def run(self, function: func.Func, report: Report) -> None:
        apply_greedily(function, [serial_to_parallel], report)


@pattern
def serial_to_parallel(serial: acc.Serial, rewriter: Rewriter) -> None:
    one = arith.constant(rewriter, 1, "i32")
    sizes = {"numGangs": [one], "numWorkers": [one], "vectorLength": [one]}
    clauses = operand_groups(serial) | sizes
    attributes = {name: serial.attributes.get(name) for name in serial.spec.attributes}
    parallel = acc.Parallel(rewriter.create("acc.parallel", clauses, attributes=attributes))
    parallel.num_gangs_segments = [1]
    parallel.num_gangs_device_type = ["none"]
    parallel.num_workers_device_type = ["none"]
    parallel.vector_length_device_type = ["none"]
    move_blocks(serial.region, parallel.region)
    rewriter.report.passed(serial, "serial construct made parallel, with one gang, worker and lane")
    rewriter.report.count("serial constructs legalized")
    rewriter.erase(serial)
