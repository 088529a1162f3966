"""Start an analysis, spell out its graph, and size up a setup."""

from decimal import Decimal

from app.analyses.job import ANALYSIS
from app.analyses.schemas import GraphEdge, GraphNode, SeatCards, StateGraph, StateSpace
from app.api.idempotency import Key
from app.context import Context
from app.errors import BadInputError, ConflictError, require_current_engine
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import read_setup
from warroom.analysis import STEPS
from warroom.deals.every_deal import count_deals, equally_likely
from warroom.errors import SetupError
from warroom.markov import solvers
from warroom.markov.explicit.graph import Graph, state_graph
from warroom.markov.positions import count_positions
from warroom.setup.model import Setup
from warroom.setup.requests import SetupRequest

GRAPH_LIMITS = {"states": 1_000, "transitions": 10_000, "cards": 200}
PICTURE_LIMITS = {"states": 200, "transitions": 600, "cards": 60}


def create_analysis(runner: Runner, asked: SetupRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    setup = read_setup(asked, settings)
    with runner.context.cores.for_request() as pause:
        solvers.check(setup, solvers.Budget(settings.max_analysis_bytes), pause=pause)
    request = {"setup": setup.to_json(), "memory": settings.max_analysis_bytes}
    return create_job(runner, ANALYSIS, request, total=STEPS, key=key)


def read_graph(context: Context, analysis_id: str, *, limits: dict[str, int]) -> tuple[Graph, Setup]:
    """Build a finished analysis's graph again. It is small, so only the result is ever stored."""
    row = find_job(context, ANALYSIS, analysis_id, with_result=True)
    if row.result is None:
        raise ConflictError(f"This analysis is {row.status}. Only one that is done has a graph.", "not_done")
    require_current_engine(row.engine_version)
    if not row.result["exact"]:
        message = "This chain was too large to solve state by state, and has no graph. Take fewer cards."
        raise BadInputError(message, "graph_too_large", ("path", "id"))
    setup = Setup(**row.request["setup"])
    size = row.result | {"cards": setup.dealt}
    for name, limit in limits.items():
        if size[name] > limit:
            message = (
                f"This chain has {size[name]:,} {name}, and the limit for this form of graph is {limit:,}."
            )
            listed = all(size[name] <= limit for name, limit in GRAPH_LIMITS.items())
            advice = "Ask for graph.json or graph.dot." if listed else "Take fewer cards."
            raise BadInputError(f"{message} {advice}", "graph_too_large", ("path", "id"))
    with context.cores.for_request() as pause:
        return state_graph(setup, pause=pause), setup


def show_graph(graph: Graph) -> StateGraph:
    nodes = []
    for node in graph.nodes:
        seats = [
            SeatCards(seat=seat, count=holds.held, **holds._asdict())
            for seat, holds in enumerate(node.seats, 1)
        ]
        nodes.append(GraphNode(**node._asdict() | {"seats": seats}))
    return StateGraph(nodes=nodes, edges=[GraphEdge(**edge._asdict()) for edge in graph.edges])


def measure_state_space(context: Context, asked: SetupRequest) -> StateSpace:
    settings = context.settings
    setup = read_setup(asked, settings)
    with context.cores.for_request() as pause:
        positions = count_positions(setup, pause=pause)
        try:
            deals = count_deals(setup, pause=pause)
        except SetupError:
            deals = None
        can_solve = solvers.can_solve(setup, solvers.Budget(settings.max_analysis_bytes), pause=pause)
    can_list = not setup.rules.uses_chance and deals is not None and deals <= settings.max_games
    return StateSpace(
        positions=_written(positions),
        deals=_written(deals),
        can_solve=can_solve,
        can_enumerate=can_list and equally_likely(setup),
    )


def _written(count: int | None) -> str | None:
    return None if count is None else str(Decimal(count))  # str(int) refuses more than 4,300 digits
