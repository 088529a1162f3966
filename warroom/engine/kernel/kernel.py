"""Many duels side by side, so that the CPU always has independent work and seldom has to guess a branch.

The lanes play a round; then those that have stalled, mostly at an ending, are seen to. The general
engine plays a game until only two players are left, plays the rare turn that a lane cannot, and finishes a
game that reaches the horizon.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from warroom.engine.batch import write_row
from warroom.engine.chance import Word, game_key
from warroom.engine.endings import play_out, seek_cycle
from warroom.engine.jit.compiling import blank, blanks, compiled, inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.kernel.lanes import (
    NO_MARK,
    Lane,
    can_play,
    give_to_table,
    make_words,
    open_lane,
    seat_sides,
    take_deal,
    take_from_table,
    toss_coins,
)
from warroom.engine.kernel.opening import play_plain_turns
from warroom.engine.kernel.rounds import LANES, Lanes, play_round
from warroom.engine.kernel.rules import COINS, SLIDING, WIDE, DuelRules, duel_rules
from warroom.engine.kernel.vectors import first_one
from warroom.engine.kernel.wars import Pot
from warroom.engine.play import play_turn
from warroom.engine.rows import ACTIVE, BY_MOST_CARDS, BY_WARS, CYCLE, DRAW, WON, Row, Rows
from warroom.engine.table import Cards, Seating, Table, start_game


def duel_player(seating: Seating) -> Callable[..., None]:
    """Make a faster `play_batch` for this seating."""
    rules = duel_rules(seating.rules, tuple(seating.face_downs), sum(seating.held))
    return partial(play_duels, rules, blanks(Lane, LANES), blank(Pot))


@compiled
def play_duels(
    rules: DuelRules,
    lanes: Lanes,
    pot: Pot,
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
    # Sets of lanes are masks. Lists would need stores, which the loads of the next lane would wait for.
    busy = stalled = (1 << LANES) - 1
    for n in range(LANES):
        lanes[n].game = -1
        seat_sides(lanes[n], table, 0, 1)
    next_game = 0

    while busy:
        while stalled:
            n = first_one(stalled)
            stalled &= stalled - 1
            lane: Lane = lanes[n]
            while lane.game < 0 or not _attend(lane, rules, table, meter):
                if lane.game >= 0:
                    _finish(lane, table, mark, deals[lane.game], want_starts, rows[lane.game], depths, meter)
                    lane.game = -1
                if next_game == len(deals):
                    busy ^= 1 << n
                    break
                open_lane(lane, next_game, game_key(seed, indexes[next_game]), table.may_cycle)
                if table.players == 2:
                    take_deal(lane, table, deals[next_game])
                elif not _play_to_duel(lane, rules, table, mark, deals[next_game], meter):
                    play_out(table, mark, deals[next_game], want_starts, meter)
                    write_row(table, want_starts, rows[next_game], depths)
                    lane.game = -1
                lane.stop = lane.turn
                next_game += 1
        stalled = play_round(lanes, busy, rules, pot)
        count_work(meter, LANES)


@on_demand
def _play_to_duel(
    lane: Lane, rules: DuelRules, table: Table, mark: Table, deal: Cards, meter: WorkMeter
) -> bool:
    """Bring the game to where two players are left. If it never gets there, it stays on the table."""
    start_game(table, deal, lane.key)
    if table.may_cycle:
        seek_cycle(table, mark, 2, table.horizon, meter)
    else:
        while table.status == ACTIVE and table.playing > 2 and table.turn < table.horizon:
            if rules.features & ~WIDE == COINS:
                count_work(meter, play_plain_turns(table))
            play_turn(table, meter)
    if table.status != ACTIVE or table.playing != 2 or table.turn >= table.horizon:
        return False
    take_from_table(lane, table)
    return True


@inlined
def _attend(lane: Lane, rules: DuelRules, table: Table, meter: WorkMeter) -> bool:
    """Get a stalled lane ready for its next run. Returns False if it can do no more for the game."""
    if can_play(lane):  # a round leaves such a lane only at a tie that it cannot settle
        _play_turn_on_table(lane, table, meter)
    if lane.status == ACTIVE and not min(lane.held[0], lane.held[1]):
        lane.status = WON
    if lane.status != ACTIVE or lane.turn == table.horizon:
        return False
    if lane.turn >= lane.stop:
        lane.stop = table.horizon
        if rules.features & COINS:
            lane.stop = min(lane.stop, toss_coins(lane))
        if rules.features & SLIDING:
            lane.stop = min(lane.stop, make_words(lane))
    return True


@on_demand
def _play_turn_on_table(lane: Lane, table: Table, meter: WorkMeter) -> None:
    give_to_table(lane, table)
    play_turn(table, meter)
    table.seats[0], table.seats[1] = lane.seats[0], lane.seats[1]  # though one may be out
    take_from_table(lane, table)
    lane.status = table.status
    if table.status == WON:
        lane.winner, lane.won_by = int(table.winner == lane.seats[1]), table.won_by
    if table.battle and table.wars_to_win > 0:
        lane.mark_held = NO_MARK


@on_demand
def _play_out_on_table(
    lane: Lane, table: Table, mark: Table, deal: Cards, want_start: bool, meter: WorkMeter
) -> None:
    give_to_table(lane, table)
    play_out(table, mark, deal, want_start, meter)


@inlined
def _finish(
    lane: Lane,
    table: Table,
    mark: Table,
    deal: Cards,
    want_start: bool,
    row: Row,
    depths: NDArray[np.int64],
    meter: WorkMeter,
) -> None:
    """Write the row of a lane's game, after the general engine has done whatever is left of it."""
    if lane.status == ACTIVE and lane.turn == table.count_at:
        lane.status, lane.won_by = DRAW if lane.held[0] == lane.held[1] else WON, BY_MOST_CARDS
    if lane.status == ACTIVE or (lane.status == CYCLE and want_start):
        _play_out_on_table(lane, table, mark, deal, want_start, meter)
        write_row(table, want_start, row, depths)
    elif lane.status == CYCLE:
        row.status, row.cycle_length = CYCLE, lane.turn - lane.marked_at
    else:
        row.status, row.turns, row.wars, row.deepest_war = lane.status, lane.turn, lane.wars, lane.deepest_war
        if lane.status == WON:
            side = lane.winner if lane.won_by == BY_WARS else int(lane.held[0] < lane.held[1])
            row.winner, row.won_by = lane.seats[Word(side)] + 1, lane.won_by
        for depth in range(1, max(lane.deepest_war, 3) + 1):  # a count that seldom varies is quicker
            depths[depth] += lane.depths[depth]
