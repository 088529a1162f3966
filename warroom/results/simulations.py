"""The result of a simulation."""

from typing import Literal

from pydantic import Field

from warroom.results.base import Interval, Output

# What the games of a simulation can be written as, with a row for each.
FileFormat = Literal["csv", "ndjson", "parquet"]


class Share(Output):
    count: int = Field(description="How many games.")
    share: float = Field(description="Their share, from 0 to 1.")
    ci95: Interval = Field(description="The 95% Wilson interval of the share.")


class SeatShare(Share):
    seat: int = Field(description="The seat that won them.")


class Mean(Output):
    mean: float = Field(description="The mean per game.")
    ci95: Interval = Field(description="The 95% interval of the mean.")


class Outcomes(Output):
    won: Share = Field(description="One player won. `won_by` says how.")
    draw: Share = Field(description="The game ended with no winner.")
    cycle: Share = Field(description="Proven never to end.")
    turn_limit: Share = Field(description="Cut off at `max_turns`, with nothing proven.")


class WaysWon(Output):
    last_player: Share = Field(description="Nobody else had a card left to play.")
    most_cards: Share = Field(description="By the count, at the turn limit or after one pass.")
    wars: Share = Field(description="By winning `wars_to_win` wars.")


class Turns(Mean):
    sd: float = Field(description="The standard deviation.")
    min: int = Field(description="The shortest length.")
    max: int = Field(description="The longest length.")
    mode: int = Field(description="The commonest length. The lowest wins a tie.")
    median: int = Field(description="The quantile 0.5.")
    quantiles: dict[str, int] = Field(
        description="For q from 0.01 to 0.999, the least length that at least q of the games do not exceed."
    )


class Wars(Mean):
    by_depth: dict[str, int] = Field(description="Turns, by the number of wars in them.")


class Battles(Output):
    mean: float = Field(description="Turns plus wars, per game.")


class Minutes(Output):
    mean: float = Field(description="The mean time of a game.")
    median: float = Field(description="The median time of a game.")
    over_within: dict[str, float] = Field(
        description="The share of all games that end within 10, 30 and 60 minutes."
    )


class TopCards(Output):
    held: int = Field(description="How many cards of the top value seat 1 was dealt.")
    games: int = Field(description="How many games began so.")
    wins: list[SeatShare] = Field(description="Each seat's wins, as shares of those games.")
    mean_turns: float | None = Field(description="The mean length of those that ended.")


class StrengthBand(Output):
    from_: int = Field(
        alias="from",
        description="The least strength in the band: the sum of the values that seat 1 was dealt.",
    )
    to: int = Field(description="The greatest strength in the band.")
    games: int = Field(description="How many games began so.")
    seat_1_wins: float = Field(description="The share of those games that seat 1 won.")
    mean_turns: float | None = Field(description="The mean length of those that ended.")


class CycleCount(Output):
    length: int = Field(description="The length of the cycle, in turns.")
    count: int = Field(description="How many games fell into one of that length.")
    index: int = Field(description="One of them, to replay.")


class Record(Output):
    index: int = Field(description="The game that holds the record, to replay. The lowest wins a tie.")
    value: int = Field(description="The record.")


class Records(Output):
    longest: Record | None = Field(description="The most turns in a game that ended.")
    shortest: Record | None = Field(description="The fewest turns in a game that ended.")
    most_wars: Record | None = Field(description="The most wars in a game that ended.")
    deepest_war: Record | None = Field(description="The most wars in one turn of a game that ended.")
    longest_cycle: Record | None = Field(description="The longest cycle.")


class SimulationResult(Output):
    """The result of exactly the games below `completed`. Nothing in it depends on the clock or the machine.

    `turns`, `wars`, `battles` and `minutes` cover the games that ended (won or drawn), or are null.
    """

    final: bool = Field(description="Whether all the games are in.")
    outcomes: Outcomes = Field(description="How the games ended.")
    wins: list[SeatShare] = Field(description="Each seat's wins, as shares of all games.")
    won_by: WaysWon = Field(description="How the games were won, as shares of all games.")
    turns: Turns | None = Field(description="The length of a game.")
    wars: Wars | None = Field(description="The ties in a game.")
    battles: Battles | None = Field(description="Turns plus wars.")
    minutes: Minutes | None = Field(description="The time at the table, at `seconds_per_turn`.")
    by_top_cards: list[TopCards] = Field(description="The games by seat 1's aces (top cards) at the deal.")
    by_strength: list[StrengthBand] | None = Field(
        description="The games by the strength of seat 1's deal, in at most 100 bands. "
        "Null if stored without it."
    )
    cycles: list[CycleCount] = Field(description="The endless games, by the length of their cycle.")
    records: Records = Field(description="Games worth replaying.")
