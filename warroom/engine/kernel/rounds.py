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
    stalled = _turn_piles_over(lanes, _play_runs(lanes, busy, rules, PILES))
    return _play_wars(lanes, stalled, rules, PILES, pot)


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
    if features & PILES:
        stalled = _turn_piles_over(lanes, stalled)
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
    # All the top cards are compared first, so that where each turn will write is known long before it does.
    ties = first_higher = 0
    for n in range(LANES - 1, -1, -1):
        first, second = lanes[n].hands[0, 0], lanes[n].hands[1, 0]
        ties, first_higher = 2 * ties + (first == second), 2 * first_higher + (first > second)
    stalled, waiting = busy & ties, busy & ~ties
    while waiting:
        n = first_one(waiting)
        waiting &= waiting - 1
        stalled |= play_sliding_turn(lanes[np.uint64(n)], rules, features, first_higher >> n & 1) << n
    return stalled


@inlined
def _turn_piles_over(lanes: Lanes, stalled: int) -> int:
    """Fill the empty hands from their piles. Returns the lanes that are still stalled.

    Finding them all first, and the ties afterwards, spares branches that no CPU could predict.
    """
    empty = 0  # a bit for each side of each lane
    for n in range(LANES - 1, -1, -1):
        held, piled = lanes[n].held, lanes[n].piled
        sides = 2 * (held[1] == piled[1]) + (held[0] == piled[0])
        empty = 4 * empty + sides * (can_play(lanes[n]) & stalled >> n)
    while empty:
        place = first_one(empty)
        empty &= empty - 1
        lane = lanes[np.uint64(place >> 1)]
        turn_pile_over(lane, place & 1, 1, lane.turn + 1)
    stuck = 0
    for n in range(LANES - 1, -1, -1):
        stuck = 2 * stuck + ((lanes[n].hands[0, 0] == lanes[n].hands[1, 0]) | (not can_play(lanes[n])))
    return stalled & stuck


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
    """Get a stalled lane past a war. Returns whether it needs no more attention."""
    if not can_play(lane):
        return False
    if lane.hands[0, 0] != lane.hands[1, 0]:
        return True
    if (features & FIXED and is_back_at_mark(lane, features)) or not rules.fights_wars:
        return False
    return (play_plain_war(lane, rules, features, pot) or play_war(lane, rules, pot)) and can_play(lane)
