"""A lane holds one game between two players, and can hand it to the general engine and take it back."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.compiling.jit import Struct, compiled, inlined
from warroom.core.chance import Word, coins
from warroom.core.rows import ACTIVE
from warroom.core.table import Cards, Table, hand_of
from warroom.duel.vectors import BLOCK, Bytes

# Coins are tossed ahead, for this many turns at a time.
COIN_TURNS = 512

PerSide = Annotated[NDArray[np.int64], 2]


class Lane(Struct):
    """Side 0 is the lower of the two seats. Cards are ranks, a byte each.

        hands[side]   | top card ... bottom card | pile | anything               |
                      0                                 held                2 * BLOCK

    The top card is always at 0. The room behind lets every load and store be a whole vector or block.
    """

    hands: Annotated[Bytes, 2, 2 * BLOCK]
    held: PerSide
    piled: PerSide
    turn: int
    stop: int  # the turn after which the lane needs attention: the limit, or the last coin
    key: Word
    coins: Annotated[NDArray[np.uint64], COIN_TURNS // 64 + 1]
    status: int
    game: int  # its place in the batch
    seats: PerSide
    wars: int
    deepest_war: int
    # An earlier position, to tell when it is back.
    mark: Annotated[Bytes, 2, BLOCK]
    mark_held: int
    marked_at: int
    next_mark: int
    depths: Annotated[NDArray[np.int32], BLOCK + 14]  # padded, for a lane to be whole cache lines


@inlined
def open_lane(lane: Lane, game: int, key: Word, may_cycle: int) -> None:
    lane.game, lane.key, lane.status = game, key, ACTIVE
    for depth in range(max(lane.deepest_war, 3) + 1):
        lane.depths[depth] = 0
    lane.turn = lane.wars = lane.deepest_war = 0
    lane.mark_held, lane.next_mark = -1, 64 if may_cycle else 1 << 62


@inlined
def toss_coins(lane: Lane) -> int:
    """Returns the turn with which they run out."""
    first = lane.turn - lane.turn % COIN_TURNS
    for word in range(COIN_TURNS // 64):
        lane.coins[word] = coins(lane.key, first + 64 * word)
    return first + COIN_TURNS


@inlined
def take_deal(lane: Lane, table: Table, deal: Cards) -> None:
    for side in range(2):
        lane.seats[side] = side
        lane.held[side], lane.piled[side] = table.share[side], table.share_piled[side]
        cards = deal[side * table.share[0] :]
        for place in range(table.share[side]):
            lane.hands[side, place] = cards[place]


@compiled
def take_from_table(lane: Lane, table: Table) -> None:
    for side in range(2):
        seat = lane.seats[side] = table.seats[side]
        lane.held[side], lane.piled[side] = table.held[seat], table.piled[seat]
        hand = hand_of(table, seat)
        for place in range(lane.held[side]):
            lane.hands[side, place] = hand[place]
    lane.turn, lane.wars, lane.deepest_war = table.turn, table.wars, table.deepest_war
    for depth in range(table.deepest_war + 1):
        lane.depths[depth] = table.depths[depth]


@compiled
def give_to_table(lane: Lane, table: Table) -> None:
    for seat in range(table.players):
        table.held[seat] = 0
    for side in range(2):
        seat = table.seats[side] = lane.seats[side]
        table.top[seat], table.held[seat], table.piled[seat] = 0, lane.held[side], lane.piled[side]
        for place in range(lane.held[side]):
            table.shelves[seat, place] = lane.hands[side, place]
    for depth in range(max(table.deepest_war, lane.deepest_war) + 1):
        table.depths[depth] = lane.depths[depth]
    table.turn, table.wars, table.deepest_war = lane.turn, lane.wars, lane.deepest_war
    table.key, table.status, table.playing = lane.key, ACTIVE, 2
    table.cycle_start = table.cycle_length = 0
