"""The record of one turn, read from the trace that it left on the table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from warroom.cards import Card
from warroom.core.table import DROPS_OUT, NOBODY, SHOWS, STANDS, Table


@dataclass(frozen=True, slots=True)
class Laid:
    """What one player laid in one battle. `up` is None for a player who drops out."""

    seat: int
    down: tuple[Card, ...]
    up: Card | None
    stands: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    """Seats count from 1. `battles[0]` is the opening, and each later entry what was laid for one war."""

    number: int
    battles: tuple[tuple[Laid, ...], ...]
    wars: int
    winner: int | None
    taken: tuple[Card, ...]
    counts: tuple[int, ...]
    eliminated: tuple[int, ...]


def read_turn(table: Table, cards: Sequence[Card]) -> Turn:
    size, wars, winner = int(table.pot_size), int(table.battle), int(table.winner)
    laid: defaultdict[tuple[int, int], list[Card]] = defaultdict(list)
    pot = (table.pot[:size].tolist(), table.pot_battle[:size].tolist(), table.pot_seat[:size].tolist())
    for card, battle, seat in zip(*pot, strict=True):
        laid[battle, seat].append(cards[card])

    shown = {seat: opened[0] for (battle, seat), opened in laid.items() if battle == 0}
    battles = [tuple(Laid(seat + 1, (), card) for seat, card in shown.items())]
    for battle in range(1, wars + 1):
        moves = table.moves[battle].tolist()
        entries = []
        for seat in shown:
            if moves[seat] == SHOWS:
                *down, shown[seat] = laid[battle, seat]
                entries.append(Laid(seat + 1, tuple(down), shown[seat]))
            elif moves[seat] == STANDS:
                entries.append(Laid(seat + 1, (), shown[seat], stands=True))
            elif moves[seat] == DROPS_OUT:
                entries.append(Laid(seat + 1, tuple(laid[battle, seat]), None))
        battles.append(tuple(entries))

    counts = tuple(table.held[: table.players].tolist())
    return Turn(
        number=int(table.turn),
        battles=tuple(battles),
        wars=wars,
        winner=None if winner == NOBODY else winner + 1,
        taken=() if winner == NOBODY else tuple(cards[card] for card in table.taken[:size].tolist()),
        counts=counts,
        eliminated=tuple(seat + 1 for seat in shown if not counts[seat]),
    )
