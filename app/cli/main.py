"""The `warroom` command. Each subcommand imports what it needs, so that the others start quickly."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

import warroom
from app.cli.options import takes_setup
from warroom.setup.requests import MAX_SEED
from warroom.setup.rules import ALIASES

cli = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


Games = Annotated[
    str | None,
    typer.Option(
        metavar="N|all",
        help="How many games to play, or all for every distinct deal. The default is 100,000.",
    ),
]
SecondsPerTurn = Annotated[float, typer.Option(help="How long a turn takes at the table.")]
ResultAsJson = Annotated[bool, typer.Option("--json", help="Print the whole result, as JSON.")]


class _Command(TyperCommand):
    """Points someone who types a rule's value as a flag, such as --aces-low, to the rule's own flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = {flag for parameter in self.params for flag in parameter.opts}
        for flag in (argument.partition("=")[0] for argument in args if argument.startswith("--")):
            if flag not in flags and (option := ALIASES.get(flag[2:].replace("-", "_"))):
                ctx.fail(f"No such option: {flag}. Did you mean --{option.replace('_', '-')}?")
        return super().parse_args(ctx, args)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"warroom {warroom.__version__} (engine {warroom.ENGINE_VERSION})")
        raise typer.Exit


@cli.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """The card game War: play it, simulate it, solve it."""


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Migrate the database and serve the API. Settings come from WARROOM_* in the environment."""
    from app import server
    from app.settings import StartError

    try:
        server.serve(host=host, port=port)
    except StartError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@cli.command()
def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the service's SQLite database, which may be in use."""
    from app.database.backup import back_up
    from app.settings import StartError, read_settings

    try:
        typer.echo(f"Backed up {back_up(read_settings().database_url, file)} to {file}.")
    except StartError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@cli.command(cls=_Command)
@takes_setup
def play(
    options: dict[str, Any],
    index: Annotated[
        int, typer.Option(min=0, max=MAX_SEED, help="Which game of the setup: a simulation's at that index.")
    ] = 0,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Leave out the turns.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the game at its end, as JSON.")] = False,
    turns: Annotated[bool, typer.Option("--turns", help="Put the deal and every turn in the JSON.")] = False,
) -> None:
    """Play one game to its end, and tell it turn by turn."""
    from app.cli.play import play_game

    play_game(options, index=index, quiet=quiet, in_json=as_json, turns=turns)


@cli.command(cls=_Command)
@takes_setup
def simulate(
    options: dict[str, Any],
    games: Games = None,
    seconds_per_turn: SecondsPerTurn = 3,
    as_json: ResultAsJson = False,
) -> None:
    """Play many games on every core, and sum them up. Ctrl-C gives the result so far."""
    from app.cli.simulate import simulate_games

    simulate_games(options, games=games, seconds_per_turn=seconds_per_turn, in_json=as_json)


@cli.command(cls=_Command)
@takes_setup
def compare(
    options: dict[str, Any],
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
    seconds_per_turn: SecondsPerTurn = 3,
    as_json: ResultAsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each variant, as CSV.")] = False,
) -> None:
    """Simulate variants of a setup, and measure each against the first."""
    from app.cli.simulate import compare_variants

    compare_variants(
        options,
        variants=variant or [],
        sweep=sweep,
        games=games,
        seconds_per_turn=seconds_per_turn,
        in_json=as_json,
        in_csv=as_csv,
    )


@cli.command(cls=_Command)
@takes_setup
def find(
    options: dict[str, Any],
    games: Games = None,
    where: Annotated[str | None, typer.Option(help='Conditions, such as "deepest_war>=3,winner=2".')] = None,
    sort: Annotated[str | None, typer.Option(help="A column, such as -turns for the longest first.")] = None,
    columns: Annotated[str | None, typer.Option(help="The columns, such as index,turns,deal.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most rows.")] = None,
    format: Annotated[Literal["csv", "ndjson", "parquet"], typer.Option(help="The kind of file.")] = "csv",
) -> None:
    """Print a row for each game, or for those that you are looking for."""
    from app.cli.simulate import find_games

    find_games(options, games=games, format=format, where=where, sort=sort, columns=columns, limit=limit)


@cli.command(cls=_Command)
@takes_setup
def solve(options: dict[str, Any], as_json: ResultAsJson = False) -> None:
    """Work out who wins and how long the game lasts from its Markov chain, with no sampling."""
    from app.cli.solve import solve_setup

    solve_setup(options, in_json=as_json)
