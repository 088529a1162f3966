"""`warroom simulate`, `compare` and `find`: many games, on every core."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import typer

import warroom
from app.cli.console import (
    INTERRUPTED,
    as_json,
    nest,
    print_lines,
    read_flags,
    refusing,
)
from app.cli.variants import read_sweep, read_variant
from app.settings import read_settings
from app.simulations.exports.schemas import Format
from warroom import Comparison, Simulation
from warroom.batch.indexed import Series, count_games, count_listed
from warroom.batch.overview import to_csv
from warroom.batch.search import Search
from warroom.batch.variants import read_variants
from warroom.comparison import play_variants
from warroom.render.progress import progress_bar
from warroom.results.base import Json
from warroom.setup.options import number_from_text
from warroom.setup.requests import MAX_SEED, ComparisonRequest, SimulationRequest

Result = TypeVar("Result", Simulation, Comparison)


def simulate_games(flags: Json, *, games: str | None, seconds_per_turn: float, in_json: bool) -> None:
    with refusing():
        settings, request = (
            read_settings(),
            read_flags(SimulationRequest, flags, **_how_many(games, seconds_per_turn)),
        )
        setup, asked, pace = warroom.Setup(**request.setup_fields()), request.games, request.seconds_per_turn
        total = count_games(asked, setup, MAX_SEED)
    job = {"games": total, "setup": setup.to_json(), "seconds_per_turn": pace, "exhaustive": asked == "all"}
    run = partial(warroom.simulate, setup, games=asked, seconds_per_turn=pace, threads=settings.threads)
    _run(run, lambda result: result.completed, job, None if in_json else repr)


def compare_variants(
    flags: Json,
    *,
    variants: list[str],
    sweep: str | None,
    games: str | None,
    seconds_per_turn: float,
    in_json: bool,
    in_csv: bool,
) -> None:
    with refusing():
        if in_json and in_csv:
            raise warroom.SetupError("Give --json or --csv, not both.")
        if bool(variants) == bool(sweep):
            raise warroom.SetupError("Give --variant once for each variant, or else --sweep.")
        listed = [read_variant(text, nest(flags).get("deck")) for text in variants] or None
        own = {"variants": listed, "sweep": read_sweep(sweep) if sweep else None}
        request = read_flags(ComparisonRequest, flags, **own, **_how_many(games, seconds_per_turn))
        settings, checked = read_settings(), read_variants(request)
        asked, pace = request.games, request.seconds_per_turn
    job = {
        "games": checked.games,
        "setup": checked.base.to_json(),
        "seconds_per_turn": pace,
        "exhaustive": asked == "all",
    }
    run = partial(play_variants, checked, seconds_per_turn=pace, threads=settings.threads)
    tell = (lambda result: to_csv(result.overview()).replace("\r\n", "\n").rstrip()) if in_csv else repr
    _run(run, lambda result: result.variants[0].result.completed, job, None if in_json else tell)


def find_games(flags: Json, *, games: str | None, format: Format, **search_flags: Any) -> None:
    from app.simulations.exports.writers import open_writer
    from warroom.batch.arrow import find_batches, schema_of

    with refusing():
        settings, search = read_settings(), Search.of(**search_flags)
        request = read_flags(SimulationRequest, flags, **_how_many(games))
        setup, asked = warroom.Setup(**request.setup_fields()), request.games
        indexes = search.narrow(range(count_listed(asked, setup, MAX_SEED)))
        if format == "parquet" and sys.stdout.isatty():
            raise warroom.SetupError("Parquet is not text. Send it to a file, with > games.parquet.")
    if "seed" not in flags and asked != "all":
        typer.echo(f"These are the games of --seed {setup.seed}.", err=True)
    writer, series = open_writer(format, schema_of(search.columns)), Series(setup, asked == "all")
    typer.echo(writer.begin(), nl=False)
    # A bar would be mixed up with rows that go to the terminal as they are found.
    with progress_bar(len(indexes), "games", False if sys.stdout.isatty() else None) as show:
        for batch in find_batches(series, indexes, search, threads=settings.threads, show=show):
            typer.echo(writer.write(batch), nl=False)
    typer.echo(writer.end(), nl=False)


def _how_many(games: str | None, seconds_per_turn: float | None = None) -> Json:
    return {"games": games and number_from_text(games), "seconds_per_turn": seconds_per_turn}


def _run(
    run: Callable[[], Result], count: Callable[[Result], int], job: Json, tell: Callable[[Result], str] | None
) -> None:
    """Print the result, or after Ctrl-C the result so far: in words or, with no `tell`, as the API's job."""
    result: Result | None
    try:
        result = run()
    except warroom.Interrupted as interrupted:
        result = interrupted.result
    completed = count(result) if result else 0
    if completed < job["games"]:
        typer.echo(f"Interrupted after {completed:,} of {job['games']:,} games.", err=True)
    if tell is None:
        print_lines([as_json(job | {"completed": completed, "result": result and result.to_json()})])
    elif result:
        print_lines([tell(result)])
    if completed < job["games"]:
        raise typer.Exit(INTERRUPTED)
