"""Plain turns, those without a tie. Nothing here branches on who wins, which no CPU could predict."""

from warroom.engine.chance import Word, pick
from warroom.engine.jit.compiling import inlined
from warroom.engine.kernel.lanes import COIN_TURNS, WORD_TURNS, Lane, drop_top_cards
from warroom.engine.kernel.rules import COINS, FIXED, PILES, UPSETS, WIDE, DuelRules
from warroom.engine.kernel.vectors import (
    BLOCK,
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
from warroom.engine.rows import CYCLE
from warroom.engine.table import INTO_HAND


@inlined
def first_wins(rules: DuelRules, features: int, first: Bytes, second: Bytes) -> int:
    """Give the mask of the places where the first card beats the second."""
    wins = greater(first, second)
    if features & UPSETS:
        lowest, highest = repeat(0), repeat(rules.highest)
        wins ^= equal(first, lowest) & equal(second, highest) | equal(first, highest) & equal(second, lowest)
    return wins


@inlined
def play_run(lane: Lane, rules: DuelRules, features: int) -> bool:
    """Play up to 16 turns at once, as far as the next tie. Returns whether the lane needs attention.

    first    K 4 9 7 2      pairs, each swapped or not    K5 84 39
    second   5 8 3 7 J      under the first hand          K5 39
    ties     0 0 0 1 0      under the second              84
    """
    first, second = load(lane.hands[0], 0), load(lane.hands[1], 0)
    ties = cuts = equal(first, second)
    if features & FIXED:
        if not ties & 1 and is_back_at_mark(lane, features):
            return True
        # The marked position can come back only where its two top cards do. End the run there, to look.
        cuts |= equal(first, repeat(lane.mark[0, 0])) & equal(second, repeat(lane.mark[1, 0])) & ~1
    held, turn = (lane.held[0], lane.held[1]), lane.turn
    piled = (lane.piled[0], lane.piled[1]) if features & PILES else (0, 0)
    in_hand = min(held[0] - piled[0], held[1] - piled[1], lane.stop - turn)
    turns = first_one(cuts | 1 << min(in_hand, VECTOR))
    wins = first_wins(rules, features, first, second)

    swaps = _swaps(lane, features, wins, greater(first, second))
    upper, lower = choose(swaps, second, first), choose(swaps, first, second)
    front, back = interleave_front(upper, lower), interleave_back(upper, lower)

    played = (1 << turns) - 1
    for side, won in ((0, played & wins), (1, played & ~wins)):
        hand, left = lane.hands[side], held[side] - turns
        drop_top_cards(hand, turns, rules, features)
        store(hand, left, _keep_pairs(rules, front, won & 255))
        store(hand, left + 2 * count_ones(won & 255), _keep_pairs(rules, back, won >> 8))
        lane.held[side] = left + 2 * count_ones(won)
        if features & PILES:
            lane.piled[side] += 2 * count_ones(won) & lane.piles[side]
    lane.turn = turn + turns
    # A hand that the run has used up is mostly filled again, unless the pot goes on a pile.
    stuck = turns == in_hand if features & PILES else in_hand == 0
    return bool(ties >> turns & (turns < in_hand) | stuck)


@inlined
def _swaps(lane: Lane, features: int, wins: int, first_higher: int) -> int:
    """Give the mask of the turns whose two cards go back the other way round."""
    coin = lane.turn % COIN_TURNS
    coins = load_bits(lane.coins, coin >> 3) >> (coin & 7) if features & COINS else 0
    if features in (COINS, PILES):
        return coins
    swaps = 0
    for side, won in ((0, wins), (1, ~wins)):
        by_cards = lane.swaps_always[side] ^ lane.swaps_if_first_higher[side] & first_higher
        swaps |= won & (by_cards | lane.swaps_by_coin[side] & coins)
    return swaps


@inlined
def _keep_pairs(rules: DuelRules, pairs: Bytes, mask: int) -> Bytes:
    return permute(pairs, load(rules.keep_pairs, mask * VECTOR))


@inlined
def is_back_at_mark(lane: Lane, features: int) -> bool:
    """Look for a cycle by Brent's method, as `endings.seek_cycle` does, and move the mark when it is due."""
    held = lane.held[0] | lane.held[1] << 32
    differs = held ^ lane.mark_held | lane.hands[0, 0] ^ lane.mark[0, 0] | lane.hands[1, 0] ^ lane.mark[1, 0]
    if not differs and _holds_the_marked_cards(lane, features):
        lane.status = CYCLE
        return True
    if lane.turn >= lane.next_mark:
        for side in range(2):
            for first in range(0, lane.held[side] if features & WIDE else BLOCK, BLOCK):
                store(lane.mark[side], first, load_block(lane.hands[side], first))
        lane.mark_held, lane.marked_at, lane.next_mark = held, lane.turn, 2 * lane.turn
    return False


@inlined
def _holds_the_marked_cards(lane: Lane, features: int) -> bool:
    for side in range(2):
        for first in range(0, lane.held[side] if features & WIDE else BLOCK, BLOCK):
            differs = ~equal(load_block(lane.hands[side], first), load_block(lane.mark[side], first))
            if differs and first + first_one(differs) < lane.held[side]:
                return False
    return True


@inlined
def play_sliding_turn(lane: Lane, rules: DuelRules, features: int, first_higher: int) -> bool:
    """Play one turn where a side has `shuffle_in`, since a card just won may be the next one played.

    The top cards must not tie. Returns whether the lane needs attention.
    """
    first, second = lane.hands[0, 0], lane.hands[1, 0]
    if features & PILES and (lane.held[0] == lane.piled[0] or lane.held[1] == lane.piled[1]):
        return True
    loser = Word(first_higher)
    if features & UPSETS:
        loser = Word(first_wins(rules, features, repeat(first), repeat(second)) & 1)
    winner = loser ^ Word(1)

    hand, held, turn = lane.hands[winner], lane.held[winner], lane.turn + 1
    place, word = pick(lane.words[lane.turn % WORD_TURNS], held)
    next_place, _ = pick(word, held + 1)
    if features & (COINS | FIXED | PILES):  # the winner may be the side that puts its cards underneath
        swaps, slides = (
            _swaps(lane, features, -int(loser), -first_higher) & 1,
            lane.destination[winner] == INTO_HAND,
        )
        place, next_place = (
            place if slides else Word(held - 1),
            next_place if slides else Word(held - swaps),
        )
        lane.piled[winner] += 2 & lane.piles[winner]
    # Taking the top card off and sliding one in leaves those below it where they were. Both cards go in while
    # the hand is in registers: a store to a place that is known so late would hold up the next lane's loads.
    cards = insert(load_block(hand, 1), place, first, load_block(hand, 0))
    store(hand, 0, insert(cards, next_place, second, moved_up(cards)))
    store(lane.hands[loser], 0, load_block(lane.hands[loser], 1))
    left = lane.held[loser] - 1
    lane.held[winner], lane.held[loser], lane.turn = held + 1, left, turn
    return bool((left == 0) | (turn == lane.stop))
