"""The engine's games and turns, as the API shows them."""

from app.games.schemas import Game, Position, Turn
from app.games.tables import GameRow
from app.setups.schemas import FullSetup
from warroom import game as engine
from warroom.turn import Turn as EngineTurn


def show_position(game: engine.Game, setup: FullSetup | None = None) -> Position:
    return Position(**game.to_json())


def show_game(row: GameRow, at: engine.Game | None = None) -> Game:
    """As it is stored, or `at` another turn."""
    setup = FullSetup(**row.setup)
    return Game(
        id=row.id,
        **(vars(show_position(at, setup)) if at else row.position),
        setup=setup,
        index=row.index,
        engine_version=row.engine_version,
        created_at=row.created_at,
    )


def show_turn(turn: EngineTurn) -> Turn:
    return Turn(**turn.to_json())
