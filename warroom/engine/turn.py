"""The record of one turn, read from the trace that it left on the table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from warroom.engine.table import DISCARD, DROPS_OUT, NOBODY, RETURN, SHOWS, STANDS, Table
from warroom.render.html import draw_cards, draw_table
from warroom.setup.cards import Card, written

Tie = Literal["discarded", "returned"]

_TIES: dict[int, Tie] = {DISCARD: "discarded", RETURN: "returned"}
_UNTAKEN = {
    "discarded": "A tie: the cards are thrown away",
    "returned": "A tie: the cards are taken back",
    None: "Nobody can take the pot",
}


@dataclass(frozen=True, slots=True)
class Laid:
    """What one player laid in one battle. `up` is None for a player who drops out."""

    seat: int
    down: tuple[Card, ...]
    up: Card | None
    stands: bool = False

    def __str__(self) -> str:
        shown = "drops out" if self.up is None else f"{self.up} stands" if self.stands else str(self.up)
        return f"[{written(self.down)}] {shown}" if self.down else shown

    def to_json(self) -> dict[str, Any]:
        laid = {"seat": self.seat, "down": list(map(str, self.down)), "up": self.up and str(self.up)}
        return laid | {"stands": True} if self.stands else laid


@dataclass(frozen=True, slots=True)
class Turn:
    """One turn. Seats count from 1. `battles[0]` is the opening, and each later entry is one war.

    `winner` took the pot. If nobody did, `tie` says where the cards went, or else they stay on the table.
    """

    number: int
    battles: tuple[tuple[Laid, ...], ...]
    wars: int
    winner: int | None
    taken: tuple[Card, ...]
    counts: tuple[int, ...]
    eliminated: tuple[int, ...]
    tie: Tie | None = None
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        battles = (
            ", ".join(f"{self._name(laid.seat)}: {laid}" for laid in battle) for battle in self.battles
        )
        return f"{self.number:>4}  {'. War! '.join(filter(None, battles))}. {self._verdict()}"

    def _repr_html_(self) -> str:
        cells = {laid.seat: [""] * len(self.battles) for laid in self.battles[0]}
        for place, battle in enumerate(self.battles):
            for laid in battle:
                shown = draw_cards([laid.up]) + " stands" * laid.stands if laid.up else " drops out"
                cells[laid.seat][place] = draw_cards(laid.down, face_down=True) + shown
        rows = ([self._name(seat), *laid] for seat, laid in cells.items())
        return draw_table(f"Turn {self.number:,}", rows, self._verdict())

    def to_json(self) -> dict[str, Any]:
        """Give the turn as the API shows it."""
        return {
            "number": self.number,
            "battles": [[laid.to_json() for laid in battle] for battle in self.battles],
            "wars": self.wars,
            "winner": self.winner,
            "taken": list(map(str, self.taken)),
            "counts": list(self.counts),
            "eliminated": list(self.eliminated),
        } | ({"tie": self.tie} if self.tie else {})

    def _name(self, seat: int) -> str:
        return self.names[seat - 1] if self.names else f"Player {seat}"

    def _verdict(self) -> str:
        sentences = [
            f"{self._name(self.winner)} takes {len(self.taken)}" if self.winner else _UNTAKEN[self.tie],
            *(f"{self._name(seat)} is out" for seat in self.eliminated if self.winner or self.tie),
        ]
        return f"{'. '.join(sentences)}. ({'-'.join(map(str, self.counts))})"


def read_turn(table: Table, cards: Sequence[Card], names: tuple[str, ...] = ()) -> Turn:
    """Read the turn just played. `cards` has the card that each of the table's numbers stands for."""
    size, wars, taker = int(table.pot_size), int(table.battle), int(table.taker)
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

    counts = tuple((table.held + table.aside)[: table.players].tolist())
    return Turn(
        number=int(table.turn),
        battles=tuple(battles),
        wars=wars,
        winner=None if taker == NOBODY else taker + 1,
        taken=() if taker == NOBODY else tuple(cards[card] for card in table.taken[:size].tolist()),
        counts=counts,
        eliminated=tuple(seat + 1 for seat in shown if not counts[seat]),
        tie=_TIES.get(int(table.ties)) if taker == NOBODY else None,
        names=names,
    )
