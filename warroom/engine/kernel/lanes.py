"""A lane holds one game between two players, and can hand it to the general engine and take it back."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import TABLE, Word, coins, splitmix, stream
from warroom.engine.jit.compiling import Struct, compiled, inlined
from warroom.engine.kernel.rules import MAX_LANE_CARDS, WIDE, DuelRules
from warroom.engine.kernel.vectors import BLOCK, Bytes, load_block, store
from warroom.engine.rows import ACTIVE, BY_LAST_PLAYER
from warroom.engine.table import (
    HIGH_FIRST,
    LAST_FIRST,
    LOW_FIRST,
    ONTO_PILE,
    RANDOM,
    WINNER_FIRST,
    WINNER_LAST,
    Cards,
    Table,
    hand_of,
)

# Coins are tossed ahead, and the words for sliding cards in are made ahead, for so many turns at a time.
COIN_TURNS = 512
WORD_TURNS = 64
NO_MARK = -1

PerSide = Annotated[NDArray[np.int64], 2]


class Lane(Struct):
    """Side 0 is the lower of the two seats. Cards are ranks, a byte each.

        hands[side]   | top card ... bottom card | pile | anything |
                      0                                 held

    The top card is always at 0. The room behind lets every load and store be a whole block.
    """

    held: PerSide
    piled: PerSide
    turn: int
    stop: int  # the turn after which the lane needs attention: the horizon, or the last coin or word
    key: Word
    status: int
    hands: Annotated[Bytes, 2, MAX_LANE_CARDS + BLOCK]
    # An earlier position, to tell when it is back. Like the hands, it starts on a cache line.
    mark: Annotated[Bytes, 2, MAX_LANE_CARDS]
    mark_held: int
    marked_at: int
    next_mark: int
    wars: int
    deepest_war: int
    order: PerSide
    destination: PerSide
    # How a side that wins takes the two cards of a plain turn. Each is all ones for yes.
    swaps_always: PerSide
    swaps_if_first_higher: PerSide
    swaps_by_coin: PerSide
    piles: PerSide
    game: int  # its place in the batch
    seats: PerSide
    wars_won: PerSide
    won_by: int
    winner: int  # a side, if the game was won by wars
    coins: Annotated[NDArray[np.uint64], COIN_TURNS // 64 + 1]
    words: Annotated[NDArray[np.uint64], WORD_TURNS]
    depths: Annotated[NDArray[np.int32], MAX_LANE_CARDS + 2]  # turns, by the wars in them
    # Pads a lane to an odd number of cache lines, so that hands start on one and spread over the cache.
    padding: Annotated[Bytes, 112]


@inlined
def open_lane(lane: Lane, game: int, key: Word, may_cycle: int) -> None:
    lane.game, lane.key, lane.status, lane.won_by = game, key, ACTIVE, BY_LAST_PLAYER
    for depth in range(max(lane.deepest_war, 3) + 1):
        lane.depths[depth] = 0
    lane.turn = lane.wars = lane.deepest_war = 0
    lane.mark_held, lane.next_mark = NO_MARK, 64 if may_cycle else 1 << 62


@inlined
def can_play(lane: Lane) -> bool:
    return bool((lane.status == ACTIVE) & (min(lane.held[0], lane.held[1], lane.stop - lane.turn) > 0))


@inlined
def toss_coins(lane: Lane) -> int:
    """Toss the coins of the turns to come, and return the turn with which they run out."""
    first = lane.turn - lane.turn % COIN_TURNS
    for word in range(COIN_TURNS // 64):
        lane.coins[word] = coins(lane.key, first + 64 * word)
    return first + COIN_TURNS


@inlined
def make_words(lane: Lane) -> int:
    """Make the first word of each of the turns to come, and return the turn with which they run out."""
    first, key = lane.turn - lane.turn % WORD_TURNS, lane.key
    for n in range(WORD_TURNS):
        lane.words[n] = splitmix(key, stream(first + n + 1, TABLE))
    return first + WORD_TURNS


@inlined
def drop_top_cards(hand: Bytes, count: int, rules: DuelRules, features: int) -> None:
    """Move a hand up over its first `count` cards, which must be at most a block."""
    store(hand, 0, load_block(hand, count))
    if features & WIDE:
        for first in range(BLOCK, rules.blocks * BLOCK, BLOCK):
            store(hand, first, load_block(hand, first + count))


@inlined
def seat_sides(lane: Lane, table: Table, first_seat: int, second_seat: int) -> None:
    """Note who the two sides are, and how each picks up."""
    for side, seat in ((0, first_seat), (1, second_seat)):
        lane.seats[side] = seat
        order = lane.order[side] = table.order[seat]
        lane.destination[side] = table.destination[seat]
        own_first = order in (WINNER_FIRST, LAST_FIRST)
        lane.swaps_always[side] = -int(order == HIGH_FIRST or (own_first if side else order == WINNER_LAST))
        lane.swaps_if_first_higher[side] = -int(order in (HIGH_FIRST, LOW_FIRST))
        lane.swaps_by_coin[side] = -int(order == RANDOM)
        lane.piles[side] = -int(lane.destination[side] == ONTO_PILE)


@inlined
def take_deal(lane: Lane, table: Table, deal: Cards) -> None:
    """Start a game of two players."""
    for side in range(2):
        lane.held[side], lane.piled[side] = table.share[side], table.share_piled[side]
        lane.wars_won[side] = table.share_wars_won[side]
        cards = deal[side * table.share[0] :]
        for place in range(table.share[side]):
            lane.hands[side, place] = cards[place]


@compiled
def take_from_table(lane: Lane, table: Table) -> None:
    """Go on with the table's game, in which two players are left."""
    seat_sides(lane, table, int(table.seats[0]), int(table.seats[1]))
    for side in range(2):
        seat = table.seats[side]
        lane.held[side], lane.piled[side] = table.held[seat], table.piled[seat]
        lane.wars_won[side] = table.wars_won[seat]
        hand = hand_of(table, seat)
        for place in range(lane.held[side]):
            lane.hands[side, place] = hand[place]
    lane.turn, lane.wars, lane.deepest_war = table.turn, table.wars, table.deepest_war
    for depth in range(table.deepest_war + 1):
        lane.depths[depth] = table.depths[depth]


@compiled
def give_to_table(lane: Lane, table: Table) -> None:
    """Have the general engine go on with the lane's game."""
    for seat in range(table.players):
        table.held[seat] = 0
    for side in range(2):
        seat = table.seats[side] = lane.seats[side]
        table.top[seat], table.held[seat], table.piled[seat] = 0, lane.held[side], lane.piled[side]
        table.wars_won[seat] = lane.wars_won[side]
        shelf = table.shelves[seat]
        for place in range(lane.held[side]):
            shelf[place] = lane.hands[side, place]
    for depth in range(max(table.deepest_war, lane.deepest_war) + 1):
        table.depths[depth] = lane.depths[depth] if depth <= lane.deepest_war else 0
    table.turn, table.wars, table.deepest_war = lane.turn, lane.wars, lane.deepest_war
    table.key, table.status, table.playing = lane.key, ACTIVE, 2
    table.cycle_start = table.cycle_length = table.discarded = 0
