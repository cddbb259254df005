"""Check that a file, but for its comments and empty lines, is printed as it is written.

It must also come back from its generic form, and with the line cache off.
"""

import difflib
import sys
from pathlib import Path

from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read


def reprint(text, *, generic=False, cache_lines=True):
    module = read(text, cache_lines=cache_lines)
    options = PrintOptions(generic=generic, syntax="main" if module.main_spelling else "auto")
    return "".join(print_lines(module.operation, options, cache_lines=cache_lines))


def code(text):
    lines = [line.rstrip() for line in text.splitlines()]
    return [line for line in lines if line and not line.lstrip().startswith("//")]


def main(path):
    text = Path(path).read_text(encoding="utf-8")
    syntax = "main" if read(text, path).main_spelling else "22"
    generic = read(reprint(text, generic=True))
    prints = {
        "printed": reprint(text),
        "printed without the cache": reprint(text, cache_lines=False),
        "through the generic form": "".join(
            print_lines(generic.operation, PrintOptions(syntax=syntax))
        ),
    }
    for label, printed in prints.items():
        if changes := list(
            difflib.unified_diff(code(text), code(printed), path, label, lineterm="")
        ):
            sys.exit("\n".join(changes))


if __name__ == "__main__":
    main(sys.argv[1])
