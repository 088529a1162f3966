"""A simulation as a type of job. Its stored request has `setup`, `seconds_per_turn` and `exhaustive`."""

import operator

from app.jobs.job_type import Chunked, JobType
from app.simulations.schemas import Simulation
from warroom import Setup
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import summarise
from warroom.batch.tally import Tally
from warroom.results.base import Json


def sequence_of(request: Json) -> GameSequence:
    return GameSequence(Setup(**request["setup"]), request["exhaustive"])


def _present(request: Json, tally: Tally, final: bool) -> Json:
    return summarise(sequence_of(request).played(tally, request["games"]), request["seconds_per_turn"])


SIMULATION = JobType(
    name="simulation",
    plural="simulations",
    schema=Simulation,
    show=Simulation.show,
    work=Chunked[GameSequence, Tally](
        plan=sequence_of,
        first_chunk=GameSequence.first_chunk,
        compute=GameSequence.tally,
        merge=operator.add,
        dump=Tally.to_json,
        load=Tally.from_json,
        present=_present,
    ),
)
