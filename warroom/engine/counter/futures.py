"""Imagining tables that agree with all that a counter knows, and playing them until its pot comes round."""

import numpy as np

from warroom.engine.chance import IMAGINING, TABLE, Word, shuffle, splitmix, stream
from warroom.engine.counter.mind import Mind
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.jit.pausing import WorkMeter, give_way
from warroom.engine.pairs import play_known_pairs
from warroom.engine.rows import ACTIVE
from warroom.engine.table import NEVER, NOBODY, UNDER_HAND, Table, copy_cards, hand_of, is_fixed
from warroom.engine.turn import fight_and_pick_up
from warroom.setup.rules import MAX_FUTURES


@inlined
def prepare_futures(table: Table, dream: Table, mind: Mind, meter: WorkMeter) -> int:
    """Play each future up to the pot, which is the same work for every order. Gives how many reach it."""
    kept, above = 0, table.held[mind.seat] - mind.pot_size
    words = stream(table.turn, IMAGINING)
    for future in range(table.futures):
        key = splitmix(table.key, words + future)
        swaps = splitmix(table.key, words + MAX_FUTURES) ^ _spread(future, table.futures)
        _imagine(table, dream, mind, key, swaps)
        give_way(meter, table.dealt // 4)
        # A war may run into the pot, so the position is saved before one could, as well as at the pot.
        for laid in (0, above - table.face_down_after[0] - 1, above):
            _play_on(dream, mind, laid, meter)
            if dream.top[mind.seat] <= above:
                _save(dream, mind, kept, above - dream.top[mind.seat])
        kept += dream.status == ACTIVE or dream.top[mind.seat] > above
    return kept


@inlined
def _spread(future: int, futures: int) -> Word:
    """Repeat a future's number all along a word. So neighbouring bits go through all their combinations."""
    width = 1
    while 2 << width <= futures:
        width += 1
    word = Word(future % (1 << width))
    while width < 64:
        word, width = word | word << Word(width), 2 * width
    return word


@compiled
def _play_on(dream: Table, mind: Mind, laid: int, meter: WorkMeter) -> None:
    """Play until the counter has laid so many cards, or the game ends."""
    while dream.status == ACTIVE and dream.top[mind.seat] < laid:
        if dream.goes_by_pairs:
            stop = dream.turn + laid - dream.top[mind.seat]
            if dream.count_at != NEVER:  # that turn is left to the engine, for its verdict
                stop = min(stop, dream.count_at - 1)
            give_way(meter, play_known_pairs(dream, stop, NEVER, NEVER))
        if dream.top[mind.seat] < laid:
            give_way(meter, fight_and_pick_up(dream))


@inlined
def _imagine(table: Table, dream: Table, mind: Mind, key: Word, swaps: Word) -> None:
    """Lay out a table as it might be. What the counter has not seen is left to `key` and `swaps`."""
    copy_cards(mind.never_shown_ranks, mind.shuffled, mind.never_shown)
    shuffle(mind.shuffled, mind.never_shown, key, stream(0, TABLE))
    dealt = 0
    for seat in range(table.players):
        hand, unseen = dream.shelves[seat], mind.unseen[seat]
        dream.held[seat], dream.piled[seat] = table.held[seat], table.piled[seat]
        dream.wars_won[seat] = table.wars_won[seat]
        copy_cards(mind.shuffled[dealt:], hand, unseen)
        dealt += unseen
        if seat == mind.seat or is_fixed(dream, seat):  # it knows the order in which these pots went under
            cards = hand_of(table, seat)
            for place in range(unseen, table.held[seat]):
                hand[place] = table.rank[np.uint16(cards[place])]
            continue
        copy_cards(mind.seen_ranks[seat], hand[unseen:], mind.seen[seat])
        if dream.destination[seat] == UNDER_HAND:
            swaps = _shuffle_pots(dream, mind, seat, key, swaps)
        else:  # a pile is shuffled when it is needed
            shuffle(hand, table.held[seat] - table.piled[seat], key, stream(0, seat + 1))
    _resume(dream, key, table.turn)


@inlined
def _shuffle_pots(dream: Table, mind: Mind, seat: int, key: Word, swaps: Word) -> Word:
    """Shuffle each of a seat's pots. Each pot of two takes a bit of `swaps`, and the rest are given back."""
    cards, turns, first = dream.shelves[seat, mind.unseen[seat] :], mind.taken_at[seat], 0
    for end in range(1, mind.seen[seat] + 1):
        if end < mind.seen[seat] and turns[end] == turns[first]:
            continue
        if end - first == 2:
            swap, swaps = np.int64(swaps & Word(1)), swaps >> Word(1)
            cards[first], cards[first + 1] = cards[first + swap], cards[first + 1 - swap]
        else:
            shuffle(cards[first:], end - first, key, stream(turns[first], TABLE))
        first = end
    return swaps


@inlined
def _resume(dream: Table, key: Word, turn: int) -> None:
    dream.key, dream.turn, dream.status, dream.taker = key, turn, ACTIVE, NOBODY
    dream.playing = dream.discarded = 0
    for seat in range(dream.players):
        dream.top[seat], dream.seats[dream.playing] = 0, seat
        dream.playing += dream.held[seat] > 0


@inlined
def _save(dream: Table, mind: Mind, future: int, above_pot: int) -> None:
    mind.keys[future], mind.turns[future], mind.above_pot[future] = dream.key, dream.turn, above_pot
    first = 0
    for seat in range(dream.players):
        counts = mind.counts[future, seat]
        counts[0], counts[1], counts[2] = dream.held[seat], dream.piled[seat], dream.wars_won[seat]
        copy_cards(hand_of(dream, seat), mind.cards[future, first:], dream.held[seat])
        first += dream.held[seat]


@inlined
def play_pot(dream: Table, mind: Mind, future: int, meter: WorkMeter) -> None:
    """Go on with a prepared future, with the pot in `order`, until all of it has been played."""
    first = 0
    for seat in range(dream.players):
        counts = mind.counts[future, seat]
        dream.held[seat], dream.piled[seat], dream.wars_won[seat] = counts[0], counts[1], counts[2]
        copy_cards(mind.cards[future, first:], dream.shelves[seat], dream.held[seat])
        first += dream.held[seat]
    _resume(dream, mind.keys[future], mind.turns[future])
    above = mind.above_pot[future]
    copy_cards(mind.order, dream.shelves[mind.seat, above:], mind.pot_size)
    _play_on(dream, mind, above + mind.pot_size, meter)
