"""The rules of a duel, boiled down to numbers and tables of permutations before any game is played."""

import functools
import math
from itertools import product
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.cards import JOKER
from warroom.compiling.jit import Struct, blank
from warroom.core.chance import PICKS_PER_WORD
from warroom.core.pickups import order_pot
from warroom.core.table import PICKUPS, SHORT_HANDS, Seating, lay_table
from warroom.duel.vectors import BLOCK, VECTOR, Bytes
from warroom.options import ANY, Support
from warroom.rules import Rules

SUPPORTED = Support(
    "The kernel",
    {
        "face_down": [int],
        "short_hand": ["card_stands", "last_card", "shorten", "lose", "draw"],
        "pickup": [
            *("random", "shuffle_in", "reshuffle", "winner_first", "winner_last"),
            *("seat_order", "as_played", "last_first", "high_first", "low_first"),
        ],
        "war_players": ["tied", "all"],  # the same between two
        "lowest_beats_highest": [False, True],
        "leftover": ANY,
        "max_turns": [int],
        "at_limit": ["unfinished", "most_cards"],
        "wars_to_win": [None],
        "ties": ["war"],
        "ranking": ANY,
        "suit_order": ANY,
    },
)
_MOST_ORDERS = 1024

# For each place in a vector, the place that its byte comes from.
Order = list[int]


class DuelRules(Struct):
    keep_pairs: Annotated[Bytes, 256 * VECTOR]  # for each mask of eight pairs, moves those to the front
    orders: Annotated[Bytes, _MOST_ORDERS * VECTOR]  # of a plain war's pot: by winner, or by step and outcome
    pickup: int
    upsets: int  # whether the lowest beats the highest
    highest: int
    # Whether the two cards of a plain turn go back the other way round: all ones for yes.
    swap_always: int
    swap_if_first_wins: int
    swap_if_first_higher: int
    face_down: int
    short_hand: int
    # A plain war is one war in which nobody is short. Its pickup is tabulated if that is possible.
    plain_wars: int
    words: int  # that its shuffle takes
    outcomes: Annotated[NDArray[np.int64], VECTOR // 2]  # of each step of the shuffle


def can_duel(seating: Seating) -> bool:
    """Whether the last two players of these games can be given to the kernel."""
    one_pickup = len(set(seating.rules.pickups(1))) == 1
    fits = sum(seating.held) <= BLOCK and len(seating.cards) <= np.iinfo(np.int8).max
    return one_pickup and fits and not SUPPORTED.lacks(seating.rules)


@functools.lru_cache(maxsize=64)
def duel_rules(rules: Rules, ranks: int) -> DuelRules:
    pickup = rules.pickups(1)[0]
    duel = blank(DuelRules)
    duel.pickup = PICKUPS.index(pickup)
    duel.upsets = rules.lowest_beats_highest
    duel.highest = ranks - 1
    duel.swap_always = -(pickup in ("winner_first", "last_first", "high_first"))
    duel.swap_if_first_wins = -(pickup in ("winner_first", "last_first", "winner_last"))
    duel.swap_if_first_higher = -(pickup in ("high_first", "low_first"))
    _put(duel.keep_pairs, _pairs_to_the_front())

    duel.face_down = face_down = rules.face_down_after(JOKER)  # the same after any tie
    duel.short_hand = SHORT_HANDS.index(rules.short_hand)
    pot = 2 * (face_down + 2)
    duel.plain_wars = pot <= VECTOR and pickup not in ("high_first", "low_first")
    if duel.plain_wars and pickup == "random":
        steps = _shuffle_steps(pot)
        duel.words = len(steps) // 2
        duel.outcomes[: len(steps)] = [len(orders) for orders in steps]
        _put(duel.orders, [order for orders in steps for order in orders])
    elif duel.plain_wars:
        _put(duel.orders, [_fixed_order(rules, winner, pot) for winner in range(2)])
    return duel


def _put(table: Bytes, orders: list[Order]) -> None:
    table[: len(orders) * VECTOR] = np.ravel(orders)


@functools.cache
def _pairs_to_the_front() -> list[Order]:
    return [sorted(range(VECTOR), key=lambda place: not mask >> place // 2 & 1) for mask in range(256)]


def _fixed_order(rules: Rules, winner: int, pot: int) -> Order:
    """Ask the general engine, with cards that are numbered as played."""
    nobody = (0,) * len(rules.pickups(2))
    table = lay_table(Seating(rules, (JOKER,), nobody, nobody))
    table.pot_size = pot
    table.pot[:pot] = range(pot)
    table.pot_seat[1:pot:2] = 1
    table.pot_battle[2:pot] = 1
    order_pot(table, winner)
    return list(table.taken[:VECTOR])


@functools.cache
def _shuffle_steps(pot: int) -> list[list[Order]]:
    """`chance.shuffle`, two swaps to a step and so two steps to a word: the outcomes of each step.

    Picking below m and then below n is the same as picking below m * n, so one pick chooses an outcome.
    """
    steps = []
    for first in range(1, math.ceil((pot - 1) / PICKS_PER_WORD) * PICKS_PER_WORD, 2):
        places = range(first, min(first + 2, pot))
        orders = []
        for others in product(*(range(place + 1) for place in places)):
            order = list(range(VECTOR))
            for place, other in zip(places, others, strict=True):
                order[place], order[other] = order[other], order[place]
            orders.append(order)
        steps.append(orders)
    return steps
