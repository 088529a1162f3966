"""The `warroom` command. Each subcommand imports what it needs, so that the others start quickly."""

from typing import Annotated

import typer

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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

    try:
        server.serve(host=host, port=port)
    except server.StartError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
