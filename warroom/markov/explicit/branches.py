"""Going through every way in which shuffled cards can fall.

A turn is written as if it were played once, and calls `choose` wherever chance decides. It is then played
again and again, and the choices move on like the wheels of an odometer until all have been made.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.compiling import Struct, compiled, inlined
from warroom.engine.table import Cards, PerCard, copy_cards
from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS

# The stock counts as one more seat.
PerHolder = Annotated[NDArray[np.int64], MAX_PLAYERS + 1]
PerBlock = Annotated[NDArray[np.int64], MAX_CARDS + MAX_PLAYERS + 1]
# At worst each seat chooses how many to draw of every rank, and each card laid takes two choices more.
PerChoice = Annotated[NDArray[np.int16], (MAX_PLAYERS + 2) * MAX_CARDS]


class Branch(Struct):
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

    # A point that several branches share, to go on from without playing up to it again.
    marked_at: int
    marked_chance: np.float64
    marked_first: PerBlock
    marked_cards: PerCard

    choice: PerChoice
    options: PerChoice


@compiled
def begin(branch: Branch, key: Cards, seats: int) -> None:
    """Start a branch from this state."""
    branch.chance = np.float64(1)
    branch.asked = branch.blocks = 0
    at = count = 0
    for seat in range(seats):
        held, piled = key[at], key[at + 1]
        at += 2
        branch.front[seat] = branch.blocks
        for place in range(held):
            branch.cards[count + place] = key[at + place] >> 1
        block_start = 0
        for place in range(1, held - piled + 1):
            if place == held - piled or not key[at + place] & 1:
                _add_block(branch, count + block_start, count + place)
                block_start = place
        branch.pile[seat] = branch.blocks
        _add_block(branch, count + held - piled, count + held)
        at += held
        count += held


@inlined
def _add_block(branch: Branch, origin: int, end: int) -> None:
    branch.origin[branch.blocks] = branch.first[branch.blocks] = origin
    branch.end[branch.blocks] = end
    branch.unlaid[branch.blocks] = end - origin
    branch.blocks += 1


@inlined
def mark(branch: Branch) -> None:
    branch.marked_at, branch.marked_chance = branch.asked, branch.chance
    for block in range(branch.blocks):
        branch.marked_first[block] = branch.first[block]
    copy_cards(branch.cards, branch.marked_cards, branch.end[branch.blocks - 1])


@inlined
def resume(branch: Branch) -> bool:
    """Go back to the mark, if this branch parts from the last one only after it."""
    if branch.settled <= branch.marked_at:
        return False
    branch.asked, branch.chance = branch.marked_at, branch.marked_chance
    for block in range(branch.blocks):
        branch.first[block] = branch.marked_first[block]
    copy_cards(branch.marked_cards, branch.cards, branch.end[branch.blocks - 1])
    return True


@inlined
def choose(branch: Branch, options: int) -> int:
    """Choose a number below `options`. The caller multiplies the branch's chance by that of the choice."""
    if options == 1:
        return 0
    if branch.asked >= branch.settled:
        branch.choice[branch.asked] = 0
        branch.options[branch.asked] = options
    branch.asked += 1
    choice: int = branch.choice[branch.asked - 1]
    return choice


@inlined
def move_on(branch: Branch) -> bool:
    """Set the choices for the next branch. False if this one was the last."""
    branch.settled = branch.asked
    while branch.settled and branch.choice[branch.settled - 1] + 1 == branch.options[branch.settled - 1]:
        branch.settled -= 1
    if branch.settled:
        branch.choice[branch.settled - 1] += 1
    return branch.settled > 0


@compiled
def draw(branch: Branch, block: int, count: int) -> None:
    """Draw cards from a block, in no order. They are left just before its new `first`."""
    first, end = branch.first[block], branch.end[block]
    branch.first[block] += count
    if count == end - first:
        return
    run_end, drawn = first, 0
    while drawn < count:
        run_start, rank = run_end, branch.cards[run_end]
        while run_end < end and branch.cards[run_end] == rank:
            run_end += 1
        run = run_end - run_start
        fewest = max(0, count - drawn - (end - run_end))
        for copy in range(fewest + choose(branch, min(run, count - drawn) - fewest + 1)):
            # The hypergeometric law, a card at a time, so that no binomial overflows.
            branch.chance *= (run - copy) * (drawn + 1) / ((copy + 1) * (end - first - drawn))
            for place in range(run_start + copy, first + drawn, -1):
                branch.cards[np.uint64(place)] = branch.cards[np.uint64(place - 1)]
            branch.cards[first + drawn] = rank
            drawn += 1
