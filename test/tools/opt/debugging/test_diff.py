"""`--diff` on its own: the patch applies, and what it makes is the result under other names."""

import random
import re

import pytest

from flang_passes import Pass, erase, find, move_before, parse, run, to_text, users
from flang_passes.syntax.printer import PrintOptions
from flang_passes.tools.opt.debugging import diff


def patched(lines, patch):
    result, at = [], 0
    for line in patch[2:]:
        if header := re.match(r"@@ -(\d+)", line):
            result += lines[at : int(header[1]) - 1]
            at = int(header[1]) - 1
            continue
        if line[0] != "+":
            assert lines[at] == line[1:]
            at += 1
        if line[0] != "-":
            result.append(line[1:])
    return "".join(result + lines[at:])


def function(rng, name, location):
    """Look-alike ops in nested loops and several blocks."""
    values = iter(range(1000))

    def body(depth):
        for _ in range(rng.randint(1, 4)):
            n = next(values)
            yield f"%{n} = fir.alloca index {location}"
            if depth < 2 and rng.random() < 0.4:
                yield f"fir.do_loop %i{n} = %n to %n step %n {{"
                yield from body(depth + 1)
                yield f"fir.store %i{n} to %{n} : !fir.ref<index>\n}}"
            elif rng.random() < 0.5:
                yield f"fir.store %n to %{n} : !fir.ref<index>"

    lines = [*body(0), "cf.br ^next(%n : index)\n^next(%m: index):", *body(0)]
    return "\n".join([f"func.func @{name}(%n: index) {{", *lines, "return\n}\n"])


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("location", ["", "loc(unknown)"])
@pytest.mark.parametrize("seed", range(10))
def test_the_patch_gives_the_result(seed, location, generic):
    rng = random.Random(seed)

    class Shuffle(Pass):
        name = "shuffle"

        def run(self, op, report):
            for function in find(op, "func.func"):
                first, *others = find(function, "fir.alloca")
                for slot in rng.sample(others, len(others) // 2):
                    if rng.random() < 0.5:
                        move_before(slot, first)
                    else:
                        erase(slot, *users(slot.result))

    module = parse(function(rng, "f", location) + function(rng, "g", location))
    options = PrintOptions(generic=generic)
    before = diff.snapshot(module, options)
    run(module, Shuffle())
    patch = diff.unified(before, diff.snapshot(module, options), "x", colour=False)
    assert to_text(parse(patched(before.text, patch))) == to_text(module)
