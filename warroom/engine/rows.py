"""The row that sums up one game. It is the one table of columns: tallies and exports are made from it."""

from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.compiling import Struct, inlined
from warroom.results.games import Status, WonBy

# Compiled code knows these words by their places.
STATUSES: tuple[Status, ...] = get_args(Status)
ACTIVE, WON, DRAW, CYCLE, TURN_LIMIT = range(len(STATUSES))
WAYS_TO_WIN: tuple[WonBy, ...] = get_args(WonBy)
BY_LAST_PLAYER, BY_MOST_CARDS, BY_WARS = range(len(WAYS_TO_WIN))


@inlined
def has_ended(status: int) -> bool:
    return status in (WON, DRAW)


class Column(NamedTuple):
    """What an export needs to know about a column."""

    words: tuple[str, ...] = ()  # what its numbers stand for, if they are not plain numbers
    only_if: int | None = None  # the one status that it applies to
    after_cycle_start: bool = False  # for a cycle, it is known only once the cycle's start has been found


def _column(**about: Any) -> Any:
    return Column(**about)


class Row(Struct):
    """One game. A column that does not apply, or was not asked for, is 0."""

    status: int = _column(words=STATUSES)
    winner: int = _column(only_if=WON)  # a seat, from 1
    turns: int = _column(after_cycle_start=True)
    wars: int = _column(after_cycle_start=True)
    deepest_war: int = _column(after_cycle_start=True)
    cycle_start: int = _column(only_if=CYCLE, after_cycle_start=True)
    cycle_length: int = _column(only_if=CYCLE)
    top_cards: int = _column()  # seat 1's cards of the deck's highest value, at the deal
    strength: int = _column()  # the sum of seat 1's values, at the deal
    won_by: int = _column(words=WAYS_TO_WIN, only_if=WON)


COLUMNS = {name: column for name, column in vars(Row).items() if isinstance(column, Column)}

Rows = NDArray[np.void]  # of `Row`


class Games(NamedTuple):
    """Games with consecutive indexes, from `start`."""

    start: int
    rows: Rows
    # depths[d] is the number of turns with d wars, in the games that ended. depths[0] is unused.
    depths: NDArray[np.int64]


def which_ended(rows: Rows) -> NDArray[np.bool_]:
    """Apply `has_ended` to every row."""
    ended: NDArray[np.bool_] = (rows["status"] == WON) | (rows["status"] == DRAW)
    return ended
