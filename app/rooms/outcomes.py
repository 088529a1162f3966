"""A room's game is played to its end as the room is made, at the maker's cost.

So no flip ever has more than a turn or two to compute, even one that leaves the robots to finish.
"""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.games import history
from app.games.service import new_game_row
from app.games.storage import store_game
from app.games.tables import GameRow
from app.rooms.progress import Progress, SecretTurn
from app.rooms.tables import OutcomeRow, RoomRow
from app.setups.service import load_setup
from warroom.engine.jit.pausing import Pause
from warroom.game import Game
from warroom.results.base import Json


class Outcome(BaseModel):
    """The snapshots that a stored game keeps, and one before the last turn. This is a stored format."""

    snapshots: dict[int, Json]
    before_last_turn: Json

    @classmethod
    def of(cls, dealt: Game, *, pause: Pause) -> Self:
        """`dealt` stays at the deal."""
        snapshots = {0: dealt.snapshot()}
        game = Game.restore(dealt.setup, dealt.index, snapshots[0])
        snapshots |= history.advance(game, game.setup.rules.max_turns, pause=pause)
        goal = game.turn - 1
        nearest = snapshots[max(turn for turn in snapshots if turn <= goal)]
        game = history.skip_to(Game.restore(dealt.setup, dealt.index, nearest), goal, pause=pause)
        return cls(snapshots=snapshots, before_last_turn=game.snapshot())


@dataclass(frozen=True)
class EndedGame:
    """The ordinary game that a room becomes."""

    row: GameRow
    snapshots: dict[int, Json]
    names: tuple[str, ...]

    def store(self, session: Session, room_id: str) -> None:
        store_game(session.connection(), self.row, self.snapshots, names=self.names)
        session.execute(delete(OutcomeRow).where(OutcomeRow.room_id == room_id))


def finish(room: RoomRow, progress: Progress, outcome: Outcome) -> EndedGame:
    """Move `progress` to the end of the game."""
    setup = load_setup(room.setup)
    game = Game.restore(setup, 0, outcome.before_last_turn)
    progress.settle(SecretTurn.play(game))
    return EndedGame(new_game_row(game, guest=room.guest), outcome.snapshots, setup.given_names)
