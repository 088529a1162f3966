"""Start a comparison, and draw one."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.comparisons.job import COMPARISON, as_simulations
from app.comparisons.schemas import ComparisonRequest, VariantRequest
from app.context import Context
from app.errors import quoted
from app.idempotency import Key
from app.jobs.runner import Runner
from app.jobs.service import create_job, find_job
from app.jobs.tables import JobRow
from app.settings import Settings
from app.setups.schemas import FullSetup, RulesRequest, SetupRequest
from app.setups.service import resolve, resolve_rules
from app.simulations.service import count_games, stored_request, tallied
from warroom.charts.canvas import Format
from warroom.charts.simulations import comparison_chart
from warroom.errors import SetupError
from warroom.series.paired import load_sides
from warroom.stats.tally import Tally


def create_comparison(runner: Runner, asked: ComparisonRequest, *, key: Key | None) -> JobRow:
    settings = runner.context.settings
    _check_variants(asked.variants, settings)
    base = resolve(asked, settings)
    total = 0 if asked.games == "all" else count_games(asked.games, base, settings)
    variants = []
    # Between them, the variants may take long to read and their deals to count.
    with runner.context.cores.for_request() as pause:
        for place, variant in enumerate(asked.variants):
            pause()
            with _blaming(variant, place):
                setup = resolve(_lay_over(variant, asked, base), settings)
                total = _same_count(count_games(asked.games, setup, settings, pause=pause), total)
            variants.append({"name": variant.name, **setup.model_dump(exclude={"seed"})})
    request = stored_request(asked, base) | {"variants": variants}
    return create_job(runner, COMPARISON, request, total=total, key=key)


def draw_chart(context: Context, comparison_id: str, *, format: Format) -> bytes:
    row = find_job(context, COMPARISON, comparison_id, with_checkpoint=True)
    variants = as_simulations(row.request)
    sides = load_sides(row.checkpoint) if row.checkpoint else []
    tallies = [side.tally for side in sides] or [Tally()] * len(variants)
    runs = [
        (name, tallied(row, FullSetup(**alone["setup"]), tally))
        for (name, alone), tally in zip(variants.items(), tallies, strict=True)
    ]
    return comparison_chart(runs, format=format)


def _check_variants(variants: list[VariantRequest], settings: Settings) -> None:
    if len(variants) > settings.max_variants:
        message = f"There are {len(variants):,} variants, and the limit is {settings.max_variants:,}."
        raise SetupError(message, "too_many_variants", ("variants",))
    names = [variant.name for variant in variants]
    for place, name in enumerate(names):
        if name in names[:place]:
            message = f"Two variants are named {quoted(name)}. Give each a name of its own."
            raise SetupError(message, "bad_input", ("variants", place, "name"))


def _lay_over(variant: VariantRequest, asked: SetupRequest, base: FullSetup) -> SetupRequest:
    return SetupRequest(
        players=variant.players or asked.players,
        deck=variant.deck or asked.deck,
        rules=RulesRequest(**vars(resolve_rules(variant.rules, base=base.rules))),
        hands=variant.hands or asked.hands,
        seed=base.seed,
    )


def _same_count(games: int, earlier: int) -> int:
    if earlier and games != earlier:
        raise SetupError(
            f"It has {games:,} distinct deals, and the first has {earlier:,}. To compare every deal, all "
            "must have as many. Give a number of games, or simulate each alone.",
            "unequal_deals",
        )
    return games


@contextmanager
def _blaming(variant: VariantRequest, place: int) -> Iterator[None]:
    """Points an error at the variant's own field, or at the whole variant if the field is the base's."""
    try:
        yield
    except SetupError as error:
        own = error.loc and getattr(variant, str(error.loc[0]), None)
        loc = ("variants", place, *(error.loc if own else ()))
        raise SetupError(f"Variant {quoted(variant.name)}: {error}", error.code, loc) from None
