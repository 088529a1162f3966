"""Functions of the state, as arrays with a row for each function of one half and a column for the other's."""

from collections.abc import Iterator
from math import comb
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, kron

from warroom.markov.matrix_free.bases import Array, States
from warroom.markov.matrix_free.deals import Deal
from warroom.markov.matrix_free.halves import Basis, Half
from warroom.markov.matrix_free.wars import Courses, Outcome, Shown

Values = NDArray[np.floating[Any]]  # in single or double precision
T = TypeVar("T")


class Space(Generic[Basis]):
    """All products of a function of the low ranks and one of the high ranks."""

    def __init__(self, low: Half[Basis], high: Half[Basis]) -> None:
        self.low, self.high = low, high
        # A turn takes more passes over the rows than over the columns, so the smaller half gives the rows.
        self.low_first = low.size <= high.size
        self.rows, self.columns = self.in_order(low, high)
        self.shape = self.rows.size, self.columns.size
        self.cards = low.cards + high.cards
        self.copies = low.basis.copies + high.basis.copies
        self.held = self.rows.levels[:, None] + self.columns.levels  # by seat 1
        self._mirror_rows, row_signs = self.rows.mirror()
        self._mirror_columns, column_signs = self.columns.mirror()
        self._mirror_signs = np.outer(row_signs.astype(np.int8), column_signs.astype(np.int8))

    def in_order(self, low: T, high: T) -> tuple[T, T]:
        """Order a pair for the low and the high ranks as (rows, columns)."""
        return (low, high) if self.low_first else (high, low)

    def splits(self, shown: Shown) -> Iterator[tuple[Shown, Shown]]:
        """Every way to share a pattern between the rows' ranks and the columns'."""
        return (self.in_order(low, high) for low, high in shown.splits())

    def with_mirror(self, values: Values, sign: int = 1) -> Values:
        """A function plus the same with the seats swapped; or, if `sign` is -1, less it."""
        mirrored = values.take(self._mirror_rows, 0).take(self._mirror_columns, 1) * self._mirror_signs
        return values + mirrored if sign > 0 else values - mirrored

    def one(self) -> Array:
        """The function that is 1 while both seats hold cards, and 0 once the game has ended."""
        playing = (self.held > 0) & (self.held < self.cards)
        return np.outer(self.rows.ways(Shown(0)), self.columns.ways(Shown(0))) * playing

    def ending(self, courses: Courses, outcome: Outcome) -> Array:
        """The chance that the next turn ends the game in this way."""
        total = np.zeros(self.shape)
        for course, chances in courses.items():
            if course.outcome == outcome:
                parts = list(self.splits(course.shown))
                rows = np.array([self.rows.ways(part) for part, _ in parts])
                columns = np.array([self.columns.ways(part) for _, part in parts])
                total += rows.T @ columns * chances[self.held]
        return total

    def start(self, deal: Deal) -> Array:
        """The weights whose products with a function add up to its mean after the deal."""
        ways, cut = [rank.ways for rank in deal.ranks], len(self.low.basis.copies)
        rows, columns = self.in_order(self.low.weigh(ways[:cut]), self.high.weigh(ways[cut:]))
        start: Array = np.outer(rows, columns) * (self.held == deal.held)
        return start / comb(sum(deal.drawn), deal.drawn[0])

    def giving(self) -> csr_array:
        """The mean of a flattened function after seat 2 has given seat 1 a random card."""
        rows, columns = self.shape
        from_rows = kron(self.rows.giving(), eye_array(columns), "csr")
        giving = csr_array(from_rows + kron(eye_array(rows), self.columns.giving(), "csr"))
        giving.data /= np.repeat(self.cards - self.held.ravel(), np.diff(giving.indptr))
        return giving

    def forget(self) -> None:
        """Free the halves' matrices, once the turns that need them are planned."""
        self.low.forget()
        self.high.forget()

    def translate(self, values: Values, other: "Space[States]") -> Array:
        """Writes a function that is given in another space, with the same shape, in this one."""
        for half, theirs in (self.rows, other.rows), (self.columns, other.columns):
            matrices = half.translation(theirs.basis).items()
            values = np.concatenate([matrix @ values[theirs.at(level)] for level, matrix in matrices]).T
        return np.ascontiguousarray(values, np.float64)
