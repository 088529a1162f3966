"""A player lays their cards for one battle."""

from contextlib import suppress

from sqlalchemy import update
from sqlalchemy.orm import Session

from app.access.storage import charge_bytes, size_of
from app.api.idempotency import Key, recall, write_once
from app.context import Context
from app.database import now
from app.errors import ConflictError, require_current_engine
from app.metrics import GAMES_PLAYED
from app.rooms.outcomes import EndedGame, Outcome, finish
from app.rooms.progress import Progress, SecretTurn
from app.rooms.schemas import FlipRequest, Room
from app.rooms.service import find_room, read_room, sharing_processor
from app.rooms.tables import OutcomeRow, RoomRow
from app.rooms.tokens import require_seat
from app.rooms.views import show_room
from app.setups.service import load_setup
from warroom.game import Game
from warroom.results.base import Json


class _OvertakenError(Exception):
    """Another request has changed the room since it was read."""


def flip(context: Context, room_id: str, token: str | None, asked: FlipRequest, *, key: Key | None) -> Room:
    """Lay a seat's cards for the battle that is under way.

    The flip is worked out outside any transaction, and stored only if the room has not moved meanwhile.
    """
    while True:
        row = find_room(context, room_id)
        seat = require_seat(row, token)
        # Each seat has keys of its own.
        own_key = key and key._replace(name=f"{room_id}/{seat}:{key.name}")
        if own_key and _was_done(context, own_key):
            return read_room(context, room_id)
        with sharing_processor(context, row), suppress(_OvertakenError):
            progress = Progress.model_validate(row.progress)
            if asked.auto and seat in progress.robots:
                return show_room(row)
            _check_awaited(progress, seat, asked)
            require_current_engine(row.engine_version)
            (progress.robots if asked.auto else progress.flipped).append(seat)
            return show_room(_store(context, row, progress, _play_on(context, row, progress), own_key))


def _was_done(context: Context, key: Key) -> bool:
    with context.db.read() as session:
        return recall(session, key) is not None


def _check_awaited(progress: Progress, seat: int, asked: FlipRequest) -> None:
    if asked.expected_battle not in (None, progress.battle):
        message = f"The room is at battle {progress.battle:,}, not {asked.expected_battle:,}. Read it again."
        raise ConflictError(message, "not_your_flip", ("body", "expected_battle"))
    if progress.under_way is None:
        why = "The game is over."
    elif asked.auto or seat in progress.waiting_for:
        return
    elif seat in progress.robots:
        why = f"Seat {seat} has been handed to a robot."
    elif seat in progress.flipped:
        why = f"Seat {seat} has already flipped for this battle."
    else:
        why = f"Seat {seat} has no cards to lay in this battle."
    raise ConflictError(why, "not_your_flip")


def _play_on(context: Context, row: RoomRow, progress: Progress) -> EndedGame | None:
    """Move `progress` to the next flip that is awaited, or else to the end of the game."""
    if (turn := progress.judge()) and turn.standing.status == "active":
        setup = load_setup(row.setup)
        progress.under_way = SecretTurn.play(Game.restore(setup, 0, turn.snapshot))
    # Whoever shows no card as a turn opens is out for good. So if it awaits nobody, only robots are left.
    if progress.waiting_for:
        return None
    with context.db.read() as session:
        if (stored := session.get(OutcomeRow, row.id)) is None:
            raise _OvertakenError
    return finish(row, progress, Outcome.model_validate(stored.outcome))


def _store(
    context: Context, row: RoomRow, progress: Progress, ended: EndedGame | None, key: Key | None
) -> RoomRow:
    changes = {
        "version": row.version + 1,
        "changed_at": now(),
        "progress": progress.model_dump(),
        "game_id": ended.row.id if ended else None,
    }
    receipt = {"version": row.version + 1}

    def store(session: Session) -> Json:
        unmoved = update(RoomRow).where(RoomRow.id == row.id, RoomRow.version == row.version)
        if not session.scalar(unmoved.values(changes).returning(RoomRow.id)):
            raise _OvertakenError
        if ended:
            ended.store(session, row.id)
        elif row.guest and row.changed_at.date() != now().date():
            # The flip puts off the room's expiry, so its bytes must count for longer too.
            size = size_of([row.setup, row.progress, session.get_one(OutcomeRow, row.id).outcome])
            charge_bytes(context.db, context.limits.stored_bytes, session.connection(), row.guest, size)
        return receipt

    # Another receipt, even an equal one, is that of a twin request which came first.
    if write_once(context, key, store) is not receipt:
        raise _OvertakenError
    if ended:
        GAMES_PLAYED.labels("room").inc()
    for name, value in changes.items():
        setattr(row, name, value)
    return row
