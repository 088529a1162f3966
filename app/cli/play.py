"""`warroom play`: one game, printed turn by turn."""

import json
from collections.abc import Iterator
from typing import Annotated

import typer

import warroom
from app.cli.console import as_json, print_lines
from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.setup.requests import MAX_SEED


def play(
    setup: Json,
    index: Annotated[
        int | None,
        typer.Option(min=0, max=MAX_SEED, help="Which game of the setup: a simulation's at that index."),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Leave out the turns.")] = False,
    in_json: Annotated[bool, typer.Option("--json", help="Print the game at its end, as JSON.")] = False,
    turns: Annotated[
        bool, typer.Option("--turns", help="Add the deal, and each turn with its hands.")
    ] = False,
) -> None:
    """Play one game to its end, and print it turn by turn."""
    if turns and not in_json:
        raise SetupError("--turns goes with --json. Without --json, every turn is printed anyway.")
    if turns and quiet:
        raise SetupError("--turns puts the turns in, and --quiet leaves them out. Give one of the two.")
    game = warroom.Game(**setup if index is None else setup | {"index": index})
    game.setup.rules.refuse_chooser("The command line")
    print_lines(_write_json(game, turns=turns) if in_json else _write_text(game, quiet=quiet))


def _write_text(game: "warroom.Game", *, quiet: bool) -> Iterator[str]:
    from warroom.render.games import write_hands, write_setup, write_status

    yield from (write_setup(game), "", *write_hands(game), "")
    if quiet:
        game.advance()
    else:
        yield from map(str, game)
        yield ""
    yield write_status(game) + " Raise --max-turns to play on." * (game.status == "turn_limit")


def _hands(game: "warroom.Game") -> list[list[str]]:
    return [list(map(str, hand)) for hand in game.hands]


def _write_json(game: "warroom.Game", *, turns: bool) -> Iterator[str]:
    """Play the game and yield its JSON. The turns come a line at a time, so that none is held in memory."""
    yield "{"
    if turns:
        yield f'  "deal": {json.dumps(_hands(game))},'
        yield '  "turns": ['
        for turn in game:
            fields = turn.to_json() | {"hands": _hands(game)}
            yield f"    {json.dumps(fields)}{',' * (game.status == 'active')}"
        yield "  ],"
    game.advance()
    yield as_json(game.to_json() | {"setup": game.setup.to_json(), "index": game.index}).removeprefix("{\n")
