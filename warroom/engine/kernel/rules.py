"""The rules of a duel, boiled down to numbers and tables of permutations before any game is played."""

import functools
import math
from itertools import product
from typing import Annotated

import numpy as np

from warroom.engine.jit.compiling import Struct, blank
from warroom.engine.jit.interpreting import as_python
from warroom.engine.kernel.vectors import BLOCK, VECTOR, Bytes
from warroom.engine.pickups import order_pot
from warroom.engine.table import ORDERS, SHORT_HANDS, Seating, lay_table
from warroom.setup.cards import JOKER
from warroom.setup.options import ANY, Support
from warroom.setup.rules import Rules

SUPPORTED = Support(
    "The kernel",
    {
        "face_down": [int, "pips", "pips_less_one"],
        "short_hand": ["card_stands", "last_card", "shorten", "lose", "draw"],
        "pickup": [
            *("random", "shuffle_in", "reshuffle", "winner_first", "winner_last"),
            *("seat_order", "as_played", "last_first", "high_first", "low_first"),
        ],
        "war_players": ["tied", "all"],  # the same between two
        "lowest_beats_highest": [False, True],
        "leftover": ANY,
        "futures": ANY,
        "max_turns": [int],
        "at_limit": ["unfinished", "most_cards"],
        "wars_to_win": [None, int],
        "ties": ["war", "discard", "return"],  # the general engine settles those that are no war
        "ranking": ANY,
        "suit_order": ANY,
    },
)
MAX_LANE_CARDS = 4 * BLOCK
MAX_RANKS = 128  # a rank is a signed byte

# What the kernel has to allow for, as bits: four kinds of pickup, more cards than a block, and the lowest
# card beating the highest. Each kind of pickup by itself gets a loop with all the rest compiled out.
COINS, FIXED, PILES, SLIDING, WIDE, UPSETS = 1, 2, 4, 8, 16, 32
_KINDS = {"random": COINS, "reshuffle": PILES, "shuffle_in": SLIDING}

# For each place in a vector, the place that its byte comes from.
Permutation = list[int]


class DuelRules(Struct):
    keep_pairs: Annotated[Bytes, 256 * VECTOR]  # for each mask of eight pairs, moves those to the front
    # The pot of a plain war, one in which nobody is short, in the order of each fixed pickup.
    orders: Annotated[Bytes, len(ORDERS) * 2 * VECTOR]  # by the order, and the side that wins
    features: int
    blocks: int  # that the cards can fill
    highest: int
    short_hand: int
    fights_wars: int
    wars_to_win: int
    plain_war: int  # the cards that each side lays in one, or 0 if they vary or do not fit a vector
    face_down_after: Annotated[Bytes, MAX_RANKS]


def can_duel(seating: Seating) -> bool:
    """Tell whether the last two players of these games can be given to the kernel."""
    most_cards = BLOCK if "shuffle_in" in seating.rules.pickups(1) else MAX_LANE_CARDS
    fits = sum(seating.held) <= most_cards and len(seating.cards) < MAX_RANKS
    return fits and not seating.ends and not SUPPORTED.lacks(seating.rules)


@functools.lru_cache(maxsize=64)
def duel_rules(rules: Rules, face_downs: tuple[int, ...], cards: int) -> DuelRules:
    """Work out the kernel's tables. `face_downs` has an entry for each rank."""
    duel = blank(DuelRules)
    duel.features = sum({_KINDS.get(pickup, FIXED) for pickup in rules.pickups(1)})
    duel.blocks = math.ceil(cards / BLOCK)
    duel.features |= WIDE * (cards > BLOCK) | UPSETS * rules.lowest_beats_highest
    duel.highest = len(face_downs) - 1
    duel.short_hand = SHORT_HANDS.index(rules.short_hand)
    duel.fights_wars = rules.ties == "war"
    duel.wars_to_win = rules.wars_to_win or 0
    duel.face_down_after[: len(face_downs)] = face_downs
    _put(duel.keep_pairs, _pairs_to_the_front())

    if duel.fights_wars and len(set(face_downs)) == 1 and (pot := 2 * (face_downs[0] + 2)) <= VECTOR:
        duel.plain_war = pot // 2
        _put(duel.orders, _fixed_orders(pot))
    return duel


def _put(table: Bytes, orders: list[Permutation]) -> None:
    table[: len(orders) * VECTOR] = np.ravel(orders)


@functools.cache
def _pairs_to_the_front() -> list[Permutation]:
    return [sorted(range(VECTOR), key=lambda place: not mask >> place // 2 & 1) for mask in range(256)]


@functools.cache
def _fixed_orders(pot: int) -> list[Permutation]:
    """Ask the general engine how each pickup orders a pot, with cards that are numbered as played."""
    table = lay_table(Seating(Rules(), (JOKER,), (0, 0), (0, 0)))
    table.pot_size = pot
    table.pot[:pot] = range(pot)
    table.pot_seat[1:pot:2] = 1
    table.pot_battle[2:pot] = 1
    orders = []
    for order, winner in product(range(len(ORDERS)), range(2)):
        table.order[winner] = order
        as_python(order_pot)(table, winner)
        orders.append(list(table.taken[:VECTOR]))
    return orders
