"""Start a comparison, and look into one."""

from functools import partial

from app.api.charts import drawing
from app.api.idempotency import Key
from app.comparisons.job import COMPARISON, played_variants, sequence_of_variant
from app.context import Context
from app.errors import NotFoundError
from app.games.schemas import Game
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.setups.service import check_limits
from app.simulations.service import replay, stored_request
from warroom.batch.paired import PairedTally, load_paired
from warroom.batch.played import PlayedGames
from warroom.batch.variants import read_variants
from warroom.render.charts.canvas import Format
from warroom.render.charts.comparisons import ComparisonChart, draw_comparison
from warroom.render.table import table_row, to_csv
from warroom.results.comparisons import FullSweep
from warroom.results.setups import Variant
from warroom.setup.requests import ComparisonRequest


def create_comparison(runner: Runner, asked: ComparisonRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    # Between them, the variants may take long to read and their deals to count.
    with runner.context.cores.for_request() as pause:
        base, setups, sweep, total, _ = read_variants(
            asked,
            max_variants=settings.max_variants,
            max_games=settings.max_games,
            check=partial(check_limits, settings=settings),
            pause=pause,
        )
    variants = [Variant(**setup.to_json(), name=name).to_json() for name, setup in setups.items()]
    request = stored_request(asked, base) | {"variants": variants, "sweep": sweep and sweep.to_json()}
    return create_job(runner, COMPARISON, request, total=total, key=key)


def draw_chart(context: Context, comparison_id: str, name: ComparisonChart, *, format: Format) -> bytes:
    with drawing(context):
        row = find_job(context, COMPARISON, comparison_id, with_checkpoint=True)
        sweep = row.request.get("sweep")
        return draw_comparison(name, _variants(row), FullSweep(**sweep) if sweep else None, format=format)


def write_table(context: Context, comparison_id: str) -> str:
    with context.cores.for_step():
        row = find_job(context, COMPARISON, comparison_id, with_checkpoint=True)
        return to_csv([table_row(*variant) for variant in _variants(row)])


def _variants(row: JobRow) -> list[tuple[str, PlayedGames]]:
    names = [variant["name"] for variant in row.request["variants"]]
    paired = load_paired(row.checkpoint) if row.checkpoint else [PairedTally()] * len(names)
    return list(zip(names, played_variants(row.request, paired, row.total), strict=True))


def replay_game(context: Context, comparison_id: str, place: int, index: int, *, key: Key | None) -> Game:
    row = find_job(context, COMPARISON, comparison_id)
    if place >= len(variants := row.request["variants"]):
        raise NotFoundError(
            f"The variants of this comparison are numbered 0 to {len(variants) - 1}.", "not_found"
        )
    return replay(context, row, sequence_of_variant(row.request, variants[place]), index, key=key)
