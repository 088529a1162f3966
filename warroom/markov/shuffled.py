"""Hands a chain to the matrix-free solver where that can take it, and only then loads it and SciPy."""

from collections import Counter
from collections.abc import Callable
from math import fsum
from typing import TYPE_CHECKING

import numpy as np

from warroom.engine.jit.pausing import Pause
from warroom.markov.explicit.flow import Solution, list_lengths, tidy
from warroom.markov.explicit.size import Budget, estimate
from warroom.markov.explicit.states import Start
from warroom.markov.matrix_free import MOST_CARDS, SUPPORTED

if TYPE_CHECKING:
    from warroom.markov.matrix_free.plans import Plan

_SECONDS_PER_WORK = 5e-8  # so the default budget is ten minutes on one core
_ROUNDED_AWAY = 1e-13  # by `tidy`, at the most, of a figure


def plan_for(start: Start, budget: Budget) -> "Plan | None":
    """None unless two hands are in random order, under supported rules, and within the budget."""
    is_shuffled = all(not seat.in_order or len(set(seat.hand)) == 1 for seat in start.seats)
    fits = len(start.seats) == 2 and sum(seat.held for seat in start.seats) <= MOST_CARDS
    if not (is_shuffled and fits) or SUPPORTED.lacks(start.rules):
        return None
    # A caller's own limit on states holds for this method too, though it stores none of them.
    if budget.states < Budget.states and estimate(start).states > budget.states:
        return None
    from warroom.markov.matrix_free.costs import Cost
    from warroom.markov.matrix_free.deals import Deal, Rank
    from warroom.markov.matrix_free.plans import make_plan

    first, second = start.seats
    places = Counter(first.hand + first.pile), Counter(second.hand + second.pile), Counter(start.stock)
    ranks = tuple(Rank(*(place[rank] for place in places)) for rank in sorted(start.copies))
    limit = Cost(budget.work * _SECONDS_PER_WORK, budget.usable_memory)
    return make_plan(Deal(ranks, (first.drawn, second.drawn)), start.rules, limit)


def solve_plan(
    start: Start, plan: "Plan", threads: Callable[[], int], pause: Pause, report: Callable[[float], None]
) -> Solution:
    from warroom.markov.matrix_free.answers import carry_out
    from warroom.markov.matrix_free.threads import using_threads

    with using_threads(threads, pause) as working:
        answer = carry_out(plan, start.rules, working, report)
    mean, sd, draw, lead = answer.figures.shown
    wins = (1 - draw + lead) / 2, (1 - draw - lead) / 2
    first, second, draw = (tidy(min(max(chance, 0.0), 1.0)) for chance in (*wins, draw))
    distribution = tail = None
    if answer.lengths:
        distribution, tail = list_lengths(np.array([0, *answer.lengths]), max(0, 1 - fsum(answer.lengths)))
    error = answer.error + max(mean, sd) * _ROUNDED_AWAY
    return Solution(
        wins=(first, second),
        draw=draw,
        cycle=0.0,  # from every state, some run of turns ends the game
        mean=tidy(mean),
        sd=tidy(sd),
        distribution=distribution,
        tail=tail,
        states=answer.unknowns,
        transitions=answer.multiplications,
        closed_classes=0,
        error_bound=error if answer.is_exact else None,
        error_estimate=None if answer.is_exact else error,
    )
