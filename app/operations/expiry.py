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
from app.jobs.tables import JobRow
from app.rooms.tables import RoomRow
from app.settings import Settings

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
    days = min(filter(None, (settings.guest_keep_days, settings.keep_days, settings.room_idle_days)))
    while not stopped.is_set():
        try:
            with suppress(UnavailableError):
                sweep(context.db, settings, at=now(), stopped=stopped)
        except Exception:
            log.exception("Old records could not be deleted")
        stopped.wait(min(max(1, timedelta(days).total_seconds() / 10), MAX_SECONDS_BETWEEN_SWEEPS))


def sweep(db: Database, settings: Settings, *, at: datetime, stopped: threading.Event) -> None:
    """Delete what has expired by this time. An unfinished job never has, and a room's game outlives it."""
    guests_before = at - timedelta(settings.guest_keep_days)
    for table, date in _DATES.items():
        expired = [select(table.id).where(table.guest.is_not(None), date < guests_before)]
        for days in filter(None, (settings.keep_days, table is RoomRow and settings.room_idle_days)):
            old = select(table.id).where(date < at - timedelta(days))
            # A game's date has no index, but ids sort by age, so only the first few need looking at.
            oldest = select(GameRow.id).order_by(GameRow.id).limit(BATCH).correlate(None)
            expired.append(old.where(GameRow.id.in_(oldest)) if table is GameRow else old)
        if deleted := sum(_delete(db, table, query.limit(BATCH), stopped) for query in expired):
            log.info("Expired %d %s", deleted, table.__tablename__)
    with db.write() as session:
        session.execute(delete(GuestBytesRow).where(GuestBytesRow.day < guests_before.date()))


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
