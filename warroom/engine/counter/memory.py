"""Remembering which seat took which cards. This reads only the pots, which are turned up for all."""

import numpy as np

from warroom.engine.counter.mind import Mind, mind_of
from warroom.engine.jit.compiling import inlined
from warroom.engine.table import INTO_HAND, NOBODY, RETURN, Table

# For each seat, each card that it was seen to take and still holds: the turn of its pot, and its rank.
Memory = list[list[list[int]]]


@inlined
def remember_turn(table: Table, mind: Mind) -> None:
    if table.turn == 1:
        for seat in range(table.players):
            mind.unseen[seat], mind.seen[seat] = table.share[seat], 0
    for place in range(table.pot_size):
        _note_laid(table, mind, int(np.int64(table.pot_seat[place])), table.pot[place])
    if table.taker != NOBODY:
        for place in range(table.taken_size):
            _note_taken(table, mind, table.taker, table.taken[place])
    elif table.ties == RETURN:
        for place in range(table.pot_size):
            _note_taken(table, mind, int(np.int64(table.pot_seat[place])), table.pot[place])


@inlined
def _note_laid(table: Table, mind: Mind, seat: int, card: int) -> None:
    """Strike a card off. Where pots are slid in among the dealt cards, it may be either: take it for seen."""
    ranks, turns, place = mind.seen_ranks[seat], mind.taken_at[seat], 0
    while place < mind.seen[seat] and ranks[place] != table.rank[card]:
        place += 1
    if place == mind.seen[seat] or (mind.unseen[seat] and table.destination[seat] != INTO_HAND):
        mind.unseen[seat] -= 1
        return
    mind.seen[seat] -= 1
    for later in range(place, mind.seen[seat]):
        ranks[later], turns[later] = ranks[later + 1], turns[later + 1]


@inlined
def _note_taken(table: Table, mind: Mind, seat: int, card: int) -> None:
    """Add a card, keeping its pot sorted, so that the order of the pickup is forgotten."""
    ranks, turns, place = mind.seen_ranks[seat], mind.taken_at[seat], mind.seen[seat]
    turns[place] = table.turn
    while place and turns[place - 1] == table.turn and ranks[place - 1] > table.rank[card]:
        ranks[place] = ranks[place - 1]
        place -= 1
    ranks[place] = table.rank[card]
    mind.seen[seat] += 1


def read_memory(table: Table) -> Memory:
    """Give what the counters remember, for a snapshot. This is a stored JSON format."""
    mind = mind_of(table)
    return [
        np.column_stack([mind.taken_at[seat, :seen], mind.seen_ranks[seat, :seen]]).tolist()
        for seat, seen in enumerate(mind.seen[: table.players])
    ]


def write_memory(table: Table, memory: Memory) -> None:
    """Have the counters at a restored table remember what `read_memory` gave."""
    mind = mind_of(table)
    for seat, cards in enumerate(memory):
        mind.seen[seat], mind.unseen[seat] = len(cards), table.held[seat] - len(cards)
        for place, (turn, rank) in enumerate(cards):
            mind.taken_at[seat, place], mind.seen_ranks[seat, place] = turn, rank
