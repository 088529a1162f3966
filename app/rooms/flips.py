"""A player lays their cards for one battle."""

from contextlib import suppress

from sqlalchemy import Text, cast, func, select, update
from sqlalchemy.orm import Session

from app.access.storage import charge_bytes, size_of
from app.api.idempotency import Key, recall, write_once
from app.context import Context
from app.database import now
from app.errors import ConflictError, require_current_engine
from app.games.choices import choose, not_choosing
from app.rooms.endings import EndedGame, finish
from app.rooms.progress import Progress, SecretTurn
from app.rooms.schemas import FlipRequest, Room
from app.rooms.service import find_room, read_room, sharing_processor, store_choices
from app.rooms.tables import RoomChoiceRow, RoomRow
from app.rooms.tokens import require_seat
from app.rooms.views import show_room
from app.setups.service import load_setup
from warroom.game import Game
from warroom.results.base import Json

# Beside a choice itself.
BYTES_IN_A_ROW = 64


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
        with sharing_processor(context, row):
            progress = Progress.model_validate(row.progress)
            if asked.auto and seat in progress.robots and not progress.awaits_robots:
                return show_room(row)
            _check_awaited(progress, seat, asked)
            require_current_engine(row.engine_version)
            (progress.robots if asked.auto else progress.flipped).append(seat)
            _choose(row, progress, seat, asked)
            last_judged = _play_on(row, progress)
        ended = finish(context, row, progress, last_judged) if last_judged else None
        with sharing_processor(context, row), suppress(_OvertakenError):
            return show_room(_store(context, row, progress, ended, own_key))


def _was_done(context: Context, key: Key) -> bool:
    with context.db.read() as session:
        return recall(session, key) is not None


def _check_awaited(progress: Progress, seat: int, asked: FlipRequest) -> None:
    if asked.expected_battle not in (None, progress.battle):
        message = f"The room is at battle {progress.battle:,}, not {asked.expected_battle:,}. Read it again."
        raise ConflictError(message, "not_your_flip", ("body", "expected_battle"))
    if progress.under_way is None:
        why = "The game is over."
    elif asked.auto or seat in progress.waiting_for or progress.awaits_robots:
        return
    elif seat in progress.robots:
        why = f"Seat {seat} has been handed to a robot."
    elif seat in progress.flipped:
        why = f"Seat {seat} has already flipped for this battle."
    else:
        why = f"Seat {seat} has no cards to lay in this battle."
    raise ConflictError(why, "not_your_flip")


def _choose(row: RoomRow, progress: Progress, seat: int, asked: FlipRequest) -> None:
    """Put the seat's pot in order, if it has one that awaits that."""
    pot = progress.standing.choosing
    if progress.before_choice and pot and pot.seat == seat:
        game = Game.restore(load_setup(row.setup), 0, progress.before_choice)
        if asked.order is not None or not asked.auto:
            choose(game, asked.order)
        progress.begin_turn(game)
    elif asked.order is not None:
        raise not_choosing()


def _play_on(row: RoomRow, progress: Progress) -> SecretTurn | None:
    """Move `progress` to the next flip that is awaited. If none ever will be, give the turn last judged."""
    if (turn := progress.judge()) and turn.standing.status == "active":
        progress.begin_turn(Game.restore(load_setup(row.setup), 0, turn.snapshot))
        # Whoever shows no card as a turn opens is out for good. So if it awaits nobody, only robots are left.
        return progress.judge()
    return turn


def _store(
    context: Context, row: RoomRow, progress: Progress, ended: EndedGame | None, key: Key | None
) -> RoomRow:
    changes = {
        "version": row.version + 1,
        "changed_at": now(),
        "progress": progress.model_dump(mode="json"),
        "game_id": ended.row.id if ended else None,
    }
    receipt = {"version": row.version + 1}

    def store(session: Session) -> Json:
        unmoved = update(RoomRow).where(RoomRow.id == row.id, RoomRow.version == row.version)
        if not session.scalar(unmoved.values(changes).returning(RoomRow.id)):
            raise _OvertakenError
        store_choices(session, row.id, progress)
        if ended:
            ended.store(session, row.id)
        elif row.guest and row.changed_at.date() != now().date():
            # The flip puts off the room's expiry, so its bytes must count for longer too.
            choices = select(func.sum(func.length(cast(RoomChoiceRow.choice, Text)) + BYTES_IN_A_ROW))
            size = size_of([row.setup, row.progress])
            size += session.scalar(choices.where(RoomChoiceRow.room_id == row.id)) or 0
            charge_bytes(context.db, context.limits.stored_bytes, session.connection(), row.guest, size)
        return receipt

    # Another receipt, even an equal one, is that of a twin request which came first.
    if write_once(context, key, store, is_free=row.guest is None) is not receipt:
        raise _OvertakenError
    for name, value in changes.items():
        setattr(row, name, value)
    return row
