"""Trees as drawings. One layout serves the pages' SVG and the figure files; `tree_forest` gives LaTeX."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup, escape

from psyparse.grammar.paths import Kind, Step, join, outline
from psyparse.report import latex
from psyparse.report.palette import BLUE, GREY, INK, ORANGE
from psyparse.treebank.tree import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Marks = Mapping[int, str]  # a node's place in preorder -> its role

# Lengths are in ems.
LEVEL, WORD_DROP, GAP, MARGIN, HALF_HEIGHT = 2.7, 1.4, 0.7, 1.0, 0.68
BASELINE = 0.36  # below the middle of a capital
THIN, THICK = 0.07, 0.17


class Look(NamedTuple):
    """How a label is set. The roles differ in grey too: boxed, bold, filled."""

    colour: str = INK
    bold: bool = False
    italic: bool = False
    box: str = ""
    fill: str = "none"
    forest: str = ""


LOOKS = {
    "": Look(),
    "word": Look(italic=True),
    "anchor": Look(BLUE, bold=True, box=BLUE, forest=r"draw, font=\bfseries"),
    "path": Look(ORANGE, bold=True, forest=r"font=\bfseries"),
    "foot": Look("#ffffff", bold=True, box=ORANGE, fill=ORANGE, forest=r"fill=black, text=white, font=\bfseries"),
    "match": Look("#ffffff", bold=True, box=BLUE, fill=BLUE, forest=r"fill=black, text=white, font=\bfseries"),
}


class Label(NamedTuple):
    """Text centred on a point; y grows downward."""

    text: str
    x: float
    y: float
    look: Look

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, width and height."""
        width = _width(self.text, self.look) + 0.5
        return self.x - width / 2, self.y - HALF_HEIGHT, width, 2 * HALF_HEIGHT


class Edges(NamedTuple):
    """Lines of one weight, each from (x, y) to (x, y)."""

    colour: str
    weight: float
    lines: list[tuple[tuple[float, float], tuple[float, float]]]


class Drawing(NamedTuple):
    """A tree laid out."""

    width: float
    height: float
    labels: list[Label]
    edges: tuple[Edges, Edges]


def attached(context: Tree | None, step: Step) -> tuple[Tree, dict[int, str]]:
    """The tree after a step, and the marks of its anchor, connection path and foot."""
    tree = join(context, step)
    shape = outline(tree)
    count = len(shape.nodes)
    above, node = 0, step.path.tree  # new nodes over the old root come first in preorder, and all others last
    while step.path.kind == Kind.ABOVE and node.children:
        above, node = above + 1, node.children[0]
    marks = dict.fromkeys([*range(above), *range(count - step.path.size + above, count)], "path")
    if step.path.kind == Kind.ABOVE:
        marks[above] = "anchor"
    elif step.path.kind == Kind.BELOW:
        marks[next(at for at in range(count) if shape.end[at] == count and shape.depth[at] == step.depth)] = "anchor"
    if step.path.foot:
        marks[count - 1] = "foot"
    return tree, marks


def lay_out(tree: Tree, marks: Marks | None = None) -> Drawing:
    """Leaves stand side by side, and each phrase midway between its first child and its last."""
    marks = marks or {}
    nodes, parent, depth, end = outline(tree)
    looks = [LOOKS[marks.get(at, "")] for at in range(len(nodes))]
    xs, right, room = [0.0] * len(nodes), MARGIN / 2, 0.0
    for at, node in enumerate(nodes):
        room = max(room, _width(node.label, looks[at]), _width(node.word, LOOKS["word"]))
        if not node.children:
            xs[at] = right + (room + GAP) / 2
            right, room = right + room + GAP, 0.0
    last_child = {above: at for at, above in enumerate(parent)}
    for at in reversed(range(len(nodes))):
        if end[at] > at + 1:
            xs[at] = (xs[at + 1] + xs[last_child[at]]) / 2
    labels, edges = [], (Edges(GREY, THIN, []), Edges(ORANGE, THICK, []))
    for at, node in enumerate(nodes):
        y = MARGIN + LEVEL * depth[at]
        labels.append(Label(node.label, xs[at], y, looks[at]))
        if node.word:
            labels.append(Label(node.word, xs[at], y + WORD_DROP, LOOKS["word"]))
        if at:
            line = (xs[parent[at]], y - LEVEL + HALF_HEIGHT), (xs[at], y - HALF_HEIGHT)
            edges[_is_new(marks, at, parent[at])].lines.append(line)
    return Drawing(right + MARGIN / 2, max(label.y for label in labels) + MARGIN, labels, edges)


def _is_new(marks: Marks, child: int, parent: int) -> bool:
    return marks.get(child) in ("path", "foot") or (marks.get(parent), marks.get(child)) == ("path", "anchor")


def _width(text: str, look: Look) -> float:
    """No less than in DejaVu Sans, the widest font that may set it."""
    return sum(map(_advance, text)) * (1.1 if look.bold else 1.0)


def _advance(character: str) -> float:
    if character in "mwMW%@" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.38 if character in "Ifijlrt.,:;'-" else 0.72 if character.isupper() else 0.63


def tree_svg(tree: Tree, marks: Marks | None = None, size: int = 13) -> Markup:
    """An `<svg>` element with live text of `size` pixels. Roles: anchor, path, foot, match."""
    drawing = lay_out(tree, marks)

    def px(*lengths: float) -> list[str]:
        return [f"{length * size:.1f}" for length in lengths]

    width, height = px(drawing.width, drawing.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tree" role="img" aria-label="{escape(str(tree))}"'
        f' width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-size="{size}" text-anchor="middle"'
        ' font-family="system-ui, sans-serif" stroke-linecap="round">'
    ]
    for colour, weight, lines in drawing.edges:
        course = "".join("M{} {}L{} {}".format(*px(*start, *stop)) for start, stop in lines)
        parts.append(f'<path d="{course}" stroke="{colour}" stroke-width="{weight * size:.1f}"/>')
    for label in drawing.labels:
        look = label.look
        if look.box:
            place = 'x="{}" y="{}" width="{}" height="{}"'.format(*px(*label.box))
            parts.append(f'<rect {place} rx="2" fill="{look.fill}" stroke="{look.box}" stroke-width="1.3"/>')
        x, y = px(label.x, label.y + BASELINE)
        face = ' font-weight="bold"' * look.bold + ' font-style="italic"' * look.italic
        parts.append(f'<text x="{x}" y="{y}" fill="{look.colour}"{face}>{escape(label.text)}</text>')
    return Markup("".join([*parts, "</svg>"]))


def draw_tree(axes: Axes, drawing: Drawing, left: float, top: float, size: float) -> None:
    """Put a drawing on axes whose units are ems of `size` points, with y growing downward."""
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Rectangle

    for colour, weight, lines in drawing.edges:
        moved = [[(left + x, top + y) for x, y in line] for line in lines]
        axes.add_collection(LineCollection(moved, colors=colour, linewidths=weight * size, capstyle="round"), False)
    for label in drawing.labels:
        look = label.look
        if look.box:
            x, y, width, height = label.box
            box = Rectangle((left + x, top + y), width, height, fc=look.fill, ec=look.box, lw=size / 10, zorder=2)
            axes.add_artist(box)
        weight_name, style = "bold" if look.bold else "normal", "italic" if look.italic else "normal"
        place = left + label.x, top + label.y + BASELINE
        axes.text(*place, label.text, color=look.colour, size=size, weight=weight_name, style=style, ha="center")


def tree_forest(tree: Tree, marks: Marks | None = None) -> str:
    """A `forest` environment, for LaTeX's package of that name."""
    marks = marks or {}
    nodes, parent, depth, end = outline(tree)
    lines = [r"\begin{forest} for tree={parent anchor=south, child anchor=north, inner sep=2pt, s sep=6pt}"]
    for at, node in enumerate(nodes):
        options = LOOKS[marks.get(at, "")].forest, "edge={very thick}" if _is_new(marks, at, parent[at]) else ""
        line = "  " * depth[at] + "[" + ", ".join([f"{{{latex.escape(node.label)}}}", *filter(None, options)])
        if node.word:
            line += rf" [{{\itshape {latex.escape(node.word)}}}, no edge, before computing xy={{l=3ex}}]"
        if end[at] == at + 1:
            line += "]" * (depth[at] + 1 - (depth[at + 1] if at + 1 < len(nodes) else 0))
        lines.append(line)
    return "\n".join([*lines, r"\end{forest}", ""])
