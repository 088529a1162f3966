"""The result of an analysis, and the size of a state space."""

from typing import Annotated

from pydantic import Field

from warroom.results.base import Output, sometimes

Count = Annotated[str, Field(pattern=r"^[0-9]+$")]


class ExactChance(Output):
    probability: float = Field(description="From 0 to 1.")


class ExactSeatChance(ExactChance):
    seat: int = Field(description="From 1.")


class ExactOutcomes(Output):
    won: ExactChance = Field(description="One player wins.")
    draw: ExactChance = Field(description="The game ends with no winner.")
    cycle: ExactChance = Field(description="The game never ends.")


class ExactTurns(Output):
    """The length of the game, given that it ends."""

    mean: float = Field(description="In turns.")
    sd: float = Field(description="The standard deviation.")
    distribution: list[tuple[int, float]] | None = Field(
        description="`[length, probability]`, shortest first, until 10^-12 is left or 10,000 are listed. "
        "Null for the largest chains."
    )
    tail: float | None = Field(
        description="The probability of the longer games, which `distribution` leaves out."
    )


class AnalysisResult(Output):
    exact: bool = Field(
        description="False if the chain was projected on fewer unknowns. Nothing is ever sampled."
    )
    outcomes: ExactOutcomes = Field(description="How the game ends, if it does.")
    wins: list[ExactSeatChance] = Field(description="Each seat's chance to win.")
    turns: ExactTurns | None = Field(description="Null if the game never ends.")
    states: int = Field(
        description="The states that can be reached, with those that cannot differ merged; "
        "or a projection's unknowns."
    )
    transitions: int = Field(
        description="The steps of one turn from a state to another, or to an end; or, where those are not "
        "stored, the multiplications that one turn takes."
    )
    closed_classes: int = Field(description="The sets of states that a game can enter and never leave.")
    error_bound: float | None = Field(
        description="No probability here, nor the mean or the sd, is further than this from its true value. "
        "Null unless `exact`."
    )
    error_estimate: float | None = sometimes(
        "How far off any of them may be, judged by coarser projections. Only where not `exact`."
    )


class StateSpace(Output):
    """Counts can be huge, so they are decimal strings. Suits count only where a rule uses them."""

    positions: Count | None = Field(
        description="The ways in which the cards in play can lie in the hands. "
        "Null where cards can leave the game, or large holdings can be filled in too many ways to count."
    )
    deals: Count | None = Field(description="The distinct deals. Null for such holdings too.")
    can_solve: bool = Field(description="Whether `POST /v1/analyses` takes this setup.")
    can_enumerate: bool = Field(description='Whether a simulation of it takes `"games": "all"`.')
