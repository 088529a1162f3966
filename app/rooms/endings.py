"""The end of a room's game: robots play what is left, and it is stored among the other games."""

from dataclasses import dataclass

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.context import Context
from app.errors import HungUpError, OverBudgetError
from app.games import history
from app.games.service import new_game_row
from app.games.storage import add_choices, store_game
from app.games.tables import GameRow
from app.metrics import GAMES_PLAYED
from app.rooms.progress import Progress, SecretTurn
from app.rooms.tables import RoomChoiceRow, RoomRow
from app.setups.service import load_setup
from warroom.engine.jit.pausing import Pause
from warroom.game import Game
from warroom.results.base import Json


@dataclass(frozen=True)
class EndedGame:
    """The ordinary game that a room becomes."""

    row: GameRow
    snapshots: dict[int, Json]
    names: tuple[str, ...]

    def store(self, session: Session, room_id: str) -> None:
        """Store the game, and move the room's choices to it."""
        store_game(session.connection(), self.row, self.snapshots, names=self.names)
        moved = delete(RoomChoiceRow).where(RoomChoiceRow.room_id == room_id)
        choices = session.execute(moved.returning(RoomChoiceRow.turn, RoomChoiceRow.choice)).tuples()
        add_choices(session.connection(), self.row.id, dict(choices.all()))
        GAMES_PLAYED.labels("room").inc()


def finish(context: Context, room: RoomRow, progress: Progress, judged: SecretTurn) -> EndedGame | None:
    """Move `progress` from the turn last judged to the end of the game.

    If the caller hangs up or uses up a guest's processor time, the robots stop where they are, and this
    gives None. The next flip has them go on, so no room is stuck.
    """
    game = Game.restore(load_setup(room.setup), 0, judged.snapshot)
    snapshots = {0: game.at_deal().snapshot()}
    if game.status == "active":
        try:
            with context.cores.for_request() as pause:
                snapshots |= _play_out(game, pause)
        except (OverBudgetError, HungUpError):
            if not room.tokens:  # nobody could ever flip
                raise
            if game.can_play:  # a turn that is played by itself is sure to leave its trace
                game.advance(1)
        progress.settle(SecretTurn.last_of(game))
        progress.choices |= game.choices
    if game.status == "active":
        progress.begin_turn(game)
        return None
    return EndedGame(new_game_row(game, guest=room.guest), snapshots, game.setup.given_names)


def _play_out(game: Game, pause: Pause) -> dict[int, Json]:
    snapshots: dict[int, Json] = {}
    while game.status == "active":
        if game.choosing:
            game.hand_over()
        snapshots |= history.advance(game, game.setup.rules.max_turns, pause=pause)
    return snapshots
