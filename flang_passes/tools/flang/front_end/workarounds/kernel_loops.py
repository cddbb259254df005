"""DO CONCURRENT under `!$cuf kernel do` becomes the nest of DO loops that it stands for.

Flang drops its mask and its locality specifiers, and crashes on a second index.
"""

from __future__ import annotations

import re
from itertools import pairwise

from flang_passes.tools.flang.front_end.fortran import loops
from flang_passes.tools.flang.front_end.fortran.statements import Refusal, Statement
from flang_passes.tools.flang.front_end.workarounds.concurrent import as_nest, own_indices

_DIRECTIVE = re.compile(r"!\$cuf\s*kernel\s*do\s*(?:\([^()]*\))?", re.IGNORECASE)


def expand_concurrent_loops(source: Statement) -> None:
    for directive, loop in pairwise(source.walk()):
        start = _DIRECTIVE.match(directive.text)
        if start and (header := loops.concurrent(loop)):
            _expand(directive, directive.text[start.end() :], loop, header)


def _expand(directive: Statement, rest: str, loop: Statement, header: loops.Concurrent) -> None:
    for clause in header.locality:
        if clause.name in ("local", "local_init"):
            problem = f"Flang 22 ignores '{clause.name}' in a kernel loop"
            raise Refusal(loop, f"{problem}; leave it out, since scalars that it sets are private")
        if clause.name == "reduce":
            rest += f" reduce({clause.argument})"
    directive.text = f"!$cuf kernel do({len(header.ranges)}) {rest}"
    block = loop.new_construct("block")
    directive.replace_with()
    loop.replace_with(block)
    # Neighbouring threads take neighbouring values of the innermost index, so that is the first.
    nest = as_nest(loop, header._replace(ranges=dict(reversed(header.ranges.items()))))
    block.set_body([directive, nest])
    block.set_body([*map(loop.new, own_indices(nest, header)), directive, nest])
