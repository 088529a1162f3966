"""How a variant differs from the first. `series.paired` fills it."""

from dataclasses import dataclass

from warroom.results.base import Interval, Result, about


@dataclass(frozen=True, kw_only=True)
class Estimate(Result):
    value: float = about("This variant's figure less the first's.")
    ci95: Interval = about("Its 95% interval, which allows for the deals that the two share.")


@dataclass(frozen=True, kw_only=True)
class Difference(Result):
    mean_turns: Estimate | None = about(
        "In the mean length of the games that ended. Null if either variant has none."
    )
    cycle_share: Estimate = about("In the share of games that are proven endless.")
    seat_1_wins: Estimate = about("In the share of all games that seat 1 wins.")
