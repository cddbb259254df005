"""`--view-cfg`: the control flow of each printed function, as Graphviz DOT.

A block is a box. An op with regions ends a box, and what follows the op starts another, so that
`fir.if` and `fir.do_loop` show as branches do.
"""

from __future__ import annotations

import re

from flang_passes.ir.recursion import deep_recursion
from flang_passes.ir.strings import STRING

_FUNCTION = re.compile(r' *"?(?:func|gpu|llvm)\.func\b.*\{$')
_OP_NAME = re.compile(r' *(?:%\S+ (?:%\S+ )*= )?"?([\w.]+)')
_LOOP = re.compile(r".*(loop|loop_nest|while|\.for|forall|elemental)|(scf|affine)\.parallel")
_NOT_LOOPS = "omp.loop", "omp.wsloop", "omp.taskloop"
"""These only wrap an `omp.loop_nest`."""
_CONDITIONALS = "fir.if", "scf.if", "affine.if"
_BRANCHES = "cf.cond_br", "llvm.cond_br"
# Strings and the comment on a label are matched only to be stepped over.
_BLOCK = re.compile(rf"{STRING.pattern}|//.*|(\^[\w$.-]+)")
_WIDEST_LINE = 200
_LONGEST_STRING = 8000
"""Some versions of Graphviz refuse a string of more than 16,384 bytes."""


@deep_recursion()
def graph(printed: list[str]) -> list[str]:
    drawing = _Drawing([line.rstrip("\n") for line in printed])
    while drawing.at < len(printed):
        if _FUNCTION.match(drawing.lines[drawing.at]):
            drawing.function()
        else:
            drawing.at += 1
    head = 'digraph cfg {\n  node [shape=box, fontname="monospace"];\n  labeljust=l;\n'
    return [head, *drawing.out, "}\n"]


class _Drawing:
    def __init__(self, lines: list[str]) -> None:
        self.lines, self.at = lines, 0
        self.out: list[str] = []
        self._count = 0
        self._boxes: dict[str, list[str]] = {}
        self._edges: list[str] = []

    def function(self) -> None:
        header = self._take()
        self._boxes, self._edges = {}, []
        self.out.append(f"  subgraph cluster_{self._count} {{\n")
        self.out.append(f"    label={_label([header.strip().removesuffix(' {')])};\n")
        self._region(_indent(header))
        self.out += [f"    {name} [label={_label(text)}];\n" for name, text in self._boxes.items()]
        self.out += [*self._edges, "  }\n"]

    def _take(self) -> str:
        self.at += 1
        return self.lines[self.at - 1]

    def _box(self, *lines: str) -> str:
        name = f"n{self._count}"
        self._count += 1
        self._boxes[name] = list(lines)
        return name

    def _edge(self, source: str, target: str, attributes: str = "") -> None:
        self._edges.append(f"    {source} -> {target}{attributes and f' [{attributes}]'};\n")

    def _region(self, indent: int) -> tuple[str, list[str]]:
        """Draw up to the `}` at this indent, and give the first box and those that leave."""
        entry = box = self._box()
        starts, ends = {}, []
        while not self.lines[self.at].startswith("}", indent):
            line = self._take()
            if line.startswith("^", indent):
                if self._boxes[box]:
                    ends.append(box)
                    box = self._box()
                starts[_blocks_in(line)[0]] = box
            self._boxes[box].append(line.strip())
            if line.endswith("{"):
                box = self._op_with_regions(line, box)
        exits = []
        for end in *ends, box:
            last = (self._boxes[end] or [""])[-1]
            targets = [] if last.startswith("^") else _blocks_in(last)
            labels = ["label=true", "label=false"] if _op_name(last) in _BRANCHES else []
            for target in targets:
                self._edge(end, starts[target], labels.pop(0) if labels else "")
            if not targets:
                exits.append(end)
        return entry, exits

    def _op_with_regions(self, header: str, before: str) -> str:
        """Draw the regions of an op, and give the box that goes on after it."""
        name, line = _op_name(header), header
        regions: list[tuple[str, list[str]]] = []
        while line.endswith("{"):
            entry, exits = self._region(_indent(header))
            if regions:
                self._boxes[entry].insert(0, line.strip())
            regions.append((entry, exits))
            line = self._take()
        after = self._box(line.strip())
        if name in _CONDITIONALS:
            targets = [*(entry for entry, _ in regions), after]
            self._edge(before, targets[0], "label=true")
            self._edge(before, targets[1], "label=false")
        else:
            for entry, _ in regions:
                self._edge(before, entry)
        for _, exits in regions:
            for box in exits:
                self._edge(box, after)
        if _LOOP.fullmatch(name) and name not in _NOT_LOOPS:
            self._edge(before, after)
            for box in regions[-1][1]:
                self._edge(box, regions[0][0], "style=dashed")
        return after


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _op_name(line: str) -> str:
    return found[1] if (found := _OP_NAME.match(line)) else ""


def _blocks_in(line: str) -> list[str]:
    return [name for name in _BLOCK.findall(line) if name]


def _label(lines: list[str]) -> str:
    """A DOT string that shows these lines, each set to the left."""
    pieces = [""]
    for line in lines:
        if len(line) > _WIDEST_LINE:
            line = f"{line[: _WIDEST_LINE - 3]}..."
        if len(pieces[-1]) > _LONGEST_STRING:
            pieces.append("")
        pieces[-1] += line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + "\\l"
    return " + ".join(f'"{piece}"' for piece in pieces)
