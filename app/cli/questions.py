"""`warroom simulate`, `compare`, `find` and `solve`: the commands that ask about many games of a setup."""

import sys
from collections.abc import Callable
from typing import Annotated, Any, BinaryIO, TypeVar

import typer

import warroom
from app.cli.console import as_json, print_lines
from app.cli.variants import read_sweep, read_variant
from warroom.arguments import MAX_LIST_BYTES, read_deals, read_request
from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.results.simulations import FileFormat
from warroom.setup.options import number_from_text
from warroom.setup.requests import MAX_SEED, SimulationRequest

Result = TypeVar("Result")

INTERRUPTED = 130

Games = Annotated[
    Any,
    typer.Option(
        metavar="N|all",
        parser=lambda text: number_from_text(str(text)),
        help="How many games to play, or all for every distinct deal. The default is 100,000.",
    ),
]
Deals = Annotated[
    typer.FileBinaryRead | None,
    typer.Option(help="A file of deals to play: one on each line, or with blank lines between them."),
]
SecondsPerTurn = Annotated[float, typer.Option(help="How long a turn takes at the table.")]
Threads = Annotated[
    int | None, typer.Option(envvar="WARROOM_THREADS", help="The default is one for each core.")
]
InJson = Annotated[bool, typer.Option("--json", help="Print the whole result, as JSON.")]


def simulate(
    setup: Json,
    games: Games = None,
    deals: Deals = None,
    seconds_per_turn: SecondsPerTurn = 3,
    threads: Threads = None,
    in_json: InJson = False,
) -> None:
    """Play many games on every core, and sum them up. Ctrl-C gives the result so far."""
    result = _so_far(
        warroom.simulate,
        setup,
        games=games,
        deals=_read(deals),
        seconds_per_turn=seconds_per_turn,
        threads=threads,
    )
    _finish(result, _as_job(result, result) if in_json else repr(result))


def compare(
    setup: Json,
    variant: Annotated[
        list[str] | None,
        typer.Option(
            help='A name and what differs, such as "theirs: preset=bicycle ranks=8", or JSON. Repeat it.'
        ),
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(help="One setting and its values, such as face_down=0,1,3 or ranks=2..52:2.")
    ] = None,
    games: Games = None,
    deals: Deals = None,
    seconds_per_turn: SecondsPerTurn = 3,
    threads: Threads = None,
    in_json: InJson = False,
    in_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each variant, as CSV.")] = False,
) -> None:
    """Simulate variants of a setup, and measure each against the first."""
    from warroom.render.table import to_csv

    if in_json and in_csv:
        raise SetupError("Give --json or --csv, not both.")
    if bool(variant) == bool(sweep):
        raise SetupError("Give --variant once for each variant, or else --sweep.")
    setup["variants"] = [read_variant(text, setup.get("deck")) for text in variant or ()] or None
    setup["sweep"] = read_sweep(sweep) if sweep else None
    result = _so_far(
        warroom.compare,
        setup,
        games=games,
        deals=_read(deals),
        seconds_per_turn=seconds_per_turn,
        threads=threads,
    )
    first = result.variants[0].result
    if in_csv:
        _finish(first, to_csv(result.overview()).replace("\r\n", "\n").rstrip())
    else:
        _finish(first, _as_job(first, result) if in_json else repr(result))


def _read(deals: BinaryIO | None) -> bytes | None:
    return deals.read(MAX_LIST_BYTES + 1) if deals else None


def _so_far(run: Callable[..., Result], setup: Json, **arguments: Any) -> Result:
    """Give the result or, after Ctrl-C, the result so far."""
    try:
        return run(**setup, **arguments)
    except warroom.Interrupted as interrupted:
        result: Result | None = interrupted.result
    if result is None:
        typer.echo("Interrupted before any game was in.", err=True)
        raise typer.Exit(INTERRUPTED)
    return result


def _as_job(games: "warroom.Simulation", result: "warroom.Simulation | warroom.Comparison") -> str:
    """Write a result as the API shows its job."""
    job = {name: getattr(games, name) for name in ("games", "seconds_per_turn", "exhaustive", "completed")}
    return as_json(job | {"setup": result.setup.to_json(), "result": result.to_json()})


def _finish(games: "warroom.Simulation", text: str) -> None:
    print_lines([text])
    if not games.final:
        typer.echo(f"Interrupted after {games.completed:,} of {games.games:,} games.", err=True)
        raise typer.Exit(INTERRUPTED)


def find(
    setup: Json,
    games: Games = None,
    deals: Deals = None,
    where: Annotated[str | None, typer.Option(help='Conditions, such as "deepest_war>=3,winner=2".')] = None,
    sort: Annotated[str | None, typer.Option(help="A column, such as -turns for the longest first.")] = None,
    columns: Annotated[str | None, typer.Option(help="The columns, such as index,turns,deal.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most rows.")] = None,
    format: Annotated[FileFormat, typer.Option(help="The kind of file.")] = "csv",
    threads: Threads = None,
) -> None:
    """Print a row for each game, or for those that you are looking for."""
    from warroom.batch.arrow import find_batches, schema_of
    from warroom.batch.search import Search
    from warroom.batch.sequence import GameSequence, count_listed
    from warroom.batch.writers import open_writer
    from warroom.deals.listed import with_deals
    from warroom.render.progress import progress_bar
    from warroom.simulation import thread_count

    search, threads = Search.of(where, sort, columns, limit), thread_count(threads)
    asked = read_request(SimulationRequest, None, setup | {"games": games})
    asked, listed = with_deals(asked, read_deals(_read(deals)))
    sequence = GameSequence.of(asked, warroom.Setup(**asked.setup_fields()), listed)
    indexes = search.narrow(range(count_listed(asked.games, sequence.setup, MAX_SEED)))
    if format == "parquet" and sys.stdout.isatty():
        raise SetupError("Parquet is not text. Send it to a file, with > games.parquet.")
    if asked.seed is None and (sequence.setup.rules.uses_chance or not sequence.exhaustive):
        typer.echo(f"These are the games of --seed {sequence.setup.seed}.", err=True)
    writer = open_writer(format, schema_of(search.columns, sequence.setup))
    typer.echo(writer.begin(), nl=False)
    # A bar would be mixed up with rows that go to the terminal as they are found.
    with progress_bar(len(indexes), "games", False if sys.stdout.isatty() else None) as show:
        for batch in find_batches(sequence, indexes, search, threads=threads, show=show):
            typer.echo(writer.write(batch), nl=False)
    typer.echo(writer.end(), nl=False)


def solve(
    setup: Json,
    memory: Annotated[int, typer.Option(help="The most bytes that the analysis may take.")] = 2**31,
    threads: Threads = None,
    in_json: InJson = False,
) -> None:
    """Analyse a game: work out who wins and how long it lasts, with no sampling."""
    result = warroom.solve(memory=memory, threads=threads, **setup)
    job = {"setup": result.setup.to_json(), "result": result.to_json()}
    print_lines([as_json(job) if in_json else repr(result)])
