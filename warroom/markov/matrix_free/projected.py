"""The projected answer: the equations are solved among a few functions of each half, in ever finer rounds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from warroom.markov.matrix_free.bases import Array, Combinations, Polynomials
from warroom.markov.matrix_free.deals import Deal
from warroom.markov.matrix_free.equations import Figures, Report, RoughSolver, solve_figures
from warroom.markov.matrix_free.halves import Half
from warroom.markov.matrix_free.space import Space
from warroom.markov.matrix_free.threads import Threads
from warroom.markov.matrix_free.turn import TurnOperator
from warroom.markov.matrix_free.wars import Courses, likely_wars, list_courses, up_to
from warroom.setup.rules import Rules

ROUNDS_COMPARED = 3
_TOLERANCE = 1e-8
_RAREST_WAR = 1e-15
_LEAST_VISITS = 1e-3  # that a pair of levels is taken to have, beside the most visited


class Round(NamedTuple):
    """How fine a projection is."""

    low_degree: int
    high_degree: int
    partners: int  # functions of one half, beside which those of the other are chosen
    kept: int  # functions of each half


# The low ranks matter less. But a round shows an error only in what it raises, so the later ones raise all.
ROUNDS = (
    Round(1, 1, 2, 4),
    Round(2, 2, 3, 6),
    Round(2, 3, 3, 12),
    Round(3, 4, 4, 20),
    Round(4, 5, 5, 30),
    Round(5, 6, 6, 42),
)
# With distinct cards, a random deal stays one turn after turn. Then only the sizes of the hands matter.
SIZES_ALONE = (Round(0, 0, 1, 1),) * ROUNDS_COMPARED


class _Direction(NamedTuple):
    """A combination of the polynomials of one degree, and how much of the solution lies along it."""

    weight: float
    degree: int
    combination: Array


class Projection:
    """Solves one deal's chain by projection. Each round starts from what the one before has found."""

    def __init__(self, deal: Deal, rules: Rules, threads: Threads) -> None:
        self._deal, self._rules, self._threads = deal, rules, threads
        self._low, self._high = deal.projected_halves
        self._courses = courses_that_matter(deal.copies, rules)
        self._low_partners = Polynomials(self._low, 0)
        self.unknowns = self.multiplications = 0  # in the latest solution

    def choose_functions(self, round_: Round, report: Report) -> tuple[Polynomials, Polynomials]:
        """Choose each half's best functions, by solving with all its polynomials and a few of the other's."""
        high = Polynomials(self._high, round_.high_degree)
        best_high = self._rank_directions(self._low_partners, high, of=high)
        report(0.5)
        low = Polynomials(self._low, round_.low_degree)
        best_low = self._rank_directions(low, _combine(high, best_high[: round_.partners]), of=low)
        self._low_partners = _combine(low, best_low[: round_.partners])
        return _combine(low, best_low[: round_.kept]), _combine(high, best_high[: round_.kept])

    def solve(self, low: Polynomials, high: Polynomials, report: Report) -> Figures:
        space = self._space(low, high)
        turn = TurnOperator(space, self._courses, self._threads, np.float64)
        solver = RoughSolver(space, self._rules, self._courses, self._threads)
        space.forget()
        self.unknowns, self.multiplications = space.held.size - 2, turn.multiplications
        return solve_figures(self._deal, self._courses, turn, solver.solve, _TOLERANCE, report).figures

    def _space(self, low: Polynomials, high: Polynomials) -> Space[Polynomials]:
        return Space(Half(low, self._threads.pause), Half(high, self._threads.pause))

    def _rank_directions(self, low: Polynomials, high: Polynomials, *, of: Polynomials) -> list[_Direction]:
        """The singular vectors, in one half, of the turns to go and of the visits, the weightiest first.

        The answer's error is about the product of what is left out of those two.
        """
        space = self._space(low, high)
        solver = RoughSolver(space, self._rules, without_standing(self._courses), self._threads)
        space.forget()
        to_go, visits = solver.solve(space.one()), solver.visits(space.start(self._deal))
        # A level's first function is the constant, so these are the visits to each pair of levels.
        by_levels = abs(visits[np.ix_(space.rows.starts[:-1], space.columns.starts[:-1])])
        by_levels = by_levels.clip(min=_LEAST_VISITS * by_levels.max())
        scale = np.sqrt(by_levels)[np.ix_(space.rows.levels, space.columns.levels)]
        if space.rows.basis is of:
            gram = _gram(space.rows, to_go * scale) + _gram(space.rows, visits / scale)
        else:
            gram = _gram(space.columns, (to_go * scale).T) + _gram(space.columns, (visits / scale).T)
        return sorted(_directions(of, gram), key=lambda direction: (direction.degree > 0, -direction.weight))


def may_stop(deal: Deal, rounds: Sequence[Round]) -> bool:
    """Whether the error can be estimated after these rounds.

    A holding can matter all game long: with no card face down, four aces are never lost. It takes a
    polynomial of degree 4 to tell four from fewer, and every round short of that may be wrong alike.
    """
    sees_holdings = not deal.has_holdings or rounds[-1].high_degree >= max(deal.copies)
    return len(rounds) >= ROUNDS_COMPARED and sees_holdings


def courses_that_matter(copies: tuple[int, ...], rules: Rules) -> Courses:
    """List the courses, less those with so many wars that no digit of a projected answer depends on them."""
    return up_to(list_courses(copies, rules), likely_wars(copies, _RAREST_WAR))


def without_standing(courses: Courses) -> Courses:
    """Drop the courses in which a last card stands. They are too rare to change which functions matter."""
    return {course: row for course, row in courses.items() if course.shown.cards(0) == course.shown.cards(1)}


def _gram(half: Half[Polynomials], values: Array) -> Array:
    """The Gram matrix of the polynomials' coefficients, over all levels, scaled to a trace of 1."""
    gram = np.zeros((len(half.basis.degrees),) * 2)
    for level, size in enumerate(half.basis.sizes):
        gram[:size, :size] += values[half.at(level)] @ values[half.at(level)].T
    return gram / float(gram.trace())


def _directions(polynomials: Polynomials, gram: Array) -> Iterator[_Direction]:
    for degree in sorted(set(polynomials.degrees)):
        place = polynomials.of_degree(degree)
        weights, vectors = np.linalg.eigh(gram[place, place])
        for weight, vector in zip(weights, vectors.T, strict=True):
            yield _Direction(weight, degree, vector)


def _combine(polynomials: Polynomials, directions: Sequence[_Direction]) -> Polynomials:
    return Combinations(polynomials, [(degree, vector) for _, degree, vector in directions])


def estimate_error(rounds: Sequence[Figures]) -> float:
    """Estimate the error from how far the mean, the sd and the chances moved in the last two rounds.

    Two rounds can agree by luck, so the move before the last counts too.
    """
    shown = np.array([each.shown for each in rounds[-ROUNDS_COMPARED:]])
    before, last = abs(np.diff(shown, axis=0)).max(axis=1)
    return float(2 * last + before / 4 + 10 * _TOLERANCE * shown.max())
