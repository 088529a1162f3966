"""Playing games by the million."""

import functools
import threading
from collections.abc import Callable, Iterator

import numpy as np
from joblib import cpu_count

from warroom.batch.statistics import Counts
from warroom.batch.tally import Tally
from warroom.engine.batch import play_batch, weigh_first_hands
from warroom.engine.dealing import Dealer, DealSource
from warroom.engine.jit.compiling import dtype_of
from warroom.engine.jit.interpreting import at_once, compiled_only, is_ready, runs_compiled, try_as_python
from warroom.engine.jit.linking import link
from warroom.engine.jit.pausing import Pause, WorkMeter, metering, never_pause
from warroom.engine.jit.second_core import compile_elsewhere
from warroom.engine.kernel.kernel import duel_player, play_duels
from warroom.engine.kernel.rules import can_duel
from warroom.engine.kernel.wars import play_war
from warroom.engine.rows import WON, Games, Row, Rows
from warroom.engine.table import MAX_BATTLES, Cards, Seating, lay_table
from warroom.setup.model import Setup

# Enough to hide the cost of a call, and few enough for the deals to stay in the CPU's cache.
CARDS_PER_BATCH = 1 << 19
GAMES_PER_TALLY = 1 << 16


class BatchPlayer:
    """Plays deals that share a seating, on one thread. A deal is a row of ranks, seat after seat."""

    def __init__(self, seating: Seating, seed: int, *, cycle_starts: bool = False) -> None:
        """`cycle_starts` asks for more columns."""
        self._seating = seating
        self._seed = seed
        self._cycle_starts = cycle_starts
        self._values = np.array([card.value for card in seating.cards], np.int64)
        self._tables = lay_table(seating), lay_table(seating)
        self._entry_point = play_duels if can_duel(seating) else play_batch
        self._play_batch = duel_player(seating) if self._entry_point is play_duels else play_batch
        self.batch_size = CARDS_PER_BATCH // sum(seating.held)

    def play(self, dealer: DealSource, start: int, stop: int, *, pause: Pause = never_pause) -> Games:
        """Play the games with these indexes. Memory grows with their number."""
        return self._play_into(np.empty(stop - start, dtype_of(Row)), dealer, start, pause)

    def _play_into(self, rows: Rows, dealer: DealSource, start: int, pause: Pause) -> Games:
        is_cold = self._entry_point is play_duels and not is_ready(play_duels)
        if is_cold and runs_compiled(play_duels, len(rows)):
            _compile_on_second_core()
        depths = np.zeros(MAX_BATTLES, np.int64)
        for first, last in spans(start, start + len(rows), self.batch_size):
            batch = rows[first - start : last - start]
            batch.view(np.int64).fill(0)
            self.play_deals(dealer(first, last), np.arange(first, last), batch, depths, pause)
        return Games(start, rows, depths)

    def play_deals(self, deals: Cards, indexes: Counts, rows: Rows, depths: Counts, pause: Pause) -> None:
        """Play these deals as the games with these indexes. Their rows must be blank."""
        at_once(weigh_first_hands, len(deals))(deals, self._seating.held[0], self._values, rows)

        def play(player: Callable[..., None], meter: WorkMeter) -> None:
            counted = np.zeros_like(depths)  # an attempt that is given up must not count
            player(*self._tables, deals, self._seed, indexes, self._cycle_starts, rows, counted, meter)
            np.add(depths, counted, out=depths)

        if runs_compiled(self._entry_point, len(deals)) or not try_as_python(play_batch, play):
            with metering(pause) as meter:
                play(self._play_batch, meter)
        pause()

    def tally(self, dealer: DealSource, start: int, stop: int, *, pause: Pause = never_pause) -> Tally:
        """Play the games with these indexes, and count them in constant memory."""
        # One array serves them all, since fresh memory costs a page fault for every forty games.
        rows = np.empty(min(stop - start, GAMES_PER_TALLY), dtype_of(Row))
        parts = (
            self._play_into(rows[: last - first], dealer, first, pause)
            for first, last in spans(start, stop, GAMES_PER_TALLY)
        )
        return sum(map(Tally.of, parts), Tally())


@functools.cache
def _compile_on_second_core() -> None:
    if cpu_count() > 1:
        threading.Thread(target=compile_elsewhere, args=[_compile_what_comes_last], daemon=True).start()


@compiled_only()
def _compile_what_comes_last() -> None:
    """Compile the half of a first simulation's code that it needs only after the other half."""
    link(play_war)
    rows = np.zeros(1, dtype_of(Row))
    rows["status"] = WON
    Tally.of(Games(0, rows, np.zeros(MAX_BATTLES, np.int64)))


def spans(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut the indexes from start to stop into (start, stop) pairs of at most this size."""
    for first in range(start, stop, size):
        yield first, min(first + size, stop)


def shuffled_deals(setup: Setup) -> DealSource:
    return Dealer(setup, setup.order.ranks.__getitem__).deal
