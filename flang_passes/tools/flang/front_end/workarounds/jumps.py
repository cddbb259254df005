"""A jump out of a `loop` or a `data` construct, which Flang refuses or makes invalid IR of."""

from __future__ import annotations

from flang_passes.tools.flang.front_end.fortran import loops, tokens
from flang_passes.tools.flang.front_end.fortran.directives import COMBINED, COMPUTE, Directive
from flang_passes.tools.flang.front_end.fortran.jumps import (
    MAY_HAVE_LABELS,
    Jump,
    jumps_out_of,
    label_places,
)
from flang_passes.tools.flang.front_end.fortran.renaming import fresh_label, fresh_name
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement


def keep_jumps_inside(source: Statement) -> None:
    has_labels = any(statement.label for statement in source.walk())
    for construct, directive in source.directives("loop", "data", "host_data", *COMPUTE, *COMBINED):
        if has_labels:
            _use_plain_jumps(construct)
        if directive.name in COMBINED and _may_end_early(construct, directive):
            loops.split_combined(construct)  # Flang takes the EXIT for one out of the region.
        jumps = jumps_out_of(construct)
        if directive.compute:  # Flang has its own error for the other jumps.
            jumps = [jump for jump in jumps if jump.keyword == "goto"]
        if not jumps:
            continue
        if directive.compute:
            raise Refusal(
                jumps[0].statement,
                f"a GO TO must not leave a '{directive.name}' construct;"
                " set a flag, and test it after the construct",
            )
        if directive.name != "loop":
            label = fresh_label(construct)
            construct.set_body([*construct.body, construct.new("continue", label=label)])
            _jump_after_leaving(construct, jumps, f"go to {label}")
        elif _is_only_a_hint(construct, directive):
            construct.drop_directive()
        elif (loop := loops.loop_of(construct)) is not None and loop.end is not None:
            loop.name = loop.name or fresh_name(loop, "loop")
            loop.end.text = f"end do {loop.name}"
            _jump_after_leaving(construct, jumps, f"exit {loop.name}")


def _use_plain_jumps(construct: Statement) -> None:
    """Any other way to a label outside goes through a plain GO TO after the statement."""
    body = construct.walk_body()
    inside = {statement.label for statement in body}
    for statement in body:
        if not statement.starts_with(*MAY_HAVE_LABELS):
            continue
        words = list(tokens.tokenize(statement.squeezed))
        for at in label_places(words):
            if (target := words[at].lstrip("0")) not in inside:
                after = statement.new("continue")
                onward = statement.new(f"go to {target}")
                statement.replace_with(statement, skip := statement.new(""), onward, after)
                words[at] = onward.label = fresh_label(statement)
                after.label = fresh_label(statement)
                statement.text, skip.text = "".join(words), f"go to {after.label}"


def _may_end_early(construct: Statement, directive: Directive) -> bool:
    """Whether a combined construct's loop has an EXIT, and need not run in parallel."""
    loop = loops.loop_of(construct)
    is_parallel = directive.compute == "parallel" and not directive.named("seq", "auto")
    if loop is None or is_parallel or directive.named("independent"):
        return False
    return any(jump.keyword == "exit" for jump in jumps_out_of(loop))


def _is_only_a_hint(construct: Statement, directive: Directive) -> bool:
    """Whether the loop runs in order in one gang, and has no variables of its own."""
    if directive.named("gang", "private", "reduction"):
        return False
    in_loop = any(outer.name.endswith("loop") for _, outer in construct.enclosing_directives())
    return in_loop or bool(directive.named("seq", "auto"))


def _jump_after_leaving(construct: Statement, jumps: list[Jump], leave: str) -> None:
    """Each jump notes its number and goes to the construct's end. It is made from there."""
    taken = fresh_name(construct, "jump")
    after = []
    for number, jump in enumerate(jumps, 1):
        lines = [f"{taken} = {number}", leave]
        if jump.condition:
            lines = [f"if {jump.condition} then", *lines, "end if"]
        jump.statement.replace_with(*map(jump.statement.new, lines))
        after.append(f"if ({taken} == {number}) {jump.action}")
    construct.enclose("block", [f"integer :: {taken}", f"{taken} = 0"], after)
