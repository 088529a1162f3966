"""Plays games whose endings are known once more, and counts what happens on the way."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import game_key
from warroom.engine.following.turns import Lead, follow_lead, new_holder, start_lead
from warroom.engine.jit.compiling import Struct, compiled, inlined
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.play import play_turn
from warroom.engine.rows import CYCLE, Row, Rows, has_ended
from warroom.engine.table import NEVER, NOBODY, Cards, PerCard, Table, count_of, hand_of, start_game
from warroom.setup.cards import MAX_CARDS

END_OF_HAND = -1
MAX_BANDS = 17  # enough to tell 0 to 16 top cards apart, which is four decks


class Detail(Struct):
    """The figures of one game that take a look at every turn."""

    low_point: int  # the fewest cards that seat 1 held
    cards_laid: int
    lead_changes: int
    decided_at: int  # or NEVER
    short_wars: int


class MomentSums(Struct):
    """The moments at which seat 1 held certain cards. The sums are floats, which cannot overflow."""

    games: int
    last_game: int
    visits: int  # in `last_game`
    moments: np.float64
    won: np.float64  # the moments in games that seat 1 won
    ended: np.float64  # the moments in games that ended
    turns_to_go: np.float64
    # The sums over the games of their visits squared, which say how far the moments hang together.
    squares: np.float64
    won_squares: np.float64


class Totals(Struct):
    games: int
    band_of: Annotated[NDArray[np.uint8], MAX_CARDS + 1]  # by the count of top cards
    is_top: PerCard
    captures: Annotated[NDArray[np.int64], MAX_CARDS + 2]  # by rank


@compiled
def follow_games(
    table: Table,
    deals: Cards,
    seed: int,
    indexes: NDArray[np.int64],
    rows: Rows,
    lead: Lead,
    details: NDArray[np.void],
    cycles: Cards,
    totals: Totals,
    moments: NDArray[np.void],
    meter: WorkMeter,
) -> None:
    """Fill in each game's `Detail` and its cycle's least position, and add to `totals` and `moments`.

    `moments` goes by seat 1's cards, and then by its band of top cards. One more band takes any count.
    """
    for game in range(len(deals)):
        row: Row = rows[game]
        detail: Detail = details[game]
        start_game(table, deals[game], game_key(seed, indexes[game]))
        start_lead(table, lead)
        totals.games += 1
        held, top_cards = count_of(table, 0), row.top_cards
        detail.low_point, won, ended = held, 1.0 * (row.winner == 1), 1.0 * has_ended(row.status)
        while table.turn < row.turns:
            cells, to_go = moments[np.uint64(held)], ended * (row.turns - table.turn)
            _count_moment(cells[totals.band_of[np.uint64(top_cards)]], totals.games, won, ended, to_go)
            _count_moment(cells[MAX_BANDS], totals.games, won, ended, to_go)
            if row.status == CYCLE and table.turn >= row.cycle_start:
                _keep_least(table, cycles[game], table.turn == row.cycle_start)
            play_turn(table, meter)
            follow_lead(table, lead)
            held, top_cards = count_of(table, 0), top_cards + _count_captures(table, totals)
            detail.low_point = min(detail.low_point, held)
            detail.cards_laid += table.pot_size
            count_work(meter, table.players)
        detail.lead_changes, detail.short_wars = lead.changes, table.short_wars
        detail.decided_at = lead.since if row.winner and lead.ahead == row.winner - 1 else NEVER
        count_work(meter, table.dealt)


@inlined
def _count_moment(cell: MomentSums, game: int, won: float, ended: float, turns_to_go: float) -> None:
    is_new = cell.last_game != game
    before = cell.visits & (is_new - 1)  # 0 in a new game, with no branch, since no CPU could predict it
    cell.games, cell.last_game, cell.visits = cell.games + is_new, game, before + 1
    cell.moments += 1
    cell.won += won
    cell.ended += ended
    cell.turns_to_go += turns_to_go
    cell.squares += 2 * before + 1
    cell.won_squares += won * (2 * before + 1)


@inlined
def _count_captures(table: Table, totals: Totals) -> int:
    """Count the cards that changed hands in the last turn, and return seat 1's gain in top cards."""
    gain = 0
    for place in range(table.pot_size):
        rank, old, new = np.uint16(table.pot[place]), table.pot_seat[place], new_holder(table, place)
        totals.captures[rank] += (new != old) & (new != NOBODY)
        gain += totals.is_top[rank] * (int(new == 0) - int(old == 0))
    return gain


@compiled
def _keep_least(table: Table, least: Cards, is_less: bool) -> None:
    """Write the hands into `least`, each with an END_OF_HAND, if they come before it in dictionary order."""
    at = 0
    for seat in range(table.players):
        hand = hand_of(table, seat)
        for place in range(table.held[seat] + 1):
            rank = hand[place] if place < table.held[seat] else END_OF_HAND
            if not is_less and rank > least[at]:
                return
            is_less = is_less or rank < least[at]
            least[at] = rank
            at += 1
