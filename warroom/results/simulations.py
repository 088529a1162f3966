"""The result of a simulation. `stats.summary` fills it."""

from dataclasses import dataclass

from warroom.results.base import Interval, Result, about


@dataclass(frozen=True, kw_only=True)
class Share(Result):
    count: int = about("How many games.")
    share: float = about("Their share, from 0 to 1.")
    ci95: Interval = about("The 95% Wilson interval of the share.")


@dataclass(frozen=True, kw_only=True)
class SeatShare(Share):
    seat: int = about("The seat that won them.")


@dataclass(frozen=True, kw_only=True)
class Mean(Result):
    mean: float = about("The mean per game.")
    ci95: Interval = about("The 95% interval of the mean.")


@dataclass(frozen=True, kw_only=True)
class Outcomes(Result):
    won: Share = about("One player won. `won_by` says how.")
    draw: Share = about("The game ended with no winner.")
    cycle: Share = about("Proven never to end.")
    turn_limit: Share = about("Cut off at `max_turns`, with nothing proven.")


@dataclass(frozen=True, kw_only=True)
class WaysWon(Result):
    last_player: Share = about("Nobody else had a card left to play.")
    most_cards: Share = about("By the count, at the turn limit or after one pass.")
    wars: Share = about("By winning `wars_to_win` wars.")


@dataclass(frozen=True, kw_only=True)
class Turns(Mean):
    sd: float = about("The standard deviation.")
    min: int = about("The shortest length.")
    max: int = about("The longest length.")
    mode: int = about("The commonest length. The lowest wins a tie.")
    median: int = about("The quantile 0.5.")
    quantiles: dict[str, int] = about(
        "For q from 0.01 to 0.999, the least length that at least q of the games do not exceed."
    )


@dataclass(frozen=True, kw_only=True)
class Wars(Mean):
    by_depth: dict[str, int] = about("Turns, by the number of wars in them.")


@dataclass(frozen=True, kw_only=True)
class Battles(Result):
    mean: float = about("Turns plus wars, per game.")


@dataclass(frozen=True, kw_only=True)
class Minutes(Result):
    mean: float = about("The mean time of a game.")
    median: float = about("The median time of a game.")
    over_within: dict[str, float] = about("The share of all games that end within 10, 30 and 60 minutes.")


@dataclass(frozen=True, kw_only=True)
class TopCards(Result):
    held: int = about("How many cards of the top value seat 1 was dealt.")
    games: int = about("How many games began so.")
    wins: list[SeatShare] = about("Each seat's wins, as shares of those games.")
    mean_turns: float | None = about("The mean length of those that ended.")


@dataclass(frozen=True, kw_only=True)
class StrengthBand(Result):
    from_: int = about("The least strength in the band: the sum of the values that seat 1 was dealt.")
    to: int = about("The greatest strength in the band.")
    games: int = about("How many games began so.")
    seat_1_wins: float = about("The share of those games that seat 1 won.")
    mean_turns: float | None = about("The mean length of those that ended.")


@dataclass(frozen=True, kw_only=True)
class CycleCount(Result):
    length: int = about("The length of the cycle, in turns.")
    count: int = about("How many games fell into one of that length.")
    index: int = about("One of them, to replay.")


@dataclass(frozen=True, kw_only=True)
class Record(Result):
    index: int = about("The game that holds the record, to replay. The lowest wins a tie.")
    value: int = about("The record.")


@dataclass(frozen=True, kw_only=True)
class Records(Result):
    longest: Record | None = about("The most turns in a game that ended.")
    shortest: Record | None = about("The fewest turns in a game that ended.")
    most_wars: Record | None = about("The most wars in a game that ended.")
    deepest_war: Record | None = about("The most wars in one turn of a game that ended.")
    longest_cycle: Record | None = about("The longest cycle.")


@dataclass(frozen=True, kw_only=True)
class SimulationResult(Result):
    """The result of exactly the games below `completed`. Nothing in it depends on the clock or the machine.

    `turns`, `wars`, `battles` and `minutes` cover the games that ended (won or drawn), or are null.
    """

    final: bool = about("Whether all the games are in.")
    outcomes: Outcomes = about("How the games ended.")
    wins: list[SeatShare] = about("Each seat's wins, as shares of all games.")
    won_by: WaysWon = about("How the games were won, as shares of all games.")
    turns: Turns | None = about("The length of a game.")
    wars: Wars | None = about("The ties in a game.")
    battles: Battles | None = about("Turns plus wars.")
    minutes: Minutes | None = about("The time at the table, at `seconds_per_turn`.")
    by_top_cards: list[TopCards] = about("The games by seat 1's aces (top cards) at the deal.")
    by_strength: list[StrengthBand] | None = about(
        "The games by the strength of seat 1's deal, in at most 100 bands. Null if stored without it."
    )
    cycles: list[CycleCount] = about("The endless games, by the length of their cycle.")
    records: Records = about("Games worth replaying.")
