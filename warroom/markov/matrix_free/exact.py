"""The unprojected answer: an unknown for every state, and a true bound on the error."""

import numpy as np

from warroom.markov.matrix_free.bases import Polynomials, States
from warroom.markov.matrix_free.deals import Deal
from warroom.markov.matrix_free.equations import Figures, Report, RoughSolver, Solutions, solve_figures
from warroom.markov.matrix_free.halves import Half
from warroom.markov.matrix_free.lengths import Lengths, find_lengths
from warroom.markov.matrix_free.space import Space, Values
from warroom.markov.matrix_free.threads import Threads
from warroom.markov.matrix_free.turn import TurnOperator
from warroom.markov.matrix_free.wars import list_courses
from warroom.setup.rules import Rules

_ROUNDING = 2.0**-53
_TOLERANCE = 3e-13


class Exact:
    """Solves one deal's chain with an unknown for every state."""

    def __init__(self, deal: Deal, rules: Rules, threads: Threads) -> None:
        self._deal, self._rules, self._threads = deal, rules, threads
        self._courses = list_courses(deal.copies, rules)
        self._space = Space(*(Half(States(copies), threads.pause) for copies in deal.exact_halves))
        self._turn = TurnOperator(self._space, self._courses, threads, np.float64)
        # The most that a turn adds to a relative error. Its coefficients are all positive, so that is a
        # rounding for each operation on the longest path: making them, giving cards, and the two draws.
        ranks, copies = len(deal.copies), max(deal.copies)
        making = ranks * (copies + 8)
        giving = max(course.burnt for course in self._courses) * (ranks + 2)
        drawing = sum(max(half.basis.sizes) for half in (self._space.rows, self._space.columns))
        self._rounding = (making + giving + drawing + 2 * len(self._courses) + 64) * _ROUNDING

    @property
    def multiplications(self) -> int:
        return self._turn.multiplications

    def solve(self, report: Report) -> tuple[Figures, Figures]:
        """The figures, and a bound on the error of each."""
        # The rough solver works on polynomials, which at full degree leave nothing out.
        bases = (Polynomials(copies, sum(copies)) for copies in self._deal.exact_halves)
        states, polynomials = self._space, Space(*(Half(basis, self._threads.pause) for basis in bases))
        solver = RoughSolver(polynomials, self._rules, self._courses, self._threads)

        def roughly(right: Values, sign: int) -> Values:
            values = solver.solve(polynomials.translate(right, states), sign)
            return states.with_mirror(states.translate(values, polynomials), sign) / 2

        solutions = solve_figures(self._deal, self._courses, self._turn, roughly, _TOLERANCE, report)
        return solutions.figures, self._bound_errors(solutions)

    def _bound_errors(self, solutions: Solutions) -> Figures:
        """An error adds up the residual over the turns to come, so their mean number bounds it."""
        turns, squared_turns, draw, lead = (
            solved.residual + self._rounding * (solved.largest + 1) for solved in solutions
        )
        longest = solutions.turns.largest / (1 - turns)  # no state's true mean is more
        squared_turns += 2 * turns * longest  # its right side is made from the mean
        return Figures(*(longest * residual for residual in (turns, squared_turns, draw, lead)))

    def lengths(self, report: Report) -> Lengths | None:
        space = self._space
        ending = space.with_mirror(space.ending(self._courses, "won")) + space.ending(self._courses, "draw")
        return find_lengths(self._turn, space.start(self._deal), ending, self._rounding, report)
