"""The ways in which a winner takes the pot."""

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import PICKS_PER_WORD, TABLE, Word, coins, pick, shuffle, splitmix, stream
from warroom.engine.formulas import sift_pot
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.table import (
    AS_PLAYED,
    ASIDE,
    BY_FORMULA,
    HIGH_FIRST,
    INTO_HAND,
    LAST_FIRST,
    LOW_FIRST,
    MAX_BATTLES,
    ONTO_PILE,
    RANDOM,
    SEAT_ORDER,
    WINNER_FIRST,
    WINNER_LAST,
    Table,
    append_cards,
    copy_cards,
    count_of,
    hand_of,
)
from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS


@inlined
def take_pot(table: Table, winner: int) -> None:
    """Give the pot to its winner, and leave it in `taken` in the order of the pickup."""
    if table.sifts[winner]:
        _take_sifted(table, winner)
    elif table.order[winner] in (RANDOM, AS_PLAYED):
        append_cards(table.pot, table.taken, 0, table.pot_size)
        table.taken_size = table.pot_size
    else:
        order_pot(table, winner)
    if table.order[winner] == RANDOM:
        _shuffle_taken(table)
    _receive(table, winner, table.taken_size, TABLE)


@inlined
def _take_sifted(table: Table, winner: int) -> None:
    """Fill `taken` where a formula orders the pot, or has cards leave the game."""
    sift_pot(table, winner)
    if table.order[winner] != BY_FORMULA:
        _sequence_pot(table, winner)
    # Each card is written in any case, and kept by counting it, since no CPU could predict which leave.
    taken, discarded = 0, table.discarded
    for played in range(table.pot_size):
        next_taken = np.uint16(table.sequence[played])
        table.taken[np.uint64(taken)], table.discards[np.uint64(discarded)] = (
            table.pot[next_taken],
            table.pot[played],
        )
        taken += 1 - table.leaving[next_taken]
        discarded += table.leaving[played]
    table.taken_size, table.discarded = taken, discarded


@compiled
def return_cards(table: Table) -> None:
    """After a tie, give each player the card that they showed, as a pot of one."""
    for played in range(table.pot_size):
        seat = np.int64(table.pot_seat[played])
        table.taken[0] = table.pot[played]
        _receive(table, int(seat), 1, int(seat) + 1)


@inlined
def discard_pot(table: Table) -> None:
    copy_cards(table.pot, table.discards[table.discarded :], table.pot_size)
    table.discarded += table.pot_size


@inlined
def _receive(table: Table, seat: int, count: int, use: int) -> None:
    """Add the first `count` cards of `taken` to a seat's own. `use` is the stream for sliding them in."""
    owned, destination = count_of(table, seat), table.destination[seat]
    if table.top[seat] + owned + count > 2 * MAX_CARDS:
        copy_cards(hand_of(table, seat), table.shelves[seat], owned)
        table.top[seat] = 0

    if destination == INTO_HAND:
        _slide_in(table, seat, count, stream(table.turn, use))
    else:
        append_cards(table.taken, table.shelves[seat], table.top[seat] + owned, count)
    if destination == ASIDE:
        table.aside[seat] += count
    else:
        table.held[seat] += count
    if destination == ONTO_PILE:
        table.piled[seat] += count


@inlined
def _shuffle_taken(table: Table) -> None:
    if table.taken_size == 2:
        coin = coins(table.key, table.turn - 1) & Word(1)
        table.taken[0], table.taken[1] = table.taken[coin], table.taken[coin ^ Word(1)]
    else:
        shuffle(table.taken, table.taken_size, table.key, stream(table.turn, TABLE))


@compiled
def _slide_in(table: Table, seat: int, count: int, start: int) -> None:
    hand = hand_of(table, seat)
    word = Word(0)
    for n in range(count):
        if n % PICKS_PER_WORD == 0:
            word = splitmix(table.key, start + n // PICKS_PER_WORD)
        held = table.held[seat] + n
        place, word = pick(word, held + 1)
        copy_cards(hand[place:], hand[place + Word(1) :], held - int(np.int64(place)))
        hand[place] = table.taken[n]


@inlined
def order_pot(table: Table, winner: int) -> None:
    """Fill `taken` by the winner's order, which is one of the fixed words."""
    _sequence_pot(table, winner)
    for place in range(table.pot_size):
        table.taken[place] = table.pot[np.uint16(table.sequence[place])]
    table.taken_size = table.pot_size


@inlined
def _sequence_pot(table: Table, winner: int) -> None:
    if table.pot_size == 2:
        swapped = _precedence(table, winner, 1) < _precedence(table, winner, 0)
        table.sequence[0], table.sequence[1] = swapped, not swapped
    else:
        _sort_pot(table, winner)


@compiled
def _sort_pot(table: Table, winner: int) -> None:
    keys = table.sort_keys
    for played in range(table.pot_size):
        keys[played] = _precedence(table, winner, played) * MAX_CARDS + played
    _sort(keys, table.pot_size)
    for place in range(table.pot_size):
        table.sequence[place] = keys[place] % MAX_CARDS


@inlined
def _precedence(table: Table, winner: int, played: int) -> int:
    """Give the sort key of a card in the pot. Lower keys go first, and equal ones stay as played."""
    order = table.order[winner]
    seat = np.int64(table.pot_seat[played])
    strength = np.int64(table.strength[np.uint16(table.pot[played])])
    from_winner = (seat - winner) % MAX_PLAYERS
    key = np.int64(0)
    if order == WINNER_FIRST:
        key = from_winner
    elif order == WINNER_LAST:
        key = (from_winner - 1) % MAX_PLAYERS
    elif order == SEAT_ORDER:
        key = seat
    elif order == LAST_FIRST:
        battles_ago = MAX_BATTLES - np.int64(table.pot_battle[played])
        key = (battles_ago * MAX_PLAYERS + from_winner) * MAX_CARDS - played
    elif order == HIGH_FIRST:
        key = MAX_CARDS - strength
    elif order == LOW_FIRST:
        key = strength
    return int(key)


@inlined
def _sort(keys: NDArray[np.int64], count: int) -> None:
    """Sort by Shell's method. Numba's own sort allocates, which costs more than sorting most pots."""
    gap = 1
    while gap * 9 < count:
        gap = gap * 3 + 1
    while gap:
        for end in range(gap, count):
            key, place = keys[end], end
            while place >= gap and keys[place - gap] > key:
                keys[place] = keys[place - gap]
                place -= gap
            keys[place] = key
        gap //= 3
