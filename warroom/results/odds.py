"""The odds of a game. `odds.chances` fills them."""

from typing import Literal

from pydantic import Field

from warroom.results.base import Interval, Output, sometimes

Know = Literal["order", "cards"]
ABOUT_KNOW = "`order` sees the hands as they lie. `cards` knows who holds what, but not the order."
ABOUT_ASSUMES = "There if a pickup is `counter` or `chosen`: how the odds take it."


class Chance(Output):
    probability: float = Field(description="From 0 to 1.")
    ci95: Interval | None = sometimes("If sampled: the 95% Wilson interval, widened for unfinished samples.")


class SeatChance(Chance):
    seat: int = Field(description="The seat whose chance to win it is.")


class OutcomeChances(Output):
    """The chances of the ways in which a game can end. They add up to 1."""

    won: Chance = Field(description="One player wins.")
    draw: Chance = Field(description="The game ends with no winner.")
    cycle: Chance = Field(description="The game is proven never to end.")
    unfinished: Chance | None = sometimes("If sampled: given up after `horizon` turns, with nothing proven.")


class TurnsToGo(Output):
    mean: float = Field(description="The mean number of turns still to go.")
    sd: float = Field(description="Their standard deviation.")
    ci95: Interval | None = sometimes("If sampled: the 95% interval of the mean.")


class OddsPoint(Output):
    """The odds after one turn. They ignore `max_turns`, unless the most cards win there."""

    turn: int = Field(description="The turn. 0 is the deal.")
    exact: bool = Field(description="Whether the odds were worked out, rather than sampled.")
    samples: int | None = sometimes("If sampled: how many futures were played.")
    horizon: int | None = sometimes("If sampled: the turns after which a future was given up.")
    outcomes: OutcomeChances = Field(description="How the game may end.")
    wins: list[SeatChance] = Field(description="Each seat's chance to win.")


class Odds(OddsPoint):
    """The odds from one position. They ignore `max_turns`, unless the most cards win there."""

    know: Know = Field(description=ABOUT_KNOW)
    assumes: str | None = sometimes(ABOUT_ASSUMES)
    turns: TurnsToGo | None = Field(
        description="Given that the game ends (if sampled: within `horizon`). Null if it never did."
    )


class OddsHistory(Output):
    """The odds over the turns, each from fewer samples than `/odds` takes."""

    know: Know = Field(description=ABOUT_KNOW)
    assumes: str | None = sometimes(ABOUT_ASSUMES)
    stride: int = Field(description="The turns from one point to the next. A power of two.")
    points: list[OddsPoint] = Field(description="Oldest first: each multiple of `stride`, and the last turn.")
