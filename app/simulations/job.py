"""A simulation as a type of job. Its stored request has `setup`, `seconds_per_turn` and `exhaustive`."""

import operator

from app.jobs.job_type import Chunked, JobType
from app.simulations.schemas import Simulation
from warroom import Setup
from warroom.batch.indexed import Series
from warroom.batch.tally import Tally
from warroom.results.base import Json


def series_of(request: Json) -> Series:
    return Series(Setup(**request["setup"]), request["exhaustive"])


def _present(request: Json, tally: Tally, final: bool) -> Json:
    return series_of(request).summarise(
        tally, games=request["games"], seconds_per_turn=request["seconds_per_turn"]
    )


SIMULATION = JobType(
    name="simulation",
    plural="simulations",
    schema=Simulation,
    show=Simulation.show,
    work=Chunked[Series, Tally](
        plan=series_of,
        first_chunk=Series.first_chunk,
        compute=Series.tally,
        merge=operator.add,
        dump=Tally.to_json,
        load=Tally.from_json,
        present=_present,
    ),
)
