"""One game, told turn by turn."""

from collections.abc import Iterator

from app.commands.console import describe, load_engine, print_json, print_lines, read_request, refusing
from app.games.schemas import GameRequest
from app.games.views import show_position
from app.schemas import Json
from app.settings import read_settings
from app.setups.schemas import FullSetup
from app.setups.service import resolve, to_engine
from warroom.cards import written
from warroom.charts.wording import counted
from warroom.game import Game
from warroom.turn import Laid, Turn


def play_game(options: Json, *, quiet: bool, as_json: bool) -> None:
    with refusing():
        settings = read_settings()
        asked = read_request(GameRequest, options, settings)
        setup = resolve(asked, settings)
    load_engine()
    game = Game(to_engine(setup), asked.index)
    if as_json:
        game.advance()
        print_json(
            show_position(game, setup).model_dump() | {"setup": setup.model_dump(), "index": game.index}
        )
    else:
        print_lines(_tell_game(game, setup, quiet=quiet))


def _tell_game(game: Game, setup: FullSetup, *, quiet: bool) -> Iterator[str]:
    names = setup.names
    yield describe(setup) + (f", index {game.index}" if game.index else "")
    yield ""
    for name, hand in zip(names, game.hands, strict=True):
        yield f"{name}: {written(hand)}"
    yield ""
    if quiet:
        game.advance()
    else:
        while game.status == "active":
            yield _tell_turn(game.play_turn(), names)
        yield ""
    yield _tell_ending(game, names)


def _tell_turn(turn: Turn, names: list[str]) -> str:
    battles = (
        ", ".join(f"{names[laid.seat - 1]}: {_tell_laid(laid)}" for laid in battle) for battle in turn.battles
    )
    sentences = [
        ". War! ".join(filter(None, battles)),
        f"{names[turn.winner - 1]} takes {len(turn.taken)}" if turn.winner else "Nobody can take the pot",
        *(f"{names[seat - 1]} is out" for seat in turn.eliminated if turn.winner),
    ]
    return f"{turn.number:>4}  {'. '.join(sentences)}. ({'-'.join(map(str, turn.counts))})"


def _tell_laid(laid: Laid) -> str:
    shown = "drops out" if laid.up is None else f"{laid.up} stands" if laid.stands else str(laid.up)
    return f"[{written(laid.down)}] {shown}" if laid.down else shown


def _tell_ending(game: Game, names: list[str]) -> str:
    played = f"{counted(game.turn, 'turn')} and {counted(game.wars, 'war')}"
    if game.winner:
        return f"{names[game.winner - 1]} wins after {played}."
    if game.cycle:
        since = f"turn {game.cycle.start:,}" if game.cycle.start else "the deal"
        return (
            f"This game never ends: from {since} on, it repeats every {counted(game.cycle.length, 'turn')}."
        )
    if game.status == "draw":
        return f"A draw after {played}."
    return f"Cut off after {played}, with nothing proven. Raise --max-turns to play on."
