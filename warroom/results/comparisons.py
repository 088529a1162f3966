"""How a variant differs from the first. `series.paired` fills it."""

from pydantic import Field

from warroom.results.base import Interval, Output


class Estimate(Output):
    value: float = Field(description="This variant's figure less the first's.")
    ci95: Interval = Field(description="Its 95% interval, which allows for the deals that the two share.")


class Difference(Output):
    mean_turns: Estimate | None = Field(
        description="In the mean length of the games that ended. "
        "Null if either variant has none, or had over 0.1% of its games cut off."
    )
    cycle_share: Estimate = Field(description="In the share of games that are proven endless.")
    seat_1_wins: Estimate = Field(description="In the share of all games that seat 1 wins.")
