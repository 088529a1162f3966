"""Whether a turn has ended the game, why, and who has won. Cycles are left to endings.py."""

from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.rows import BY_LAST_PLAYER, BY_MOST_CARDS, BY_WARS, DRAW, WON
from warroom.engine.table import CALL_A_DRAW, NEVER, NOBODY, Table, count_of


@inlined
def judge_turn(table: Table) -> None:
    """End the game by the first rule that applies after the turn just played, if any does."""
    won_a_war = table.battle > 0 and table.taker != NOBODY and table.wars_to_win != NEVER
    if won_a_war:
        table.wars_won[table.taker] += 1

    if table.battle and table.taker == NOBODY and table.short_hand == CALL_A_DRAW:
        _end(table, NOBODY, 0)
    elif won_a_war and table.wars_won[table.taker] == table.wars_to_win:
        _end(table, table.taker, BY_WARS)
    elif table.playing < 2 and not table.sets_aside:
        _end(table, table.seats[0] if table.playing else NOBODY, BY_LAST_PLAYER)
    elif table.playing < 2 or table.turn == table.count_at:
        _end(table, richest_seat(table), BY_MOST_CARDS)


@inlined
def _end(table: Table, winner: int, won_by: int) -> None:
    table.status = DRAW if winner == NOBODY else WON
    table.winner, table.won_by = winner, won_by


@compiled
def richest_seat(table: Table) -> int:
    """Find the seat with more cards than any other, or NOBODY if the most is shared."""
    most, richest = 0, NOBODY
    for seat in range(table.players):
        count = count_of(table, seat)
        if count >= most:
            most, richest = count, seat if count > most else NOBODY
    return richest
