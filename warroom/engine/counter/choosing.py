"""Choosing the order of a pot: the one that leaves the counter the best cards, over all its futures."""

import numpy as np

from warroom.engine.counter.futures import play_pot, prepare_futures
from warroom.engine.counter.memory import remember_turn
from warroom.engine.counter.mind import Mind, imagined_table, mind_of
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.jit.interpreting import never_interpreted
from warroom.engine.jit.linking import on_demand
from warroom.engine.jit.pausing import WorkMeter, give_way
from warroom.engine.rows import ACTIVE, WON
from warroom.engine.table import COUNTER, NEVER, NOBODY, Table, copy_cards, hand_of

# These are part of the stored format, as the random numbers are: another value gives other games.
UNBEATEN_WORTH = 1 << 12
LEAST_WORTH = UNBEATEN_WORTH // 25
STEEPNESS = 10
LAP = 8  # futures between two looks at whether an order lags
MOST_SWAPS = 128  # that are tried for one pot


@never_interpreted
@on_demand
def count_cards(table: Table, meter: WorkMeter) -> None:
    """Remember the turn just played, and reorder its pot if a counter took it."""
    dream, mind = imagined_table(table), mind_of(table)
    remember_turn(table, mind)
    if table.status == ACTIVE and table.taker != NOBODY and table.order[table.taker] == COUNTER:
        mind.seat, mind.pot_size = table.taker, table.taken_size
        _sort_high_first(table, mind)
        if mind.pot_size and mind.order[0] != mind.order[mind.pot_size - 1]:
            _take_stock(table, dream, mind)
            _improve_order(dream, mind, prepare_futures(table, dream, mind, meter), meter)
        _reorder_pot(table, mind)


@inlined
def _sort_high_first(table: Table, mind: Mind) -> None:
    last = mind.seen[mind.seat] - 1
    for place in range(mind.pot_size):
        mind.order[place] = mind.seen_ranks[mind.seat, last - place]


@inlined
def _take_stock(table: Table, dream: Table, mind: Mind) -> None:
    """From which cards are in play, work out what each is worth, and which have never been shown."""
    ranks = cards = 0
    for seat in range(table.players):
        hand = hand_of(table, seat)
        for place in range(table.held[seat]):
            rank = table.rank[hand[place]]
            mind.copies[rank] += 1
            ranks, cards = max(ranks, rank + 1), cards + 1
    _value_ranks(dream, mind, ranks, cards)
    for seat in range(table.players):
        for place in range(mind.seen[seat]):
            mind.copies[mind.seen_ranks[seat, place]] -= 1
    mind.never_shown = 0
    for rank in range(ranks):
        while mind.copies[rank]:
            mind.never_shown_ranks[mind.never_shown] = rank
            mind.never_shown += 1
            mind.copies[rank] -= 1


@inlined
def _value_ranks(dream: Table, mind: Mind, ranks: int, cards: int) -> None:
    """Value a rank by a high power of the share of cards that do not beat it, since top cards seldom go."""
    mind.total_worth = 0
    for rank in range(ranks):
        if mind.copies[rank]:
            not_beating, worth = cards, UNBEATEN_WORTH
            for other in range(ranks):
                not_beating -= mind.copies[other] * _beats(dream, dream.strength[other], dream.strength[rank])
            for _ in range(STEEPNESS):
                worth = worth * not_beating // cards
            mind.worth[rank] = LEAST_WORTH + worth
            mind.total_worth += mind.copies[rank] * mind.worth[rank]


@inlined
def _beats(table: Table, one: int, other: int) -> bool:
    is_upset = min(one, other) == table.lowest and max(one, other) == table.highest
    return one < other if is_upset else one > other


@inlined
def _improve_order(dream: Table, mind: Mind, futures: int, meter: WorkMeter) -> None:
    """Go round the pairs of places, keeping each swap that helps, until none does."""
    for future in range(futures):
        mind.best[future] = _value_order(dream, mind, future, meter)
    order, size = mind.order, mind.pot_size
    pairs = size * (size - 1) // 2
    first = second = swaps = 0
    untried = pairs
    while untried and swaps < MOST_SWAPS:
        untried, swaps, second = untried - 1, swaps + 1, second + 1
        if second == size:
            first = (first + 1) % (size - 1)
            second = first + 1
        order[first], order[second] = order[second], order[first]
        if order[first] != order[second] and _is_better(dream, mind, futures, meter):
            untried = pairs - 1
        else:
            order[first], order[second] = order[second], order[first]


@inlined
def _is_better(dream: Table, mind: Mind, futures: int, meter: WorkMeter) -> bool:
    """Try `order` against the best so far. A large pot has many to try, so one that lags is given up."""
    gain = squares = 0
    for future in range(futures):
        mind.tried[future] = _value_order(dream, mind, future, meter)
        change = mind.tried[future] - mind.best[future]
        gain, squares = gain + change, squares + change * change
        if mind.pot_size > 2 and (future + 1) % LAP == 0 and gain <= 0 and 2 * gain * gain >= squares:
            return False
    for future in range(futures if gain > 0 else 0):
        mind.best[future] = mind.tried[future]
    return gain > 0


@compiled
def _value_order(dream: Table, mind: Mind, future: int, meter: WorkMeter) -> int:
    """Play the pot in one future, and add up what the counter then has."""
    play_pot(dream, mind, future, meter)
    give_way(meter, dream.dealt // 8)
    value, hand = 0, hand_of(dream, mind.seat)
    if dream.wars_to_win != NEVER:
        for seat in range(dream.players):
            share = dream.wars_won[seat] * mind.total_worth // dream.wars_to_win
            value += share if seat == mind.seat else -(share // (dream.players - 1))
    if dream.status == WON:
        return value + mind.total_worth * (dream.winner == mind.seat)
    for place in range(dream.held[mind.seat]):
        value += mind.worth[np.uint16(hand[place])]
    return value


@inlined
def _reorder_pot(table: Table, mind: Mind) -> None:
    """Put `taken`, and the bottom of the hand, in `order`. Cards of one rank stay as they were played."""
    for place in range(mind.pot_size):
        found = place
        while table.rank[table.taken[found]] != mind.order[place]:
            found += 1
        card = table.taken[found]
        copy_cards(table.taken[place:], table.taken[place + 1 :], found - place)
        table.taken[place] = card
    copy_cards(table.taken, hand_of(table, mind.seat)[table.held[mind.seat] - mind.pot_size :], mind.pot_size)
