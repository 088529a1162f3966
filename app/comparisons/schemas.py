from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from app.errors import BadInputError
from app.schemas import LIST, OBJECT, AsStored, Input, by_shape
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
from app.simulations.schemas import SimulationJob, SimulationRequest
from warroom.batch.variants import SWEEPABLE
from warroom.results.base import Output
from warroom.results.comparisons import Difference
from warroom.results.simulations import SimulationResult

ABOUT_NAME = "What the result and the chart call it."
ABOUT_OF = "The setting: `players`, `deck.ranks`, `deck.suits`, `deck.jokers`, or `rules.` and any option."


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


class SweepRange(Input):
    """Whole numbers at even steps."""

    from_: int = Field(alias="from", description="The first.")
    to: int = Field(description="The last, which is included if a step lands on it.")
    step: int = Field(default=1, ge=1, description="From one to the next.")


class SweepRequest(Input):
    """One setting, and the values to try. Each value makes a variant."""

    of: str = Field(description=ABOUT_OF, json_schema_extra={"enum": list(SWEEPABLE)})
    values: Annotated[
        Annotated[list[Any], LIST] | Annotated[SweepRange, OBJECT],
        by_shape('a list, or an object with "from" and "to"'),
    ] = Field(description="A list of values, or a range of numbers.")


class ComparisonRequest(SimulationRequest):
    """A base setup, the variants of it or a sweep, and how many games each is to play."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1})  # `variants` or `sweep`

    variants: list[VariantRequest] | None = Field(
        default=None,
        min_length=1,
        fail_fast=True,
        description="Only these are played, and each is measured against the first. One with just a name is "
        "the base setup. The limit is 128 by default.",
    )
    sweep: SweepRequest | None = Field(default=None, description="In place of `variants`.")

    @field_validator("variants", mode="before")
    @classmethod
    def _count_first(cls, variants: object, info: ValidationInfo) -> object:
        """A large body comes with the settings as its context, so that a flood is refused unread."""
        if info.context and isinstance(variants, list) and len(variants) > info.context.max_variants:
            message = f"There are {len(variants):,} variants, and the limit is {info.context.max_variants:,}."
            raise BadInputError(message, "too_many_variants", ("body", "variants"))
        return variants


class Variant(Output):
    """A variant with nothing left out. All have the base setup's seed."""

    name: str = Field(description=ABOUT_NAME)
    players: int | list[str] = Field(description="How many play, or their names.")
    deck: Deck = Field(description="The deck.")
    rules: FullRules = Field(description="Every rule option.")
    hands: list[FullHand] | None = Field(description="The hands, or null for a shuffled deal.")


class FullSweep(Output):
    """A sweep, with its values written out."""

    of: str = Field(description=ABOUT_OF)
    values: list[Any] = Field(description="The setting's value in each variant.")


class VariantResult(Output):
    name: str = Field(description=ABOUT_NAME)
    setup: FullSetup = Field(description="Its setup in full, to post as a simulation or a game.")
    result: SimulationResult = Field(description="The same as a simulation of that setup gives.")
    difference: Difference | None = Field(description="From the first variant, for which it is null.")


class ComparisonResult(Output):
    """The result of exactly the games below `completed`, in every variant."""

    final: bool = Field(description="Whether all the games are in.")
    variants: list[VariantResult] = Field(description="In the order given.")


class Comparison(SimulationJob):
    """Variants of one setup, and how they differ. `games` and `completed` are those of each variant."""

    variants: list[Variant] = Field(description="Posted back with `setup`, they give the same again.")
    sweep: FullSweep | None = Field(default=None, description="The sweep that made the variants, if one did.")
    result: AsStored[ComparisonResult | None] = Field(
        description="The result so far, or null before any game is in."
    )
