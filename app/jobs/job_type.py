"""Describes a kind of job to the runner. Each feature defines one JobType, which main.py registers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from app.jobs.schemas import Job
from app.jobs.tables import JobRow
from warroom.batch.chunks import Plan
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json


@runtime_checkable
class Solver(Protocol):
    """Work that is one long step in this process. If interrupted, it starts afresh."""

    def solve(self, pause: Pause, report: Callable[[int], None], threads: Callable[[], int]) -> Json:
        """Give the result. `report` takes how much is completed, and `threads` says how many may work now."""


@dataclass(frozen=True)
class JobType:
    name: str  # as stored, and as said in messages: "simulation"
    plural: str  # its routes are under /v1/<plural>
    schema: type[Job]
    show: Callable[[JobRow], Job]  # a large result bypasses it: see `serialize_job`
    # Reads the stored request, with the job's total. A `Plan` runs in chunks, and resumes where it was.
    plan: Callable[[Json, int], Plan[Any] | Solver]
