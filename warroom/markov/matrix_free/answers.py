"""Carrying out a plan: each of its deals is solved, and the figures are mixed by the deals' chances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import inf, sqrt

import numpy as np

from warroom.markov.matrix_free.costs import (
    count_states,
    distribution_cost,
    exact_cost,
    exact_cut,
    projected_cut,
    projection_costs,
)
from warroom.markov.matrix_free.equations import Figures, Report
from warroom.markov.matrix_free.exact import Exact
from warroom.markov.matrix_free.plans import Plan
from warroom.markov.matrix_free.projected import ROUNDS_COMPARED, Projection, Round, estimate_error
from warroom.markov.matrix_free.threads import Threads
from warroom.setup.rules import Rules


@dataclass(frozen=True)
class Answer:
    figures: Figures
    is_exact: bool
    error: float  # of the mean, the sd and every chance: a bound if exact, and otherwise an estimate
    lengths: list[float] | None  # the chance of 1 turn, 2 turns, and so on
    unknowns: int
    multiplications: int  # in one turn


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


def carry_out(plan: Plan, rules: Rules, threads: Threads, report: Report) -> Answer:
    return (_project if plan.rounds else _solve_exactly)(plan, rules, threads, report)


def _solve_exactly(plan: Plan, rules: Rules, threads: Threads, report: Report) -> Answer:
    largest = next(iter(plan.deals))
    costs = [
        exact_cost(largest, rules).seconds,
        distribution_cost(largest, rules).seconds * plan.with_distribution,
    ]
    stages, chances = _Stages(costs * len(plan.deals), report), list(plan.deals.values())
    solved, lengths, multiplications = [], [], 0
    for deal in plan.deals:
        exact = Exact(deal, rules, exact_cut(deal.copies), threads)
        solved.append(exact.solve(stages.begin()))
        listing = stages.begin()
        if plan.with_distribution and (found := exact.lengths(listing)):
            lengths.append(found)
        multiplications += exact.multiplications
    figures, bound = (_mix(each, chances) for each in zip(*solved, strict=True))
    variance_error = bound.squared_turns + (2 * figures.turns + bound.turns) * bound.turns
    sd_error = min(sqrt(variance_error), variance_error / figures.sd if figures.sd else inf)
    error = max(bound.turns, sd_error, bound.draw + bound.lead, *(each.error_bound for each in lengths))
    mixed = None
    if len(lengths) == len(chances):
        by_length = zip_longest(*(each.chances for each in lengths), fillvalue=0.0)
        mixed = np.dot(list(by_length), chances).tolist()
    states = sum(count_states(deal.copies) - 2 for deal in plan.deals)
    return Answer(figures, True, error, mixed, states, multiplications)


def _project(plan: Plan, rules: Rules, threads: Threads, report: Report) -> Answer:
    costs = [cost.seconds for cost in projection_costs(next(iter(plan.deals)), rules, plan.rounds)]
    stages, solved, unknowns, multiplications = _Stages(costs * len(plan.deals), report), [], 0, 0
    for deal in plan.deals:
        projection = Projection(deal, rules, projected_cut(deal.copies), threads)
        solved.append(list(_last_rounds(projection, plan.rounds, stages)))
        unknowns += projection.unknowns
        multiplications += projection.multiplications
    rounds = [_mix(each, list(plan.deals.values())) for each in zip(*solved, strict=True)]
    return Answer(rounds[-1], False, estimate_error(rounds), None, unknowns, multiplications)


def _last_rounds(projection: Projection, rounds: Sequence[Round], stages: _Stages) -> Iterator[Figures]:
    for number, round_ in enumerate(rounds):
        low, high = projection.choose_functions(round_, stages.begin())
        solving = stages.begin()
        if number >= len(rounds) - ROUNDS_COMPARED:
            yield projection.solve(low, high, solving)


def _mix(figures: Sequence[Figures], chances: Sequence[float]) -> Figures:
    return Figures(*np.dot(chances, figures).tolist())
