"""DO CONCURRENT in a compute construct becomes the nest of DO loops that it stands for.

Flang drops its mask, takes its indices for the variables of those names, and crashes on a jump, a
locality specifier and an index that is declared only by the loop.
"""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran import loops
from flang_passes.tools.flang.front_end.fortran.directives import Clause, Directive
from flang_passes.tools.flang.front_end.fortran.renaming import fresh_name, rename
from flang_passes.tools.flang.front_end.fortran.statements import Statement
from flang_passes.tools.flang.front_end.variables import Inquiry
from flang_passes.tools.flang.front_end.workarounds.collapse import loop_count


def expand_concurrent_loops(source: Statement, inquiry: Inquiry) -> None:
    for loop in reversed(source.walk()):
        header = loops.concurrent(loop)
        if header and (loops.directive_of(loop) or loops.compute_construct_of(loop)):
            _expand(loop, header, inquiry)


def _expand(loop: Statement, header: loops.Concurrent, inquiry: Inquiry) -> None:
    construct = loops.directive_of(loop)
    if construct is None:  # OpenACC 3.3, 2.17.2: it is treated as if it had a bare `loop`.
        construct = loop.new_construct(Directive("loop"))
        loop.replace_with(construct)
        construct.set_body([loop])
    _set_first_values(construct, loop, header, inquiry)
    _add_clauses(construct, header)
    construct.set_body([*construct.body[:-1], as_nest(loop, header)])
    construct.enclose("block", own_indices(construct, header))


def as_nest(loop: Statement, header: loops.Concurrent) -> Statement:
    if header.mask:
        loop.set_body([loop.new(f"if ({header.mask}) then"), *loop.body, loop.new("end if")])
    # The loop itself becomes the innermost, so that a CYCLE keeps its meaning.
    *outer, loop.text = (f"do {index} = {', '.join(each)}" for index, each in header.ranges.items())
    nest = loop
    for statement in reversed(outer):
        nest = loop.new_construct(statement, nest)
    return nest


def own_indices(construct: Statement, header: loops.Concurrent) -> list[str]:
    """Give the indices new names in a construct. The result is their declarations."""
    declarations = []
    for index in header.ranges:
        name = fresh_name(construct, index)
        rename(construct.walk(), index, name)
        declarations.append(f"{header.type or f'integer({index}%kind)'} :: {name}")
    return declarations


def _add_clauses(construct: Statement, header: loops.Concurrent) -> None:
    directive = construct.directive
    assert directive is not None
    for clause in header.locality:
        if clause.name in ("local", "local_init"):
            directive = directive.adding(Clause("private", clause.argument))
        elif clause.name == "reduce":
            directive = directive.adding(Clause("reduction", clause.argument))
    count = len(header.ranges)
    if all((loop_count(each) or 0) < count for each in directive.named("collapse", "tile")):
        directive = directive.without("collapse", "tile")
        if count > 1:
            directive = directive.adding(Clause("collapse", str(count)))
    construct.set_directive(directive)


def _set_first_values(
    construct: Statement, loop: Statement, header: loops.Concurrent, inquiry: Inquiry
) -> None:
    """Each iteration starts with the outer value of a `local_init` variable."""
    names = [item for each in header.locality if each.name == "local_init" for item in each.items]
    for (_, name), variable in inquiry.about([(construct, name) for name in names]).items():
        first = fresh_name(construct, name)
        if variable.is_pointer:
            declaration = f"{variable.type_spec(name)}, pointer :: {first}{variable.deferred_shape}"
            construct.enclose("block", [declaration, f"{first} => {name}"])
        else:
            construct.enclose(f"associate ({first} => ({name}))")
        setting = f"{name} {'=>' if variable.is_pointer else '='} {first}"
        loop.set_body([loop.new(setting), *loop.body])
