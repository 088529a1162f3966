"""Start an analysis, build its graph, and measure a setup's state space."""

from app.analyses.schemas import Analysis
from app.api.idempotency import Key
from app.context import Context
from app.errors import BadInputError, ConflictError, require_current_engine
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import read_setup
from warroom.analysis import STEPS, AnalysisPlan
from warroom.results.analyses import StateSpace
from warroom.results.base import Json
from warroom.results.graphs import StateGraph
from warroom.setup.model import Setup
from warroom.setup.requests import SetupRequest

GRAPH_LIMITS = {"states": 1_000, "transitions": 10_000, "cards": 200}
PICTURE_LIMITS = {"states": 200, "transitions": 600, "cards": 60}


def _plan(request: Json, total: int) -> AnalysisPlan:
    return AnalysisPlan(Setup(**request["setup"]), request["memory"])


def _show(row: JobRow) -> Analysis:
    return Analysis.of(row, progress=row.completed / row.total, setup=row.request["setup"], result=row.result)


ANALYSIS = JobType("analysis", "analyses", Analysis, _show, _plan)


def create_analysis(runner: Runner, asked: SetupRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    setup = read_setup(asked, settings)
    with runner.context.cores.for_request() as pause:
        AnalysisPlan(setup, settings.max_analysis_bytes).check(pause)
    request = {"setup": setup.to_json(), "memory": settings.max_analysis_bytes}
    return create_job(runner, ANALYSIS, request, total=STEPS, key=key)


def read_graph(context: Context, analysis_id: str, *, limits: dict[str, int]) -> tuple[StateGraph, Setup]:
    """Build a finished analysis's graph again. It is small, so only the result is ever stored."""
    row = find_job(context, ANALYSIS, analysis_id, with_result=True)
    if row.result is None:
        raise ConflictError(f"This analysis is {row.status}. Only one that is done has a graph.", "not_done")
    require_current_engine(row.engine_version)
    if not row.result["exact"]:
        message = "This game was too large to solve state by state, and has no graph. Take fewer cards."
        raise BadInputError(message, "graph_too_large", ("path", "id"))
    plan = _plan(row.request, row.total)
    size = row.result | {"cards": plan.setup.dealt}
    for name, limit in limits.items():
        if size[name] > limit:
            message = (
                f"This game has {size[name]:,} {name}, and the limit for this form of graph is {limit:,}."
            )
            listed = all(size[name] <= limit for name, limit in GRAPH_LIMITS.items())
            advice = "Ask for graph.json or graph.dot." if listed else "Take fewer cards."
            raise BadInputError(f"{message} {advice}", "graph_too_large", ("path", "id"))
    with context.cores.for_request() as pause:
        return plan.graph(pause), plan.setup


def measure_state_space(context: Context, asked: SetupRequest) -> StateSpace:
    settings = context.settings
    plan = AnalysisPlan(read_setup(asked, settings), settings.max_analysis_bytes)
    with context.cores.for_request() as pause:
        return plan.state_space(settings.max_games, pause)
