"""A simulation as a kind of job. Its stored request has `setup`, `seconds_per_turn` and `exhaustive`."""

import operator

from app.jobs.job_type import Chunked, JobType
from app.schemas import Json
from app.setups.schemas import FullSetup
from app.setups.service import to_engine
from app.simulations.schemas import Simulation
from warroom.series.indexed import Series
from warroom.stats.summary import summarise
from warroom.stats.tally import Tally

TURNS_IN_FIRST_CHUNK = 30_000_000


def first_chunk(series: Series) -> int:
    """By a high guess at a game's length: where chance mixes the cards, it seldom reaches their square."""
    setup = series.setup
    cards = setup.dealt
    turns = min(setup.rules.max_turns, cards**2) if setup.rules.uses_chance else setup.rules.max_turns
    return TURNS_IN_FIRST_CHUNK // (turns + cards)


def series_of(request: Json) -> Series:
    return Series(to_engine(FullSetup(**request["setup"])), request["exhaustive"])


def present(request: Json, tally: Tally, final: bool) -> Json:
    return summarise(
        tally,
        players=len(FullSetup(**request["setup"]).names),
        seconds_per_turn=request["seconds_per_turn"],
        final=final,
        exact=final and request["exhaustive"],
    )


SIMULATING = Chunked[Series, Tally](
    plan=series_of,
    first_chunk=first_chunk,
    compute=Series.tally,
    merge=operator.add,
    dump=Tally.to_json,
    load=Tally.from_json,
    present=present,
)
SIMULATION = JobType(
    name="simulation", plural="simulations", schema=Simulation, show=Simulation.show, work=SIMULATING
)
