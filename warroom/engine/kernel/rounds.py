"""One round of the kernel: every lane plays a run of turns, and then a war if it has come to one."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.compiling import inlined
from warroom.engine.jit.linking import on_demand
from warroom.engine.kernel.lanes import Lane, can_play
from warroom.engine.kernel.rules import COINS, FIXED, PILES, SLIDING, DuelRules
from warroom.engine.kernel.runs import is_back_at_mark, play_run, play_sliding_turn
from warroom.engine.kernel.vectors import first_one
from warroom.engine.kernel.wars import Pot, play_plain_war, play_war, turn_pile_over

LANES = 32

Lanes = Annotated[NDArray[np.void], Lane]


@inlined
def play_round(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    """Let each busy lane play on, in the loop that suits the rules. Returns the lanes that need attention."""
    if rules.features == COINS:
        return _round_of_coins(lanes, busy, rules, pot)
    if rules.features == FIXED:
        return _round_of_fixed(lanes, busy, rules, pot)
    if rules.features == PILES:
        return _round_of_piles(lanes, busy, rules, pot)
    if rules.features == SLIDING:
        return _round_of_sliding(lanes, busy, rules, pot)
    return _round_of_any(lanes, busy, rules, pot)


@on_demand
def _round_of_coins(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    return _play_wars(lanes, _play_runs(lanes, busy, rules, COINS), rules, COINS, pot)


@on_demand
def _round_of_fixed(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    return _play_wars(lanes, _play_runs(lanes, busy, rules, FIXED), rules, FIXED, pot)


@on_demand
def _round_of_piles(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    return _play_wars(lanes, _play_runs(lanes, busy, rules, PILES), rules, PILES, pot)


@on_demand
def _round_of_sliding(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    return _play_wars(lanes, _play_sliding_turns(lanes, busy, rules, SLIDING), rules, SLIDING, pot)


@on_demand
def _round_of_any(lanes: Lanes, busy: int, rules: DuelRules, pot: Pot) -> int:
    features = rules.features
    if features & SLIDING:
        stalled = _play_sliding_turns(lanes, busy, rules, features)
    else:
        stalled = _play_runs(lanes, busy, rules, features)
    return _play_wars(lanes, stalled, rules, features, pot)


@inlined
def _play_runs(lanes: Lanes, busy: int, rules: DuelRules, features: int) -> int:
    stalled = 0
    for n in range(LANES):
        if busy >> n & 1:
            stalled |= play_run(lanes[n], rules, features) << n
    return stalled


@inlined
def _play_sliding_turns(lanes: Lanes, busy: int, rules: DuelRules, features: int) -> int:
    stalled = 0
    for n in range(LANES):
        if busy >> n & 1:
            stalled |= play_sliding_turn(lanes[n], rules, features) << n
    return stalled


@inlined
def _play_wars(lanes: Lanes, stalled: int, rules: DuelRules, features: int, pot: Pot) -> int:
    waiting = stalled
    while waiting:
        n = first_one(waiting)
        waiting &= waiting - 1
        stalled ^= _go_on(lanes[np.uint64(n)], rules, features, pot) << n
    return stalled


@inlined
def _go_on(lane: Lane, rules: DuelRules, features: int, pot: Pot) -> bool:
    """Get a stalled lane past an empty hand or a war. Returns whether it needs no more attention."""
    if not can_play(lane):
        return False
    if features & PILES:
        # Mostly just one hand is empty. Picking it out spares a branch that no CPU could predict.
        for side in (int(lane.held[1] == lane.piled[1]), 0):
            turn_pile_over(lane, side, 1, lane.turn + 1)
    if lane.hands[0, 0] != lane.hands[1, 0]:
        return True
    if (features & FIXED and is_back_at_mark(lane, features)) or not rules.fights_wars:
        return False
    return (play_plain_war(lane, rules, features, pot) or play_war(lane, rules, pot)) and can_play(lane)
