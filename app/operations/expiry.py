"""Deletes what is older than WARROOM_KEEP_DAYS."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from sqlalchemy import Select, delete, select

from app.context import Context
from app.database import Database, now
from app.errors import UnavailableError
from app.games.tables import GameRow
from app.jobs.tables import UNFINISHED, JobRow

log = logging.getLogger(__name__)

# Small transactions with rests between them, so that requests hardly wait.
BATCH = 100
REST_SECONDS = 0.05
MAX_SECONDS_BETWEEN_SWEEPS = 3600


@contextmanager
def expiring(context: Context) -> Iterator[None]:
    stopped = threading.Event()
    if days := context.settings.keep_days:
        arguments = context.db, timedelta(days=days), stopped
        threading.Thread(target=_keep_sweeping, args=arguments, name="expiry", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _keep_sweeping(db: Database, keep: timedelta, stopped: threading.Event) -> None:
    while not stopped.is_set():
        try:
            with suppress(UnavailableError):
                sweep(db, before=now() - keep, stopped=stopped)
        except Exception:
            log.exception("Old records could not be deleted")
        stopped.wait(min(max(1, keep.total_seconds() / 10), MAX_SECONDS_BETWEEN_SWEEPS))


def sweep(db: Database, *, before: datetime, stopped: threading.Event) -> None:
    """Games go by when they were dealt, and jobs by when they ended."""
    # Ids sort by age, so only the first few games need looking at.
    oldest = select(GameRow.id, GameRow.created_at).order_by(GameRow.id).limit(BATCH).subquery()
    old_games = select(oldest.c.id).where(oldest.c.created_at < before)
    old_jobs = select(JobRow.id).where(JobRow.status.not_in(UNFINISHED), JobRow.finished_at < before)
    games = _delete(db, GameRow, old_games, stopped)
    jobs = _delete(db, JobRow, old_jobs.limit(BATCH), stopped)
    if games or jobs:
        log.info("Expired %d games and %d jobs", games, jobs)


def _delete(db: Database, table: type[GameRow | JobRow], batch: Select[str], stopped: threading.Event) -> int:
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
