"""Playing games by the million."""

from collections.abc import Callable, Iterator

import numpy as np

from warroom.compiling.jit import dtype_of
from warroom.compiling.pausing import Pause, metering, never_pause
from warroom.core.batch import play_batch, weigh_first_hands
from warroom.core.dealing import Dealer
from warroom.core.rows import Games, Row
from warroom.core.table import MAX_BATTLES, Cards, Seating, lay_table
from warroom.duel.kernel import duel_player
from warroom.duel.rules import can_duel
from warroom.setup import Setup
from warroom.stats.tally import Tally

# Enough to hide the cost of a call, and few enough for the deals to stay in the CPU's cache.
CARDS_PER_BATCH = 1 << 19
GAMES_PER_TALLY = 1 << 16

# Gives the deals with the indexes from start to stop.
DealSource = Callable[[int, int], Cards]


class BatchPlayer:
    """Plays deals that share a seating, on one thread. A deal is a row of ranks, seat after seat."""

    def __init__(
        self, seating: Seating, seed: int, *, cycle_starts: bool = False, tuned: bool = True
    ) -> None:
        """`tuned` only chooses the path: the games are the same without it."""
        self._seating = seating
        self._seed = seed
        self._cycle_starts = cycle_starts
        self._values = np.array(seating.values, np.int64)
        self._tables = lay_table(seating), lay_table(seating)
        self._play_batch = duel_player(seating) if tuned and can_duel(seating) else play_batch

    def play(self, dealer: DealSource, start: int, stop: int, *, pause: Pause = never_pause) -> Games:
        """The games with these indexes. Memory grows with their number."""
        rows = np.zeros(stop - start, dtype_of(Row))
        depths = np.zeros(MAX_BATTLES, np.int64)
        with metering(pause) as meter:
            for first, last in spans(start, stop, CARDS_PER_BATCH // sum(self._seating.held)):
                deals, batch = dealer(first, last), rows[first - start : last - start]
                weigh_first_hands(deals, self._seating.held[0], self._values, batch)
                self._play_batch(
                    *self._tables, deals, self._seed, first, self._cycle_starts, batch, depths, meter
                )
                pause()
        return Games(start, rows, depths)

    def tally(self, dealer: DealSource, start: int, stop: int, *, pause: Pause = never_pause) -> Tally:
        """The same games, counted in constant memory."""
        parts = (self.play(dealer, *span, pause=pause) for span in spans(start, stop, GAMES_PER_TALLY))
        return sum(map(Tally.of, parts), Tally())


def spans(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    for first in range(start, stop, size):
        yield first, min(first + size, stop)


def shuffled_deals(setup: Setup) -> DealSource:
    rank = {value: rank for rank, value in enumerate(setup.values)}
    return Dealer(setup, lambda card: rank[card.value]).deal


def play_games(
    setup: Setup, start: int, stop: int, *, cycle_starts: bool = False, pause: Pause = never_pause
) -> Games:
    player = BatchPlayer(Seating.of(setup), setup.seed, cycle_starts=cycle_starts)
    return player.play(shuffled_deals(setup), start, stop, pause=pause)


def tally_games(setup: Setup, start: int, stop: int, *, pause: Pause = never_pause) -> Tally:
    return BatchPlayer(Seating.of(setup), setup.seed).tally(shuffled_deals(setup), start, stop, pause=pause)
