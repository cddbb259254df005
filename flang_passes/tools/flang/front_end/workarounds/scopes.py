"""Names that BLOCK, ASSOCIATE and SELECT TYPE declare inside of an OpenACC construct.

Flang takes such a name for a variable of the same name outside, so it gets a name of its own.
"""

from __future__ import annotations

from itertools import takewhile

from flang_passes.tools.flang.front_end.fortran import loops, tokens
from flang_passes.tools.flang.front_end.fortran.declarations import (
    declared_names,
    outside_of_types,
    used_module,
)
from flang_passes.tools.flang.front_end.fortran.directives import COMBINED, COMPUTE, DATA_CLAUSES
from flang_passes.tools.flang.front_end.fortran.renaming import fresh_name, rename
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.module_files import ModuleFiles


def rename_inner_variables(source: Statement, modules: ModuleFiles) -> None:
    for scope in reversed(source.walk()):
        if scope.kind in ("", "acc", "unit") or not any(scope.enclosing_directives()):
            continue
        for name in _names_of(scope):
            if _may_be_known_outside(name, scope, modules):
                _rename_in(scope, name, fresh_name(scope, name))


def associate_guarded_names(source: Statement) -> None:
    """Flang gives the name of a SELECT TYPE the wrong type, in a clause of a compute construct."""
    for construct, directive in source.directives(*COMPUTE, *COMBINED):
        selects = [outer for outer in construct.enclosing() if outer.kind == "select"]
        guarded = {name for select in selects for name in _associations(select)}
        for name in sorted(guarded.intersection(directive.items(*DATA_CLAUSES, "firstprivate"))):
            new = fresh_name(construct, name)
            rename(construct.walk(), name, new)
            construct.enclose(f"associate ({new} => {name})")


def _names_of(scope: Statement) -> list[str]:
    if scope.kind == "block":
        statements = outside_of_types(scope.body)
        return [name for each in statements for name in (*declared_names(each), *_only_list(each))]
    if header := loops.concurrent(scope):
        return list(header.ranges) if header.type else []
    return list(_associations(scope))


def _associations(scope: Statement) -> dict[str, str]:
    """The selector of each name. In `select type (x)`, `x` is both."""
    if not scope.starts_with("associate(", "selecttype(", "selectrank("):
        return {}
    pairs = (tokens.split(each, "=>") for each in tokens.split(tokens.inside(scope.parts[1])))
    return {pair[0]: pair[-1] for pair in pairs}


def _only_list(statement: Statement) -> dict[str, str]:
    """For each local name of `use m, only: ...`, its name in the module."""
    if not used_module(statement):
        return {}
    listed = "".join(tokens.split(statement.squeezed, ":")[1:])
    pairs = (tokens.split(each, "=>") for each in tokens.split(listed))
    return {pair[0]: pair[-1] for pair in pairs if pair[0].isidentifier()}


def _may_be_known_outside(name: str, scope: Statement, modules: ModuleFiles) -> bool:
    if name in tokens.names(_associations(scope).values()) or modules.mention(f":{name}"):
        return True
    *_, source = scope.enclosing()
    own = set(scope.walk())
    outside = (each.text for each in source.walk() if each not in own and name in each.text.lower())
    return name in tokens.names(outside)


def _rename_in(scope: Statement, old: str, new: str) -> None:
    def listing(pairs: dict[str, str]) -> str:
        return ", ".join(f"{new if name == old else name} => {of}" for name, of in pairs.items())

    uses = list(takewhile(used_module, scope.body))
    for use in uses:
        if old in (pairs := _only_list(use)):
            use.text = f"use {used_module(use)}, only: {listing(pairs)}"
    rename([each for each in outside_of_types(scope.walk_body()) if each not in uses], old, new)
    if pairs := _associations(scope):
        keyword = scope.parts[0].replace("select", "select ")
        scope.text = f"{keyword} ({listing(pairs)})"
    else:
        rename([scope], old, new)
