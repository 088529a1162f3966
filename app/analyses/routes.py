from typing import Annotated, Any

from fastapi import Body, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.analyses import service
from app.analyses.service import ANALYSIS
from app.api.dependencies import ContextDep, IdempotencyKey, PathId
from app.api.openapi import problems, text_reply
from app.api.routing import make_router
from app.errors import BusyError, ConflictError
from app.jobs.routes import RunnerDep, Wait, add_job_routes, answer_created, creates
from app.setups.uploads import DealOptions, takes_deal_file, with_deal_file
from warroom.render.graphs.drawing import to_dot, to_svg
from warroom.results.analyses import StateSpace
from warroom.results.graphs import StateGraph
from warroom.setup.requests import SetupRequest

router = make_router("/v1/analyses", tag="Analyses")
state_space_router = make_router("/v1/state-space", tag="Analyses")

EXAMPLES: dict[str, Any] = {
    "four": {"summary": "Four cards: small enough to draw", "value": {"deck": {"ranks": 4, "suits": 1}}},
    "hands": {"summary": "How long will this game go on?", "value": {"hands": ["K 5", "2 9 3"]}},
    "full": {
        "summary": "The 52 cards, which take a few minutes",
        "value": {"rules": {"pickup": "shuffle_in"}},
    },
    "endless": {
        "summary": "How many games of five cards never end?",
        "value": {"deck": {"ranks": 5, "suits": 1}, "rules": "art-of-war"},
    },
}
CLASSIC: dict[str, Any] = {"classic": {"summary": "The 52 cards", "value": {"rules": "classic"}}}
DOT, SVG = "text/vnd.graphviz", "image/svg+xml"
NO_GRAPH = problems(ConflictError, BusyError)


@router.post("", **creates(ANALYSIS), openapi_extra=takes_deal_file(DealOptions))
async def create_analysis(
    request: Request,
    runner: RunnerDep,
    key: IdempotencyKey,
    body: Annotated[SetupRequest, Body(openapi_examples=EXAMPLES)],
    wait: Wait = 0,
) -> Response:
    """Solve the game's Markov chain, from all deals or from the hands given.

    The full deck can be solved for two players under `shuffle_in`, and small decks under any pickup. A chain
    that is too large is refused at once, with `chain_too_large`.
    """
    asked, read_as = await with_deal_file(request, body, DealOptions)
    row = await run_in_threadpool(service.create_analysis, runner, asked, key=key)
    return await answer_created(runner, ANALYSIS, row, wait=wait, read_as=read_as)


add_job_routes(router, ANALYSIS)


@router.get("/{id}/graph.json", responses=NO_GRAPH)
def read_graph(context: ContextDep, analysis_id: PathId) -> StateGraph:
    """Every state and transition of a finished analysis, for up to 1,000 states."""
    graph, _ = service.read_graph(context, analysis_id, limits=service.GRAPH_LIMITS)
    return graph


@router.get("/{id}/graph.dot", response_class=Response, responses=text_reply(DOT, "The graph.") | NO_GRAPH)
def read_graph_as_dot(context: ContextDep, analysis_id: PathId) -> Response:
    """The same graph in Graphviz's language."""
    graph, _ = service.read_graph(context, analysis_id, limits=service.GRAPH_LIMITS)
    return Response(to_dot(graph), media_type=DOT)


@router.get("/{id}/graph.svg", response_class=Response, responses=text_reply(SVG, "The graph.") | NO_GRAPH)
def draw_graph(context: ContextDep, analysis_id: PathId) -> Response:
    """The graph as a picture, for up to 200 states. The starts, ends and cycles stand out."""
    graph, setup = service.read_graph(context, analysis_id, limits=service.PICTURE_LIMITS)
    with context.cores.for_step():
        return Response(to_svg(graph, setup), media_type=SVG)


@state_space_router.post("", responses=problems(BusyError))
def measure_state_space(
    context: ContextDep, body: Annotated[SetupRequest, Body(openapi_examples=CLASSIC | EXAMPLES)]
) -> StateSpace:
    """How many positions and deals a setup has, and whether it can be solved."""
    return service.measure_state_space(context, body)
