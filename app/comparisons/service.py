"""Start a comparison, and look into one."""

from functools import partial
from typing import Any

from app.api.charts import drawing
from app.api.idempotency import Key
from app.comparisons.schemas import Comparison
from app.context import Context
from app.errors import NotFoundError
from app.games.schemas import Game
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import check_limits
from app.simulations.service import replay
from warroom.comparison import ComparisonPlan, Tallies
from warroom.results.charts import ComparisonChart, Format, Scale
from warroom.setup.requests import ComparisonRequest

COMPARISON = JobType("comparison", "comparisons", Comparison, Comparison.show, ComparisonPlan.from_json)


def create_comparison(runner: Runner, asked: ComparisonRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    limits: dict[str, Any] = {"max_variants": settings.max_variants, "max_games": settings.max_games}
    # Between them, the variants may take long to read and their deals to count.
    with runner.context.cores.for_request() as pause:
        plan = ComparisonPlan.of(asked, **limits, check=partial(check_limits, settings=settings), pause=pause)
    return create_job(runner, COMPARISON, plan.to_json(), total=plan.games, key=key)


def _so_far(context: Context, comparison_id: str) -> tuple[ComparisonPlan, Tallies]:
    row = find_job(context, COMPARISON, comparison_id, with_checkpoint=True)
    plan = ComparisonPlan.from_json(row.request, row.total)
    return plan, plan.load(row.checkpoint)


def draw_chart(
    context: Context, comparison_id: str, name: ComparisonChart, *, scale: Scale, format: Format
) -> bytes:
    with drawing(context):
        plan, paired = _so_far(context, comparison_id)
        return plan.chart(name, paired, scale).draw(format)


def write_table(context: Context, comparison_id: str) -> str:
    with context.cores.for_step():
        plan, paired = _so_far(context, comparison_id)
        return plan.csv(paired)


def replay_game(context: Context, comparison_id: str, place: int, index: int, *, key: Key | None) -> Game:
    row = find_job(context, COMPARISON, comparison_id)
    if place >= len(variants := row.request["variants"]):
        raise NotFoundError(
            f"The variants of this comparison are numbered 0 to {len(variants) - 1}.", "not_found"
        )
    [plan] = ComparisonPlan.from_json(
        row.request | {"variants": [variants[place]]}, row.total
    ).variants.values()
    return replay(context, row, plan, index, key=key)
