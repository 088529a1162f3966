"""Plain turns, those without a tie. Nothing here branches on who wins, which no CPU could predict."""

import numpy as np

from warroom.compiling.jit import inlined
from warroom.core.chance import TABLE, Word, pick, splitmix, stream
from warroom.core.rows import CYCLE
from warroom.core.table import RANDOM, RESHUFFLE, is_fixed
from warroom.duel.lanes import COIN_TURNS, Lane
from warroom.duel.rules import DuelRules
from warroom.duel.vectors import (
    VECTOR,
    Bytes,
    choose,
    count_ones,
    equal,
    first_one,
    greater,
    insert,
    interleave_back,
    interleave_front,
    load,
    load_bits,
    load_block,
    moved_up,
    permute,
    repeat,
    store,
)


@inlined
def first_wins(rules: DuelRules, first: Bytes, second: Bytes) -> int:
    wins = greater(first, second)
    if rules.upsets:
        lowest, highest = repeat(0), repeat(rules.highest)
        wins ^= equal(first, lowest) & equal(second, highest) | equal(first, highest) & equal(second, lowest)
    return wins


@inlined
def play_run(lane: Lane, rules: DuelRules, pickup: int) -> bool:
    """Play up to 16 turns at once, as far as the next tie. True if the lane can go no further so.

    first    K 4 9 7 2      pairs, each swapped or not    K5 84 39
    second   5 8 3 7 J      under the first hand          K5 39
    ties     0 0 0 1 0      under the second              84
    """
    first, second = load(lane.hands[0], 0), load(lane.hands[1], 0)
    ties = cuts = equal(first, second)
    if is_fixed(pickup):
        if not ties & 1 and is_back_at_mark(lane):
            return True
        # The marked position can come back only where its two top cards do. End the run there, to look.
        cuts |= equal(first, repeat(lane.mark[0, 0])) & equal(second, repeat(lane.mark[1, 0])) & ~1
    held, turn = (lane.held[0], lane.held[1]), lane.turn
    piled = (lane.piled[0], lane.piled[1]) if pickup == RESHUFFLE else (0, 0)
    in_hand = min(held[0] - piled[0], held[1] - piled[1], lane.stop - turn)
    turns = first_one(cuts | 1 << min(in_hand, VECTOR))
    wins = first_wins(rules, first, second)

    if pickup == RANDOM:
        coin = turn % COIN_TURNS
        swaps = load_bits(lane.coins.view(np.uint8), coin >> 3) >> (coin & 7)
    else:
        higher = greater(first, second)
        swaps = rules.swap_always ^ rules.swap_if_first_wins & wins ^ rules.swap_if_first_higher & higher
    upper, lower = choose(swaps, second, first), choose(swaps, first, second)
    front, back = interleave_front(upper, lower), interleave_back(upper, lower)

    played = (1 << turns) - 1
    for side, won in ((0, played & wins), (1, played & ~wins)):
        hand, left = lane.hands[side], held[side] - turns
        store(hand, 0, load_block(hand, turns))
        store(hand, left, _keep_pairs(rules, front, won & 255))
        store(hand, left + 2 * count_ones(won & 255), _keep_pairs(rules, back, won >> 8))
        lane.held[side] = left + 2 * count_ones(won)
        if pickup == RESHUFFLE:
            lane.piled[side] += 2 * count_ones(won)
    lane.turn = turn + turns
    # A hand that the run has used up is mostly filled again, unless the pot goes on a pile.
    stuck = turns == in_hand if pickup == RESHUFFLE else in_hand == 0
    return bool(ties >> turns & (turns < in_hand) | stuck)


@inlined
def _keep_pairs(rules: DuelRules, pairs: Bytes, mask: int) -> Bytes:
    return permute(pairs, load(rules.keep_pairs, mask * VECTOR))


@inlined
def is_back_at_mark(lane: Lane) -> bool:
    """Brent's method, as in `endings.seek_cycle`."""
    differs = lane.held[0] ^ lane.mark_held
    differs |= lane.hands[0, 0] ^ lane.mark[0, 0] | lane.hands[1, 0] ^ lane.mark[1, 0]
    if not differs:
        for side in range(2):
            same = equal(load_block(lane.hands[side], 0), load_block(lane.mark[side], 0))
            differs |= ~same & ~(-1 << lane.held[side])
        if not differs:
            lane.status = CYCLE
            return True
    if lane.turn >= lane.next_mark:
        for side in range(2):
            store(lane.mark[side], 0, load_block(lane.hands[side], 0))
        lane.mark_held, lane.marked_at, lane.next_mark = lane.held[0], lane.turn, 2 * lane.turn
    return False


@inlined
def play_sliding_turn(lane: Lane, rules: DuelRules) -> bool:
    """`play_run` for `shuffle_in`, where a card just won may be the next one played: one turn at a time."""
    first, second = lane.hands[0, 0], lane.hands[1, 0]
    if first == second:
        return True
    loser = Word(first > second)
    if rules.upsets:
        loser = Word(first_wins(rules, repeat(first), repeat(second)) & 1)
    winner, hand = loser ^ Word(1), lane.hands[loser ^ Word(1)]
    lane.turn += 1
    place, word = pick(splitmix(lane.key, stream(lane.turn, TABLE)), lane.held[winner])
    next_place, _ = pick(word, lane.held[winner] + 1)
    # Taking the top card off and sliding one in leaves those below it where they were.
    cards = insert(load_block(hand, 1), place, first, load_block(hand, 0))
    store(hand, 0, insert(cards, next_place, second, moved_up(cards)))
    store(lane.hands[loser], 0, load_block(lane.hands[loser], 1))
    lane.held[winner] += 1
    lane.held[loser] -= 1
    return bool((lane.held[loser] == 0) | (lane.turn == lane.stop))
