"""Describes a kind of job to the runner. Each feature defines one JobType, which main.py registers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from app.jobs.schemas import Job
from app.jobs.tables import JobRow
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json

Plan = TypeVar("Plan")
Part = TypeVar("Part")
Plan_contra = TypeVar("Plan_contra", contravariant=True)
Part_co = TypeVar("Part_co", covariant=True)


class JobError(Exception):
    """Fails the job with a message for its user. Any other exception is a fault of ours, and is logged."""


class Compute(Protocol[Plan_contra, Part_co]):
    def __call__(self, plan: Plan_contra, start: int, stop: int, /, *, pause: Pause) -> Part_co: ...


@dataclass(frozen=True)
class Chunked(Generic[Plan, Part]):
    """Work over the indexes below the job's total, in chunks whose parts add up. It resumes where it was.

    Chunks may run on other machines: the plan and parts are picklable, and `compute` is a top-level function.
    """

    plan: Callable[[Json], Plan]  # from the stored request
    first_chunk: Callable[[Plan], int]  # a size that is sure to be quick; later ones go by the speed
    compute: Compute[Plan, Part]
    merge: Callable[[Part, Part], Part]  # the lower indexes come first
    dump: Callable[[Part], Json]
    load: Callable[[Json], Part]
    # The result, from the request with the job's total as `games`, the whole so far, and whether it is final.
    present: Callable[[Json, Part, bool], Json]
    games_per_index: Callable[[Plan], int] = lambda plan: 1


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
    work: Chunked[Any, Any] | Single
