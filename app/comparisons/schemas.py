from collections.abc import Iterable

from pydantic import Field

from app.schemas import AsStored, Input, Output
from app.setups.schemas import (
    Deck,
    FullHand,
    FullRules,
    FullSetup,
    Hands,
    Name,
    Players,
    RulesOrPreset,
    SetupRequest,
)
from app.simulations.results import Interval, SimulationResult
from app.simulations.schemas import SimulationJob, SimulationRequest

ABOUT_NAME = "What the result and the chart call it."


class VariantRequest(Input):
    """What differs from the base setup. Anything that is left out is as there."""

    name: Name = Field(description=ABOUT_NAME)
    players: Players | None = Field(default=None, description="In place of the base's.")
    deck: Deck | None = Field(default=None, description="In place of the base's whole deck.")
    rules: RulesOrPreset | None = Field(
        default=None, description="Options over the base rules, or over the preset that is named here."
    )
    hands: Hands | None = Field(
        default=None, description='In place of the base\'s. `"rest"` for every seat is a shuffled deal.'
    )

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        yield from (name for name in SetupRequest.suggestions() if name != "seed")
        yield "name"


class ComparisonRequest(SimulationRequest):
    """A base setup, the variants of it, and how many games each is to play."""

    variants: list[VariantRequest] = Field(
        min_length=1,
        description="Only these are played, and each is measured against the first. One with just a name is "
        "the base setup. The limit is 32 by default.",
    )


class Variant(Output):
    """A variant with nothing left out. All have the base setup's seed."""

    name: str = Field(description=ABOUT_NAME)
    players: int | list[str] = Field(description="How many play, or their names.")
    deck: Deck = Field(description="The deck.")
    rules: FullRules = Field(description="Every rule option.")
    hands: list[FullHand] | None = Field(description="The hands, or null for a shuffled deal.")


class Estimate(Output):
    value: float = Field(description="This variant's figure less the first's.")
    ci95: Interval = Field(description="Its 95% interval, which allows for the deals that the two share.")


class Difference(Output):
    mean_turns: Estimate | None = Field(
        description="In the mean length of the games that ended. Null if either variant has none."
    )
    cycle_share: Estimate = Field(description="In the share of games that are proven endless.")
    seat_1_wins: Estimate = Field(description="In the share of all games that seat 1 wins.")


class VariantResult(Output):
    name: str = Field(description=ABOUT_NAME)
    setup: FullSetup = Field(description="Its setup in full, to post as a simulation or a game.")
    result: SimulationResult = Field(description="The same as a simulation of that setup gives.")
    difference: Difference | None = Field(description="From the first variant, for which it is null.")


class ComparisonResult(Output):
    """Of exactly the games below `completed`, in every variant."""

    final: bool = Field(description="Whether all the games are in.")
    variants: list[VariantResult] = Field(description="In the order given.")


class Comparison(SimulationJob):
    """Variants of one setup, and how they differ. `games` and `completed` are those of each variant."""

    variants: list[Variant] = Field(description="Posted back with `setup`, they give the same again.")
    result: AsStored[ComparisonResult | None] = Field(
        description="The result so far, or null before any game is in."
    )
