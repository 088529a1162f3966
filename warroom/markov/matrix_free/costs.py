"""What each way of solving would take in time and memory."""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from warroom.markov.matrix_free.bases import level_sizes, list_polynomials
from warroom.markov.matrix_free.deals import Deal
from warroom.markov.matrix_free.equations import KRYLOV_VECTORS, common_wars
from warroom.markov.matrix_free.lengths import STEPS_PER_CARD
from warroom.markov.matrix_free.projected import ROUNDS_COMPARED, Round, courses_that_matter, without_standing
from warroom.markov.matrix_free.wars import Courses, list_courses, up_to
from warroom.setup.rules import Rules

_MOST_POLYNOMIALS = 1000

# Costs are in seconds on one core of today, roughly. They are worked out, so a plan is the same everywhere.
_SECONDS_PER_MULTIPLICATION = 7e-11
_SECONDS_PER_NUMBER_READ = 4e-10
_SECONDS_PER_PRODUCT = 5e-6
_SECONDS_TO_BEGIN = 0.3
_STEPS_PER_CORRECTION = 30


class Cost(NamedTuple):
    seconds: float
    memory: float  # bytes, at the most


def exact_cost(deal: Deal, rules: Rules) -> Cost:
    halves, courses = _exact_sizes(deal), list_courses(deal.copies, rules)
    solving = _solving_cost(deal, courses, halves, corrections=5 * (3 if deal.is_fair else 4))
    # Giving a card is a sparse matrix with an entry for each rank, and is copied as it is made.
    return solving._replace(memory=solving.memory + 24 * len(deal.copies) * deal.states)


def distribution_cost(deal: Deal, rules: Rules) -> Cost:
    steps, states = STEPS_PER_CARD * sum(deal.copies), deal.states
    turn = _turn_seconds(list_courses(deal.copies, rules), _exact_sizes(deal))
    orthogonalising = 2 * steps * states * _SECONDS_PER_NUMBER_READ
    return Cost(steps * (turn + orthogonalising), exact_cost(deal, rules).memory + 16 * steps * states)


def projection_costs(deal: Deal, rules: Rules, rounds: Sequence[Round]) -> list[Cost]:
    """For each round, the cost of choosing its functions and that of solving, which early rounds skip."""
    (low_ranks, high_ranks), courses = deal.projected_halves, courses_that_matter(deal.copies, rules)
    common = without_standing(up_to(courses, common_wars(deal.copies)))
    costs = []
    for number, round_ in enumerate(rounds):
        low = _polynomial_sizes(low_ranks, round_.low_degree)
        high = _polynomial_sizes(high_ranks, round_.high_degree)
        if max(low + high) > _MOST_POLYNOMIALS:
            return [Cost(np.inf, np.inf)]
        few, kept = ([np.minimum(half, most).tolist() for half in (low, high)] for most in round_[2:])
        choosing = [_solving_cost(deal, common, halves, 2) for halves in ((few[0], high), (low, few[1]))]
        costs.append(Cost(sum(cost.seconds for cost in choosing), max(cost.memory for cost in choosing)))
        solving = _solving_cost(deal, courses, kept, corrections=7 if deal.is_fair else 10)
        costs.append(solving if number >= len(rounds) - ROUNDS_COMPARED else Cost(0, 0))
    return costs


def _exact_sizes(deal: Deal) -> list[list[int]]:
    return [_polynomial_sizes(half, sum(half)) for half in deal.exact_halves]


@cache
def _polynomial_sizes(copies: tuple[int, ...], degree: int) -> list[int]:
    """How many polynomials each level has. Past the most that could be used, the counting stops short."""
    degrees, cards = [0], 0
    for count in copies:
        degrees = [total for total, _, _ in list_polynomials(degrees, cards, count, degree)]
        del degrees[10 * _MOST_POLYNOMIALS :]
        cards += count
    return level_sizes(degrees, cards)


def _solving_cost(deal: Deal, courses: Courses, halves: Sequence[list[int]], corrections: int) -> Cost:
    rough = _turn_seconds(up_to(courses, common_wars(deal.copies)), halves)
    seconds = corrections * (_STEPS_PER_CORRECTION * rough + 2 * _turn_seconds(courses, halves))
    unknowns, patterns = prod(map(sum, halves)), {course.shown for course in courses}
    vectors = unknowns * (4 * KRYLOV_VECTORS + 200 + 8 * max(shown.wars for shown in patterns))
    parts = len({part for shown in patterns for _, part in shown.splits()})
    matrices = 16 * parts * sum(size**2 for half in halves for size in half)
    inverses = 60 * prod(map(len, halves)) ** 2
    return Cost(_SECONDS_TO_BEGIN + seconds, vectors + matrices + inverses)


def _turn_seconds(courses: Courses, halves: Sequence[list[int]]) -> float:
    """A pass costs about as much as 25 multiplications for each unknown, besides those of its products."""
    rows, columns = sorted(halves, key=sum)
    by_cards_held = np.convolve(rows, columns)
    row_size, column_size = (np.dot(half, half) / sum(half) for half in (rows, columns))
    going_on = {course: chances for course, chances in courses.items() if course.outcome == "goes_on"}
    row_passes = sum(
        3 * (c.shown.ties + 1) * by_cards_held[chances > 0].sum() for c, chances in going_on.items()
    )
    row_passes /= by_cards_held.sum()
    column_passes = max((3 * (course.shown.ties + 1) for course in going_on), default=0)
    gifts = max((course.burnt for course in going_on), default=0)
    each = row_passes * (row_size + 25) + column_passes * (column_size + 25) + 60 * gifts
    products = 2 * (row_passes * len(rows) + column_passes * len(columns))
    return float(each * by_cards_held.sum() * _SECONDS_PER_MULTIPLICATION + products * _SECONDS_PER_PRODUCT)
