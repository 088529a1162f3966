"""An analysis as a kind of job. Its stored request has `setup`, and the `memory` that it may use."""

from collections.abc import Callable

from app.analyses.schemas import Analysis
from app.jobs.job_type import JobError, JobType, Single
from app.jobs.tables import JobRow
from app.schemas import Json
from app.setups.schemas import FullSetup
from app.setups.service import to_engine
from warroom import chain
from warroom.chain.flow import tidy
from warroom.compiling.pausing import Pause

# The job's total, in which its progress is counted.
STEPS = 1000


def _solve(request: Json, /, *, pause: Pause, report: Callable[[int], None]) -> Json:
    setup, budget = to_engine(FullSetup(**request["setup"])), chain.Budget(request["memory"])
    try:
        solution = chain.solve(setup, budget, pause=pause, report=lambda share: report(int(share * STEPS)))
    except chain.TooLargeError as error:
        raise JobError(str(error)) from None
    return _present(solution)


def _present(solution: chain.Solution) -> Json:
    outcomes = {"won": min(1.0, tidy(sum(solution.wins))), "draw": solution.draw, "cycle": solution.cycle}
    turns = {name: getattr(solution, name) for name in ("mean", "sd", "distribution", "tail")}
    return {
        "exact": True,
        "outcomes": {name: {"probability": chance} for name, chance in outcomes.items()},
        "wins": [{"seat": seat, "probability": chance} for seat, chance in enumerate(solution.wins, 1)],
        "turns": None if solution.mean is None else turns,
        "states": solution.states,
        "transitions": solution.transitions,
        "closed_classes": solution.closed_classes,
        "error_bound": solution.error_bound,
    }


def _show(row: JobRow) -> Analysis:
    return Analysis.of(row, progress=row.completed / row.total, setup=row.request["setup"], result=row.result)


ANALYSIS = JobType(name="analysis", plural="analyses", schema=Analysis, show=_show, work=Single(_solve))
