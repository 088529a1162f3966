"""A small chain, spelt out: its states by their cards, and every transition."""

from itertools import pairwise

from warroom.engine.jit.pausing import Pause, never_pause
from warroom.markov.explicit.build import build
from warroom.markov.explicit.flow import closed_classes, endless_states, tidy
from warroom.markov.explicit.size import Budget
from warroom.markov.explicit.states import Start, read_key
from warroom.results.graphs import GraphEdge, GraphNode, SeatCards, StateGraph
from warroom.setup.model import Setup


def state_graph(setup: Setup, *, pause: Pause = never_pause) -> StateGraph:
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
        nodes.append(
            GraphNode(
                id=ids[node],
                kind="state",
                label=" / ".join(map(_label, seats)),
                seats=seats,
                start=rows[chain.deal].get(node, 0.0),
                endless=node in classes,
                closed_class=classes.get(node) or None,
            )
        )
    for end in ends:
        won = GraphNode(id=ids[end], kind="won", label=f"Seat {end + 1} wins", seats=[], winner=end + 1)
        draw = GraphNode(id=ids[end], kind="draw", label="Draw", seats=[])
        nodes.append(won if end < chain.players else draw)
    edges = [
        _edge(nodes[ids[node]], nodes[ids[target]], chance)
        for node in states
        for target, chance in rows[node].items()
    ]
    return StateGraph(nodes=nodes, edges=edges)


def _edge(before: GraphNode, after: GraphNode, chance: float) -> GraphEdge:
    gainers = (new.seat for old, new in zip(before.seats, after.seats, strict=False) if new.count > old.count)
    return GraphEdge(
        source=before.id, target=after.id, probability=chance, winner=next(gainers, after.winner)
    )


def _seats(key: list[int], start: Start, names: list[str]) -> list[SeatCards]:
    seats, pickups = [], start.rules.pickups(len(start.seats))
    for seat, (held, pickup) in enumerate(zip(read_key(key, len(pickups)), pickups, strict=True), 1):
        blocks = [[names[rank] for rank in block] for block in held.blocks]
        loose = [names[rank] for rank in held.pile]
        if loose and not blocks:
            blocks, loose = [loose], []
        pile, anywhere = ([], loose) if pickup == "shuffle_in" else (loose, [])
        count = sum(map(len, [*blocks, loose]))
        seats.append(SeatCards(seat=seat, count=count, blocks=blocks, pile=pile, anywhere=anywhere))
    return seats


def _label(seat: SeatCards) -> str:
    text = " ".join(map(_block_label, seat.blocks))
    text += f" + {_block_label(seat.pile)}" if seat.pile else ""
    text += f" ~ {_block_label(seat.anywhere)}" if seat.anywhere else ""
    return text or "–"


def _block_label(cards: list[str]) -> str:
    return " ".join(cards) if len(set(cards)) == 1 else f"({' '.join(cards)})"
