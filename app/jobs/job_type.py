"""Describes a kind of job to the runner. Each feature defines one JobType, which main.py registers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from app.jobs.schemas import Job
from app.jobs.tables import JobRow
from warroom.batch.chunks import Plan
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json


class JobError(Exception):
    """Fails the job with a message for its user. Any other exception is a fault of ours, and is logged."""


@dataclass(frozen=True)
class Chunked:
    """Work in chunks, which resumes where it was. `plan` reads the stored request, with the job's total."""

    plan: Callable[[Json, int], Plan[Any]]


class Solve(Protocol):
    def __call__(
        self, request: Json, /, *, pause: Pause, report: Callable[[int], None], threads: Callable[[], int]
    ) -> Json: ...


@dataclass(frozen=True)
class Single:
    """Work that is one long step in this process. If interrupted, it starts afresh.

    `solve` gives the result, and may `report` as often as it likes how much of the job's total is completed.
    It may ask `threads` how many threads, its own included, it may use for the next moment.
    """

    solve: Solve


@dataclass(frozen=True)
class JobType:
    name: str  # as stored, and as said in messages: "simulation"
    plural: str  # its routes are under /v1/<plural>
    schema: type[Job]
    show: Callable[[JobRow], Job]  # a large result bypasses it: see `serialize_job`
    work: Chunked | Single
