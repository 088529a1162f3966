from typing import Annotated, Any

from fastapi import Body, Path, Response
from fastapi.concurrency import run_in_threadpool

from app.api.charts import CHART_RESPONSES, chart_response
from app.api.dependencies import ContextDep, IdempotencyKey, PathId
from app.api.routing import make_router
from app.comparisons import service
from app.comparisons.job import COMPARISON
from app.comparisons.schemas import ComparisonRequest
from app.jobs.routes import RunnerDep, Wait, add_job_routes, answer_created, creates
from warroom.charts.canvas import Format

router = make_router("/v1/comparisons", tag="Comparisons")

EXAMPLES: dict[str, Any] = {
    "bedtime": {
        "summary": "Which house rule gets us to bed sooner?",
        "value": {
            "variants": [
                {"name": "as usual"},
                {"name": "five down", "rules": {"face_down": 5}},
                {"name": "32 cards", "deck": {"ranks": 8}},
            ]
        },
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
    """Simulate each variant, on the same deals where deck and players allow, and tell how they differ."""
    row = await run_in_threadpool(service.create_comparison, runner, body, key=key)
    return await answer_created(runner, COMPARISON, row, wait=wait)


add_job_routes(router, COMPARISON)


@router.get("/{id}/charts/survival.{format}", response_class=Response, responses=CHART_RESPONSES)
def draw_comparison_chart(
    context: ContextDep,
    comparison_id: PathId,
    format: Annotated[Format, Path(description="The kind of picture.")],
) -> Response:
    """The share of games still going after each turn, with a curve for each variant."""
    return chart_response(lambda: service.draw_chart(context, comparison_id, format=format), format)
