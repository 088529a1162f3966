"""The odds of a game. `odds.chances` fills them."""

from dataclasses import dataclass
from typing import Literal

from warroom.results.base import Interval, Result, about, if_sampled

Know = Literal["order", "cards"]
ABOUT_KNOW = "`order` sees the hands as they lie. `cards` knows who holds what, but not the order."


@dataclass(frozen=True, kw_only=True)
class Chance(Result):
    probability: float = about("From 0 to 1.")
    ci95: Interval | None = if_sampled("If sampled: the 95% Wilson interval, widened for unfinished samples.")


@dataclass(frozen=True, kw_only=True)
class SeatChance(Chance):
    seat: int = about("The seat whose chance to win it is.")


@dataclass(frozen=True, kw_only=True)
class OutcomeChances(Result):
    """The chances of the ways in which a game can end. They add up to 1."""

    won: Chance = about("One player wins.")
    draw: Chance = about("The game ends with no winner.")
    cycle: Chance = about("The game is proven never to end.")
    unfinished: Chance | None = if_sampled("If sampled: given up after `horizon` turns, with nothing proven.")


@dataclass(frozen=True, kw_only=True)
class TurnsToGo(Result):
    mean: float = about("The mean number of turns still to go.")
    sd: float = about("Their standard deviation.")
    ci95: Interval | None = if_sampled("If sampled: the 95% interval of the mean.")


@dataclass(frozen=True, kw_only=True)
class OddsPoint(Result):
    """The odds after one turn. They ignore `max_turns`, unless the most cards win there."""

    turn: int = about("The turn. 0 is the deal.")
    exact: bool = about("Whether the odds were worked out, rather than sampled.")
    samples: int | None = if_sampled("If sampled: how many futures were played.")
    horizon: int | None = if_sampled("If sampled: the turns after which a future was given up.")
    outcomes: OutcomeChances = about("How the game may end.")
    wins: list[SeatChance] = about("Each seat's chance to win.")


@dataclass(frozen=True, kw_only=True)
class Odds(OddsPoint):
    """The odds from one position. They ignore `max_turns`, unless the most cards win there."""

    know: Know = about(ABOUT_KNOW)
    turns: TurnsToGo | None = about(
        "Given that the game ends (if sampled: within `horizon`). Null if it never did."
    )


@dataclass(frozen=True, kw_only=True)
class OddsHistory(Result):
    """The odds over the turns, each from fewer samples than `/odds` takes."""

    know: Know = about(ABOUT_KNOW)
    stride: int = about("The turns from one point to the next. A power of two.")
    points: list[OddsPoint] = about("Oldest first: each multiple of `stride`, and the last turn.")
