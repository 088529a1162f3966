"""Reads what happened in a turn from the trace that it left on the table."""

from collections import defaultdict
from collections.abc import Sequence

from warroom.engine.table import DISCARD, DROPS_OUT, NOBODY, RETURN, SHOWS, STANDS, Table
from warroom.results.base import Json
from warroom.results.games import Laid, Tie
from warroom.setup.cards import Card

_TIES: dict[int, Tie] = {DISCARD: "discarded", RETURN: "returned"}


def read_turn(table: Table, cards: Sequence[Card]) -> Json:
    """Give the fields of the `Turn` just played, and in `discarded_up` the discards that lay face up.

    `cards` has the card that each number stands for.
    """
    size, wars, taker = int(table.pot_size), int(table.battle), int(table.taker)
    laid: defaultdict[tuple[int, int], list[Card]] = defaultdict(list)
    pot = (table.pot[:size].tolist(), table.pot_battle[:size].tolist(), table.pot_seat[:size].tolist())
    for card, battle, seat in zip(*pot, strict=True):
        laid[battle, seat].append(cards[card])

    shown = {seat: opened[0] for (battle, seat), opened in laid.items() if battle == 0}
    battles = [[Laid(seat=seat + 1, down=(), up=card) for seat, card in shown.items()]]
    for battle in range(1, wars + 1):
        moves = table.moves[battle].tolist()
        entries = []
        for seat in shown:
            if moves[seat] == SHOWS:
                *down, shown[seat] = laid[battle, seat]
                entries.append(Laid(seat=seat + 1, down=tuple(down), up=shown[seat]))
            elif moves[seat] == STANDS:
                entries.append(Laid(seat=seat + 1, down=(), up=shown[seat], stands=True))
            elif moves[seat] == DROPS_OUT:
                entries.append(Laid(seat=seat + 1, down=tuple(laid[battle, seat]), up=None))
        battles.append(entries)

    counts = (table.held + table.aside)[: table.players].tolist()
    leaving = table.leaving[:size].nonzero()[0].tolist() if taker != NOBODY else []
    return {
        "number": int(table.turn),
        "battles": battles,
        "wars": wars,
        "winner": None if taker == NOBODY else taker + 1,
        "taken": []
        if taker == NOBODY
        else [cards[card] for card in table.taken[: table.taken_size].tolist()],
        "discarded": [cards[table.pot[place]] for place in leaving],
        "discarded_up": [cards[table.pot[place]] for place in leaving if _is_face_up(table, place)],
        "counts": counts,
        "eliminated": [seat + 1 for seat in shown if not counts[seat]],
        "tie": _TIES.get(int(table.ties)) if taker == NOBODY else None,
    }


def _is_face_up(table: Table, place: int) -> bool:
    """Tell whether a card of the pot was shown, which only a seat's last card in a battle can be."""
    battle, seat, later = table.pot_battle[place], table.pot_seat[place], slice(place + 1, table.pot_size)
    is_last = not ((table.pot_battle[later] == battle) & (table.pot_seat[later] == seat)).any()
    return bool(is_last and (battle == 0 or table.moves[battle, seat] == SHOWS))
