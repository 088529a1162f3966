"""Many deals played out by the general engine, each summed up in a row."""

import numpy as np
from numpy.typing import NDArray

from warroom.compiling.jit import compiled, inlined
from warroom.compiling.pausing import WorkMeter, count_work
from warroom.core.chance import game_key
from warroom.core.endings import play_out
from warroom.core.rows import CYCLE, DRAW, WON, Row, Rows
from warroom.core.table import Cards, Table, start_game


@compiled
def play_batch(
    table: Table,
    mark: Table,
    deals: Cards,
    seed: int,
    start: int,
    want_starts: bool,
    rows: Rows,
    depths: NDArray[np.int64],
    meter: WorkMeter,
) -> None:
    for game in range(len(deals)):
        start_game(table, deals[game], game_key(seed, start + game))
        play_out(table, mark, deals[game], want_starts, meter)
        write_row(table, want_starts, rows[game], depths)
        count_work(meter, table.dealt)


@inlined
def write_row(table: Table, want_start: bool, row: Row, depths: NDArray[np.int64]) -> None:
    row.status = table.status
    row.winner = table.winner + 1 if table.status == WON else 0
    row.cycle_length = table.cycle_length
    if want_start or table.status != CYCLE:
        row.turns, row.wars, row.deepest_war = table.turn, table.wars, table.deepest_war
        row.cycle_start = table.cycle_start
    if table.status in (WON, DRAW):
        for depth in range(1, table.deepest_war + 1):
            depths[depth] += table.depths[depth]


@compiled
def weigh_first_hands(deals: Cards, held: int, values: NDArray[np.int64], rows: Rows) -> None:
    for game in range(len(deals)):
        top_cards = strength = 0
        for place in range(held):
            rank = np.uint16(deals[game, place])
            top_cards += rank == len(values) - 1
            strength += values[rank]
        row: Row = rows[game]
        row.top_cards, row.strength = top_cards, strength
