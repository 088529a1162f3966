"""The engine's games and turns, as the API shows them."""

from app.games.schemas import Game, Turn
from app.games.tables import GameRow
from warroom.engine.turn import Turn as EngineTurn
from warroom.results.base import Json


def show_game(row: GameRow, position: Json | None = None) -> Game:
    """Give a game as the API shows it: in its stored position, or in the one given."""
    own = {name: getattr(row, name) for name in ("id", "setup", "index", "engine_version", "created_at")}
    return Game(**own, **position or row.position)


def show_turn(turn: EngineTurn) -> Turn:
    return Turn(**turn.to_json())
