from typing import Annotated, Self

from pydantic import Field

from app.jobs.schemas import AsStored, Job
from app.jobs.tables import JobRow
from app.setups.schemas import ReadAsField
from warroom.results.base import Output, sometimes
from warroom.results.setups import FullSetup
from warroom.results.simulations import SimulationResult
from warroom.setup.requests import ABOUT_SECONDS
from warroom.simulation import SimulationPlan

ABOUT_EXHAUSTIVE = (
    "Whether the games are every distinct deal, each once. When they are all in, the counts are exact and "
    "intervals have no width. Deals are played in dictionary order, so until then the result is no random "
    "sample, and each interval is the bounds that the whole is certain to lie within."
)
UNEQUAL_DEALS = (
    "Each deal was played once, but they are not equally likely, so these shares and means are not the "
    "game's chances. An analysis gives those."
)


class SimulationJob(Job):
    """What simulations and comparisons both show."""

    games: int = Field(description="How many games to play. `all` comes back as its number.")
    exhaustive: bool = Field(description=ABOUT_EXHAUSTIVE)
    listed: bool = Field(
        description="Whether the games are the `deals` that were given, which are `exhaustive`."
    )
    caveat: str | None = sometimes("Only on a stored run through deals that are not equally likely.")
    completed: int = Field(description="How many games the result covers: those from index 0 on.")
    games_per_second: float | None = Field(description="The speed so far.")
    seconds_per_turn: float = Field(description=ABOUT_SECONDS)
    setup: FullSetup = Field(description="The setup in full.")

    @classmethod
    def show(cls, row: JobRow) -> Self:
        base, variants = row.request["setup"], row.request.get("variants", [{}])
        setups = ({name: each.get(name, base[name]) for name in base} for each in variants)
        plans = (SimulationPlan.from_json(row.request | {"setup": setup}, row.total) for setup in setups)
        is_skewed = (
            row.request["exhaustive"] and "deals" not in row.request and any(plan.is_skewed for plan in plans)
        )
        return cls.of(
            row,
            caveat=UNEQUAL_DEALS if is_skewed else None,
            listed="deals" in row.request,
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
