"""A game's position and its turns. Seats count from 1."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator
from pydantic.dataclasses import dataclass

from warroom.results.base import Output, sometimes
from warroom.setup.cards import Card

# Why a game ended is kept apart from who won.
Status = Literal["active", "won", "draw", "cycle", "turn_limit"]
WonBy = Literal["last_player", "most_cards", "wars"]
Tie = Literal["discarded", "returned"]

# A pot's chosen order, as the places from 0 in which its cards were played. This is a stored format.
Choice = list[int]

# The statuses of a game that came to an end by its rules. Only such games have a length.
ENDED: tuple[Status, ...] = ("won", "draw")


@dataclass(frozen=True)
class Cycle:
    """Proof that a game never ends."""

    start: int = Field(description="The turn after which the position first stood. 0 is the deal.")
    length: int = Field(description="How many turns later it is back.")


class Outcome(NamedTuple):
    """Where a game stands. A won game has a `winner`, and says how in `won_by`."""

    status: Status
    winner: int | None = None
    won_by: WonBy | None = None
    cycle: Cycle | None = None


class Player(Output):
    seat: int = Field(description="Seats count from 1.")
    name: str = Field(description="The name given, or `Player 1` and so on.")
    count: int = Field(description="Cards held, in hand and pile together.")
    hand: list[Card] = Field(description="The hand, top first.")
    pile: list[Card] = Field(description="The side pile of the `reshuffle` and `aside` pickups.")
    out_at: int | None = Field(description="The turn that put the player out, or 0 if dealt nothing.")
    wars_won: int | None = Field(
        default=None, description="The wars won so far, or null without `wars_to_win`."
    )


class Choosing(Output):
    """A pot that awaits its order. Until then it lies under the hand as played."""

    seat: int = Field(description="The seat that has taken it, whose pickup is `chosen`.")
    cards: list[Card] = Field(description="Its cards, as played.")


class Position(Output):
    """A game at some turn. This is a stored format, so a new field needs a default."""

    status: Status = Field(
        description="`active`, `won`, `draw`, `cycle` (proven endless) or `turn_limit` (cut off)."
    )
    turn: int = Field(description="Turns played. 0 is the deal.")
    wars: int = Field(description="Ties so far.")
    winner: int | None = Field(description="The winner's seat, once the game is won.")
    won_by: WonBy | None = Field(
        default=None,
        description="How it was won: as the `last_player` with cards, by `most_cards`, or by `wars`.",
    )
    cycle: Cycle | None = Field(description="The cycle, once the game has ended in one.")
    players: list[Player] = Field(description="The players, by seat.")
    table: list[Card] = Field(description="The last pot, if nobody could take it.")
    discarded: list[Card] = Field(default=[], description="The cards that have left the game.")
    choosing: Choosing | None = Field(default=None, description="The pot whose `order` is awaited, or null.")

    @model_validator(mode="after")
    def _won_by_the_last_player(self) -> Self:
        """A position that was stored without `won_by` can only have been won by the last player."""
        if self.winner and not self.won_by:
            self.won_by = "last_player"
        return self


class Laid(Output):
    """What one player put on the table in one battle."""

    seat: int = Field(description="The player's seat.")
    down: tuple[Card, ...] = Field(description="The cards laid face down.")
    up: Card | None = Field(description="The card shown, or null for a player who drops out.")
    # Absent unless true, since it would be false on nearly every line of a history.
    stands: bool = Field(
        default=False,
        exclude_if=lambda stands: not stands,
        description="There, and true, if `up` was shown before and counts again.",
    )


class Turn(Output):
    """From the first cards turned up until one player takes the pot."""

    number: int = Field(description="Turns count from 1.")
    battles: tuple[tuple[Laid, ...], ...] = Field(description="The opening, then what was laid for each war.")
    wars: int = Field(description="Ties in this turn.")
    winner: int | None = Field(description="The seat that took the pot, or null if nobody did.")
    taken: tuple[Card, ...] = Field(description="The pot, in the order of its pickup, once that is known.")
    discarded: tuple[Card, ...] = Field(
        default=(),
        exclude_if=lambda cards: not cards,
        description="There only if the rule `discard` took cards out of the pot: those, as played.",
    )
    counts: tuple[int, ...] = Field(description="Cards held afterwards, by seat.")
    eliminated: tuple[int, ...] = Field(description="The seats that this turn put out.")
    tie: Tie | None = sometimes("There only if `ties` settled a tie without a war: what became of the cards.")
