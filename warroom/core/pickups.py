"""The ways in which a winner takes the pot."""

import numpy as np
from numpy.typing import NDArray

from warroom.cards import MAX_CARDS
from warroom.compiling.jit import compiled, inlined
from warroom.core.chance import PICKS_PER_WORD, TABLE, Word, coins, pick, shuffle, splitmix, stream
from warroom.core.table import (
    HIGH_FIRST,
    LAST_FIRST,
    LOW_FIRST,
    MAX_BATTLES,
    RANDOM,
    RESHUFFLE,
    SEAT_ORDER,
    SHELF,
    SHUFFLE_IN,
    WINNER_FIRST,
    WINNER_LAST,
    Table,
    copy_cards,
    hand_of,
)
from warroom.setup import MAX_PLAYERS


@inlined
def take_pot(table: Table, winner: int) -> None:
    if table.top[winner] + table.held[winner] + table.pot_size > SHELF:
        copy_cards(hand_of(table, winner), table.shelves[winner], table.held[winner])
        table.top[winner] = 0

    pickup = table.pickup[winner]
    if pickup >= WINNER_FIRST:
        order_pot(table, winner)
    else:
        copy_cards(table.pot, table.taken, table.pot_size)
    if pickup == RANDOM:
        _shuffle_taken(table)

    if pickup == SHUFFLE_IN:
        _slide_in(table, winner)
    else:
        copy_cards(table.taken, hand_of(table, winner)[table.held[winner] :], table.pot_size)
    table.held[winner] += table.pot_size
    if pickup == RESHUFFLE:
        table.piled[winner] += table.pot_size


@inlined
def _shuffle_taken(table: Table) -> None:
    if table.pot_size == 2:
        coin = coins(table.key, table.turn - 1) & Word(1)
        table.taken[0], table.taken[1] = table.pot[coin], table.pot[coin ^ Word(1)]
    else:
        shuffle(table.taken, table.pot_size, table.key, stream(table.turn, TABLE))


@compiled
def _slide_in(table: Table, winner: int) -> None:
    hand = hand_of(table, winner)
    word = Word(0)
    for n in range(table.pot_size):
        if n % PICKS_PER_WORD == 0:
            word = splitmix(table.key, stream(table.turn, TABLE) + n // PICKS_PER_WORD)
        held = table.held[winner] + n
        place, word = pick(word, held + 1)
        copy_cards(hand[place:], hand[place + Word(1) :], held - int(np.int64(place)))
        hand[place] = table.pot[n]


@compiled
def order_pot(table: Table, winner: int) -> None:
    """Fill `taken` by the winner's pickup, which uses no chance. Each of those is a way to sort the pot."""
    keys = table.sort_keys
    for played in range(table.pot_size):
        keys[played] = _precedence(table, winner, played) * MAX_CARDS + played
    _sort(keys, table.pot_size)
    for place in range(table.pot_size):
        table.taken[place] = table.pot[keys[place] % MAX_CARDS]


@inlined
def _precedence(table: Table, winner: int, played: int) -> int:
    """Lower goes first, and equals go as played."""
    pickup = table.pickup[winner]
    seat = np.int64(table.pot_seat[played])
    rank = np.int64(table.rank[table.pot[played]])
    from_winner = (seat - winner) % MAX_PLAYERS
    key = np.int64(0)
    if pickup == WINNER_FIRST:
        key = from_winner
    elif pickup == WINNER_LAST:
        key = (from_winner - 1) % MAX_PLAYERS
    elif pickup == SEAT_ORDER:
        key = seat
    elif pickup == LAST_FIRST:
        battles_ago = MAX_BATTLES - np.int64(table.pot_battle[played])
        key = (battles_ago * MAX_PLAYERS + from_winner) * MAX_CARDS - played
    elif pickup == HIGH_FIRST:
        key = MAX_CARDS - rank
    elif pickup == LOW_FIRST:
        key = rank
    return int(key)


@inlined
def _sort(keys: NDArray[np.int64], count: int) -> None:
    """Shellsort. Numba's own sort allocates, which costs more than sorting most pots."""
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
