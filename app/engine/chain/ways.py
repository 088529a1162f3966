"""Going through every way in which shuffled cards can fall.

A turn is written as if it were played once, and calls `choose` wherever chance decides. It is then played
again and again, and the choices move on like the wheels of an odometer until all have been made.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from app.engine.cards import MAX_CARDS
from app.engine.jit import Record, compiled, inlined
from app.engine.setup import MAX_PLAYERS
from app.engine.table import Cards, PerCard, copy_cards

# The stock counts as one more seat.
PerHolder = Annotated[NDArray[np.int64], MAX_PLAYERS + 1]
PerBlock = Annotated[NDArray[np.int64], MAX_CARDS + MAX_PLAYERS + 1]
# At worst each seat chooses how many to draw of every rank, and each card laid takes two choices more.
PerChoice = Annotated[NDArray[np.int16], (MAX_PLAYERS + 2) * MAX_CARDS]


class Way(Record):
    chance: np.float64  # of the choices so far
    asked: int
    settled: int  # so many choices are made as they were last time

    # A block is cards[origin:end]. Those before `first` have been drawn, and the rest are sorted.
    blocks: int
    front: PerHolder  # the block that each seat's next card comes from
    pile: PerHolder  # each seat's last block, which may be empty
    origin: PerBlock
    first: PerBlock
    end: PerBlock
    unlaid: PerBlock  # a card laid face down is not drawn until its rank matters
    cards: PerCard
    source: PerBlock  # the block that each card of the pot came from
    face_up: PerCard  # and whether it was shown

    # A point that several ways share, to go on from without playing up to it again.
    marked_at: int
    marked_chance: np.float64
    marked_first: PerBlock
    marked_cards: PerCard

    choice: PerChoice
    options: PerChoice


@compiled
def begin(way: Way, key: Cards, seats: int) -> None:
    """Start a way from this state."""
    way.chance = np.float64(1)
    way.asked = way.blocks = 0
    at = count = 0
    for seat in range(seats):
        held, piled = key[at], key[at + 1]
        at += 2
        way.front[seat] = way.blocks
        for place in range(held):
            way.cards[count + place] = key[at + place] >> 1
        block_start = 0
        for place in range(1, held - piled + 1):
            if place == held - piled or not key[at + place] & 1:
                _add_block(way, count + block_start, count + place)
                block_start = place
        way.pile[seat] = way.blocks
        _add_block(way, count + held - piled, count + held)
        at += held
        count += held


@inlined
def _add_block(way: Way, origin: int, end: int) -> None:
    way.origin[way.blocks] = way.first[way.blocks] = origin
    way.end[way.blocks] = end
    way.unlaid[way.blocks] = end - origin
    way.blocks += 1


@inlined
def mark(way: Way) -> None:
    way.marked_at, way.marked_chance = way.asked, way.chance
    for block in range(way.blocks):
        way.marked_first[block] = way.first[block]
    copy_cards(way.cards, way.marked_cards, way.end[way.blocks - 1])


@inlined
def resume(way: Way) -> bool:
    """Go back to the mark, if this way parts from the last one only after it."""
    if way.settled <= way.marked_at:
        return False
    way.asked, way.chance = way.marked_at, way.marked_chance
    for block in range(way.blocks):
        way.first[block] = way.marked_first[block]
    copy_cards(way.marked_cards, way.cards, way.end[way.blocks - 1])
    return True


@inlined
def choose(way: Way, options: int) -> int:
    """A number below `options`. The caller multiplies the way's chance by that of the choice."""
    if options == 1:
        return 0
    if way.asked >= way.settled:
        way.choice[way.asked] = 0
        way.options[way.asked] = options
    way.asked += 1
    choice: int = way.choice[way.asked - 1]
    return choice


@inlined
def move_on(way: Way) -> bool:
    """Set the choices for the next way. False if this one was the last."""
    way.settled = way.asked
    while way.settled and way.choice[way.settled - 1] + 1 == way.options[way.settled - 1]:
        way.settled -= 1
    if way.settled:
        way.choice[way.settled - 1] += 1
    return way.settled > 0


@compiled
def draw(way: Way, block: int, count: int) -> None:
    """Draw cards from a block, in no order. They are left just before its new `first`."""
    first, end = way.first[block], way.end[block]
    way.first[block] += count
    if count == end - first:
        return
    run_end, drawn = first, 0
    while drawn < count:
        run_start, rank = run_end, way.cards[run_end]
        while run_end < end and way.cards[run_end] == rank:
            run_end += 1
        run = run_end - run_start
        fewest = max(0, count - drawn - (end - run_end))
        for copy in range(fewest + choose(way, min(run, count - drawn) - fewest + 1)):
            # The hypergeometric law, a card at a time, so that no binomial overflows.
            way.chance *= (run - copy) * (drawn + 1) / ((copy + 1) * (end - first - drawn))
            for place in range(run_start + copy, first + drawn, -1):
                way.cards[np.uint64(place)] = way.cards[np.uint64(place - 1)]
            way.cards[first + drawn] = rank
            drawn += 1
