from typing import Annotated, Any

from fastapi import Body, Path, Response
from fastapi.concurrency import run_in_threadpool

from app.api.charts import CHART_RESPONSES, PictureFormat, ScaleQuery, chart_response
from app.api.dependencies import ContextDep, IdempotencyKey, PathId
from app.api.openapi import created, text_reply
from app.api.routing import make_router
from app.comparisons import service
from app.comparisons.service import COMPARISON
from app.games.routes import PLAYS, located
from app.games.schemas import Game, Index
from app.jobs.routes import RunnerDep, Wait, add_job_routes, answer_created, creates
from warroom.results.charts import ComparisonChart
from warroom.setup.requests import ComparisonRequest

router = make_router("/v1/comparisons", tag="Comparisons")

FIRST: dict[str, Any] = {"first": {"value": 0}}
EXAMPLES: dict[str, Any] = {
    "bedtime": {
        "summary": "Which house rule gets us to bed sooner?",
        "value": {
            "variants": [
                {"name": "as usual"},
                {"name": "five down", "rules": {"face_down": 5}},
                {"name": "32 cards", "deck": {"ranks": 8}},
                {"name": "first to three wars", "rules": {"wars_to_win": 3}},
                {"name": "most cards at turn 100", "rules": {"max_turns": 100, "at_limit": "most_cards"}},
            ]
        },
    },
    "sweep": {
        "summary": "How does the length grow with the deck?",
        "value": {"games": 10_000, "sweep": {"of": "deck.ranks", "values": {"from": 2, "to": 13}}},
    },
    "pickup": {
        "summary": "Does it matter how I pick up my cards?",
        "value": {
            "variants": [
                {"name": "at random"},
                {"name": "high card first", "rules": {"pickup": ["high_first", "random"]}},
            ]
        },
    },
}


@router.post("", **creates(COMPARISON))
async def create_comparison(
    runner: RunnerDep,
    key: IdempotencyKey,
    body: Annotated[ComparisonRequest, Body(openapi_examples=EXAMPLES)],
    wait: Wait = 0,
) -> Response:
    """Simulate each variant, on the same deals where deck and players allow, and measure how they differ."""
    row = await run_in_threadpool(service.create_comparison, runner, body, key=key)
    return await answer_created(runner, COMPARISON, row, wait=wait)


add_job_routes(router, COMPARISON)


@router.get("/{id}/charts/{name}.{format}", response_class=Response, responses=CHART_RESPONSES)
def draw_comparison_figures(
    context: ContextDep,
    comparison_id: PathId,
    name: Annotated[
        ComparisonChart, Path(description="The games still going, the mean length, or seat 1's wins.")
    ],
    format: PictureFormat,
    scale: ScaleQuery = "linear",
) -> Response:
    """A chart of the result so far. `means` and `wins` go against a swept number, or are bars by name."""
    return chart_response(
        service.draw_chart(context, comparison_id, name, scale=scale, format=format), format
    )


@router.get(
    "/{id}/table.csv", response_class=Response, responses=text_reply("text/csv", "A row for each variant.")
)
def read_comparison_table(context: ContextDep, comparison_id: PathId) -> Response:
    """Each variant's main figures so far, for a spreadsheet."""
    headers = {
        "Content-Disposition": f'attachment; filename="comparison-{comparison_id}.csv"',
        "Cache-Control": "no-cache",
    }
    return Response(service.write_table(context, comparison_id), media_type="text/csv", headers=headers)


@router.post(
    "/{id}/variants/{n}/games/{index}/replay",
    status_code=201,
    responses={201: created("The game, at the deal.")} | PLAYS,
)
def replay_variant_game(
    context: ContextDep,
    comparison_id: PathId,
    n: Annotated[
        Index, Path(description="The variant's place in `variants`, from 0.", openapi_examples=FIRST)
    ],
    index: Annotated[Index, Path(description="Which game, from 0.", openapi_examples=FIRST)],
    key: IdempotencyKey,
    response: Response,
) -> Game:
    """Deal one of a variant's games again, such as a record, to play it through."""
    return located(service.replay_game(context, comparison_id, n, index, key=key), response)
