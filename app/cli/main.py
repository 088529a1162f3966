"""The `warroom` command. A subcommand loads the engine or the service only once it runs."""

from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import warroom
from app.cli.checking import cases, check
from app.cli.console import refusing
from app.cli.options import takes_setup
from app.cli.play import play
from app.cli.questions import compare, find, simulate, solve
from warroom.setup.rules import ALIASES

cli = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


class _Command(TyperCommand):
    """Points someone who types a rule's value as a flag, such as --aces-low, to the rule's own flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = {flag for parameter in self.params for flag in parameter.opts}
        own = takewhile("--".__ne__, args)  # the rest belong to the program that is checked
        for flag in (argument.partition("=")[0] for argument in own if argument.startswith("--")):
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


for command in (play, simulate, compare, find, solve):
    cli.command(cls=_Command)(refusing()(takes_setup(command)))
for tester in (cases, check):
    cli.command(cls=_Command)(refusing()(takes_setup(tester, without=("file", "layout", "top"))))
