"""Playing games again, for what their rows do not say."""

import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warroom.batch.batches import CARDS_PER_BATCH, BatchPlayer
from warroom.batch.sequence import GameSequence
from warroom.batch.statistics import Counts
from warroom.engine.dealing import DealSource
from warroom.engine.following.many_games import (
    END_OF_HAND,
    MAX_BANDS,
    Detail,
    MomentSums,
    Totals,
    follow_games,
)
from warroom.engine.following.turns import Lead
from warroom.engine.jit.compiling import blank, dtype_of
from warroom.engine.jit.pausing import Pause, metering
from warroom.engine.rows import CYCLE, Rows
from warroom.engine.table import MAX_BATTLES, NEVER, Cards, Seating, lay_table

Details = dict[str, NDArray[Any]]

# Each column that takes following a game turn by turn, with what its empty cell holds.
DETAILS = dict.fromkeys(Detail.__annotations__, NEVER) | {"cycle": ""}
# Dealing this many games in a row costs about as much as dealing one by itself.
_DEALS_PER_CALL = 50


class GameFollower:
    """Follows games of a sequence turn by turn, and keeps the sums over all that it has followed."""

    def __init__(self, sequence: GameSequence) -> None:
        self._sequence, setup = sequence, sequence.setup
        cards, rules = setup.order.cards, setup.rules
        suits_count = rules.suit_order or rules.names_any("suit")
        self._names = np.array([*(str(card) if suits_count else card.rank for card in cards), "/"], object)
        deck = (*setup.stock, *(card for share in setup.shares for card in share.named))
        top_cards = sum(card.value == cards[-1].value for card in deck)
        self.band = top_cards // MAX_BANDS + 1  # how many counts of top cards go together
        self.totals = blank(Totals)
        self.totals.band_of[: top_cards + 1] = np.arange(top_cards + 1) // self.band
        self.totals.is_top[: len(cards)] = [card.value == cards[-1].value for card in cards]
        self.moments = np.zeros((setup.dealt + 1, MAX_BANDS + 1), dtype_of(MomentSums))
        self.dealt = np.zeros(len(cards), np.int64)  # by rank

    def follow(self, indexes: Counts, rows: Rows, pause: Pause) -> Details:
        """Give the `DETAILS` of the games with these rows, in which every cycle has its start."""
        details, cycles = np.zeros(len(rows), dtype_of(Detail)), np.full(len(rows), "", object)
        seed, tables = self._sequence.setup.seed, {}
        for places, seating, deals in dealt_again(self._sequence, indexes, pause):
            if seating not in tables:
                tables = {seating: lay_table(seating)}
            part = details[places]
            least = np.full((len(deals), deals.shape[1] + len(seating.held)), END_OF_HAND, np.int16)
            games = (tables[seating], deals, seed, indexes[places], rows[places])
            with metering(pause) as meter:
                follow_games(*games, blank(Lead), part, least, self.totals, self.moments, meter)
            details[places], is_cycle = part, rows["status"][places] == CYCLE
            cycles[places[is_cycle]] = [self._written(position) for position in least[is_cycle]]
            self.dealt += np.bincount(deals.ravel(), minlength=len(self.dealt))
            pause()
        return {name: cycles if name == "cycle" else details[name] for name in DETAILS}

    def _written(self, position: Cards) -> str:
        hands = " ".join(self._names[position].tolist()).split("/")[: self._sequence.setup.players]
        return sys.intern(" / ".join(hand.strip() or "[]" for hand in hands))


def find_cycle_starts(sequence: GameSequence, indexes: Counts, rows: Rows, pause: Pause) -> None:
    """Fill in the rows of endless games. A tally's way of playing leaves them without a start or turns."""
    players: dict[Seating, BatchPlayer] = {}
    endless = np.flatnonzero(lacks_cycle_start(rows))
    for part, seating, deals in dealt_again(sequence, indexes[endless], pause):
        if seating not in players:
            players = {seating: BatchPlayer(seating, sequence.setup.seed, cycle_starts=True)}
        places, full = endless[part], np.zeros(len(part), rows.dtype)
        players[seating].play_deals(deals, indexes[places], full, np.zeros(MAX_BATTLES, np.int64), pause)
        rows[places] = full


def lacks_cycle_start(rows: Rows) -> NDArray[np.bool_]:
    lacks: NDArray[np.bool_] = (rows["status"] == CYCLE) & (rows["turns"] == 0)
    return lacks


def dealt_again(
    sequence: GameSequence, indexes: Counts, pause: Pause
) -> Iterator[tuple[Counts, Seating, Cards]]:
    """Deal these games in batches. Yields each batch's places in `indexes`, its seating and its deals."""
    if len(indexes) and sequence.listed:
        yield from sequence.listed_at(indexes)
    elif len(indexes):
        seating, most = Seating.of(sequence.setup), CARDS_PER_BATCH // sequence.setup.dealt
        for part, deals in deals_at(sequence.deals(pause), indexes, most):
            yield np.arange(part.start, part.stop), seating, deals


def deals_at(dealer: DealSource, indexes: Counts, most: int) -> Iterator[tuple[slice, Cards]]:
    """Deal the games with these indexes, in runs of near ones that span at most `most` games."""
    steps = np.diff(indexes)
    breaks = np.flatnonzero((steps < 0) | (steps > _DEALS_PER_CALL) | (np.diff(indexes // most) != 0)) + 1
    for first, last in pairwise([0, *breaks.tolist(), len(indexes)] if len(indexes) else []):
        start, stop = int(indexes[first]), int(indexes[last - 1]) + 1
        yield slice(first, last), dealer(start, stop)[indexes[first:last] - start]
