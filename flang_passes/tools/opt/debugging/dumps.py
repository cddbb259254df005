"""The `--mlir-print-ir-*` flags."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from mlir import ir

from flang_passes.ir.errors import Error
from flang_passes.pass_manager.base import Report
from flang_passes.pass_manager.manager import Instrumentation
from flang_passes.pass_manager.pipeline import FirOptPass, Step
from flang_passes.syntax.module import Module
from flang_passes.syntax.printer import PrintOptions
from flang_passes.tools.opt.debugging.dump_tree import DumpTree
from flang_passes.tools.opt.settings import Settings

_SHAPING = (
    "mlir-print-op-generic mlir-print-debuginfo mlir-pretty-debuginfo mlir-print-local-scope"
    " mlir-print-ir-after-change mlir-print-ir-after-failure mlir-print-ir-module-scope"
)
"""The switches that `fir-opt` needs to dump as we do."""


@dataclass
class Dumper(Instrumentation):
    settings: Settings
    module: Module
    options: PrintOptions
    write: Callable[[str], None]
    tree: DumpTree | None = None
    """Where the dumps go instead."""

    one_op_at_a_time = True

    @contextmanager
    def around_pass(self, step: Step, op: ir.Operation, report: Report) -> Iterator[None]:
        settings, name = self.settings, step.action.name
        after = self._after(name)
        if self._before(name):
            self._dump("Before", step, op)
        unchanged = self._print(op) if after and settings.mlir_print_ir_after_change else None
        try:
            yield
        except Error:
            if after:
                self._dump("After", step, op, failed=True)
            raise
        wanted = after and not settings.mlir_print_ir_after_failure
        if wanted and (unchanged is None or unchanged != self._print(op)):
            self._dump("After", step, op)

    @contextmanager
    def around_fir_opt(self, steps: Sequence[Step]) -> Iterator[None]:
        names = dict.fromkeys(step.action.name for step in steps)
        flags = [f"--mlir-print-ir-before={name}" for name in names if self._before(name)]
        flags += [f"--mlir-print-ir-after={name}" for name in names if self._after(name)]
        if flags:
            flags += self.settings.words(_SHAPING)
            assert isinstance(steps[0].action, FirOptPass)
            program = steps[0].action.program
            if self.tree:
                with self.tree.taking_over() as folder:
                    program.dumps(
                        self.module, steps, [*flags, f"--mlir-print-ir-tree-dir={folder}"]
                    )
            else:
                self.write(program.dumps(self.module, steps, flags))
        yield

    def _before(self, name: str) -> bool:
        return self.settings.mlir_print_ir_before_all or name in self.settings.mlir_print_ir_before

    def _after(self, name: str) -> bool:
        settings = self.settings
        every = settings.mlir_print_ir_after_all or settings.mlir_print_ir_after_failure
        return every or name in settings.mlir_print_ir_after

    def _dump(self, when: str, step: Step, op: ir.Operation, *, failed: bool = False) -> None:
        action, nested, shown = step.action, bool(step.path), op
        title = f"{when} {type(action).__name__}{' Failed' if failed else ''} ({action.name})"
        if self.settings.mlir_print_ir_module_scope:
            symbol = op.attributes.get("sym_name")
            named = f": @{symbol.value}" if isinstance(symbol, ir.StringAttr) else ""
            title += f" ('{op.name}' operation{named})"
            shown, nested = self.module.operation, False
        body = self._print(shown, verified=not failed)
        gap = "\n" if nested or self.options.local_scope else "\n\n"
        text = f"// -----// IR Dump {title} //----- //\n{body}{gap}"
        if self.tree:
            self.tree.add(op, action.name, text)
        else:
            self.write(text)

    def _print(self, op: ir.Operation, *, verified: bool = True) -> str:
        verified = verified and self.settings.verify_each
        options = self.options
        if op != self.module.operation:
            # As in MLIR. Otherwise each print would number the values of the whole module.
            options = options._replace(local_scope=True)
        lines = self.module.lines(options, verified=verified, part=op)
        return "".join(lines)
