"""Solves each of a method's deals, and weights their figures by the deals' chances."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from math import fsum, inf, sqrt

import numpy as np

from warroom.engine.jit.pausing import Pause
from warroom.markov.explicit.flow import Solution, list_lengths, tidy
from warroom.markov.matrix_free.costs import distribution_cost, exact_cost, projection_costs
from warroom.markov.matrix_free.equations import Figures, Report
from warroom.markov.matrix_free.exact import Exact
from warroom.markov.matrix_free.methods import Method
from warroom.markov.matrix_free.projected import ROUNDS_COMPARED, Projection, Round, estimate_error
from warroom.markov.matrix_free.threads import Threads, using_threads

_ROUNDED_AWAY = 1e-13  # the largest share of a figure that `tidy` rounds away


class _Stages:
    """Turns the progress of stages, whose costs are known, into that of the whole."""

    def __init__(self, costs: Sequence[float], report: Report) -> None:
        self._shares = iter([cost / sum(costs) for cost in costs])
        self._report, self._done = report, 0.0

    def begin(self) -> Report:
        done, share = self._done, next(self._shares)
        self._done += share
        self._report(done)
        return lambda part: self._report(done + share * min(part, 1.0))


def solve_by(method: Method, count: Callable[[], int], pause: Pause, report: Report) -> Solution:
    """`count` says how many threads may work."""
    with using_threads(count, pause) as threads:
        return (_project if method.rounds else _solve_exactly)(method, threads, report)


def _solve_exactly(method: Method, threads: Threads, report: Report) -> Solution:
    largest, rules = next(iter(method.deals)), method.rules
    listing_seconds = distribution_cost(largest, rules).seconds if method.with_distribution else 0
    costs = [exact_cost(largest, rules).seconds, listing_seconds]
    stages, chances = _Stages(costs * len(method.deals), report), list(method.deals.values())
    solved, lengths, multiplications = [], [], 0
    for deal in method.deals:
        exact = Exact(deal, rules, threads)
        solved.append(exact.solve(stages.begin()))
        listing = stages.begin()
        if method.with_distribution and (found := exact.lengths(listing)):
            lengths.append(found)
        multiplications += exact.multiplications
    figures, bound = (_mix(each, chances) for each in zip(*solved, strict=True))
    variance_error = bound.squared_turns + (2 * figures.turns + bound.turns) * bound.turns
    sd_error = min(sqrt(variance_error), variance_error / figures.sd if figures.sd else inf)
    error = max(bound.turns, sd_error, bound.draw + bound.lead, *(each.error_bound for each in lengths))
    mixed = []
    if len(lengths) == len(chances):
        by_length = zip_longest(*(each.chances for each in lengths), fillvalue=0.0)
        mixed = np.dot(list(by_length), chances).tolist()
    states = sum(deal.states - 2 for deal in method.deals)
    return _solution(figures, error, states, multiplications, is_exact=True, lengths=mixed)


def _project(method: Method, threads: Threads, report: Report) -> Solution:
    costs = [cost.seconds for cost in projection_costs(next(iter(method.deals)), method.rules, method.rounds)]
    stages, solved, unknowns, multiplications = _Stages(costs * len(method.deals), report), [], 0, 0
    for deal in method.deals:
        projection = Projection(deal, method.rules, threads)
        solved.append(list(_last_rounds(projection, method.rounds, stages)))
        unknowns += projection.unknowns
        multiplications += projection.multiplications
    rounds = [_mix(each, list(method.deals.values())) for each in zip(*solved, strict=True)]
    return _solution(rounds[-1], estimate_error(rounds), unknowns, multiplications, is_exact=False)


def _last_rounds(projection: Projection, rounds: Sequence[Round], stages: _Stages) -> Iterator[Figures]:
    for number, round_ in enumerate(rounds):
        low, high = projection.choose_functions(round_, stages.begin())
        solving = stages.begin()
        if number >= len(rounds) - ROUNDS_COMPARED:
            yield projection.solve(low, high, solving)


def _mix(figures: Sequence[Figures], chances: Sequence[float]) -> Figures:
    return Figures(*np.dot(chances, figures).tolist())


def _solution(
    figures: Figures,
    error: float,
    states: int,
    transitions: int,
    *,
    is_exact: bool,
    lengths: Sequence[float] = (),
) -> Solution:
    """`error` is a bound if `is_exact`, or else an estimate. `lengths` are the chances of 1, 2, 3… turns."""
    mean, sd, draw, lead = figures.shown
    wins = (1 - draw + lead) / 2, (1 - draw - lead) / 2
    first, second, draw = (tidy(min(max(chance, 0.0), 1.0)) for chance in (*wins, draw))
    distribution = tail = None
    if lengths:
        distribution, tail = list_lengths(np.array([0, *lengths]), max(0, 1 - fsum(lengths)))
    error += max(mean, sd) * _ROUNDED_AWAY
    return Solution(
        wins=(first, second),
        draw=draw,
        cycle=0.0,  # from every state, some run of turns ends the game
        mean=tidy(mean),
        sd=tidy(sd),
        distribution=distribution,
        tail=tail,
        states=states,
        transitions=transitions,
        closed_classes=0,
        error_bound=error if is_exact else None,
        error_estimate=None if is_exact else error,
    )
