"""`default(none)`, under which Flang asks for clauses that are there, or that nothing needs."""

from __future__ import annotations

from collections.abc import Iterable

from flang_passes.tools.flang import jobs
from flang_passes.tools.flang.front_end.fortran.directives import (
    DATA_CLAUSES,
    PRIVATIZING_CLAUSES,
    base_name,
)
from flang_passes.tools.flang.front_end.fortran.loops import compute_construct_of
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement, diagnostic
from flang_passes.tools.flang.front_end.module_files import ModuleFiles
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds.clauses import (
    drop_default_none,
    members_of_block,
)
from flang_passes.tools.flang.front_end.workarounds.other_files import declared_variables

_LISTING = (*DATA_CLAUSES, *PRIVATIZING_CLAUSES, "device_resident", "link")


def check_default_none(
    complaints: Iterable[tuple[Statement, str]], modules: ModuleFiles, inquiry: Inquiry
) -> None:
    """Of the names that Flang complains of, report those that do lack a clause, and drop the check.

    A scalar gets only a warning, since it needed no clause before OpenACC 3.2.
    """
    missing: dict[tuple[Statement, str], Statement] = {}
    for statement, name in complaints:
        construct = compute_construct_of(statement)
        if construct is not None and name not in _needing_no_clause(construct, modules):
            missing.setdefault((construct, name), statement)
        for each in statement, *statement.enclosing():
            drop_default_none(each)
    for (construct, name), variable in inquiry.about(list(missing)).items():
        message = f"'{name}' needs a data clause, because of default(none)"
        if not variable.is_intrinsic_scalar:
            raise Refusal(missing[construct, name], message)
        jobs.show(diagnostic(missing[construct, name], "warning", message))


def _needing_no_clause(construct: Statement, modules: ModuleFiles) -> set[str]:
    """Construct names, and the variables of the clauses that the construct sees or holds."""
    around = list(construct.enclosing())
    declares = [each for outer in around for each in outer.body if not each.kind]
    names = {each.name for each in construct.walk()}
    names |= {each.name for each in declared_variables(modules)}
    for statement in *construct.walk(), *around, *declares:
        directive = statement.directive
        if directive is not None and (statement.kind or directive.name == "declare"):
            for item in directive.items(*_LISTING):
                names.update(members_of_block(item, construct, modules) or [base_name(item)])
    return names
