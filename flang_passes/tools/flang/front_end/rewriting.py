"""Which workarounds a source gets, and in which order."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from flang_passes.tools.flang.front_end.fortran import tokens
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.lowering import Outcome
from flang_passes.tools.flang.front_end.module_files import ModuleFiles
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds import (
    atomics,
    clauses,
    collapse,
    concurrent,
    default_none,
    device_types,
    jumps,
    kernels,
    other_files,
    privates,
    scopes,
    sections,
    warp_functions,
)

_ERROR = re.compile(r"^(.*):(\d+):\d+: error: (.*)", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NO_CLAUSE = re.compile(r"The DEFAULT\(NONE\) clause requires that '(.*?)'")
_NESTED_LEVEL = re.compile(
    r"Nested (GANG) loops|(\w+) clause is not allowed in the region of a loop"
)
_CONFLICT = re.compile(r"is not allowed if clause SEQ|mutually exclusive|At most one")


def before_lowering(
    source: Statement, modules: ModuleFiles, inquiry: Inquiry, device_type: str
) -> None:
    """For the bugs that the text shows. They include all that give a wrong program."""
    clauses.drop_hard_cache_hints(source)
    clauses.drop_empty_data_constructs(source)
    clauses.drop_directives_of_uncounted_loops(source)
    clauses.drop_blanks_before_colons(source)
    clauses.drop_repeated_clauses(source)
    device_types.choose_nests(source, device_type)
    clauses.drop_needless_waits(source)
    clauses.create_in_module_declares(source)
    clauses.drop_declares_of_interfaces(source)
    clauses.add_in_minus_reductions(source)
    clauses.list_common_members(source, modules)
    other_files.move_misplaced_routines(source)
    other_files.keep_external_routines(source, modules)
    scopes.rename_inner_variables(source, modules)
    scopes.associate_guarded_names(source)
    concurrent.expand_concurrent_loops(source, inquiry)
    clauses.list_private_variables_once(source)
    sections.join_adjacent_sections(source)
    jumps.keep_jumps_inside(source)
    collapse.collapse_only_tight_nests(source)
    kernels.mark_loops_with_jumps(source)


def after_failure(
    outcome: Outcome, source: Statement, modules: ModuleFiles, inquiry: Inquiry, device_type: str
) -> None:
    """For the bugs that depend on types, or on what else only Flang can tell."""
    warp_functions.add_uses(source, outcome.messages)
    complaints = []
    for statement, message in _errors(outcome, source):
        if _CONFLICT.search(message):
            device_types.choose_clauses(statement, device_type)
        if message.startswith("Arguments to the atomic update operation cannot reference"):
            atomics.group_operands(statement)
        if message.startswith("Invalid atomic update operation"):
            atomics.hide_factor(statement)
        if "CACHE directive" in message and statement.directive:
            statement.drop_directive()
        if level := _NESTED_LEVEL.match(message):
            clauses.drop_level(statement, (level[1] or level[2]).lower())
        if message.startswith("stride cannot be specified") and device_type == "host":
            clauses.drop_strides(statement)
        name = _NO_CLAUSE.match(message)
        if name and name[1] in tokens.names([statement.name, statement.text]):
            complaints.append((statement, name[1]))
    if complaints:
        default_none.check_default_none(complaints, modules, inquiry)
    elif "unstructured do loop in acc kernels" in outcome.messages:
        kernels.lower_kernels_as_parallel(source)
    elif "but got '!fir.boxchar" in outcome.messages:
        privates.make_copies_by_hand(source, inquiry, device_type)
        clauses.replace_strings(source, inquiry, device_type)
    elif outcome.is_flangs_bug:
        privates.make_copies_by_hand(source, inquiry, device_type)


def _errors(outcome: Outcome, source: Statement) -> Iterator[tuple[Statement, str]]:
    """Each message, with the statements that start on its line or are continued there."""
    statements = source.walk()
    for file, line, message in _ERROR.findall(_COLOUR.sub("", outcome.messages)):
        files = {each.file for each in statements}
        names = {name for name in files if os.path.abspath(name) == os.path.abspath(file)}
        earlier = [each for each in statements if each.file in names and each.line <= int(line)]
        start = max((each.line for each in earlier), default=0)
        yield from ((each, message) for each in earlier if each.line == start)
