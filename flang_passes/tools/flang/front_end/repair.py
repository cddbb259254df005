"""Rewrites a source and lowers it, until Flang takes it or no workaround is left."""

from __future__ import annotations

import os
from pathlib import Path

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.children import Child
from flang_passes.tools.flang.failure import check_status
from flang_passes.tools.flang.front_end import failures, guard, rewriting
from flang_passes.tools.flang.front_end.fortran import nesting, text
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.lowering import Lowering, Outcome
from flang_passes.tools.flang.front_end.module_files import ModuleFiles
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds import kernel_loops, other_files
from flang_passes.tools.flang.jobs import Job


def lower_with_workarounds(
    job: Job, folder: Path, original: Child, preprocessor: Child, device_type: str
) -> tuple[Job, list[str]]:
    """Gives the job that made the IR, and the flags of `fir-opt-py` that finish the workarounds."""
    if preprocessor.wait():
        return _finish(Outcome.of(job, original)), []
    doubled = "-fbackslash" not in job.command
    source = nesting.nest(text.read(preprocessor.output(), doubled_backslashes=doubled))
    lowering, modules = Lowering(job, folder), ModuleFiles(source, job)
    inquiry = Inquiry(source, lowering.ir_of)

    as_written = lowered = _texts(source)
    if any(source.directives()):
        rewriting.before_lowering(source, modules, inquiry, device_type)
    kernel_loops.expand_concurrent_loops(source)
    if _texts(source) == as_written:
        outcome = Outcome.of(job, original)
    else:
        original.stop()
        outcome, lowered = lowering.lower(source.walk()), _texts(source)
    while outcome.status:
        rewriting.after_failure(outcome, source, modules, inquiry, device_type)
        if _texts(source) == lowered:
            break
        outcome, lowered = lowering.lower(source.walk()), _texts(source)
    if outcome.is_flangs_bug:
        raise failures.explain(outcome, source, lowering)
    job = _finish(outcome)

    ir = Path(job.output or "").read_bytes()
    guard.check_statements_are_lowered(source, ir, lowering)
    declared = [
        f"{each.ir_name}:{each.clause}"
        for each in other_files.declared_variables(modules)
        if os.fsencode(each.ir_name.removeprefix("*") + '"') in ir
    ]
    if lowered == as_written and not declared:
        return job, []
    option = f"=declared={','.join(declared)}" if declared else ""
    return job, [f"--acc-restore-source{option}"]


def _texts(source: Statement) -> list[str]:
    return [statement.text for statement in source.walk()]


def _finish(outcome: Outcome) -> Job:
    jobs.show(outcome.messages)
    check_status("flang", outcome.status)
    return outcome.job
