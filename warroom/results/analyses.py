"""The result of an analysis. `analysis.present` fills it."""

from dataclasses import dataclass

from warroom.results.base import Result, about, if_sampled


@dataclass(frozen=True, kw_only=True)
class ExactChance(Result):
    probability: float = about("From 0 to 1.")


@dataclass(frozen=True, kw_only=True)
class ExactSeatChance(ExactChance):
    seat: int = about("From 1.")


@dataclass(frozen=True, kw_only=True)
class ExactOutcomes(Result):
    won: ExactChance = about("One player wins.")
    draw: ExactChance = about("The game ends with no winner.")
    cycle: ExactChance = about("The game never ends.")


@dataclass(frozen=True, kw_only=True)
class ExactTurns(Result):
    """The length of the game, given that it ends."""

    mean: float = about("In turns.")
    sd: float = about("The standard deviation.")
    distribution: list[tuple[int, float]] | None = about(
        "`[length, probability]`, shortest first, until 10^-12 is left or 10,000 are listed. "
        "Null for the largest chains."
    )
    tail: float | None = about("The probability of the longer games, which `distribution` leaves out.")


@dataclass(frozen=True, kw_only=True)
class AnalysisResult(Result):
    exact: bool = about("False if the chain was projected on fewer unknowns. Nothing is ever sampled.")
    outcomes: ExactOutcomes = about("How the game ends, if it does.")
    wins: list[ExactSeatChance] = about("Each seat's chance to win.")
    turns: ExactTurns | None = about("Null if the game never ends.")
    states: int = about(
        "The states that can be reached, with those that cannot differ merged; or a projection's unknowns."
    )
    transitions: int = about(
        "The steps of one turn from a state to another, or to an end; or, where those are not stored, "
        "the multiplications that one turn takes."
    )
    closed_classes: int = about("The sets of states that a game can enter and never leave.")
    error_bound: float | None = about(
        "No probability here, nor the mean or the sd, is further than this from its true value. "
        "Null unless `exact`."
    )
    error_estimate: float | None = if_sampled(
        "How far off any of them may be, judged by coarser projections. Only where not `exact`."
    )
