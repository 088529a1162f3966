"""Plays one branch of the deal or of a turn. The engine's own decisions say who lays what, and who wins."""

import numpy as np
from numpy.typing import NDArray

from warroom.engine.decisions import find_leader, plan_war
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.pickups import order_pot
from warroom.engine.table import INTO_HAND, NOBODY, ONTO_PILE, SHOWS, Cards, Table, copy_cards, is_fixed
from warroom.markov.explicit.branches import Branch, begin, choose, draw, mark, resume

GOES_ON = -1


@compiled
def deal(table: Table, branch: Branch, before: Cards, drawn: NDArray[np.int64], after: Cards) -> None:
    """Give each seat its `drawn` cards from the stock, and write the state to `after`."""
    begin(branch, before, table.players + 1)
    stock = branch.pile[table.players]
    table.taker = NOBODY
    at = 0
    for seat in range(table.players):
        first = branch.first[stock]
        draw(branch, stock, drawn[seat])
        copy_cards(branch.cards[first:], table.taken, drawn[seat])
        at += _write_seat(table, branch, seat, drawn[seat], after[at:])


@compiled
def play(table: Table, branch: Branch, before: Cards, after: Cards) -> int:
    """Play a turn. Give the game's winner, `players` for a draw, or GOES_ON with the state in `after`."""
    if not resume(branch):
        begin(branch, before, table.players)
        table.taker = _fight(table, branch)
        mark(branch)
    winner = table.taker
    if winner == NOBODY:
        return table.players
    if table.held[winner] + table.pot_size == table.dealt:
        return winner
    shuffled = not is_fixed(table, winner)
    taken = _take_unordered(table, branch, winner) if shuffled else _take_in_order(table, branch, winner)
    at = 0
    for seat in range(table.players):
        at += _write_seat(table, branch, seat, taken if seat == winner else 0, after[at:])
    return GOES_ON


@inlined
def _fight(table: Table, branch: Branch) -> int:
    _take_seats(table, branch)
    table.battle, table.pot_size, table.contending = 0, 0, table.playing
    for place in range(table.playing):
        table.contenders[place] = table.seats[place]
        _show(table, branch, table.seats[place])
    winner = find_leader(table)
    while winner == NOBODY and table.contending:
        plan_war(table)
        _lay_battle(table, branch)
        winner = find_leader(table)
    return winner


@inlined
def _take_seats(table: Table, branch: Branch) -> None:
    table.playing = 0
    for seat in range(table.players):
        table.held[seat] = branch.end[branch.pile[seat]] - branch.origin[branch.front[seat]]
        if table.held[seat]:
            table.seats[table.playing] = seat
            table.playing += 1


@inlined
def _lay_battle(table: Table, branch: Branch) -> None:
    burnt, more = 0, True
    while more:
        more = False
        for seat in table.seats[: table.playing]:
            if burnt < table.burns[seat]:
                _lay(table, branch, seat)
                more = True
        burnt += 1
    for seat in table.seats[: table.playing]:
        if table.moves[table.battle, seat] == SHOWS:
            _show(table, branch, seat)


@inlined
def _show(table: Table, branch: Branch, seat: int) -> None:
    _lay(table, branch, seat)
    branch.face_up[table.pot_size - 1] = True
    table.shown[seat] = _turn_up(table, branch, table.pot_size - 1)


@inlined
def _lay(table: Table, branch: Branch, seat: int) -> None:
    """Lay a card without looking at it. The cards of a block are alike, so it can be drawn later."""
    block = _next_block(table, branch, seat)
    branch.unlaid[block] -= 1
    branch.source[table.pot_size] = block
    branch.face_up[table.pot_size] = False
    table.held[seat] -= 1
    table.pot_seat[table.pot_size] = seat
    table.pot_battle[table.pot_size] = table.battle
    table.pot_size += 1


@inlined
def _next_block(table: Table, branch: Branch, seat: int) -> int:
    pile: int = branch.pile[seat]
    held, slid_in = table.held[seat], branch.unlaid[pile]
    if table.destination[seat] == INTO_HAND and slid_in:
        if slid_in == held:
            return pile
        if choose(branch, 2):
            branch.chance *= slid_in / held
            return pile
        branch.chance *= (held - slid_in) / held
    if not branch.unlaid[branch.front[seat]]:
        branch.front[seat] += 1
    front: int = branch.front[seat]
    return front


@inlined
def _turn_up(table: Table, branch: Branch, played: int) -> int:
    block = branch.source[played]
    draw(branch, block, 1)
    rank: int = branch.cards[branch.first[block] - 1]
    table.pot[played] = rank
    return rank


@inlined
def _take_in_order(table: Table, branch: Branch, winner: int) -> int:
    """Put the pot into `table.taken` in the winner's order, and give its size."""
    for played in range(table.pot_size):
        if not branch.face_up[played]:
            _turn_up(table, branch, played)
    order_pot(table, winner)
    return table.pot_size


@inlined
def _take_unordered(table: Table, branch: Branch, winner: int) -> int:
    """Fill `table.taken` for a pickup that shuffles, where only which cards were laid matters."""
    taken = 0
    for block in range(branch.blocks):
        face_down = branch.end[block] - branch.first[block] - branch.unlaid[block]
        # Cards that slide back in among those they came from need never be drawn.
        if face_down and not (block == branch.pile[winner] and table.destination[winner] == INTO_HAND):
            draw(branch, block, face_down)
        for place in range(branch.origin[block], branch.first[block]):
            table.taken[taken] = branch.cards[place]
            taken += 1
    return taken


@compiled
def _write_seat(table: Table, branch: Branch, seat: int, taken: int, key: Cards) -> int:
    """Write a seat's part of a key, with `taken` cards added to its pile. Returns the part's length."""
    destination, pile = table.destination[seat], branch.pile[seat]
    turned_over = destination == ONTO_PILE and branch.first[pile] > branch.origin[pile]
    at = pile_start = 2
    for block in range(branch.front[seat], pile + 1):
        first, size = branch.first[block], branch.end[block] - branch.first[block]
        copy_cards(branch.cards[first:], key[at:], size)
        at += size
        if block < pile or turned_over:
            _seal(key[pile_start:at], True)
            pile_start = at
    copy_cards(table.taken, key[at:], taken)
    at += taken

    if destination == INTO_HAND and pile_start == 3:  # one card has no order to keep
        pile_start = 2
        key[2] >>= 1
    _seal(key[pile_start:at], seat != table.taker or not is_fixed(table, seat))
    # A side pile with no hand before it is about to be turned over.
    has_pile = destination == INTO_HAND or (destination == ONTO_PILE and pile_start > 2)
    key[0], key[1] = at - 2, at - pile_start if has_pile else 0
    return at


@inlined
def _seal(ranks: Cards, shuffled: bool) -> None:
    """Turn ranks into the cards of a key: one block, or single cards."""
    if shuffled:
        for end in range(1, len(ranks)):
            rank, place = ranks[end], end
            while place and ranks[place - 1] > rank:
                ranks[np.uint64(place)] = ranks[np.uint64(place - 1)]
                place -= 1
            ranks[place] = rank
    joined = shuffled and len(ranks) > 1 and ranks[0] != ranks[-1]
    for place in range(len(ranks)):
        ranks[place] = 2 * ranks[place] + (joined and place > 0)
