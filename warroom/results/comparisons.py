"""The result of a comparison."""

from typing import Any

from pydantic import Field

from warroom.results.base import Interval, Output
from warroom.results.setups import FullSetup
from warroom.results.simulations import SimulationResult
from warroom.setup.requests import ABOUT_NAME, ABOUT_OF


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


class VariantResult(Output):
    name: str = Field(description=ABOUT_NAME)
    setup: FullSetup = Field(description="Its setup in full, to post as a simulation or a game.")
    result: SimulationResult = Field(description="The same as a simulation of that setup gives.")
    difference: Difference | None = Field(description="From the first variant, for which it is null.")


class ComparisonResult(Output):
    """The result of exactly the games below `completed`, in every variant."""

    final: bool = Field(description="Whether all the games are in.")
    variants: list[VariantResult] = Field(description="In the order given.")


class FullSweep(Output):
    """A sweep, with its values written out."""

    of: str = Field(description=ABOUT_OF)
    values: list[Any] = Field(description="The setting's value in each variant.")
