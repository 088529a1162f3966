"""`chance.shuffle` for the cards in one vector, by looking up two swaps at a time.

Picking below m and then below n is the same as picking below m * n, so one pick chooses the order that a
*step* of two swaps leaves. The cards stay in a register, where a swap in memory waits for the one before.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import PICKS_PER_WORD, Word, pick, shuffle, splitmix
from warroom.engine.jit.compiling import inlined
from warroom.engine.kernel.vectors import VECTOR, Bytes, load, permute, store

_STEPS_PER_WORD = PICKS_PER_WORD // 2
_WORDS_PER_VECTOR = (VECTOR - 1) // PICKS_PER_WORD  # whose swaps all fall within it


def _list_steps() -> tuple[NDArray[np.uint64], Bytes]:
    """List every order that a step can leave, and index them.

    The index gives, for a count of cards and a step, how many orders there are and where they begin.
    """
    steps = np.zeros((VECTOR + 1, VECTOR // 2, 2), np.uint64)
    orders: list[list[int]] = []
    listed: dict[range, tuple[int, int]] = {}
    for count, step in product(range(VECTOR + 1), range(VECTOR // 2)):
        places = range(2 * step + 1, min(2 * step + 3, count))
        if places not in listed:
            picks = list(product(*(range(place + 1) for place in places)))
            listed[places] = len(picks), len(orders)
            orders += [_swapped(places, others) for others in picks]
        steps[count, step] = listed[places]
    return steps, np.array(orders, np.uint8).ravel()


def _swapped(places: range, others: tuple[int, ...]) -> list[int]:
    order = list(range(VECTOR))
    for place, other in zip(places, others, strict=True):
        order[place], order[other] = order[other], order[place]
    return order


_STEPS, _ORDERS = _list_steps()


@inlined
def shuffled(cards: Bytes, count: int, key: Word, start: int) -> Bytes:
    """Shuffle the first `count` cards of a vector, with the stream at `start`."""
    for n in range((count + PICKS_PER_WORD - 2) // PICKS_PER_WORD):
        cards = _swap(cards, count, n, splitmix(key, start + n))
    return cards


@inlined
def shuffle_pile(pile: Bytes, count: int, key: Word, start: int) -> None:
    """Shuffle any number of cards, with room for a vector. Those at the front take no branch."""
    cards = load(pile, 0)
    for n in range(_WORDS_PER_VECTOR):
        cards = _swap(cards, min(count, VECTOR), n, splitmix(key, start + n))
    store(pile, 0, cards)
    shuffle(pile, count, key, start, _WORDS_PER_VECTOR)


@inlined
def _swap(cards: Bytes, count: int, n: int, word: Word) -> Bytes:
    for half in range(_STEPS_PER_WORD):
        step = _STEPS[Word(count), Word(n * _STEPS_PER_WORD + half)]
        outcome, word = pick(word, step[0])
        cards = permute(cards, load(_ORDERS, int(step[1] + outcome) * VECTOR))
    return cards
