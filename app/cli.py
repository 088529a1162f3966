"""The `warroom` command. Each subcommand imports what it needs, so that the others start quickly."""

from typing import Annotated, Any

import typer

from app.commands.options import takes_setup
from warroom.setup import MAX_SEED

cli = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


@cli.callback()
def main() -> None:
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
@takes_setup
def play(
    options: dict[str, Any],
    index: Annotated[
        int, typer.Option(min=0, max=MAX_SEED, help="Which game of the setup: a simulation's at that index.")
    ] = 0,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Leave out the turns.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the game at its end, as JSON.")] = False,
) -> None:
    """Play one game to its end, and tell it turn by turn."""
    from app.commands.play import play_game

    play_game(options | {"index": index}, quiet=quiet, as_json=as_json)


@cli.command()
@takes_setup
def simulate(
    options: dict[str, Any],
    games: Annotated[
        str, typer.Option(metavar="N|all", help="How many games to play, or all for every distinct deal.")
    ] = "100000",
    seconds_per_turn: Annotated[float, typer.Option(help="How long a turn takes at the table.")] = 3,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result, as JSON.")] = False,
) -> None:
    """Play many games on every core, and sum them up. Ctrl-C gives the result so far."""
    from app.commands.simulate import simulate_games

    simulate_games(options | {"seconds_per_turn": seconds_per_turn}, games=games, as_json=as_json)
