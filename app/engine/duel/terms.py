"""The rules of a duel, boiled down to numbers and tables of permutations before any game is played."""

import functools
import math
from itertools import product
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from app.engine.chance import PICKS_PER_WORD
from app.engine.duel.vectors import BLOCK, VECTOR, Bytes
from app.engine.jit import Record, blank
from app.engine.rules import Rules
from app.engine.table import PICKUPS, SHORT_HANDS, Seating

_MOST_SWAPS = 1024


class Terms(Record):
    keep_pairs: Annotated[Bytes, 256 * VECTOR]  # for each mask of eight pairs, moves those to the front
    swaps: Annotated[Bytes, _MOST_SWAPS * VECTOR]
    pickup: int
    upsets: int  # whether the lowest beats the highest
    highest: int
    # Whether the two cards of a plain turn go back the other way round: all ones for yes.
    swap_always: int
    swap_if_first_wins: int
    swap_if_first_higher: int
    face_down: int
    short_hand: int
    # The shuffle of the commonest pot, that of one war with nobody short. No steps if it is not tabulated.
    swap_steps: int
    swap_choices: Annotated[NDArray[np.int64], VECTOR // 2]


def can_duel(seating: Seating) -> bool:
    """Whether the last two players of these games can be given to the kernel."""
    one_pickup = len(set(seating.rules.pickups(1))) == 1
    return one_pickup and sum(seating.held) <= BLOCK and len(seating.values) <= np.iinfo(np.int8).max


@functools.lru_cache(maxsize=64)
def terms_of(rules: Rules, ranks: int) -> Terms:
    pickup = rules.pickups(1)[0]
    terms = blank(Terms)
    terms.pickup = PICKUPS.index(pickup)
    terms.upsets = rules.lowest_beats_highest
    terms.highest = ranks - 1
    terms.swap_always = -(pickup in ("winner_first", "last_first", "high_first"))
    terms.swap_if_first_wins = -(pickup in ("winner_first", "last_first", "winner_last"))
    terms.swap_if_first_higher = -(pickup in ("high_first", "low_first"))
    terms.keep_pairs[:] = _keep_pairs()

    terms.face_down = rules.face_down
    terms.short_hand = SHORT_HANDS.index(rules.short_hand)
    if pickup == "random" and (pot := 2 * (rules.face_down + 2)) <= VECTOR:
        choices, swaps = _swap_tables(pot)
        terms.swap_steps = len(choices)
        terms.swap_choices[: len(choices)] = choices
        terms.swaps[: len(swaps)] = swaps
    return terms


@functools.cache
def _keep_pairs() -> list[int]:
    places = []
    for mask in range(256):
        places += sorted(range(VECTOR), key=lambda place: not mask >> place // 2 & 1)
    return places


@functools.cache
def _swap_tables(pot: int) -> tuple[list[int], list[int]]:
    """`chance.shuffle`, two swaps to a step: each step's number of outcomes, and all their permutations.

    Picking below m and then below n is the same as picking below m * n, so one pick chooses a step's outcome.
    """
    choices, swaps = [], []
    for first in range(1, pot, PICKS_PER_WORD // 2):
        places = range(first, min(first + PICKS_PER_WORD // 2, pot))
        choices.append(math.prod(place + 1 for place in places))
        for others in product(*(range(place + 1) for place in places)):
            order = list(range(VECTOR))
            for place, other in zip(places, others, strict=True):
                order[place], order[other] = order[other], order[place]
            swaps += order
    return choices, swaps
