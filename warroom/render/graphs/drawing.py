"""A state graph as Graphviz's DOT, and as an SVG picture that needs no Graphviz."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from itertools import pairwise
from math import comb
from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

from warroom.render.graphs.layout import Spot, assign_layers, lay_out
from warroom.render.wording import counted, setup_facts
from warroom.results.graphs import GraphEdge, GraphNode, StateGraph
from warroom.setup.model import Setup

Point = tuple[float, float]


class _Look(NamedTuple):
    fill: str
    line: str
    weight: float
    text: str = "#1f2328"


_LOOKS = {
    "start": _Look("#ffe9a3", "#8a6400", 2),
    "state": _Look("#ffffff", "#8c959f", 1),
    "end": _Look("#1f2328", "#1f2328", 1, "#ffffff"),
    "cannot end": _Look("#f3e3f5", "#8c959f", 1),
    "cycle": _Look("#7b2d8b", "#7b2d8b", 1, "#ffffff"),
}
# Okabe and Ito's colours, which stay apart in colour-blindness.
_SEAT_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MUTED = "#59636e"

_LETTER, _HEIGHT, _MARGIN, _LEAST_WIDTH = 7.3, 24, 24, 720


def _role(node: GraphNode) -> str:
    if node.endless:
        return "cycle" if node.closed_class else "cannot end"
    return "end" if node.kind != "state" else "start" if node.start else "state"


def _look(node: GraphNode) -> _Look:
    look, start = _LOOKS[_role(node)], _LOOKS["start"]
    return look._replace(line="#e0a800", weight=start.weight + 1) if node.start and node.endless else look


def _colour(winner: int | None) -> str:
    return _SEAT_COLOURS[(winner - 1) % len(_SEAT_COLOURS)] if winner else _MUTED


def _fraction(chance: float) -> str:
    near = Fraction(chance).limit_denominator(99)
    return str(near) if abs(near - chance) < 1e-12 * chance else f"{chance:.2g}"


def to_dot(graph: StateGraph) -> str:
    """Write the graph for Graphviz. Labels hold only ranks and our own signs, so none needs escaping."""
    lines = ["digraph war {", '  node [shape=box, style="rounded,filled", fontname="monospace"];']
    for node in graph.nodes:
        look = _look(node)
        lines.append(
            f'  {node.id} [label="{node.label}", fillcolor="{look.fill}", color="{look.line}", '
            f'penwidth={look.weight}, fontcolor="{look.text}"];'
        )
    for edge in graph.edges:
        chance, colour = _fraction(edge.probability), _colour(edge.winner)
        lines.append(f'  {edge.source} -> {edge.target} [label="{chance}", color="{colour}"];')
    return "\n".join([*lines, "}\n"])


class _Page:
    """A graph laid out left to right or top down. `depths` are along that way, and `breadths` across it."""

    def __init__(self, graph: StateGraph, layers: list[int], *, sideways: bool) -> None:
        self.graph, self.sideways = graph, sideways
        widths, heights = [_width(node.label) for node in graph.nodes], [_HEIGHT * 1.0] * len(graph.nodes)
        self._depths, breadths = (widths, heights) if sideways else (heights, widths)
        self._layout = lay_out(graph, layers, [breadth + 14 for breadth in breadths])
        self._layer_depth = max(self._depths)
        crowd = max(
            Counter(min(a.layer, b.layer) for r in self._layout.routes for a, b in pairwise(r)).values()
        )
        self._gap = min(34 + 3 * crowd, 200)
        spots = [spot for route in self._layout.routes for spot in route]
        across = max(spot.offset + breadths[node] / 2 for node, spot in enumerate(self._layout.nodes))
        along = (max(layers) + 1) * (self._layer_depth + self._gap) - self._gap
        self.size = self._turned(along, max(across, *(spot.offset for spot in spots)) + 7)

    def _turned(self, along: float, across: float) -> Point:
        return (along, across) if self.sideways else (across, along)

    def _point(self, spot: Spot, along: float = 0, across: float = 0) -> Point:
        middle = spot.layer * (self._layer_depth + self._gap) + self._layer_depth / 2
        return self._turned(middle + along, spot.offset + across)

    def nodes(self) -> Iterator[str]:
        for node, spot in zip(self.graph.nodes, self._layout.nodes, strict=True):
            tip = f"<title>Starts here with probability {_fraction(node.start)}</title>" if node.start else ""
            yield f'<g class="node">{tip}{_box(self._point(spot), node.label, _look(node))}</g>'

    def edges(self) -> Iterator[str]:
        branches = Counter(edge.source for edge in self.graph.edges)
        uneven = {e.source for e in self.graph.edges if abs(e.probability * branches[e.source] - 1) > 1e-9}
        numbers, taken = [], list[Point]()
        for edge, route in zip(self.graph.edges, self._layout.routes, strict=True):
            start, curves, end = self._line(edge, route)
            path = "".join(f"L{_xy(curve[0])}C{' '.join(map(_xy, curve[1:]))}" for curve in curves)
            chance, colour = _fraction(edge.probability), _colour(edge.winner)
            tip = f"{self.graph.nodes[edge.source].label}  →  {self.graph.nodes[edge.target].label}: {chance}"
            yield (
                f'<path class="edge" d="M{_xy(start)}{path}L{_xy(end)}" fill="none" stroke="{colour}" '
                f'stroke-width="1.2" marker-end="url(#to{colour[1:]})"><title>{escape(tip)}</title></path>'
            )
            if edge.source in uneven:
                x, y = _clear_place(curves[0], taken)
                taken.append((x, y))
                halo = 'stroke="#ffffff" stroke-width="3" paint-order="stroke" text-anchor="middle"'
                numbers.append(_text((x, y + 3), chance, 10, colour, halo))
        yield from numbers

    def _line(self, edge: GraphEdge, route: list[Spot]) -> tuple[Point, list[list[Point]], Point]:
        """Trace an edge: straight through each layer, with a cubic curve from one layer to the next."""
        way = 1 if route[-1].layer > route[0].layer else -1
        side = -5 * way  # so that lines there and back do not cover each other
        rim, bend, arrow = way * self._layer_depth / 2, way * self._gap / 2, way * 8
        curves = [
            [self._point(one, along, side) for along in (rim, rim + bend)]
            + [self._point(other, -along, side) for along in (rim + bend, rim + arrow)]
            for one, other in pairwise(route)
        ]
        start = self._point(route[0], way * self._depths[edge.source] / 2, side)
        return start, curves, self._point(route[-1], -way * (self._depths[edge.target] / 2 + 1), side)


def _clear_place(curve: list[Point], taken: list[Point]) -> Point:
    """Place a label: at the first point of the curve that is clear of other labels, or else the clearest."""

    def at(t: float) -> Point:
        weights = [comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]
        return fmean([x for x, _ in curve], weights), fmean([y for _, y in curve], weights)

    def room(place: Point) -> float:
        return min([1, *(max(abs(place[0] - x) / 28, abs(place[1] - y) / 12) for x, y in taken)])

    return max(map(at, (0.35, 0.5, 0.25, 0.62, 0.42, 0.15, 0.75)), key=room)


def _xy(point: Point) -> str:
    return f"{point[0]:.0f} {point[1]:.0f}"


def to_svg(graph: StateGraph, setup: Setup) -> str:
    # With chance, two players' cards go back and forth between them. Otherwise the game moves one way.
    layers = assign_layers(graph, by_cards=setup.players == 2 and setup.rules.uses_chance)
    pages = (_Page(graph, layers, sideways=sideways) for sideways in (True, False))
    page = min(pages, key=lambda page: max(page.size[0], page.size[1] / 2))  # scrolling down is easier
    width = max(page.size[0], _LEAST_WIDTH)
    title = f"War as a Markov chain: {counted(sum(node.kind == 'state' for node in graph.nodes), 'state')}"
    heading, top = _heading(graph, title, " · ".join(setup_facts(setup)), width)
    size = round(width + 2 * _MARGIN), round(top + page.size[1] + 2 * _MARGIN)
    arrows = (
        f'<marker id="to{colour[1:]}" viewBox="0 0 8 6" refX="8" refY="3" markerWidth="7" markerHeight="6" '
        f'orient="auto"><path d="M0 0L8 3L0 6z" fill="{colour}"/></marker>'
        for colour in (*_SEAT_COLOURS, _MUTED)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{size[0]}" height="{size[1]}" '
            f'viewBox="0 0 {size[0]} {size[1]}" font-family="system-ui, sans-serif">',
            f"<title>{title}</title><defs>{''.join(arrows)}</defs>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})">',
            *heading,
            f'<g transform="translate({(width - page.size[0]) / 2:.0f} {top:.0f})">',
            *page.edges(),
            *page.nodes(),
            "</g></g></svg>\n",
        ]
    )


def _heading(graph: StateGraph, title: str, facts: str, width: float) -> tuple[list[str], float]:
    """Draw the title and the key, and give their height too."""
    labels = "".join(node.label for node in graph.nodes)
    signs = {
        "/": "Hands are top first",
        "(": "(cards in random order)",
        "+": "+ side pile",
        "~": "~ slid in anywhere",
    }
    key = ", ".join(words for sign, words in signs.items() if sign in labels)
    key += ". An arrow is a turn; with no numbers, all are equally likely."
    parts, y = [_text((0, 12), title, 17, _LOOKS["state"].text, 'font-weight="600"')], 16.0
    for line in (*wrap(facts, int(width / 6.6)), *wrap(key, int(width / 6.6))):
        y += 17
        parts.append(_text((0, y), line, 12, _MUTED))

    x, y = 0.0, y + 26
    roles = {_role(node) for node in graph.nodes} | {"start"}
    for role in (role for role in _LOOKS if role in roles):
        parts.append(_box((x + _width(role) / 2, y), role, _LOOKS[role]))
        x += _width(role) + 10
    for winner in sorted({edge.winner for edge in graph.edges if edge.winner}):
        if x + 150 > width:
            x, y = 0, y + _HEIGHT
        parts.append(_text((x + 8, y + 4), f"→ seat {winner} takes the pot", 12, _colour(winner)))
        x += 150
    return parts, y + 34


def _width(label: str) -> float:
    return len(label) * _LETTER + 14


def _box(middle: Point, label: str, look: _Look) -> str:
    (x, y), width = middle, _width(label)
    return (
        f'<rect x="{x - width / 2:.0f}" y="{y - _HEIGHT / 2:.0f}" width="{width:.0f}" height="{_HEIGHT}" '
        f'rx="6" fill="{look.fill}" stroke="{look.line}" stroke-width="{look.weight}"/>'
    ) + _text((x, y + 4), label, 12, look.text, 'text-anchor="middle" font-family="monospace"')


def _text(at: Point, words: str, size: int, colour: str, more: str = "") -> str:
    place = f'x="{at[0]:.0f}" y="{at[1]:.0f}"'
    return f'<text {place} font-size="{size}" fill="{colour}" {more}>{escape(words)}</text>'
