"""One turn of the general engine, under any rules, for any number of players."""

import numpy as np

from warroom.engine.chance import shuffle, stream
from warroom.engine.decisions import find_leader, plan_war
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.judging import judge_turn
from warroom.engine.pickups import discard_pot, return_cards, take_pot
from warroom.engine.table import DISCARD, NOBODY, RETURN, SHOWS, WAR, WATCHES, Table, hand_of


@inlined
def fight_and_pick_up(table: Table) -> int:
    """Play a turn, real or imagined, in which nobody chooses. Gives the work that it was."""
    fewest = _fight(table)
    _pick_up(table)
    # With many cards, sliding one in or comparing two positions costs more than laying it.
    work = (table.pot_size + table.battle * table.playing) * (1 + table.dealt // 128)
    if table.battle or not fewest:
        _put_out_empty_hands(table)
    judge_turn(table)
    return work


@inlined
def _fight(table: Table) -> int:
    """Lay cards into the `pot` until it has a `taker`, or can have none. Returns what the opening does."""
    table.turn += 1
    fewest = _show_top_cards(table)
    table.taker = find_leader(table)
    if table.taker == NOBODY and table.ties == WAR:
        table.taker = _fight_wars(table)
    return fewest


@inlined
def _pick_up(table: Table) -> None:
    if table.taker != NOBODY:
        take_pot(table, table.taker)
    elif table.ties == DISCARD:
        discard_pot(table)
    elif table.ties == RETURN:
        return_cards(table)


@inlined
def _show_top_cards(table: Table) -> int:
    """Open the turn: everyone who holds cards shows one. Returns the fewest that any of them has left."""
    fewest = table.dealt
    table.battle, table.contending, table.pot_size = 0, table.playing, table.playing
    for place in range(table.playing):
        seat = table.contenders[place] = table.seats[place]
        card = _draw(table, seat)
        table.pot[place], table.pot_seat[place], table.pot_battle[place] = card, seat, 0
        table.shown[seat] = table.strength[np.uint16(card)]
        fewest = min(fewest, table.held[seat])
    return fewest


@compiled
def _fight_wars(table: Table) -> int:
    """Fight wars until one seat leads, and return that seat, or NOBODY if no fighter is left."""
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
    # Listing those who lay cards first spares the loops below a branch that no CPU could predict.
    laying = rounds = 0
    for place in range(table.playing):
        seat = table.laying[np.uint8(laying)] = table.seats[place]
        laying += table.moves[table.battle, seat] != WATCHES
        rounds = max(rounds, table.burns[seat])
    for burnt in range(rounds):
        for place in range(laying):
            if burnt < table.burns[table.laying[place]]:
                _lay(table, table.laying[place])
    for place in range(laying):
        if table.moves[table.battle, table.laying[place]] == SHOWS:
            _show(table, table.laying[place])


@inlined
def _show(table: Table, seat: int) -> None:
    table.shown[seat] = table.strength[np.uint16(_lay(table, seat))]


@inlined
def _lay(table: Table, seat: int) -> int:
    card, place = _draw(table, seat), np.uint64(table.pot_size)
    table.pot[place], table.pot_seat[place], table.pot_battle[place] = card, seat, table.battle
    table.pot_size += 1
    return card


@inlined
def _draw(table: Table, seat: int) -> int:
    if table.piled[seat] == table.held[seat]:
        _turn_pile_over(table, seat)
    card: int = table.shelves[seat, table.top[seat]]
    table.top[seat] += 1
    table.held[seat] -= 1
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
