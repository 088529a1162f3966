"""Where to draw a graph: nodes in layers, each layer ordered so that its lines run as straight as may be.

Graphviz is not used, since it takes seconds on these graphs and cannot pause.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from warroom.results.graphs import StateGraph

_SWEEPS = 40
_LINE_BREADTH = 9


class Spot(NamedTuple):
    layer: int
    offset: float  # across the layer, from 0


class Layout(NamedTuple):
    nodes: list[Spot]
    routes: list[list[Spot]]  # for each edge: its source, where it crosses each layer between, and its target


def assign_layers(graph: StateGraph, *, by_cards: bool) -> list[int]:
    """Put each node in a layer, by seat 1's cards or by turns from the start. No edge stays in one layer."""
    neighbours = _neighbours((edge.source, edge.target) for edge in graph.edges)
    turns = {node.id: 0 for node in graph.nodes if node.start}
    for edge in graph.edges:  # they come breadth first
        turns.setdefault(edge.target, turns[edge.source] + 1)
    layers: dict[Hashable, int] = {}
    for node in graph.nodes:
        if node.kind == "state":
            layer = node.seats[0].count if by_cards else turns[node.id]
        elif by_cards and node.winner == 2:
            layer = 0
        else:
            layer = 1 + max(layers[other.id] for other in graph.nodes if other.kind == "state")
        while any(layers.get(other) == layer for other in neighbours[node.id]):
            layer += 1
        layers[node.id] = layer
    used = sorted(set(layers.values()))
    return [used.index(layer) for layer in layers.values()]


def lay_out(graph: StateGraph, layers: Sequence[int], breadths: Sequence[float]) -> Layout:
    """Place the nodes and route the edges. `breadths` is the room that each node needs across its layer."""
    layer_of: dict[Hashable, int] = dict(enumerate(layers))
    breadth: dict[Hashable, float] = defaultdict(lambda: _LINE_BREADTH, enumerate(breadths))
    routes = []
    for edge in graph.edges:
        first, last = layers[edge.source], layers[edge.target]
        step = 1 if last > first else -1
        # Long lines to one node share their crossings, and so run together.
        crossings = {(edge.target, layer): layer for layer in range(first + step, last, step)}
        layer_of.update(crossings.items())
        routes.append([edge.source, *crossings, edge.target])

    rows = [[spot for spot in layer_of if layer_of[spot] == layer] for layer in range(max(layers) + 1)]
    offsets = _straighten(rows, _neighbours(pair for route in routes for pair in pairwise(route)), breadth)
    edge_of_page = min(offset - breadth[spot] / 2 for spot, offset in offsets.items())
    spots = {spot: Spot(layer_of[spot], offset - edge_of_page) for spot, offset in offsets.items()}
    return Layout(
        [spots[node.id] for node in graph.nodes], [[spots[spot] for spot in route] for route in routes]
    )


def _neighbours(pairs: Iterable[Sequence[Hashable]]) -> defaultdict[Hashable, list[Hashable]]:
    neighbours: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    for one, other in dict.fromkeys(pairs):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def _straighten(
    rows: list[list[Hashable]], neighbours: dict[Hashable, list[Hashable]], breadth: dict[Hashable, float]
) -> dict[Hashable, float]:
    """Sweep to and fro, and move each spot towards the middle of its neighbours."""
    offsets: dict[Hashable, float] = {}
    for sweep in range(_SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            wanted = {
                spot: fmean([offsets[other] for other in neighbours[spot] if other in offsets] or [0])
                for spot in row
            }
            row.sort(key=wanted.__getitem__)
            gaps = ((breadth[one] + breadth[other]) / 2 for one, other in pairwise(row))
            packed = list(accumulate(gaps, initial=0.0))
            # Spots keep apart if the slack never falls along the row. Average two ways to make it so.
            slack = [wanted[spot] - at for spot, at in zip(row, packed, strict=True)]
            pushed_on, pushed_back = accumulate(slack, max), [*accumulate(slack[::-1], min)][::-1]
            for spot, at, on, back in zip(row, packed, pushed_on, pushed_back, strict=True):
                offsets[spot] = at + (on + back) / 2
    return offsets
