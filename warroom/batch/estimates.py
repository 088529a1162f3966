"""Shares and means with their intervals, worked out from whole numbers so that every machine agrees.

A random sample gets 95% intervals. A run through every deal is `exact`, and no sample: its intervals are
the bounds that the whole is certain to lie within, whatever the `unplayed` deals bring. With none
unplayed, they have no width.
"""

import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from warroom.setup.rules import MAX_TURNS

Z95 = 1.959963984540054


@functools.lru_cache(maxsize=256)
def student_95(size: int) -> float:
    """Give the multiple of the standard error that a 95% interval reaches, for a sample of two or more."""
    from scipy.special import stdtrit

    return round(float(stdtrit(size - 1, 0.975)), 9)  # the last digits may depend on SciPy's version


def share(count: float, total: float, *, exact: bool = False, unplayed: int = 0) -> dict[str, Any]:
    """Give a share with Wilson's interval, under which a count of zero has an upper bound too."""
    value = count / total
    if exact:
        bounds = [count / (total + unplayed), (count + unplayed) / (total + unplayed)]
        return {"count": count, "share": value, "ci95": bounds}
    centre = count + Z95 * Z95 / 2
    reach = Z95 * math.sqrt(count * (total - count) / total + Z95 * Z95 / 4)
    low, high = ((centre + side) / (total + Z95 * Z95) for side in (-reach, reach))
    return {"count": count, "share": value, "ci95": [low if count else 0.0, high if count < total else 1.0]}


class Moments(NamedTuple):
    """How many whole numbers there are, their sum, and the sum of their squares."""

    size: int
    total: int
    squares: int

    @classmethod
    def of(cls, histogram: Mapping[int, int]) -> "Moments":
        return cls(
            sum(histogram.values()),
            sum(value * count for value, count in histogram.items()),
            sum(value * value * count for value, count in histogram.items()),
        )

    def sd(self, *, exact: bool = False) -> float:
        """Give the standard deviation of a sample or, if `exact`, of a whole population. That of one is 0."""
        freedom = self.size if exact else self.size - 1
        spread = self.size * self.squares - self.total * self.total
        return math.sqrt(spread / (self.size * freedom)) if freedom else 0.0

    def mean(
        self, *, exact: bool = False, unplayed: int = 0, within: tuple[int, int] = (1, MAX_TURNS)
    ) -> dict[str, Any]:
        """Give the mean with Student's interval. `within` is the least and the most that a value can be."""
        value = self.total / self.size
        if exact:
            interval = [(self.total + unplayed * end) / (self.size + unplayed) for end in within]
        elif self.size == 1:
            interval = [float(end) for end in within]
        else:
            reach = student_95(self.size) * self.sd() / math.sqrt(self.size)
            interval = [value - reach, value + reach]
        return {"mean": value, "ci95": interval}
