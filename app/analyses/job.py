"""An analysis as a type of job. Its stored request has `setup`, and the `memory` that it may use."""

from collections.abc import Callable

from app.analyses.schemas import Analysis
from app.jobs.job_type import JobError, JobType, Single
from app.jobs.tables import JobRow
from warroom import Setup
from warroom.analysis import STEPS, present
from warroom.engine.jit.pausing import Pause
from warroom.markov import solvers
from warroom.results.base import Json


def _solve(
    request: Json, /, *, pause: Pause, report: Callable[[int], None], threads: Callable[[], int]
) -> Json:
    setup, budget = Setup(**request["setup"]), solvers.Budget(request["memory"])
    try:
        solution = solvers.solve(
            setup, budget, pause=pause, report=lambda share: report(int(share * STEPS)), threads=threads
        )
    except solvers.TooLargeError as error:
        raise JobError(str(error)) from None
    return present(solution)


def _show(row: JobRow) -> Analysis:
    return Analysis.of(row, progress=row.completed / row.total, setup=row.request["setup"], result=row.result)


ANALYSIS = JobType(name="analysis", plural="analyses", schema=Analysis, show=_show, work=Single(_solve))
