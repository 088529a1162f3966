from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from app.api.pagination import Limit
from app.schemas import NUMBER, TEXT, Input, by_shape
from app.setups.schemas import FullSetup, ReadAsField, SetupRequest
from warroom.engine.turn import Tie
from warroom.results.base import Output
from warroom.results.outcomes import Status, WonBy
from warroom.setup.model import MAX_SEED

ABOUT_INDEX = "Which game of the setup this is: the one that a simulation plays at that index."
Index = Annotated[int, Field(ge=0, le=MAX_SEED)]


class GameRequest(SetupRequest):
    """A setup, and which of its games to play."""

    index: Index = Field(default=0, description=ABOUT_INDEX)


class TurnsRequest(Input):
    """How far to play."""

    count: Annotated[
        Annotated[int, Field(ge=1), NUMBER] | Annotated[Literal["all"], TEXT], by_shape('a number or "all"')
    ] = Field(default=1, description="How many turns to play, or `all`. Play stops where the game ends.")
    expected_turn: int | None = Field(
        default=None,
        ge=0,
        le=MAX_SEED,
        description="Play only if the game is at this turn, or else answer 409.",
    )


class HistoryPaging(BaseModel):
    limit: Limit = 100
    cursor: str | None = Field(
        None, pattern="^[0-9]{1,9}$", description="The `next` of the page before: the turn to go on after."
    )


class Cycle(Output):
    """Proof that a game never ends."""

    start: int = Field(description="The turn after which the position first stood. 0 is the deal.")
    length: int = Field(description="How many turns later it is back.")


class Player(Output):
    seat: int = Field(description="Seats count from 1.")
    name: str = Field(description="The name given, or `Player 1` and so on.")
    count: int = Field(description="Cards held, in hand and pile together.")
    hand: list[str] = Field(description="The hand, top first.")
    pile: list[str] = Field(description="The side pile of the `reshuffle` and `aside` pickups.")
    out_at: int | None = Field(description="The turn that put the player out, or 0 if dealt nothing.")
    wars_won: int | None = Field(
        default=None, description="The wars won so far, or null without `wars_to_win`."
    )


class Position(Output):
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
    table: list[str] = Field(description="The last pot, if nobody could take it.")
    discarded: list[str] = Field(default=[], description="The cards that ties have taken out of the game.")

    @model_validator(mode="after")
    def _won_as_in_the_first_release(self) -> Self:
        """A position that was stored without `won_by` can only have been won by the last player."""
        if self.winner and not self.won_by:
            self.won_by = "last_player"
        return self


class _Identified(Output):
    id: str = Field(description="Names the game in its routes.")


class Game(Position, _Identified):
    """A game at some turn."""

    setup: FullSetup = Field(description="The setup in full.")
    index: int = Field(description=ABOUT_INDEX)
    engine_version: int = Field(description="The version of the engine that plays it.")
    created_at: datetime = Field(description="When it was dealt.")
    read_as: ReadAsField = None


class Laid(Output):
    """What one player put on the table in one battle."""

    seat: int = Field(description="The player's seat.")
    down: list[str] = Field(description="The cards laid face down.")
    up: str | None = Field(description="The card shown, or null for a player who drops out.")
    # Absent unless true, since it would be false on nearly every line of a history.
    stands: bool = Field(
        default=False,
        exclude_if=lambda stands: not stands,
        description="There, and true, if `up` was shown before and counts again.",
    )


class Turn(Output):
    """From the first cards turned up until one player takes the pot."""

    number: int = Field(description="Turns count from 1.")
    battles: list[list[Laid]] = Field(description="The opening, then what was laid for each war.")
    wars: int = Field(description="Ties in this turn.")
    winner: int | None = Field(description="The seat that took the pot, or null if nobody did.")
    taken: list[str] = Field(description="The pot, in the order of its pickup.")
    counts: list[int] = Field(description="Cards held afterwards, by seat.")
    eliminated: list[int] = Field(description="The seats that this turn put out.")
    tie: Tie | None = Field(
        default=None,
        exclude_if=lambda tie: tie is None,
        description="There only if `ties` settled a tie without a war: what became of the cards.",
    )


class TurnsPlayed(Output):
    game: Game = Field(description="The game afterwards.")
    played: int = Field(description="How many turns were played.")
    turns: list[Turn] = Field(description="The last 1,000 of them, or fewer if they are huge.")
    truncated: bool = Field(description="Whether earlier ones are left out. The history has them all.")


class PlayerRecord(Output):
    """How a name has fared in games that were won or drawn. Replays do not count."""

    name: str = Field(description="The name, exactly as given.")
    games: int = Field(description="Wins, losses and draws together.")
    wins: int = Field(description="Games that this player won.")
    losses: int = Field(description="Games that another player won.")
    draws: int = Field(description="Games that were drawn.")
