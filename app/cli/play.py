"""`warroom play`: one game, told turn by turn."""

import json
from collections.abc import Iterator

from app.cli.console import as_json, print_lines, read_setup, refusing
from warroom import Game, SetupError
from warroom.render.games import write_hands, write_setup, write_status
from warroom.results.base import Json


def play_game(flags: Json, *, index: int, quiet: bool, in_json: bool, turns: bool) -> None:
    with refusing():
        if turns and not in_json:
            raise SetupError("--turns goes with --json. Without --json, every turn is told anyway.")
        if turns and quiet:
            raise SetupError("--turns puts the turns in, and --quiet leaves them out. Give one of the two.")
        setup = read_setup(flags)
    game = Game(setup, index)
    print_lines(_write_json(game, turns=turns) if in_json else _tell(game, quiet=quiet))


def _tell(game: Game, *, quiet: bool) -> Iterator[str]:
    yield from (write_setup(game), "", *write_hands(game), "")
    if quiet:
        game.advance()
    else:
        yield from map(str, game)
        yield ""
    yield write_status(game) + " Raise --max-turns to play on." * (game.status == "turn_limit")


def _write_json(game: Game, *, turns: bool) -> Iterator[str]:
    """Play the game and yield its JSON. The turns come a line at a time, so that none is held in memory."""
    yield "{"
    if turns:
        yield f'  "deal": {json.dumps([list(map(str, hand)) for hand in game.hands])},'
        yield '  "turns": ['
        for turn in game:
            yield f"    {json.dumps(turn.to_json())}{',' * (game.status == 'active')}"
        yield "  ],"
    game.advance()
    yield as_json(game.to_json() | {"setup": game.setup.to_json(), "index": game.index}).removeprefix("{\n")
