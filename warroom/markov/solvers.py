"""A game as a Markov chain, and the choice of how to solve it. See docs/internals/solvers.md."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from warroom.batch.batches import BatchPlayer
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.rows import CYCLE, DRAW, TURN_LIMIT
from warroom.errors import SetupError
from warroom.markov.explicit.build import Chain, build
from warroom.markov.explicit.flow import Solution, solve_chain
from warroom.markov.explicit.size import Budget, ChainTooLargeError, estimate
from warroom.markov.explicit.states import Start
from warroom.markov.matrix_free import MOST_CARDS, SUPPORTED
from warroom.setup.model import Setup
from warroom.setup.rules import MAX_TURNS

if TYPE_CHECKING:
    from warroom.markov.matrix_free.methods import Method

DEFAULT_BUDGET = Budget()
_BUILDING = 0.6  # of the work, roughly
_WORK_PER_STATE = 1000
# A chain is tried whatever its estimate, for a few tenths of a second. That reaches any that has a graph.
_TRIAL = Budget(work=10**7, states=50_000)
_SMALL_ESTIMATE = 5000  # states


def check(setup: Setup, budget: Budget, *, pause: Pause = never_pause) -> None:
    """Refuse at once a chain that is not expected to fit or has an unsupported rule."""
    start = Start.of(setup)
    objection = budget.objection(start)
    if objection and not (matrix_free_method(start, budget) or _try_small(start, budget, pause)):
        raise ChainTooLargeError(objection, _hint(start, budget))


def can_solve(setup: Setup, budget: Budget, *, pause: Pause = never_pause) -> bool:
    try:
        check(setup, budget, pause=pause)
    except SetupError:
        return False
    return True


def solve(
    setup: Setup,
    budget: Budget = DEFAULT_BUDGET,
    *,
    pause: Pause = never_pause,
    report: Callable[[float], None] = lambda share: None,
    threads: Callable[[], int] = lambda: 1,
) -> Solution:
    """Solve a game from all its deals, or from the hands given, with whichever solver suits it.

    `report` is given the share of the work that is done. `threads` says, now and then, how many may work.
    """
    start, furthest = Start.of(setup), 0.0

    def progress(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        report(furthest)
        pause()

    objection, method = budget.objection(start), matrix_free_method(start, budget)
    if not objection and not (method and method.with_distribution):
        return _solve_explicitly(start, budget, progress)
    if small := _try_small(start, budget, pause):
        return solve_chain(small, progress)
    if not method:
        raise ChainTooLargeError(objection, _hint(start, budget))
    from warroom.markov.matrix_free.answers import solve_by

    return solve_by(method, threads, lambda: progress(0), progress)


def matrix_free_method(start: Start, budget: Budget) -> "Method | None":
    """Choose how the matrix-free solver would take this game, or give None if it cannot."""
    is_shuffled = all(not seat.in_order or len(set(seat.hand)) == 1 for seat in start.seats)
    fits = len(start.seats) == 2 and sum(seat.held for seat in start.seats) <= MOST_CARDS
    if not (is_shuffled and fits) or SUPPORTED.lacks(start.rules):
        return None
    from warroom.markov.matrix_free.methods import choose_method  # it loads SciPy

    return choose_method(start, budget)


def _try_small(start: Start, budget: Budget, pause: Pause) -> Chain | None:
    """Build the chain if it turns out to be small. The estimate is loosest where cards are named."""
    if not any(seat.hand for seat in start.seats) and estimate(start).states > _SMALL_ESTIMATE:
        return None
    trial = Budget(budget.memory, min(budget.work, _TRIAL.work), min(budget.states, _TRIAL.states))
    try:
        return build(start, trial, lambda done, found: pause())._replace(budget=budget)
    except ChainTooLargeError:
        return None


def _hint(start: Start, budget: Budget) -> str:
    """Say what change of the game would bring it within reach."""
    if matrix_free_method(replace(start, rules=replace(start.rules, pickup="shuffle_in")), budget):
        return 'With "pickup": "shuffle_in", this game can be solved.'
    return (
        f'Up to about {MOST_CARDS} cards can be solved for two players with "pickup": "shuffle_in", if their '
        "hands are shuffled, hardly any cards are left out, and the lowest card does not beat the highest."
    )


def solve_start(start: Start, *, max_states: int, pause: Pause = never_pause) -> Solution | None:
    """Solve a chain of at most `max_states`, or else return None.

    The work is held in proportion too, so a chain with fewer states that branches a great deal is too large.
    """
    budget = Budget(states=max_states, work=max_states * _WORK_PER_STATE)
    try:
        return _solve_explicitly(start, budget, lambda _: pause())
    except ChainTooLargeError:
        return None


def _solve_explicitly(start: Start, budget: Budget, pause: Callable[[float], None]) -> Solution:
    if start.is_foregone:
        return _play_out(start, min(budget.states, MAX_TURNS), lambda: pause(0))
    if objection := budget.objection(start):
        raise ChainTooLargeError(objection)
    chain = build(start, budget, lambda done, found: pause(_BUILDING * done / max(1, found)))
    return solve_chain(chain, lambda share: pause(_BUILDING + (1 - _BUILDING) * share))


def _play_out(start: Start, max_turns: int, pause: Pause) -> Solution:
    """Solve a start that leaves nothing to chance, by playing its one game in constant memory."""
    seating = replace(start.seating, horizon=max_turns)
    deal = np.array([[rank for seat in start.seats for rank in seat.hand]], np.int16)
    player = BatchPlayer(seating, seed=0, cycle_starts=True)
    [game] = player.play(lambda *_: deal, 0, 1, pause=pause).rows
    status, turns = int(game["status"]), int(game["turns"])
    if status == TURN_LIMIT:
        raise ChainTooLargeError(f"This game neither ends nor repeats within {max_turns:,} turns.")
    ends = status != CYCLE
    return Solution(
        wins=tuple(float(game["winner"] == seat + 1) for seat in range(len(start.seats))),
        draw=float(status == DRAW),
        cycle=float(not ends),
        mean=float(turns) if ends else None,
        sd=0.0 if ends else None,
        distribution=((turns, 1.0),) if ends else (),
        tail=0.0,
        states=turns,
        transitions=turns,
        closed_classes=int(not ends),
        error_bound=0.0,
    )
