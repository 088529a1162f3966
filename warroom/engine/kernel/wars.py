"""Turns that open with a tie, between two players."""

from typing import Annotated

import numpy as np

from warroom.engine.chance import PICKS_PER_WORD, TABLE, Word, pick, shuffle, splitmix, stream
from warroom.engine.jit.compiling import Struct, inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.kernel.lanes import NO_MARK, Lane, drop_top_cards
from warroom.engine.kernel.rules import COINS, FIXED, PILES, SLIDING, DuelRules
from warroom.engine.kernel.runs import first_wins
from warroom.engine.kernel.shuffles import shuffle_pile, shuffled
from warroom.engine.kernel.vectors import (
    BLOCK,
    VECTOR,
    Bytes,
    count_ones,
    equal,
    greater,
    insert,
    insert_sorted,
    interleave_back,
    interleave_front,
    load,
    load_block,
    moved_up,
    permute,
    repeat,
    repeat_block,
    store,
)
from warroom.engine.rows import BY_WARS, DRAW, WON
from warroom.engine.table import (
    CALL_A_DRAW,
    CARD_STANDS,
    HIGH_FIRST,
    INTO_HAND,
    LAST_FIRST,
    LOSE,
    LOW_FIRST,
    NOBODY,
    ONTO_PILE,
    RANDOM,
    SEAT_ORDER,
    SHORTEN,
    WINNER_FIRST,
    WINNER_LAST,
)

_DESCENDING = np.array([*range(VECTOR - 1, -1, -1), *[0] * VECTOR], np.uint8)


class Pot(Struct):
    cards: Annotated[Bytes, 2 * BLOCK]  # as played
    laid: Annotated[Bytes, BLOCK + 1, 2]  # how many cards each side had laid before each battle


@inlined
def play_plain_war(lane: Lane, rules: DuelRules, features: int, pot: Pot) -> bool:
    """Play a turn that opens with a tie in one vector, if one war with nobody short settles it."""
    laid = rules.plain_war
    if not laid or min(lane.held[0], lane.held[1]) < laid:
        return False
    if features & PILES:
        for side in range(2):
            turn_pile_over(lane, side, laid, lane.turn + 1)
    first, second = load(lane.hands[0], 0), load(lane.hands[1], 0)
    if equal(first, second) >> laid - 1 & 1:
        return False
    lane.turn += 1
    winner = ~first_wins(rules, features, first, second) >> laid - 1 & 1
    _count_wars(lane, rules, 1, winner)

    cards, order = interleave_front(first, second), lane.order[Word(winner)]
    if features == COINS or (features & COINS and order == RANDOM):
        cards = shuffled(cards, 2 * laid, lane.key, stream(lane.turn, TABLE))
    elif features & FIXED and order in (HIGH_FIRST, LOW_FIRST):
        store(pot.cards, 0, cards)
        cards = _sorted(pot.cards, 2 * laid, order == HIGH_FIRST)
    elif features & FIXED:
        cards = permute(cards, load(rules.orders, (2 * order + winner) * VECTOR))
    for side in range(2):
        left = lane.held[side] - laid
        drop_top_cards(lane.hands[side], laid, rules, features)
        store(lane.hands[side], left, cards)
        lane.held[side] = left + (side == winner) * 2 * laid
    if features & PILES and lane.destination[Word(winner)] == ONTO_PILE:
        lane.piled[winner] += 2 * laid
    elif features & SLIDING and lane.destination[Word(winner)] == INTO_HAND:
        store(pot.cards, 0, cards)
        _slide_in(pot.cards, 2 * laid, lane, winner, lane.held[winner] - 2 * laid)
    return True


@inlined
def _sorted(pot: Bytes, size: int, high_first: bool) -> Bytes:
    """Sort a pot that fits one vector."""
    cards = repeat(255)
    for n in range(size):
        cards = insert_sorted(cards, pot[n])
    return permute(cards, load(_DESCENDING, VECTOR - size)) if high_first else cards


@inlined
def _count_wars(lane: Lane, rules: DuelRules, depth: int, winner: int) -> None:
    """Note a turn with this many wars. `winner` is the side that takes its pot, or NOBODY."""
    lane.wars += depth
    lane.depths[depth] += 1
    lane.deepest_war = max(lane.deepest_war, depth)
    if rules.wars_to_win and winner != NOBODY:
        lane.wars_won[winner] += 1
        lane.mark_held = NO_MARK  # no earlier position can come back
        if lane.wars_won[winner] == rules.wars_to_win:
            lane.status, lane.winner, lane.won_by = WON, winner, BY_WARS


@inlined
def turn_pile_over(lane: Lane, side: int, needed: int, turn: int) -> None:
    """Shuffle the pile, behind what is left of the hand, if that is fewer cards than are needed."""
    in_hand = lane.held[side] - lane.piled[side]
    if in_hand < needed:
        start = stream(turn, lane.seats[side] + 1)
        shuffle_pile(lane.hands[side, in_hand:], lane.piled[side], lane.key, start)
        lane.piled[side] = 0


@on_demand
def play_war(lane: Lane, rules: DuelRules, pot: Pot) -> bool:
    """Play any turn that opens with a tie, unless its pot outgrows a block. Returns whether it did.

    The cards stay in the hands until the turn is settled.
    """
    turn = lane.turn + 1
    first, second = lane.hands[0], lane.hands[1]
    pot.cards[0] = pot.cards[1] = first[0]
    laid_first = laid_second = 1
    depth = 0
    while first[Word(laid_first - 1)] == second[Word(laid_second - 1)]:
        depth += 1
        pot.laid[depth, 0], pot.laid[depth, 1] = laid_first, laid_second
        left_first, left_second = lane.held[0] - laid_first, lane.held[1] - laid_second
        fewest = min(left_first, left_second)
        face_down = int(np.int64(rules.face_down_after[first[Word(laid_first - 1)]]))
        if fewest <= face_down and _ends_the_game(rules, fewest, max(left_first, left_second)):
            winner = int(left_first < left_second)
            if left_first == left_second or rules.short_hand == CALL_A_DRAW:
                lane.status, winner = DRAW, NOBODY
            lane.turn, lane.held[np.uint8(left_first > left_second)] = turn, 0
            _count_wars(lane, rules, depth, winner)
            return True

        most = min(face_down + 1, fewest) if rules.short_hand == SHORTEN else face_down + 1
        lays_first, lays_second = min(left_first, most), min(left_second, most)
        if laid_first + lays_first + laid_second + lays_second > BLOCK:
            return False
        if rules.features & PILES:
            turn_pile_over(lane, 0, laid_first + lays_first, turn)
            turn_pile_over(lane, 1, laid_second + lays_second, turn)
        _lay(
            first[laid_first:],
            lays_first,
            second[laid_second:],
            lays_second,
            pot.cards[laid_first + laid_second :],
        )
        laid_first += lays_first
        laid_second += lays_second

    pot.laid[depth + 1, 0], pot.laid[depth + 1, 1] = laid_first, laid_second
    winner = (
        ~first_wins(rules, rules.features, load(first, laid_first - 1), load(second, laid_second - 1)) & 1
    )
    lane.turn = turn
    _count_wars(lane, rules, depth, winner)
    lane.held[0] -= laid_first
    lane.held[1] -= laid_second
    if lane.held[1 - winner]:  # or else the game is won, and the order is of no interest
        _take_pot(lane, rules, pot, winner, depth)
    lane.held[winner] += laid_first + laid_second
    return True


@inlined
def _ends_the_game(rules: DuelRules, fewest: int, most: int) -> bool:
    """Tell whether a short fighter drops out, which between two players ends the game."""
    if rules.short_hand in (LOSE, CALL_A_DRAW):
        return True
    return (most if rules.short_hand == CARD_STANDS else fewest) == 0


@inlined
def _lay(first: Bytes, from_first: int, second: Bytes, from_second: int, pot: Bytes) -> None:
    """Lay face-down cards by turns while both have some, then the rest, and then the two that show."""
    both = max(min(from_first, from_second) - 1, 0)
    for place in (0, VECTOR):
        store(pot, 2 * place, interleave_front(load(first, place), load(second, place)))
        store(pot, 2 * place + VECTOR, interleave_back(load(first, place), load(second, place)))
    if from_first != from_second:
        store(
            pot, 2 * both, load_block(first, both) if from_first > from_second else load_block(second, both)
        )
        if from_first and from_second:
            pot[from_first + from_second - 2] = first[from_first - 1]
            pot[from_first + from_second - 1] = second[from_second - 1]


@inlined
def _take_pot(lane: Lane, rules: DuelRules, pot: Pot, winner: int, depth: int) -> None:
    laid, order = pot.laid[depth + 1], lane.order[winner]
    size = int(np.int64(laid[0])) + int(np.int64(laid[1]))
    if order == RANDOM:
        shuffle(pot.cards, size, lane.key, stream(lane.turn, TABLE))
    elif order in (WINNER_FIRST, WINNER_LAST, SEAT_ORDER):
        side = 0 if order == SEAT_ORDER else winner ^ (order == WINNER_LAST)
        store(pot.cards, 0, load_block(lane.hands[side], 0))
        store(pot.cards, laid[side], load_block(lane.hands[1 - side], 0))
    elif order == LAST_FIRST:
        _order_last_first(lane, pot, winner, depth)
    elif order in (HIGH_FIRST, LOW_FIRST):
        _sort(pot.cards, size, order == HIGH_FIRST)
    elif lane.destination[Word(winner)] == ONTO_PILE:
        lane.piled[winner] += size

    for side in range(2):
        drop_top_cards(lane.hands[side], laid[side], rules, rules.features)
    if lane.destination[Word(winner)] == INTO_HAND:
        _slide_in(pot.cards, size, lane, winner, lane.held[winner])
    else:
        store(lane.hands[winner], lane.held[winner], load_block(pot.cards, 0))


@inlined
def _order_last_first(lane: Lane, pot: Pot, winner: int, depth: int) -> None:
    taken = 0
    for battle in range(depth, -1, -1):
        for side in (winner, 1 - winner):
            for place in range(np.int64(pot.laid[battle + 1, side]), np.int64(pot.laid[battle, side]), -1):
                pot.cards[taken] = lane.hands[side, place - 1]
                taken += 1


@inlined
def _sort(pot: Bytes, size: int, high_first: bool) -> None:
    cards = repeat_block(127)  # above every rank
    for n in range(size):
        lower = count_ones(greater(repeat_block(pot[n]), cards))
        cards = insert(cards, n - lower if high_first else lower, pot[n], moved_up(cards))
    store(pot, 0, cards)


@inlined
def _slide_in(pot: Bytes, size: int, lane: Lane, winner: int, held: int) -> None:
    cards, word = load_block(lane.hands[winner], 0), Word(0)
    for n in range(size):
        if n % PICKS_PER_WORD == 0:
            word = splitmix(lane.key, stream(lane.turn, TABLE) + n // PICKS_PER_WORD)
        place, word = pick(word, held + n + 1)
        cards = insert(cards, place, pot[n], moved_up(cards))
    store(lane.hands[winner], 0, cards)
