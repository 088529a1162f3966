"""The functions of a half of the deck in which an answer is written, built up a rank at a time.

A half's *level* is how many of its cards seat 1 holds, and each level has functions of its own. Adding a rank
*stacks* them: at level s come the earlier ranks' functions of level s - a, for each count a of the new rank.
`States` keeps the whole stack, and `Polynomials` keeps a smooth part of it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from math import comb, perm

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[np.float64]


class States:
    """One function for each way to hold these ranks, which is 1 there and 0 elsewhere."""

    def __init__(self, copies: Sequence[int], earlier: "States | None" = None) -> None:
        self.copies = tuple(copies)
        self.cards = sum(copies)
        self.earlier: States = (earlier or States(copies[:-1])) if copies else self
        # For each level and each count of the last rank, where the earlier functions lie in the stack.
        self.stack = [self._stacked(level) for level in range(self.cards + 1)] if copies else []
        self.heights = [max(rows.stop for rows in stack.values()) for stack in self.stack]
        self.sizes = self.heights or [1]

    def _stacked(self, level: int) -> dict[int, slice]:
        counts = range(max(0, level - self.earlier.cards), min(self.copies[-1], level) + 1)
        ends = accumulate((self.earlier.sizes[level - count] for count in counts), initial=0)
        return {count: slice(*rows) for count, rows in zip(counts, pairwise(ends), strict=True)}

    def project(self, level: int, stacked: Array) -> Array:
        """The nearest combination of this level's functions to each column."""
        return stacked

    def restrict(self, level: int, stacked: Array) -> Array:
        """From a row for each function of the stack, a row for each of this level's functions."""
        return stacked

    def mirror(self, level: int) -> tuple[NDArray[np.intp], Array]:
        """Which function of the opposite level each one becomes when the seats swap, and with what sign."""
        return np.arange(self.sizes[level])[::-1], np.ones(self.sizes[level])


class Polynomials(States):
    """Polynomials in the counts of these ranks, up to a degree, orthonormal at each level in a random deal.

    Each is an earlier one times a polynomial in the last rank's count. They are listed by degree, and a level
    has those whose degree is at most the cards of either seat. So a place in the list means the same
    polynomial at every level, and giving a random card or swapping the seats only scales it.
    """

    def __init__(self, copies: Sequence[int], degree: int) -> None:
        earlier = Polynomials(copies[:-1], degree) if copies else None
        super().__init__(copies, earlier)
        # Each polynomial's degree, the place of the earlier one, and the degree in the last rank.
        listed = list_polynomials(earlier.degrees, earlier.cards, copies[-1], degree) if earlier else []
        self._set_degrees([total for total, _, _ in listed] or [0])
        self._values: list[csr_array] = []
        self._weighted: list[csr_array] = []
        for level, stack in enumerate(self.stack):
            entries = [
                (row, stack[count].start + place, value, value * chance)
                for row, (total, place, more) in enumerate(listed[: self.sizes[level]])
                for count, chance, value in _factors(self.earlier.cards, copies[-1], level, total - more)[
                    more
                ]
            ]
            rows, columns, values, weighted = map(np.array, zip(*entries, strict=True))
            shape = self.sizes[level], self.heights[level]
            self._values.append(csr_array((values, (rows, columns)), shape))
            self._weighted.append(csr_array((weighted, (rows, columns)), shape))

    def _set_degrees(self, degrees: list[int]) -> None:
        self.degrees = degrees
        self.sizes = level_sizes(degrees, self.cards)

    def of_degree(self, degree: int) -> slice:
        """Where the polynomials of one degree lie in the list."""
        return slice(bisect_left(self.degrees, degree), bisect_right(self.degrees, degree))

    def project(self, level: int, stacked: Array) -> Array:
        return np.asarray(self._weighted[level] @ stacked)

    def restrict(self, level: int, stacked: Array) -> Array:
        return np.asarray(self._values[level] @ stacked)

    def mirror(self, level: int) -> tuple[NDArray[np.intp], Array]:
        return np.arange(self.sizes[level]), (-1.0) ** np.array(self.degrees[: self.sizes[level]])


class Combinations(Polynomials):
    """A few orthonormal combinations of polynomials. Each has one degree, and is the same at every level."""

    def __init__(self, polynomials: Polynomials, combinations: Sequence[tuple[int, Array]]) -> None:
        States.__init__(self, polynomials.copies, polynomials.earlier)
        by_degree = sorted(combinations, key=lambda combination: combination[0])
        self._set_degrees([degree for degree, _ in by_degree])
        self._polynomials = polynomials
        self._weights = np.zeros((len(by_degree), len(polynomials.degrees)))
        for row, (degree, weights) in zip(self._weights, by_degree, strict=True):
            row[polynomials.of_degree(degree)] = weights

    def project(self, level: int, stacked: Array) -> Array:
        return self._combine(level, self._polynomials.project(level, stacked))

    def restrict(self, level: int, stacked: Array) -> Array:
        return self._combine(level, self._polynomials.restrict(level, stacked))

    def _combine(self, level: int, rows: Array) -> Array:
        return self._weights[: self.sizes[level], : len(rows)] @ rows


def list_polynomials(
    degrees: Sequence[int], cards: int, copies: int, most: int
) -> list[tuple[int, int, int]]:
    """What polynomials of these degrees, in so many cards, become with one more rank, up to degree `most`."""
    return sorted(
        (degree + more, place, more)
        for place, degree in enumerate(degrees)
        for more in range(min(copies, cards - 2 * degree, most - degree) + 1)
    )


def level_sizes(degrees: Sequence[int], cards: int) -> list[int]:
    """How many of the polynomials of these degrees each level has."""
    return [bisect_right(degrees, min(level, cards - level)) for level in range(cards + 1)]


@cache
def _factors(cards: int, copies: int, level: int, degree: int) -> list[list[tuple[int, float, float]]]:
    """What an earlier polynomial of this degree is multiplied by, to raise its degree by 0, 1, 2 and so on.

    Each factor is a list of (count of the new rank, its chance, the factor's value). An earlier polynomial
    was scaled to norm 1 at each level, which `norms` undoes.
    """
    counts = [count for count in range(copies + 1) if degree <= level - count <= cards - degree]
    ways = comb(cards + copies, level)
    chances = np.array([comb(copies, count) * comb(cards, level - count) / ways for count in counts])
    norms = [float(perm(level - count, degree) * perm(cards - level + count, degree)) for count in counts]
    powers = np.vander(np.array(counts) - np.mean(counts), increasing=True)
    orthonormal, triangle = np.linalg.qr(np.sqrt(chances * norms)[:, None] * powers)
    values = orthonormal * np.sign(triangle.diagonal()) / np.sqrt(chances)[:, None]
    return [list(zip(counts, chances.tolist(), column, strict=True)) for column in values.T.tolist()]
