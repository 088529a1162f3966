"""A small chain, spelt out: its states by their cards, and every transition."""

from itertools import pairwise
from typing import Literal, NamedTuple

from warroom.engine.jit.pausing import Pause, never_pause
from warroom.markov.explicit.build import build
from warroom.markov.explicit.flow import closed_classes, endless_states, tidy
from warroom.markov.explicit.size import Budget
from warroom.markov.explicit.states import Start, read_key
from warroom.setup.model import Setup

Kind = Literal["state", "won", "draw"]


class Holds(NamedTuple):
    """One seat's cards. Those of one block lie in random order."""

    blocks: list[list[str]]  # top first
    pile: list[str]  # the side pile of `reshuffle`
    anywhere: list[str]  # slid in among the blocks by `shuffle_in`

    @property
    def held(self) -> int:
        return sum(map(len, [*self.blocks, self.pile, self.anywhere]))

    def __str__(self) -> str:
        text = " ".join(map(_block_text, self.blocks))
        text += f" + {_block_text(self.pile)}" if self.pile else ""
        text += f" ~ {_block_text(self.anywhere)}" if self.anywhere else ""
        return text or "–"


def _block_text(cards: list[str]) -> str:
    return " ".join(cards) if len(set(cards)) == 1 else f"({' '.join(cards)})"


class Node(NamedTuple):
    id: int
    kind: Kind
    label: str
    seats: list[Holds]
    winner: int | None = None  # a seat, from 1
    start: float = 0.0  # the probability that the game begins here
    endless: bool = False  # no end can be reached from here
    closed_class: int | None = None  # from 1: the states that such a game goes round for ever


class Edge(NamedTuple):
    source: int
    target: int
    probability: float
    winner: int | None  # the seat, from 1, that takes the pot


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def state_graph(setup: Setup, *, pause: Pause = never_pause) -> Graph:
    """Build a setup's graph: its states in the order found, and then the ends that can be reached."""
    start = Start.of(setup)
    chain = build(start, Budget(), lambda done, found: pause())
    endless = endless_states(chain, pause)
    classes = dict(zip(endless.tolist(), closed_classes(chain, endless).tolist(), strict=True))
    targets, chances = chain.targets.tolist(), list(map(tidy, chain.chances))
    rows = [
        dict(zip(targets[first:last], chances[first:last], strict=True))
        for first, last in pairwise(chain.row_starts.tolist())
    ]
    states = range(chain.deal + 1, len(rows))
    ends = sorted({target for target in targets if target < chain.deal})
    ids = {node: number for number, node in enumerate([*states, *ends])}

    names = [str(card) if setup.rules.suit_order else card.rank for card in start.cards]
    nodes = []
    for node in states:
        seats = _seats(chain.keys[node].tolist(), start, names)
        label, chance = " / ".join(map(str, seats)), rows[chain.deal].get(node, 0.0)
        nodes.append(
            Node(ids[node], "state", label, seats, None, chance, node in classes, classes.get(node) or None)
        )
    for end in ends:
        won = Node(ids[end], "won", f"Seat {end + 1} wins", [], end + 1)
        nodes.append(won if end < chain.players else Node(ids[end], "draw", "Draw", []))
    edges = [
        Edge(ids[node], ids[target], chance, _gainer(nodes[ids[node]], nodes[ids[target]]))
        for node in states
        for target, chance in rows[node].items()
    ]
    return Graph(nodes, edges)


def _gainer(before: Node, after: Node) -> int | None:
    gains = (seat for seat, holds in enumerate(after.seats) if holds.held > before.seats[seat].held)
    return next(gains) + 1 if after.seats else after.winner


def _seats(key: list[int], start: Start, names: list[str]) -> list[Holds]:
    seats, pickups = [], start.rules.pickups(len(start.seats))
    for held, pickup in zip(read_key(key, len(pickups)), pickups, strict=True):
        blocks = [[names[rank] for rank in block] for block in held.blocks]
        pile = [names[rank] for rank in held.pile]
        if pile and not blocks:
            seats.append(Holds([pile], [], []))
        else:
            seats.append(Holds(blocks, [], pile) if pickup == "shuffle_in" else Holds(blocks, pile, []))
    return seats
