from typing import Annotated, Literal, Self

from pydantic import Field

from app.jobs.schemas import Job
from app.jobs.tables import JobRow
from app.schemas import NUMBER, TEXT, AsStored, by_shape
from app.setups.schemas import FullSetup, ReadAsField, SetupRequest
from warroom.deals.every_deal import equally_likely
from warroom.results.base import Output, sometimes
from warroom.results.simulations import SimulationResult
from warroom.setup.model import MAX_SEED, Setup
from warroom.simulation import DEFAULT_GAMES, MAX_SECONDS_PER_TURN

ABOUT_GAMES = (
    "How many games to play, or `all` for every distinct deal once, which needs a pickup that uses no "
    "chance, and deals that are equally likely. The limit is 10^10 by default."
)
ABOUT_EXHAUSTIVE = (
    "Whether the games are every distinct deal, each once. When they are all in, the counts are exact and "
    "intervals have no width. Deals are played in dictionary order, so until then the result is no random "
    "sample, and each interval is the bounds that the whole is certain to lie within."
)
UNEQUAL_DEALS = (
    "Each deal was played once, but they are not equally likely, so these shares and means are not the "
    "game's chances. An analysis gives those."
)
ABOUT_SECONDS = "How long a turn takes at the table, for the result's `minutes`."
GameCount = Annotated[
    Annotated[int, Field(ge=1, le=MAX_SEED), NUMBER] | Annotated[Literal["all"], TEXT],
    by_shape('a number or "all"'),
]
SecondsPerTurn = Annotated[float, Field(gt=0, le=MAX_SECONDS_PER_TURN, allow_inf_nan=False)]


class SimulationRequest(SetupRequest):
    """A setup, and how many of its games to play."""

    games: GameCount = Field(default=DEFAULT_GAMES, description=ABOUT_GAMES)
    seconds_per_turn: SecondsPerTurn = Field(default=3, description=ABOUT_SECONDS)

    def games_within(self, limit: int) -> int | Literal["all"]:
        """Give the games asked for. If none were, the default gives way to a lower limit."""
        return self.games if "games" in self.model_fields_set else min(DEFAULT_GAMES, limit)


class SimulationJob(Job):
    """What simulations and comparisons both show."""

    games: int = Field(description="How many games to play. `all` comes back as its number.")
    exhaustive: bool = Field(description=ABOUT_EXHAUSTIVE)
    caveat: str | None = sometimes("Only on a stored run through deals that are not equally likely.")
    completed: int = Field(description="How many games the result covers: those from index 0 on.")
    games_per_second: float | None = Field(description="The speed so far.")
    seconds_per_turn: float = Field(description=ABOUT_SECONDS)
    setup: FullSetup = Field(description="The setup in full.")

    @classmethod
    def show(cls, row: JobRow) -> Self:
        base, variants = row.request["setup"], row.request.get("variants", [{}])
        setups = (Setup(**{name: each.get(name, base[name]) for name in base}) for each in variants)
        is_skewed = row.request["exhaustive"] and not all(map(equally_likely, setups))
        return cls.of(
            row,
            caveat=UNEQUAL_DEALS if is_skewed else None,
            games=row.total,
            completed=row.completed,
            games_per_second=row.speed and round(row.speed, 3),
            result=row.result,
            **row.request,
        )


class Simulation(SimulationJob):
    """Many games of one setup, and what came of them."""

    result: AsStored[SimulationResult | None] = Field(
        description="The result so far, or null before any game is in."
    )
    read_as: ReadAsField = None


class Histogram(Output):
    turns: list[Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(
        description="`[length, count]` for each length of a game that ended, shortest first."
    )
