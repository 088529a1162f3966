"""One way for the deal, or for a turn, to go. The engine's own decisions say who lays what, and who wins."""

import numpy as np
from numpy.typing import NDArray

from app.engine.chain.ways import Way, begin, choose, draw, mark, resume
from app.engine.decisions import find_leader, open_turn, plan_war
from app.engine.jit import compiled, inlined
from app.engine.pickups import order_pot
from app.engine.table import NOBODY, RESHUFFLE, SHOWS, SHUFFLE_IN, WINNER_FIRST, Cards, Table, copy_cards

GOES_ON = -1


@compiled
def deal(table: Table, way: Way, before: Cards, drawn: NDArray[np.int64], after: Cards) -> None:
    """Give each seat its `drawn` cards from the stock, and write the state to `after`."""
    begin(way, before, table.players + 1)
    stock = way.pile[table.players]
    table.winner = NOBODY
    at = 0
    for seat in range(table.players):
        first = way.first[stock]
        draw(way, stock, drawn[seat])
        copy_cards(way.cards[first:], table.taken, drawn[seat])
        at += _write_seat(table, way, seat, drawn[seat], after[at:])


@compiled
def play(table: Table, way: Way, before: Cards, after: Cards) -> int:
    """The seat that wins the game, or `players` for a draw; or GOES_ON, with the next state in `after`."""
    if not resume(way):
        begin(way, before, table.players)
        table.winner = _fight(table, way)
        mark(way)
    winner = table.winner
    if winner == NOBODY:
        return table.players
    if table.held[winner] + table.pot_size == table.dealt:
        return winner
    shuffled = table.pickup[winner] < WINNER_FIRST
    taken = _take_unordered(table, way, winner) if shuffled else _take_in_order(table, way, winner)
    at = 0
    for seat in range(table.players):
        at += _write_seat(table, way, seat, taken if seat == winner else 0, after[at:])
    return GOES_ON


@inlined
def _fight(table: Table, way: Way) -> int:
    _take_seats(table, way)
    open_turn(table)
    for seat in table.seats[: table.playing]:
        _show(table, way, seat)
    winner = find_leader(table)
    while winner == NOBODY and table.contending:
        plan_war(table)
        _lay_battle(table, way)
        winner = find_leader(table)
    return winner


@inlined
def _take_seats(table: Table, way: Way) -> None:
    table.playing = 0
    for seat in range(table.players):
        table.held[seat] = way.end[way.pile[seat]] - way.origin[way.front[seat]]
        if table.held[seat]:
            table.seats[table.playing] = seat
            table.playing += 1


@inlined
def _lay_battle(table: Table, way: Way) -> None:
    burnt, more = 0, True
    while more:
        more = False
        for seat in table.seats[: table.playing]:
            if burnt < table.burns[seat]:
                _lay(table, way, seat)
                more = True
        burnt += 1
    for seat in table.seats[: table.playing]:
        if table.moves[table.battle, seat] == SHOWS:
            _show(table, way, seat)


@inlined
def _show(table: Table, way: Way, seat: int) -> None:
    _lay(table, way, seat)
    way.face_up[table.pot_size - 1] = True
    table.shown[seat] = _turn_up(table, way, table.pot_size - 1)


@inlined
def _lay(table: Table, way: Way, seat: int) -> None:
    """Lay a card without looking at it. The cards of a block are alike, so it can be drawn later."""
    block = _next_block(table, way, seat)
    way.unlaid[block] -= 1
    way.source[table.pot_size] = block
    way.face_up[table.pot_size] = False
    table.held[seat] -= 1
    table.pot_seat[table.pot_size] = seat
    table.pot_battle[table.pot_size] = table.battle
    table.pot_size += 1


@inlined
def _next_block(table: Table, way: Way, seat: int) -> int:
    pile: int = way.pile[seat]
    held, slid_in = table.held[seat], way.unlaid[pile]
    if table.pickup[seat] == SHUFFLE_IN and slid_in:
        if slid_in == held:
            return pile
        if choose(way, 2):
            way.chance *= slid_in / held
            return pile
        way.chance *= (held - slid_in) / held
    if not way.unlaid[way.front[seat]]:
        way.front[seat] += 1
    front: int = way.front[seat]
    return front


@inlined
def _turn_up(table: Table, way: Way, played: int) -> int:
    block = way.source[played]
    draw(way, block, 1)
    rank: int = way.cards[way.first[block] - 1]
    table.pot[played] = rank
    return rank


@inlined
def _take_in_order(table: Table, way: Way, winner: int) -> int:
    """Fill `taken`, and return its size."""
    for played in range(table.pot_size):
        if not way.face_up[played]:
            _turn_up(table, way, played)
    order_pot(table, winner)
    return table.pot_size


@inlined
def _take_unordered(table: Table, way: Way, winner: int) -> int:
    """The same, where only which cards were laid matters."""
    taken = 0
    for block in range(way.blocks):
        face_down = way.end[block] - way.first[block] - way.unlaid[block]
        # Cards that slide back in among those they came from need never be drawn.
        if face_down and not (block == way.pile[winner] and table.pickup[winner] == SHUFFLE_IN):
            draw(way, block, face_down)
        for place in range(way.origin[block], way.first[block]):
            table.taken[taken] = way.cards[place]
            taken += 1
    return taken


@compiled
def _write_seat(table: Table, way: Way, seat: int, taken: int, key: Cards) -> int:
    """Write a seat's part of a key, with `taken` cards added to its pile. Returns the part's length."""
    pickup, pile = table.pickup[seat], way.pile[seat]
    turned_over = pickup == RESHUFFLE and way.first[pile] > way.origin[pile]
    at = pile_start = 2
    for block in range(way.front[seat], pile + 1):
        first, size = way.first[block], way.end[block] - way.first[block]
        copy_cards(way.cards[first:], key[at:], size)
        at += size
        if block < pile or turned_over:
            _seal(key[pile_start:at], True)
            pile_start = at
    copy_cards(table.taken, key[at:], taken)
    at += taken

    if pickup == SHUFFLE_IN and pile_start == 3:  # one card has no order to keep
        pile_start = 2
        key[2] >>= 1
    _seal(key[pile_start:at], seat != table.winner or pickup < WINNER_FIRST)
    # A side pile with no hand before it is about to be turned over.
    has_pile = pickup == SHUFFLE_IN or (pickup == RESHUFFLE and pile_start > 2)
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
