"""How games end, and the row that sums up each one."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from warroom.compiling.jit import Struct

Status = Literal["active", "won", "draw", "cycle", "turn_limit"]

# Compiled code knows a status by its place in this tuple.
STATUSES: tuple[Status, ...] = get_args(Status)
ACTIVE, WON, DRAW, CYCLE, TURN_LIMIT = range(len(STATUSES))


class Cycle(NamedTuple):
    """The position after turn `start` (0 is the deal) is back `length` turns later."""

    start: int
    length: int


class Row(Struct):
    """One game. What does not apply is 0.

    Unless a cycle's start is asked for, it is not found, and the row has only its `cycle_length`.
    """

    status: int
    winner: int  # a seat, from 1
    turns: int
    wars: int
    deepest_war: int
    cycle_start: int
    cycle_length: int
    top_cards: int  # seat 1's cards of the deck's highest value, at the deal
    strength: int  # the sum of seat 1's values, at the deal


Rows = NDArray[np.void]  # of `Row`


class Games(NamedTuple):
    """A run of games with consecutive indexes."""

    start: int
    rows: Rows
    # depths[d] is the number of turns with d wars, in the games that were won or drawn. depths[0] is unused.
    depths: NDArray[np.int64]
