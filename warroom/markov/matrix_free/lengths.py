"""The chance of each length of game, from far fewer turns than the longest takes.

Let e be the chance that the next turn ends the game. The chance of t + 1 turns is then e after t turns, taken
at the deal. Arnoldi's method finds an orthonormal basis in which all those functions nearly lie, and the
small matrix that a turn becomes in it. Powers of that matrix cost next to nothing.
"""

from typing import NamedTuple

import numpy as np

from warroom.markov.matrix_free.bases import Array
from warroom.markov.matrix_free.equations import Report
from warroom.markov.matrix_free.turn import TurnOperator

STEPS_PER_CARD = 5  # that it takes, roughly
_MOST_STEPS_PER_CARD = 30
_STEPS_BETWEEN_TRIES = 8
_TOLERANCE = 1e-13  # what a turn may lose from the basis, beside what it keeps
_LEAST_LEFT = 1e-13  # of the games, after the last length that is worked out
_NOISE = 1e-14  # what rounding leaves of a length that cannot happen, beside the games still going
_MOST_LENGTHS = 50_000


class Lengths(NamedTuple):
    chances: list[float]  # of 1 turn, 2 turns, and so on
    error_bound: float


def find_lengths(
    turn: TurnOperator, start: Array, ending: Array, rounding: float, report: Report
) -> Lengths | None:
    """`rounding` is the most that a turn adds to a relative error. None if the method does not settle."""
    space, most = turn.space, _MOST_STEPS_PER_CARD * turn.space.cards
    basis, small = np.zeros((most + 1, ending.size)), np.zeros((most + 1, most))
    scale = float(np.linalg.norm(ending))
    basis[0] = ending.ravel() / scale
    for size in range(1, most + 1):
        report(size / (STEPS_PER_CARD * space.cards))
        new = turn(basis[size - 1].reshape(space.shape)).ravel()
        for _ in range(2):  # once is not enough to stay orthogonal
            along = basis[:size] @ new
            new = new - along @ basis[:size]
            small[:size, size - 1] += along
        new = space.with_mirror(new.reshape(space.shape)).ravel() / 2
        small[size, size - 1] = outside = np.linalg.norm(new)
        if outside <= _TOLERANCE or size % _STEPS_BETWEEN_TRIES == 0:
            at_deal = basis[:size] @ start.ravel()
            if lengths := _follow(small[: size + 1, :size], at_deal, scale, rounding + 4 * size * 2.0**-53):
                return lengths
        basis[size] = new / outside
    return None


def _follow(small: Array, at_deal: Array, scale: float, rounding: float) -> Lengths | None:
    """Take turn after turn in the basis, or give up once too much has left it.

    A turn never enlarges an error. So the bound adds up what each one loses from the basis, and its rounding.
    """
    coordinates = np.zeros(len(at_deal))
    coordinates[0] = scale
    chances: list[float] = []
    left, error = 1.0, _LEAST_LEFT
    while left > _LEAST_LEFT and len(chances) < _MOST_LENGTHS:
        chance, size = float(at_deal @ coordinates), float(abs(coordinates).sum())
        chances.append(chance if chance > _NOISE * left else 0.0)
        left -= chance
        after = small @ coordinates
        coordinates, lost = after[:-1], abs(float(after[-1]))
        if lost > _TOLERANCE * size:
            return None
        error += lost + 2 * rounding * size
    return Lengths(chances, error)
