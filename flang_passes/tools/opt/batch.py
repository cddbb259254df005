"""`--output-dir`: many files in one run."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable

from flang_passes.ir.errors import Diagnostic, Error
from flang_passes.tools import files, streams
from flang_passes.tools.opt import workers
from flang_passes.tools.opt.console import Console
from flang_passes.tools.opt.job import Job
from flang_passes.tools.opt.session import free_last_module
from flang_passes.tools.opt.workers import Outcome, Worker


def run(job: Job, console: Console, run_file: Callable[[Job, Console], int]) -> int:
    """The exit status. Files are worked on in child processes, so a crash costs only its file."""
    settings = job.settings
    assert settings.output_dir
    jobs = [_job_for(path, job) for path in settings.inputs]
    _check_names(jobs)
    files.make_folder(settings.output_dir)

    def work(index: int) -> int:
        free_last_module()
        console.forget_sources()
        return run_file(jobs[index], console)

    waiting = deque(range(len(jobs)))
    busy: dict[Worker, int] = {}
    finished: dict[int, Outcome] = {}
    shown, failed = 0, []
    console.stage(f"0 of {len(jobs)} files")
    console.watch(quiet_seconds=0)
    idle: list[Worker] = []
    while shown < len(jobs):
        while waiting and len(busy) < settings.jobs:
            worker = idle.pop() if idle else Worker(work)
            busy[worker] = waiting.popleft()
            worker.send(busy[worker])
        workers.wait(busy)
        for worker in list(busy):
            if outcome := worker.outcome():
                finished[busy.pop(worker)] = outcome
                if outcome.death or not waiting:
                    worker.close()
                else:
                    idle.append(worker)
        while shown in finished:
            if not _show(finished.pop(shown), jobs[shown], console):
                failed.append(jobs[shown].name)
            shown += 1
        console.stage(f"{shown + len(finished)} of {len(jobs)} files")
    if failed and len(jobs) > 1:
        names = ", ".join(failed)
        console.emit(Diagnostic("note", f"{len(failed)} of {len(jobs)} files failed: {names}"))
    return 1 if failed else 0


def _job_for(path: str, job: Job) -> Job:
    if path == files.STANDARD_STREAM:
        raise Error("'--output-dir' needs input files, after which it names the results")
    name, tree = os.path.basename(path.rstrip("/")), job.settings.mlir_print_ir_tree_dir
    output = os.path.join(job.settings.output_dir or "", name)
    return job.changed(
        input=path, output=output, mlir_print_ir_tree_dir=tree and os.path.join(tree, name)
    )


def _check_names(jobs: list[Job]) -> None:
    sources: dict[str, Job] = {}
    for job in jobs:
        if (first := sources.setdefault(job.settings.output, job)) is not job:
            both = f"'{first.name}' and '{job.name}'"
            raise Error(f"{both} would both be written to '{job.settings.output}'")


def _show(outcome: Outcome, job: Job, console: Console) -> bool:
    """Pass on what the work on a file printed, and tell whether it succeeded."""
    if outcome.stdout:
        console.stage("")
        streams.write_all(1, outcome.stdout)
    if outcome.stderr:
        console.write(outcome.stderr.decode(errors="surrogateescape"))
    if outcome.death:
        console.emit(Diagnostic("error", f"the work on '{job.name}' ended with {outcome.death}"))
    return bool(outcome.value == 0)
