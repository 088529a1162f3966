from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from app.api.pagination import Limit
from app.setups.schemas import ReadAsField
from warroom.results.base import Output
from warroom.results.games import Position, Turn
from warroom.results.setups import FullSetup
from warroom.setup.notation import Cards
from warroom.setup.requests import MAX_SEED, SetupRequest
from warroom.setup.validation import NUMBER, TEXT, Input, by_shape, or_else

ABOUT_INDEX = "Which game of the setup this is: the one that a simulation plays at that index."
ABOUT_ORDER = "The cards of `choosing`, the first to go under the hand first. Only while there is a choice."
Index = Annotated[int, Field(ge=0, le=MAX_SEED)]
# No number is too large, since play stops at the end.
TurnCount = Annotated[
    Annotated[int, Field(ge=1), NUMBER] | Annotated[Literal["all"], or_else("Give a number, or 'all'"), TEXT],
    by_shape('a number or "all"'),
]


class GameRequest(SetupRequest):
    """A setup, and which of its games to play."""

    index: Index = Field(default=0, description=ABOUT_INDEX)


class TurnsRequest(Input):
    """How far to play."""

    count: TurnCount = Field(
        default=1, description="How many turns to play, or `all`. Play stops at the end, or at a choice."
    )
    order: Cards | None = Field(default=None, description=ABOUT_ORDER)
    expected_turn: int | None = Field(
        default=None,
        ge=0,
        le=MAX_SEED,
        description="Play only if the game is at this turn, or else answer 409.",
    )


class RankingPaging(BaseModel):
    limit: Limit = 100
    cursor: str = Field("0", pattern="^[0-9]{1,9}$", description="The `next` of the page before.")


class _Identified(Output):
    id: str = Field(description="Names the game in its routes.")


class Game(Position, _Identified):
    """A game at some turn."""

    setup: FullSetup = Field(description="The setup in full.")
    index: int = Field(description=ABOUT_INDEX)
    engine_version: int = Field(description="The version of the engine that plays it.")
    created_at: datetime = Field(description="When it was dealt.")
    by_guest: bool = Field(
        default=False, description="Whether a guest dealt it. If not, guests may only read it."
    )
    read_as: ReadAsField = None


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
