"""Deletes guests' old records. Others' go only by WARROOM_KEEP_DAYS or WARROOM_ROOM_IDLE_DAYS."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import QueryableAttribute

from app.access.storage import GuestBytesRow
from app.context import Context
from app.database import Database, now
from app.errors import UnavailableError
from app.games.tables import GameRow
from app.jobs.tables import UNFINISHED, JobRow
from app.rooms.tables import RoomRow

log = logging.getLogger(__name__)

# Small transactions with rests between them, so that requests hardly wait.
BATCH = 100
REST_SECONDS = 0.05
MAX_SECONDS_BETWEEN_SWEEPS = 3600

Expiring = type[GameRow | JobRow | RoomRow]
_DATES: dict[Expiring, QueryableAttribute[Any]] = {
    GameRow: GameRow.created_at,
    JobRow: JobRow.finished_at,
    RoomRow: RoomRow.changed_at,
}


@contextmanager
def expiring(context: Context) -> Iterator[None]:
    stopped = threading.Event()
    threading.Thread(target=_keep_sweeping, args=(context, stopped), name="expiry", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _keep_sweeping(context: Context, stopped: threading.Event) -> None:
    settings = context.settings
    asked = [
        (sweep_guests, settings.guest_keep_days),
        (sweep, settings.keep_days),
        (sweep_rooms, settings.keep_days),
        (sweep_rooms, settings.room_idle_days),
    ]
    sweeps = [(sweep_some, days) for sweep_some, days in asked if days]
    shortest = timedelta(days=min(days for _, days in sweeps))
    while not stopped.is_set():
        try:
            with suppress(UnavailableError):
                for sweep_some, days in sweeps:
                    sweep_some(context.db, before=now() - timedelta(days=days), stopped=stopped)
        except Exception:
            log.exception("Old records could not be deleted")
        stopped.wait(min(max(1, shortest.total_seconds() / 10), MAX_SECONDS_BETWEEN_SWEEPS))


def sweep(db: Database, *, before: datetime, stopped: threading.Event) -> None:
    """Delete the games that were dealt, and the jobs that ended, before this time."""
    # Ids sort by age, so only the first few games need looking at.
    oldest = select(GameRow.id, GameRow.created_at).order_by(GameRow.id).limit(BATCH).subquery()
    old_games = select(oldest.c.id).where(oldest.c.created_at < before)
    old_jobs = select(JobRow.id).where(JobRow.status.not_in(UNFINISHED), JobRow.finished_at < before)
    games = _delete(db, GameRow, old_games, stopped)
    jobs = _delete(db, JobRow, old_jobs.limit(BATCH), stopped)
    if games or jobs:
        log.info("Expired %d games and %d jobs", games, jobs)


def sweep_rooms(db: Database, *, before: datetime, stopped: threading.Event) -> None:
    """Delete the rooms whose last flip was before this time. The stored game of an ended room stays."""
    idle = select(RoomRow.id).where(RoomRow.changed_at < before).limit(BATCH)
    if rooms := _delete(db, RoomRow, idle, stopped):
        log.info("Expired %d idle rooms", rooms)


def sweep_guests(db: Database, *, before: datetime, stopped: threading.Event) -> None:
    """Delete what guests made before this time, going by the same dates as `sweep` and `sweep_rooms`."""
    deleted = 0
    for table, date in _DATES.items():
        old = select(table.id).where(table.guest.is_not(None), date < before).limit(BATCH)
        deleted += _delete(db, table, old, stopped)
    with db.write() as session:
        session.execute(delete(GuestBytesRow).where(GuestBytesRow.day < before.date()))
    if deleted:
        log.info("Expired %d of guests' records", deleted)


def _delete(db: Database, table: Expiring, batch: Select[str], stopped: threading.Event) -> int:
    deleted = 0
    while not stopped.is_set():
        with db.read() as session:
            ids = session.scalars(batch).all()
        if not ids:
            break
        with db.write() as session:
            db.lock(session, "expiry")
            deleted += len(session.scalars(delete(table).where(table.id.in_(ids)).returning(table.id)).all())
        stopped.wait(REST_SECONDS)
    return deleted
