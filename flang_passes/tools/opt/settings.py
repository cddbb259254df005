"""What the command line asked for."""

from __future__ import annotations

import re
from types import SimpleNamespace

from flang_passes.dialects.ods.spelling import Syntax


class Settings(SimpleNamespace):
    """One attribute for each flag in `flags.py`."""

    inputs: list[str]
    input: str
    """The one of them that is being worked on."""
    pass_flags: list[tuple[str, str]]
    """The name and the options of each other flag, which can only be a pass."""
    output: str
    output_dir: str | None
    jobs: int
    pass_pipeline: str | None
    load_pass_plugin: tuple[str, ...]
    fir_opt: str | None
    verify_each: bool
    verify_roundtrip: bool
    allow_unregistered_dialect: bool
    source_extent_last: bool
    split_input_file: str
    output_split_marker: str
    verify_diagnostics: str | None
    syntax: Syntax
    mlir_print_op_generic: bool
    mlir_print_debuginfo: bool
    mlir_print_local_scope: bool
    mlir_pretty_debuginfo: bool
    diff: bool
    view_cfg: bool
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
    mlir_print_ir_tree_dir: str | None
    mlir_print_op_on_diagnostic: bool
    mlir_timing: bool
    mlir_pass_statistics: bool
    dump_pass_pipeline: bool
    reduce: bool
    reduce_test: str | None
    reduce_timeout: float | None
    against: str | None
    print_checks: bool
    mlir_pass_pipeline_crash_reproducer: str | None
    run_reproducer: bool
    list_passes: bool
    show_dialects: bool
    help: bool
    version: bool

    def changed(self, **values: object) -> Settings:
        return Settings(**vars(self) | values)

    def wants_remarks(self, kind: str, pass_name: str) -> bool:
        own = self.remarks_filter_passed if kind == "passed" else self.remarks_filter_missed
        return any(pattern and pattern.search(pass_name) for pattern in (self.remarks_filter, own))

    @property
    def dumps_ir(self) -> bool:
        named = self.mlir_print_ir_before or self.mlir_print_ir_after
        every = self.mlir_print_ir_before_all or self.mlir_print_ir_after_all
        return bool(named or every or self.mlir_print_ir_after_failure)
