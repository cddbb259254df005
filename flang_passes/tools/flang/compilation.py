"""One Fortran source, through Flang's front end, our passes and Flang's back end."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from flang_passes.syntax import exact_reals
from flang_passes.syntax.parse.translation import edited
from flang_passes.tools.flang import optimizer
from flang_passes.tools.flang.failure import Failure
from flang_passes.tools.flang.jobs import Job
from flang_passes.tools.flang.options import Options
from flang_passes.tools.flang.targets import Target

# Flang cannot read back all of its own custom form.
_EXCHANGE = ("--mlir-print-op-generic", "--mlir-print-debuginfo")
_FLANG_EXCHANGE = tuple(word for flag in _EXCHANGE for word in ("-mmlir", flag))
_NO_LLVM_PASSES = ("-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false")
_FOR_LLVM = ("-flto", "-ffat-lto", "-fprofile-", "-fembed-offload-object=", "-fpass-plugin=")
"""Flags that change LLVM IR, and so must be given only once."""


class _Printed(Exception):
    """The IR that `--emit-before` asks for has been found, so the compilation stops."""


class Compilation:
    def __init__(
        self, job: Job, target: Target, options: Options, common_flags: list[str], folder: str
    ) -> None:
        self.job, self.target, self.options = job, target, options
        self.common_flags, self.folder = common_flags, Path(folder)
        # `-save-temps` names its files after the input of the back end.
        self.ir = os.path.join(folder, f"{Path(job.source).stem}.mlir")
        self._passes_seen: dict[str, None] = {}

    def run(self) -> None:
        options = self.options
        wants_ir = options.has_passes or options.emit_before
        if not wants_ir and self.target.compile_without_passes(self.job):
            return
        try:
            if self.target.has_passes or options.has_passes:
                self._with_passes()
            else:
                self._flang(self.job.with_output("-emit-llvm", os.devnull))
        except _Printed:
            return
        if options.emit_before:
            raise Failure(
                f"Flang runs no pass '{options.emit_before}' with these flags;"
                f" it runs {', '.join(filter(None, self._passes_seen))}"
            )

    def _with_passes(self) -> None:
        """The target's lowering comes last, so that the user's passes see its ops."""
        options = self.options
        front_end = self.job.with_output("-emit-hlfir", self.ir).with_flags(*_FLANG_EXCHANGE)
        steps = self.target.run_front_end(front_end, self.folder)
        if options.emit_before:
            self._flang(steps.front_end)
        self.job = self.job.without(*steps.spent_flags)
        self._make_reals_exact(Path(self.ir).read_bytes().decode(errors="surrogateescape"))
        if options.fir_arguments or steps.fir_flags:
            self._passes(steps.first_passes, options.hlfir_arguments, steps.hlfir_passes)
            to_fir = self._from_ir().with_output("-emit-fir", self.ir)
            self._flang(to_fir.with_flags(*_FLANG_EXCHANGE, *steps.fir_flags))
            self._passes((), options.fir_arguments, steps.last_passes)
        else:
            self._passes(steps.first_passes, options.hlfir_arguments, steps.last_passes)
        self._back_end(
            self.target.split(Path(self.ir), self._run_passes) if steps.last_passes else ""
        )

    def _make_reals_exact(self, text: str) -> None:
        """Flang would read back a decimal `real(10)` or `real(16)` through a double."""
        if edits := exact_reals.in_file(text, 0, (), str):
            Path(self.ir).write_bytes(edited(text, edits).encode(errors="surrogateescape"))

    def _from_ir(self) -> Job:
        return self.job.with_input("mlir", self.ir)

    def _passes(self, first: Sequence[str], users: Sequence[str], last: Sequence[str]) -> None:
        """The user's flags, such as those for remarks, apply to our passes too where they can."""
        is_pipeline = any(re.match(r"--?(pass-pipeline|p)(=|$)", word) for word in users)
        runs = [first, users, last] if is_pipeline else [[*first, *users, *last]]
        for arguments in runs:
            if arguments:
                self._run_passes(arguments, Path(self.ir))

    def _run_passes(self, arguments: Sequence[str], output: Path) -> None:
        has_users = self.options.has_passes
        # Flang verifies what it gets back. A check after each of our own passes only serves to name
        # the one with a bug.
        verifies = has_users or os.environ.get("FLANG_PASSES_VERIFY_ALL")
        flags = [*self.common_flags, *([] if verifies else ["--verify-each=false"]), *arguments]
        optimizer.run([*flags, *_EXCHANGE, self.ir, "-o", str(output)], apart=has_users)

    def _back_end(self, more_llvm_ir: str) -> None:
        job = self._from_ir()
        if self.options.emit_before:
            self._flang(job.with_output("-emit-llvm", os.devnull))
        elif more_llvm_ir or any(word.startswith("-debug-info-kind=") for word in job.command):
            self._back_end_through_llvm_ir(job, more_llvm_ir)
        else:
            job.run()

    def _back_end_through_llvm_ir(self, job: Job, more: str) -> None:
        """Flang names the compile unit after its input, so put the source's name in its place."""
        llvm_ir = Path(self.ir).with_suffix(".ll")
        first = job.with_output("-emit-llvm", str(llvm_ir)).with_flags(*_NO_LLVM_PASSES)
        first.without(*(word for word in first.command if word.startswith(_FOR_LLVM))).run()
        wrong, right = (_debug_file(path) for path in (self.ir, self.job.source))
        llvm_ir.write_bytes(llvm_ir.read_bytes().replace(wrong, right) + more.encode())
        self.job.with_input("ir", str(llvm_ir)).run()

    def _flang(self, job: Job) -> None:
        """Run a job. With `--emit-before`, stop at that pass if the job has it."""
        if name := self.options.emit_before:
            from flang_passes.tools.flang import dumps

            if (text := dumps.before_pass(job, name, self._passes_seen)) is not None:
                dumps.write(text, self.job.output or "-")
                raise _Printed
        else:
            job.run()


def _debug_file(path: str) -> bytes:
    """How LLVM's text names a file."""
    escaped = re.sub(
        rb'[^ -~]|["\\]',
        lambda byte: b"\\\\" if byte[0] == b"\\" else b"\\%02X" % ord(byte[0]),
        os.fsencode(path),
    )
    return b'!DIFile(filename: "%s"' % escaped
