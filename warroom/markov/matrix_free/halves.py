"""What drawing cards does to a function of one half of the deck: a small dense matrix for each level."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import factorial, perm
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from warroom.engine.jit.pausing import Pause
from warroom.markov.matrix_free.bases import Array, Polynomials, States
from warroom.markov.matrix_free.wars import Shown

Basis = TypeVar("Basis", bound=States, covariant=True)
Matrices = dict[int, Array]  # by level; a level at which the cards cannot be drawn has none

_NOISE = 1e-10  # what rounding leaves of a zero, beside the largest entry of a matrix


class Half(Generic[Basis]):
    """A half's functions, level after level in one list, and the matrices that act on them."""

    def __init__(self, basis: Basis, pause: Pause) -> None:
        self.basis, self.cards, self._pause = basis, basis.cards, pause
        self.starts = list(accumulate(basis.sizes, initial=0))
        self.size = self.starts[-1]
        self.levels = np.repeat(np.arange(self.cards + 1, dtype=np.int16), basis.sizes)
        self._constant = Polynomials(basis.copies, 0)
        self._known: dict[tuple[States, States, Shown], Matrices] = {}

    def at(self, level: int) -> slice:
        """Where the functions of a level lie."""
        return slice(self.starts[level], self.starts[level + 1])

    def span(self, first: int, last: int) -> slice:
        """Where those of several levels lie. Levels that the half does not have are left out."""
        first = min(max(first, 0), self.cards + 1)
        return slice(self.starts[first], self.starts[max(first, min(last, self.cards) + 1)])

    def draws(self, shown: Shown) -> Matrices:
        """Sums a function over the ways to draw the pattern, after seat 1 has taken seat 2's part of it."""
        return self._draws(self.basis, self.basis, shown)

    def ways(self, shown: Shown) -> Array:
        """The number of ways to draw the pattern, as a function."""
        ways = np.zeros(self.size)
        for level, column in self._draws(self.basis, self._constant, shown).items():
            ways[self.at(level)] = column[:, 0]
        return ways

    def translation(self, other: States) -> Matrices:
        """Writes a function that is given in another basis in this one."""
        return self._draws(self.basis, other, Shown(0))

    def giving(self) -> csr_array:
        """Sums a function over the cards that seat 2 could give to seat 1."""
        giving = csr_array((self.size, self.size))
        for level, matrix in self.draws(Shown(0, ((0, 1),))).items():
            rows, columns = np.nonzero(abs(matrix) > _NOISE * abs(matrix).max())
            places = rows + self.starts[level], columns + self.starts[level + 1]
            giving = giving + csr_array((matrix[rows, columns], places), giving.shape)
        return giving

    def mirror(self) -> tuple[NDArray[np.intp], Array]:
        """Where each function goes when the seats swap, and with what sign."""
        places, signs = zip(*map(self.basis.mirror, range(self.cards + 1)), strict=True)
        return np.concatenate(places) + np.array(self.starts)[self.cards - self.levels], np.concatenate(signs)

    def weigh(self, weights: Sequence[Sequence[int]]) -> Array:
        """Each function's sum over its states, each of which weighs the product of `weights[rank][count]`."""
        return np.concatenate(_weigh(self.basis, weights))

    def forget(self) -> None:
        """Free the matrices worked out so far."""
        self._known.clear()

    def _draws(self, rows: States, columns: States, shown: Shown) -> Matrices:
        if not rows.copies:
            return {0: np.ones((1, 1))} if shown == Shown(0) else {}
        if (rows, columns, shown) not in self._known:
            self._known[rows, columns, shown] = self._add_rank(rows, columns, shown)
        return self._known[rows, columns, shown]

    def _add_rank(self, rows: States, columns: States, shown: Shown) -> Matrices:
        """Some of the ties, and perhaps the last group, are of the last rank, and the rest of the others."""
        copies, given = rows.copies[-1], shown.cards(1)
        terms = defaultdict(list)
        for before, last in shown.splits():
            first, second = last.cards(0), last.cards(1)
            if len(last.groups) <= 1 and first + second <= copies:
                earlier = self._draws(rows.earlier, columns.earlier, before)
                for count in range(first, copies - second + 1):
                    ways = perm(count, first) * perm(copies - count, second) / factorial(last.ties)
                    for level, matrix in earlier.items():
                        terms[level + count].append((count, count + second, ways, matrix))
        matrices = {}
        for level in sorted(terms):
            self._pause()
            stacked = np.zeros((rows.heights[level], columns.heights[level + given]))
            for count, after, ways, matrix in terms[level]:
                stacked[rows.stack[level][count], columns.stack[level + given][after]] += ways * matrix
            matrices[level] = columns.restrict(level + given, rows.project(level, stacked).T).T
        return matrices


def _weigh(basis: States, weights: Sequence[Sequence[int]]) -> list[Array]:
    if not basis.copies:
        return [np.ones(1)]
    earlier = _weigh(basis.earlier, weights[:-1])
    return [
        basis.restrict(
            level, np.concatenate([weights[-1][count] * earlier[level - count] for count in stack])
        )
        for level, stack in enumerate(basis.stack)
    ]
