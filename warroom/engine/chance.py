"""The random numbers. They are part of the stored format: see docs/internals/randomness.md.

Nothing here has state. Every word is a hash of the game's key and of where in the game it is needed,
so any turn can be played without those before it, by any path, on any machine.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from warroom.engine.jit.compiling import inlined, primitive

Word = np.uint64

# What a word is used for. 1 to 64 are the seats, each shuffling cards of its own.
TABLE = 0
COINS = 65
IMAGINING = 66  # the keys of a card counter's futures

PICKS_PER_WORD = 4
_USE_STRIDE = 1_031  # more than the words that a shuffle of 4,096 cards takes
_TURN_STRIDE = 100_003  # more than all the uses of a turn


@inlined
def splitmix(state: Word, n: int) -> Word:
    """Give output n, from 0, of a SplitMix64 generator that starts in this state."""
    z = state + Word(n + 1) * Word(0x9E3779B97F4A7C15)
    z = (z ^ (z >> Word(30))) * Word(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> Word(27))) * Word(0x94D049BB133111EB)
    return z ^ (z >> Word(31))


@inlined
def game_key(seed: int, index: int) -> Word:
    return splitmix(splitmix(Word(seed), 0), index)


@inlined
def stream(turn: int, use: int) -> int:
    """Give the place where the words for one use begin. The deal is turn 0."""
    return turn * _TURN_STRIDE + use * _USE_STRIDE


@inlined
def coins(key: Word, turns_played: int) -> Word:
    """Give the next turn's coin in bit 0, and above it those that follow, up to a multiple of 64 turns."""
    return splitmix(key, stream(turns_played >> 6, COINS)) >> Word(turns_played & 63)


def _emit_high_half(builder: Any, word: Any, bound: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(word, wide), builder.zext(bound, wide))
    return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))


@primitive(returns=numba.uint64, emit=_emit_high_half)
def _high_half(word: Word, bound: int) -> Word:
    return Word(int(word) * int(bound) >> 64)


@inlined
def pick(word: Word, bound: int) -> tuple[Word, Word]:
    """Give a number below `bound`, and what is left of the word: the two halves of their product."""
    return _high_half(word, bound), word * Word(bound)


@inlined
def shuffle(cards: NDArray[Any], count: int, key: Word, start: int, words_used: int = 0) -> None:
    """Shuffle the first `count` cards by Fisher and Yates's method, with the stream at `start`.

    With `words_used`, finish a shuffle that has come so far.
    """
    last = (count - 2) // PICKS_PER_WORD
    if last < words_used:
        return
    for n in range(words_used, last):
        _swap(cards, n * PICKS_PER_WORD + 1, splitmix(key, start + n), count, False)
    _swap(cards, last * PICKS_PER_WORD + 1, splitmix(key, start + last), count, True)


@inlined
def _swap(cards: NDArray[Any], first: int, word: Word, count: int, is_last: bool) -> None:
    """Make the four swaps of one word. Past the last card, they swap the first with itself."""
    for step in range(PICKS_PER_WORD):
        place = Word(0 if is_last and first + step >= count else first + step)
        other, word = pick(word, int(place + Word(1)))
        cards[place], cards[other] = cards[other], cards[place]
