"""Solves the linear system x = b + turn(x), in which x is the sum of b over all the turns to come."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.sparse.linalg import LinearOperator, gmres

from warroom.markov.matrix_free.bases import Array, Polynomials, States
from warroom.markov.matrix_free.deals import Deal
from warroom.markov.matrix_free.halves import Half
from warroom.markov.matrix_free.space import Space, Values
from warroom.markov.matrix_free.threads import Threads
from warroom.markov.matrix_free.turn import TurnOperator
from warroom.markov.matrix_free.wars import Courses, chance_of_a_tie, likely_wars, up_to
from warroom.setup.rules import Rules

Report = Callable[[float], None]  # is given the share of some work that is done
_Block = tuple[NDArray[np.intp], Values]

ROUGH_TOLERANCE = 1e-3
KRYLOV_VECTORS = 60
_MOST_CORRECTIONS = 40
_MOST_WARS_IN_SINGLE_PRECISION = 8  # the ways to draw more could overflow it


def common_wars(copies: tuple[int, ...]) -> int:
    """How many wars in a row a rough solution must allow for: few games have a turn with more."""
    return max(1, likely_wars(copies, 0.3 / sum(copies) ** 2))


class RoughSolver:
    """Gets about three digits, by GMRES in single precision, and leaves out the rare long wars."""

    def __init__(self, space: Space[Polynomials], rules: Rules, courses: Courses, threads: Threads) -> None:
        wars = common_wars(space.copies)
        precision = np.float32 if wars <= _MOST_WARS_IN_SINGLE_PRECISION else np.float64
        self._turn = TurnOperator(space, up_to(courses, wars), threads, precision)
        self._blind: list[_Block] = []
        for degrees in product(
            sorted(set(space.rows.basis.degrees)), sorted(set(space.columns.basis.degrees))
        ):
            threads.pause()
            self._blind.append(self._invert_blind_game(space, rules, *degrees))

    def solve(self, right: Values, sign: int = 1) -> Array:
        """What `right` adds up to over the turns to come, from each state."""
        return self._solve(right, sign, partial(self._turn, sign=sign), self._blind)

    def visits(self, start: Values) -> Array:
        """How often a game that begins so comes to each state, or to its mirror image."""
        blind = [(places, inverse.T) for places, inverse in self._blind]
        return self._solve(self._turn.space.with_mirror(start), 1, self._turn.transposed, blind)

    def _solve(
        self, right: Values, sign: int, turn: Callable[[Values], Values], blind: list[_Block]
    ) -> Array:
        scale, precision = np.linalg.norm(right), self._turn.precision

        def solve_blind(flat: Values) -> Values:
            solved = np.zeros_like(flat)
            for places, inverse in blind:
                solved[places] = flat[places] @ inverse
            return solved.reshape(right.shape)

        def left_side(flat: Values) -> Values:
            values = solve_blind(flat)
            return (values - turn(values)).ravel()

        operator: Any = LinearOperator((right.size, right.size), left_side, dtype=precision)
        flat = (right.ravel() / scale).astype(precision)
        flat, _ = gmres(operator, flat, rtol=ROUGH_TOLERANCE, restart=KRYLOV_VECTORS, maxiter=3)
        # A turn counts on the symmetry, which rounding would wear away.
        return self._turn.space.with_mirror(solve_blind(flat), sign).astype(np.float64) * float(scale / 2)

    def _invert_blind_game(
        self, space: Space[Polynomials], rules: Rules, row_degree: int, column_degree: int
    ) -> _Block:
        """The preconditioner is a game in which a coin decides each turn, and random cards change hands.

        It mixes only the levels of each product of polynomials, and does so alike for all of the same two
        degrees. Gives where each such product's levels lie, and the inverse of that small system.
        """
        rows, columns = _places(space.rows, row_degree), _places(space.columns, column_degree)
        places = rows[:, None, :, None] * space.columns.size + columns[None, :, None, :]
        places = places.reshape(len(rows) * len(columns), -1)
        if row_degree == column_degree == 0:
            places = places[:, 1:-1]  # the first and the last are games that have ended
        giving = taken = self._turn.giving[places[0]][:, places[0]]
        tie = chance_of_a_tie(space.copies)
        won = taken * ((1 - tie) / 2)
        for wars in range(1, common_wars(space.copies) + 1):
            for _ in range(int(rules.face_down) + 1):
                taken = taken @ giving
            won += taken * (tie**wars * (1 - tie) / 2)
        dense = won.toarray()
        return places, inv(np.eye(len(dense), dtype=dense.dtype) - dense - dense[::-1, ::-1]).T


def _places(half: Half[Polynomials], degree: int) -> NDArray[np.intp]:
    """Where each polynomial of one degree lies, at each level that has it."""
    listed = half.basis.of_degree(degree)
    return np.add.outer(np.arange(listed.start, listed.stop), half.starts[degree : half.cards - degree + 1])


class Figures(NamedTuple):
    """The figures that are solved for. Each is a mean, so several deals' figures can be averaged."""

    turns: float
    squared_turns: float
    draw: float
    lead: float  # seat 1's chance to win, less seat 2's

    @property
    def sd(self) -> float:
        return sqrt(max(0.0, self.squared_turns - self.turns**2))

    @property
    def shown(self) -> tuple[float, ...]:
        """The mean, the sd, the chance of a draw and seat 1's lead."""
        return self.turns, self.sd, self.draw, self.lead


class Solved(NamedTuple):
    """A figure's mean after the deal, and what its error depends on."""

    value: float
    residual: float  # the most by which any one equation is off
    largest: float  # of the unknowns, in size


class Solutions(NamedTuple):
    turns: Solved
    squared_turns: Solved
    draw: Solved
    lead: Solved

    @property
    def figures(self) -> Figures:
        return Figures(*(solved.value for solved in self))


def solve_figures(
    deal: Deal,
    courses: Courses,
    turn: TurnOperator,
    roughly: Callable[[Values, int], Values],
    tolerance: float,
    report: Report,
) -> Solutions:
    """Solve for each figure. All have the same equations, each with a right side of its own."""
    space: Space[States] = turn.space
    start, one, solves = space.start(deal), space.one(), 3 if deal.is_fair else 4

    def solve(number: int, right: Values, sign: int = 1) -> tuple[Array, Solved]:
        """Iterative refinement: keep adding a rough solution for the residual."""
        values, residual = np.zeros(space.shape), right
        first = size = float(abs(right).max())
        enough = min(tolerance * max(1.0, first), first / 30)  # a tiny chance gets a digit or two
        for _ in range(_MOST_CORRECTIONS):
            if size <= enough:
                break
            report((number + max(0.0, log(size / first) / log(enough / first))) / solves)
            values += roughly(residual, sign)
            residual = right - values + turn(values, sign)
            before, size = size, float(abs(residual).max())
            if before / 2 < size < 1000 * enough:  # only rounding is left
                break
        else:
            raise ArithmeticError(f"The equations have not settled: they are still off by {size:.1e}.")
        return values, Solved(float((start * values).sum()), size, float(abs(values).max()))

    to_go, turns = solve(0, one)
    _, squared_turns = solve(1, 2 * to_go - one)
    _, draw = solve(2, space.ending(courses, "draw"))
    if deal.is_fair:
        return Solutions(turns, squared_turns, draw, Solved(0.0, 0.0, 0.0))
    _, lead = solve(3, space.with_mirror(space.ending(courses, "won"), -1), -1)
    return Solutions(turns, squared_turns, draw, lead)
