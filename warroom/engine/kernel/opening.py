"""A short cut to the duel, for three or more players who all take the pot in random order."""

import numpy as np

from warroom.engine.chance import TABLE, shuffle, stream
from warroom.engine.jit.compiling import compiled
from warroom.engine.table import Table, append_cards
from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS


@compiled
def play_plain_turns(table: Table) -> int:
    """Play on up to a turn with a tie or an ending, and leave no trace. Returns how many cards were laid.

    Cards must be their own ranks. All hands lose a card in each turn, so they are moved up only at the end.
    """
    playing, most = table.playing, table.horizon - table.turn - 1
    played = 0
    while played < most:
        first = second = 0
        fewest = MAX_CARDS
        for place in range(playing):
            seat = table.seats[place]
            card = table.pot[place] = table.shelves[seat, np.uint64(table.top[seat] + played)]
            key = card * MAX_PLAYERS + seat  # as in `find_leader`
            first, second = max(first, key), max(second, min(first, key))
            fewest = min(fewest, table.held[seat])
        winner = np.uint64(first % MAX_PLAYERS)
        bottom = table.top[winner] + table.held[winner]
        if first ^ second < MAX_PLAYERS or fewest == played + 1 or bottom + playing > 2 * MAX_CARDS:
            break
        played += 1
        taken = table.shelves[winner, np.uint64(bottom) :]
        append_cards(table.pot, taken, 0, playing)
        shuffle(taken, playing, table.key, stream(table.turn + played, TABLE))
        table.held[winner] += playing

    for place in range(playing):
        table.top[table.seats[place]] += played
        table.held[table.seats[place]] -= played
    table.turn += played
    return played * playing
