"""Shares and means with their 95% intervals, worked out from whole numbers so that every machine agrees."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

Z95 = 1.959963984540054


def share(count: int, total: int, *, exact: bool = False) -> dict[str, Any]:
    """Wilson's interval, which gives a count of zero an upper bound too. `exact` counts have no doubt."""
    value = count / total
    if exact:
        return {"count": count, "share": value, "ci95": [value, value]}
    centre = count + Z95 * Z95 / 2
    reach = Z95 * math.sqrt(count * (total - count) / total + Z95 * Z95 / 4)
    low, high = ((centre + side) / (total + Z95 * Z95) for side in (-reach, reach))
    return {"count": count, "share": value, "ci95": [low if count else 0.0, high if count < total else 1.0]}


class Moments(NamedTuple):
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
        """Of a sample; or, if `exact`, of the whole population. One game has none to show."""
        freedom = self.size if exact else self.size - 1
        spread = self.size * self.squares - self.total * self.total
        return math.sqrt(spread / (self.size * freedom)) if freedom else 0.0

    def mean(self, *, exact: bool = False) -> dict[str, Any]:
        value = self.total / self.size
        reach = 0.0 if exact else Z95 * self.sd() / math.sqrt(self.size)
        return {"mean": value, "ci95": [value - reach, value + reach]}
