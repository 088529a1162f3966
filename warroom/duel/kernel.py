"""Many duels side by side, so that the CPU always has independent work and seldom has to guess a branch.

Every lane plays a run; then those that have stalled, mostly at a tie, are seen to. The general engine plays
a game until only two players are left, and finishes one that reaches the turn limit.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from warroom.compiling.jit import blank, blanks, compiled, inlined
from warroom.compiling.pausing import WorkMeter, count_work
from warroom.core.batch import write_row
from warroom.core.chance import game_key
from warroom.core.endings import play_out, seek_cycle
from warroom.core.play import play_turn
from warroom.core.rows import ACTIVE, BY_MOST_CARDS, CYCLE, DRAW, WON, Row, Rows
from warroom.core.table import RANDOM, RESHUFFLE, SHUFFLE_IN, Cards, Seating, Table, is_fixed, start_game
from warroom.duel.lanes import (
    Lane,
    give_to_table,
    open_lane,
    take_deal,
    take_from_table,
    toss_coins,
)
from warroom.duel.rules import DuelRules, duel_rules
from warroom.duel.runs import is_back_at_mark, play_run, play_sliding_turn
from warroom.duel.vectors import first_one
from warroom.duel.wars import Pot, play_plain_war, play_war, turn_pile_over

LANES = 16

Lanes = NDArray[np.void]


def duel_player(seating: Seating) -> Callable[..., None]:
    """A faster `play_batch` for this seating."""
    rules = duel_rules(seating.rules, len(seating.cards))
    return partial(_play_duels, rules, blanks(Lane, LANES), blank(Pot))


@compiled
def _play_duels(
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
    next_game = 0

    while busy:
        while stalled:
            n = first_one(stalled)
            stalled &= stalled - 1
            lane: Lane = lanes[n]
            while lane.game < 0 or not _attend(lane, rules, pot, table.horizon):
                if lane.game >= 0:
                    _finish(lane, table, mark, deals[lane.game], want_starts, rows[lane.game], depths, meter)
                    lane.game = -1
                if next_game == len(deals):
                    busy ^= 1 << n
                    break
                open_lane(lane, next_game, game_key(seed, indexes[next_game]), table.may_cycle)
                if not _seat(lane, rules, table, mark, deals[next_game], meter):
                    play_out(table, mark, deals[next_game], want_starts, meter)
                    write_row(table, want_starts, rows[next_game], depths)
                    lane.game = -1
                next_game += 1

        # The pickups that use chance get a loop each, in which the pickup is a constant.
        if rules.pickup == RANDOM:
            stalled = _play_runs(lanes, busy, rules, RANDOM)
        elif rules.pickup == SHUFFLE_IN:
            stalled = _play_runs(lanes, busy, rules, SHUFFLE_IN)
        elif rules.pickup == RESHUFFLE:
            stalled = _play_runs(lanes, busy, rules, RESHUFFLE)
        else:
            stalled = _play_runs(lanes, busy, rules, rules.pickup)
        count_work(meter, LANES)


@inlined
def _play_runs(lanes: Lanes, busy: int, rules: DuelRules, pickup: int) -> int:
    """Returns the lanes that have stalled."""
    stalled = 0
    for n in range(LANES):
        if busy >> n & 1:
            if pickup == SHUFFLE_IN:
                stalled |= play_sliding_turn(lanes[n], rules) << n
            else:
                stalled |= play_run(lanes[n], rules, pickup) << n
    return stalled


@inlined
def _seat(lane: Lane, rules: DuelRules, table: Table, mark: Table, deal: Cards, meter: WorkMeter) -> bool:
    """Bring the game to where two players are left. If it never gets there, it stays on the table."""
    if table.players == 2:
        take_deal(lane, table, deal)
    else:
        start_game(table, deal, lane.key)
        if not table.may_cycle:
            while table.status == ACTIVE and table.playing > 2 and table.turn < table.horizon:
                play_turn(table, meter)
        else:
            seek_cycle(table, mark, 2, table.horizon, meter)
        if table.status != ACTIVE or table.playing != 2 or table.turn >= table.horizon:
            return False
        take_from_table(lane, table)
    lane.stop = lane.turn
    return True


@inlined
def _attend(lane: Lane, rules: DuelRules, pot: Pot, horizon: int) -> bool:
    """Get a stalled lane ready for its next run. False if it has done all that it can for the game."""
    if lane.turn < lane.stop and min(lane.held[0], lane.held[1]) and lane.status == ACTIVE:
        if rules.pickup == RESHUFFLE:
            for side in range(2):
                turn_pile_over(lane, side, 1, lane.turn + 1)
        if lane.hands[0, 0] == lane.hands[1, 0]:
            if is_fixed(rules.pickup) and is_back_at_mark(lane):
                return False
            if not play_plain_war(lane, rules, pot):
                play_war(lane, rules, pot)
    if lane.status == ACTIVE and not min(lane.held[0], lane.held[1]):
        lane.status = WON
    if lane.status != ACTIVE or lane.turn == horizon:
        return False
    if lane.turn >= lane.stop:
        lane.stop = min(toss_coins(lane), horizon) if rules.pickup == RANDOM else horizon
    return True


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
    if lane.status == ACTIVE and lane.turn == table.count_at:
        lane.status = DRAW if lane.held[0] == lane.held[1] else WON
        row.won_by = BY_MOST_CARDS if lane.status == WON else 0
    if lane.status == ACTIVE or (lane.status == CYCLE and want_start):
        give_to_table(lane, table)
        play_out(table, mark, deal, want_start, meter)
        write_row(table, want_start, row, depths)
    elif lane.status == CYCLE:
        row.status, row.cycle_length = CYCLE, lane.turn - lane.marked_at
    else:
        row.status, row.turns, row.wars, row.deepest_war = lane.status, lane.turn, lane.wars, lane.deepest_war
        if lane.status == WON:
            row.winner = lane.seats[np.uint8(lane.held[0] < lane.held[1])] + 1
        for depth in range(1, max(lane.deepest_war, 3) + 1):  # a count that seldom varies is quicker
            depths[depth] += lane.depths[depth]
