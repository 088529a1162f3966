"""Many deals played out by the general engine, each summed up in a row."""

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import game_key
from warroom.engine.endings import play_out
from warroom.engine.jit.compiling import compiled, inlined
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.rows import CYCLE, WON, Row, Rows, has_ended
from warroom.engine.table import Cards, Table, start_game


@compiled
def play_batch(
    table: Table,
    mark: Table,
    deals: Cards,
    seed: int,
    indexes: NDArray[np.int64],
    want_starts: bool,
    rows: Rows,
    depths: NDArray[np.int64],
    meter: WorkMeter,
) -> None:
    for game in range(len(deals)):
        start_game(table, deals[game], game_key(seed, indexes[game]))
        play_out(table, mark, deals[game], want_starts, meter)
        write_row(table, want_starts, rows[game], depths)
        count_work(meter, table.dealt)


@inlined
def write_row(table: Table, want_start: bool, row: Row, depths: NDArray[np.int64]) -> None:
    row.status = table.status
    if table.status == WON:
        row.winner, row.won_by = table.winner + 1, table.won_by
    row.cycle_length = table.cycle_length
    if want_start or table.status != CYCLE:
        row.turns, row.wars, row.deepest_war = table.turn, table.wars, table.deepest_war
        row.cycle_start = table.cycle_start
    if has_ended(table.status):
        for depth in range(1, table.deepest_war + 1):
            depths[depth] += table.depths[depth]


@compiled
def weigh_first_hands(deals: Cards, held: int, values: NDArray[np.int64], rows: Rows) -> None:
    """Write each deal's `top_cards` and `strength`. `values` has the usual value of each rank."""
    top_value = values[len(values) - 1]
    for game in range(len(deals)):
        top_cards = strength = 0
        for place in range(held):
            value = values[np.uint16(deals[game, place])]
            top_cards += value == top_value
            strength += value
        row: Row = rows[game]
        row.top_cards, row.strength = top_cards, strength
