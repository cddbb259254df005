"""`routine` and `declare` for what another file defines, which Flang forgets."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from flang_passes.tools.flang.front_end.fortran import nesting
from flang_passes.tools.flang.front_end.fortran.declarations import used_module
from flang_passes.tools.flang.front_end.fortran.directives import Directive, parse_directive
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.fortran.tokens import is_string, tokenize
from flang_passes.tools.flang.front_end.module_files import ModuleFiles

ROUTINE_PREFIX = "flang_py_routine_"
"""Starts the name of an empty subroutine, or of a constant, that holds a `routine` directive."""


def move_misplaced_routines(source: Statement) -> None:
    """Flang cannot parse `routine` between interface bodies, among USEs, or after CONTAINS."""
    for statement, routine in source.directives("routine"):
        outer = statement.parent
        assert outer is not None
        earlier = outer.body[: outer.body.index(statement)]
        if outer.kind == "interface" and routine.argument:
            statement.drop_directive()
            outer.replace_with(outer, statement)
        elif not routine.argument and any(each.squeezed == "contains" for each in earlier):
            statement.drop_directive()  # What a compute construct calls is a routine anyway.
        elif any(map(used_module, earlier)) or any(map(_is_import, outer.body)):
            later = [
                each for each in outer.body[len(earlier) :] if used_module(each) or _is_import(each)
            ]
            for last in later[-1:]:
                statement.drop_directive()
                last.replace_with(last, statement)


def _is_import(statement: Statement) -> bool:
    return statement.starts_with("import") and "=" not in statement.parts


def keep_external_routines(source: Statement, modules: ModuleFiles) -> None:
    """Flang keeps `routine(name)` only for a procedure that has an explicit interface.

    So an empty subroutine gets the directive, and the pass `acc-restore-source` hands it on. For
    the users of a module, a named constant carries it through the module file.
    """
    routines = dict(_routines_of_modules(modules))
    for statement, routine in source.directives("routine"):
        unit, name = statement.parent, routine.argument
        if unit is None or not name or name in _procedures_around(statement):
            continue
        routines[name] = routine._replace(argument=None)
        if nesting.is_module(unit):
            _add_constant(unit, statement, name, routines[name])
    for name, routine in routines.items():
        last = source.body[-1]
        holder = last.new_construct(f"subroutine {ROUTINE_PREFIX}{name}", str(routine))
        holder.kind = "unit"
        source.set_body([*source.body, holder])


def _procedures_around(place: Statement) -> set[str]:
    """Those that the outermost unit around a place defines, or has an interface body for."""
    *_, outermost, _ = place.enclosing()
    return {nesting.unit_name(each) for each in outermost.walk() if each.kind == "unit"}


def _add_constant(module: Statement, place: Statement, name: str, routine: Directive) -> None:
    clauses = " ".join(map(str, routine.clauses)).replace('"', "'")
    start = f"character(*), parameter :: {ROUTINE_PREFIX}{name}{_suffix(module)} ="
    if not any(each.text.startswith(start) for each in module.body):
        constant = place.new(f'{start} "{clauses}"')
        last = (at for at, each in enumerate(module.body) if each.starts_with("use", "implicit"))
        at = max(last, default=-1) + 1
        module.set_body([*module.body[:at], constant, *module.body[at:]])


def _suffix(module: Statement) -> str:
    """A module may use another that has a constant for the same procedure."""
    return f"_in_{nesting.unit_name(module)}"


def _routines_of_modules(modules: ModuleFiles) -> Iterator[tuple[str, Directive]]:
    for module in modules.that_mention(f"parameter::{ROUTINE_PREFIX}"):
        for statement in module.body:
            if f"parameter::{ROUTINE_PREFIX}" in statement.text:
                *_, constant, _, clauses = statement.parts
                routine = parse_directive(f"routine {clauses[1:-1]}")
                yield constant.removeprefix(ROUTINE_PREFIX).removesuffix(_suffix(module)), routine


class Declared(NamedTuple):
    name: str
    clause: str
    ir_name: str
    """The name of a `bind(c)` variable, or `*` and how the mangled name ends."""


def declared_variables(modules: ModuleFiles) -> Iterator[Declared]:
    """Those of the modules that a source uses. Flang writes a directive after each declaration."""
    for module in modules.that_mention("!$acc declare"):
        scope = ("S" if module.starts_with("submodule") else "M") + nesting.unit_name(module)
        for declaration, statement in pairwise(module.body):
            directive = statement.directive
            if directive is None or directive.name != "declare":
                continue
            for clause in directive.clauses:
                for name in clause.items:
                    label = _binding_label(declaration, name)
                    yield Declared(name, clause.name, label or f"*{scope}E{name}")


def _binding_label(declaration: Statement, name: str) -> str | None:
    for attribute, argument in pairwise(declaration.parts):
        if attribute == "bind":
            return next((each[1:-1] for each in tokenize(argument) if is_string(each)), name)
    return None
