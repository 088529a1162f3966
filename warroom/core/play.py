"""One turn of the general engine, under any rules, for any number of players."""

import numpy as np

from warroom.compiling.jit import compiled, inlined
from warroom.compiling.pausing import WorkMeter, count_work
from warroom.core.chance import shuffle, stream
from warroom.core.decisions import find_leader, open_turn, plan_war
from warroom.core.pickups import take_pot
from warroom.core.rows import DRAW, WON
from warroom.core.table import NOBODY, SHOWS, Table, hand_of


@compiled
def play_turn(table: Table, meter: WorkMeter) -> None:
    """Leaves its trace on the table: `pot`, `moves`, `taken`, and the `winner` of the pot."""
    table.turn += 1
    open_turn(table)
    for place in range(table.playing):
        _show(table, table.seats[place])
    winner = find_leader(table)
    if winner == NOBODY:
        winner = _fight(table)

    table.winner = winner
    if winner == NOBODY:
        table.status = DRAW
    else:
        take_pot(table, winner)
        if table.held[winner] == table.dealt:
            table.status = WON
    # With many cards, sliding one in or comparing two positions costs more than laying it.
    work = (table.pot_size + table.battle * table.playing) * (1 + table.dealt // 128)
    _put_out_empty_hands(table)
    count_work(meter, work)  # last, so that a pause finds the turn whole


@compiled
def _fight(table: Table) -> int:
    """Wars, until someone takes the pot or NOBODY is left."""
    winner = NOBODY
    while winner == NOBODY and table.contending:
        plan_war(table)
        _lay_battle(table)
        winner = find_leader(table)
    table.wars += table.battle
    table.depths[table.battle] += 1
    table.deepest_war = max(table.deepest_war, table.battle)
    return winner


@inlined
def _lay_battle(table: Table) -> None:
    rounds = 0
    for place in range(table.playing):
        rounds = max(rounds, table.burns[table.seats[place]])
    for burnt in range(rounds):
        for place in range(table.playing):
            if burnt < table.burns[table.seats[place]]:
                _lay(table, table.seats[place])
    for place in range(table.playing):
        if table.moves[table.battle, table.seats[place]] == SHOWS:
            _show(table, table.seats[place])


@inlined
def _show(table: Table, seat: int) -> None:
    table.shown[seat] = table.rank[np.uint16(_lay(table, seat))]


@inlined
def _lay(table: Table, seat: int) -> int:
    if table.piled[seat] == table.held[seat]:
        _turn_pile_over(table, seat)
    card: int = table.shelves[seat, table.top[seat]]
    table.top[seat] += 1
    table.held[seat] -= 1
    place = np.uint64(table.pot_size)
    table.pot[place], table.pot_seat[place], table.pot_battle[place] = card, seat, table.battle
    table.pot_size += 1
    return card


@compiled
def _turn_pile_over(table: Table, seat: int) -> None:
    shuffle(hand_of(table, seat), table.held[seat], table.key, stream(table.turn, seat + 1))
    table.piled[seat] = 0


@inlined
def _put_out_empty_hands(table: Table) -> None:
    playing = 0
    for place in range(table.playing):
        seat = table.seats[place]
        if table.held[seat]:
            table.seats[playing] = seat
            playing += 1
        else:
            table.out_at[seat] = table.turn
    table.playing = playing
