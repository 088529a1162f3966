from typing import Annotated

from pydantic import Field

from app.engine.setup import MAX_SEED
from app.jobs.schemas import Job
from app.schemas import Output
from app.setups.schemas import FullSetup, SetupRequest
from app.simulations.results import SimulationResult

ABOUT_GAMES = "How many games to play."
ABOUT_SECONDS = "How long a turn takes at the table, for the result's `minutes`."
GameCount = Annotated[int, Field(ge=1, le=MAX_SEED)]
SecondsPerTurn = Annotated[float, Field(gt=0, le=3600, allow_inf_nan=False)]


class SimulationRequest(SetupRequest):
    """A setup, and how many of its games to play."""

    games: GameCount = Field(default=100_000, description=ABOUT_GAMES + " The limit is 10^10 by default.")
    seconds_per_turn: SecondsPerTurn = Field(default=3, description=ABOUT_SECONDS)


class Simulation(Job):
    """Many games of one setup, and what came of them."""

    games: int = Field(description=ABOUT_GAMES)
    exhaustive: bool = Field(description="Whether the games are every distinct deal, each once.")
    completed: int = Field(description="How many games the result covers: those from index 0 on.")
    games_per_second: float | None = Field(description="The speed so far.")
    seconds_per_turn: float = Field(description=ABOUT_SECONDS)
    setup: FullSetup = Field(description="The setup in full.")
    result: SimulationResult | None = Field(description="The result so far, or null before any game is in.")


class Histogram(Output):
    turns: list[Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(
        description="`[length, count]` for each length of a game that ended, shortest first."
    )
