"""What the command line asked for."""

from __future__ import annotations

import re
from types import SimpleNamespace
from typing import Literal


class Settings(SimpleNamespace):
    """One attribute for each flag in `command.py`."""

    input: str
    output: str
    pass_pipeline: str | None
    load_pass_plugin: tuple[str, ...]
    fir_opt: str | None
    verify_each: bool
    allow_unregistered_dialect: bool
    split_input_file: str
    output_split_marker: str
    verify_diagnostics: str | None
    syntax: Literal["auto", "22", "main"]
    mlir_print_op_generic: bool
    mlir_print_debuginfo: bool
    mlir_print_local_scope: bool
    diff: bool
    remarks_filter: re.Pattern[str] | None
    remarks_filter_passed: re.Pattern[str] | None
    remarks_filter_missed: re.Pattern[str] | None
    mlir_print_ir_before: tuple[str, ...]
    mlir_print_ir_after: tuple[str, ...]
    mlir_print_ir_before_all: bool
    mlir_print_ir_after_all: bool
    mlir_print_ir_after_change: bool
    mlir_print_ir_after_failure: bool
    mlir_print_ir_module_scope: bool
    mlir_timing: bool
    mlir_pass_statistics: bool
    dump_pass_pipeline: bool
    list_passes: bool
    show_dialects: bool
    help: bool
    version: bool

    def wants_remarks(self, kind: str, pass_name: str) -> bool:
        own = self.remarks_filter_passed if kind == "passed" else self.remarks_filter_missed
        return any(pattern and pattern.search(pass_name) for pattern in (self.remarks_filter, own))

    @property
    def dumps_ir(self) -> bool:
        named = self.mlir_print_ir_before or self.mlir_print_ir_after
        every = self.mlir_print_ir_before_all or self.mlir_print_ir_after_all
        return bool(named or every or self.mlir_print_ir_after_failure)
