"""Which workarounds a source gets, and in which order."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.lowering import Outcome
from flang_passes.tools.flang.front_end.module_files import ModuleFiles
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds import (
    clauses,
    collapse,
    concurrent,
    default_none,
    jumps,
    kernels,
    other_files,
    privates,
    scopes,
)

_NO_CLAUSE = re.compile(
    r"^(.*):(\d+):\d+: .*The DEFAULT\(NONE\) clause requires that '(.*?)'", re.MULTILINE
)


def before_lowering(source: Statement, modules: ModuleFiles, inquiry: Inquiry) -> None:
    """For the bugs that the text shows. They include all that give a wrong program."""
    clauses.drop_hard_cache_hints(source)
    clauses.drop_empty_data_constructs(source)
    clauses.drop_directives_of_uncounted_loops(source)
    clauses.add_in_minus_reductions(source)
    clauses.list_common_members(source, modules)
    other_files.move_misplaced_routines(source)
    other_files.keep_external_routines(source, modules)
    scopes.rename_inner_variables(source, modules)
    scopes.associate_guarded_names(source)
    concurrent.expand_concurrent_loops(source, inquiry)
    clauses.list_private_variables_once(source)
    jumps.keep_jumps_inside(source)
    collapse.collapse_only_tight_nests(source)


def after_failure(
    outcome: Outcome, source: Statement, modules: ModuleFiles, inquiry: Inquiry
) -> None:
    """For the bugs that depend on types or on Flang's view of the control flow."""
    if complaints := list(_names_without_clause(outcome, source)):
        default_none.check_default_none(complaints, modules, inquiry)
    elif "unstructured do loop in acc kernels" in outcome.messages:
        kernels.lower_kernels_as_parallel(source)
    elif outcome.is_flangs_bug:
        privates.make_copies_by_hand(source, inquiry)


def _names_without_clause(outcome: Outcome, source: Statement) -> Iterator[tuple[Statement, str]]:
    statements = source.walk()
    for file, line, name in _NO_CLAUSE.findall(outcome.messages):
        for each in statements:
            is_there = each.line == int(line) and file.endswith(each.file.removeprefix("./"))
            if is_there and name in tokens.names([each.name, each.text]):
                yield each, name
