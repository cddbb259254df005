"""Private and reduction variables of which Flang cannot make a copy.

A variable that a BLOCK declares takes the place of such a private one. A reduction of a component
goes through an ASSOCIATE name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from flang_passes.tools.flang.front_end.fortran import loops, tokens
from flang_passes.tools.flang.front_end.fortran.directives import (
    DATA_CLAUSES,
    PRIVATIZING_CLAUSES,
    Clause,
    Directive,
    base_name,
)
from flang_passes.tools.flang.front_end.fortran.renaming import fresh_name, rename, replaced
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds.clauses import drop_default_none
from flang_passes.tools.flang.front_end.workarounds.collapse import loop_count, tight_nest

if TYPE_CHECKING:
    from flang_passes.tools.flang.front_end.variable_types import Variable


def make_copies_by_hand(source: Statement, inquiry: Inquiry, device_type: str) -> None:
    """A derived type in a reduction becomes its components, which the next call deals with."""
    questions = [
        (construct, _whole(item))
        for construct, directive in source.directives()
        for item in directive.items(*PRIVATIZING_CLAUSES)
        if not item.startswith("/")
    ]
    for (construct, whole), variable in inquiry.about(questions).items():
        if _lists(construct, whole, "reduction"):
            _simplify_reduction(construct, whole, variable, device_type)
        elif _cannot_be_copied(variable) and whole == base_name(whole):
            _declare_private(construct, whole, variable)


def _whole(item: str) -> str:
    """The array of a section."""
    *designator, last = tokens.parts(item) or [""]
    return "".join(designator) if last.startswith("(") else item


def _lists(construct: Statement, whole: str, clause: str) -> list[str]:
    """The items that name the variable, or a section of it."""
    return [item for item in _directive(construct).items(clause) if _whole(item) == whole]


def _directive(construct: Statement) -> Directive:
    assert construct.directive is not None
    return construct.directive


def _cannot_be_copied(variable: Variable) -> bool:
    if variable.is_pointer or variable.rank is None:
        return False
    return (
        variable.is_polymorphic
        or variable.has_allocatable_components
        or variable.is_optional_of_explicit_shape
        or (variable.is_character and (variable.rank == 0 or not variable.has_fixed_length))
    )


def _declare_private(construct: Statement, name: str, variable: Variable) -> None:
    is_first = bool(_lists(construct, name, "firstprivate"))
    clause = "firstprivate" if is_first else "private"
    directive = _directive(construct)
    counts = [loop_count(each) for each in directive.named("collapse", "tile")]
    if not _lists(construct, name, clause) or None in counts:
        return
    for item in _lists(construct, name, clause):
        directive = directive.replacing_item([clause], item)
    if is_first and name not in map(_whole, directive.items(*DATA_CLAUSES)):
        directive = directive.adding(Clause("copyin", name))
    construct.set_directive(directive)
    for each in construct, *construct.enclosing():
        drop_default_none(each)  # Flang has checked it, and the copy is made from the original.
    if is_first:
        loops.split_combined(construct)
    scope = construct
    if _directive(construct).name.endswith("loop") and (loop := loops.loop_of(construct)):
        scope = tight_nest(loop)[: max(filter(None, counts), default=1)][-1]
    copy = _rename_to_copy(scope.walk_body(), construct, name, variable)
    start = _import_of_type(variable, construct)
    start += _declaration(copy, name, variable, with_value=is_first)
    scope.set_body([construct.new_construct("block", *start, *scope.body)])


def _rename_to_copy(
    statements: list[Statement], place: Statement, name: str, variable: Variable
) -> str:
    copy = fresh_name(place, name)
    rename(statements, name, copy)
    if variable.is_optional:
        for statement in statements:
            statement.text = replaced(statement.text, f"present({copy})", f"present({name})")
    return copy


def _import_of_type(variable: Variable, place: Statement) -> list[str]:
    """A source that never names the type may have imported the variable alone."""
    if variable.module_and_type is None:
        return []
    module, name = variable.module_and_type
    *_, unit, _ = place.enclosing()
    is_named = name in tokens.names(statement.text for statement in unit.walk())
    return [] if is_named else [f"use {module}, only: {name}"]


def _declaration(copy: str, name: str, variable: Variable, *, with_value: bool) -> list[str]:
    """Statements that make a copy with the bounds, length and dynamic type of the original."""
    type = variable.type_spec(name)
    if variable.is_character and not (
        variable.rank or variable.is_allocatable or variable.is_optional
    ):
        return [f"{type}, target :: {copy}", *([f"{copy} = {name}"] if with_value else [])]
    allocation = f"allocate({copy}, source={name})"
    if variable.is_allocatable:
        allocation = f"if (allocated({name})) {allocation}"
    declaration = f"{type}, allocatable, target :: {copy}{variable.deferred_shape}"
    return [declaration, *_if_present(name, variable, allocation)]


def _if_present(name: str, variable: Variable, statement: str) -> list[str]:
    if variable.is_optional:
        return [f"if (present({name})) then", statement, "end if"]
    return [statement]


def _simplify_reduction(
    construct: Statement, whole: str, variable: Variable, device_type: str
) -> None:
    if variable.components and variable.rank == 0:
        components = [f"{whole}%{component}" for component in variable.components]
        construct.set_directive(
            _directive(construct).replacing_item(["reduction"], whole, *components)
        )
    elif "%" in tokens.parts(whole):
        _associate_component(construct, whole)
    elif variable.is_logical_array_of_fixed_size or variable.is_optional_of_explicit_shape:
        # An allocatable takes its place in the whole region, which may have several such clauses.
        region = loops.compute_construct_of(construct) or construct
        copy = _rename_to_copy(region.walk(), region, whole, variable)
        start = _declaration(copy, whole, variable, with_value=True)
        if device_type != "host" and _directive(region).compute:
            _copy_on_device(region, start, whole, copy, variable)
        else:
            region.enclose("block", start, _if_present(whole, variable, f"{whole} = {copy}"))


def _copy_on_device(
    region: Statement, start: list[str], name: str, copy: str, variable: Variable
) -> None:
    """The original may be present there, with another value than the host's."""
    directive = _directive(region)

    def assign(left: str, right: str) -> Statement:
        serial = Directive("serial", (Clause("copy", name), *directive.named("if", "self")))
        return region.new_construct(serial, *_if_present(name, variable, f"{left} = {right}"))

    def wait() -> list[Statement]:
        return [region.new(Directive("wait"))] if directive.named("async", "wait") else []

    data = region.new_construct(Directive("data", (Clause("create", copy),)))
    region.replace_with(region.new_construct("block", *start, data))
    data.set_body([*wait(), assign(copy, name), region, *wait(), assign(name, copy)])


def _associate_component(construct: Statement, component: str) -> None:
    # The outermost reduction of it, so that those of the inner loops go to the same name.
    for outer, _ in list(construct.enclosing_directives()):
        if _lists(outer, component, "reduction"):
            construct = outer
    base = base_name(component)
    for statement in construct.walk_body():
        words = [*tokens.tokenize(statement.squeezed), ""]
        if statement.is_fortran and any(
            word == base and words[at - 1] != "%" and words[at + 1] not in ("%", "(")
            for at, word in enumerate(words)
        ):
            raise Refusal(
                statement,
                f"Flang 22 cannot reduce '{component}' while all of '{base}' is used;"
                " reduce into a local variable",
            )
    name = fresh_name(construct, tokens.parts(component)[-1])
    rename(construct.walk(), component, name)
    construct.enclose(f"associate ({name} => {component})")
    for each in construct, *construct.enclosing():
        drop_default_none(each)
