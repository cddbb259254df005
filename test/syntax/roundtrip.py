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
    return printed(module, module.changes, generic=generic, cache_lines=cache_lines)


def printed(module, changes, *, generic=False, cache_lines=True):
    options = PrintOptions(generic=generic)
    lines = print_lines(module.operation, options, changes_read=changes, cache_lines=cache_lines)
    return "".join(lines)


def code(text):
    lines = [line.rstrip() for line in text.splitlines()]
    return [line for line in lines if line and not line.lstrip().startswith("//")]


def main(path):
    text = Path(path).read_text(encoding="utf-8")
    generic = read(reprint(text, generic=True))
    prints = {
        "printed": reprint(text),
        "printed without the cache": reprint(text, cache_lines=False),
        "through the generic form": printed(generic, read(text, path).changes),
    }
    for label, result in prints.items():
        if changes := list(
            difflib.unified_diff(code(text), code(result), path, label, lineterm="")
        ):
            sys.exit("\n".join(changes))


if __name__ == "__main__":
    main(sys.argv[1])
