"""Leases decide which process runs a job. Each write names its lease, so a stale owner changes nothing."""

import secrets
from collections.abc import Collection
from typing import Any

from sqlalchemy import Text, cast, func, or_, select, update
from sqlalchemy.orm import defer

from app.access.storage import charge_bytes
from app.context import Context
from app.database.json_text import JsonText
from app.jobs.tables import UNFINISHED, JobRow
from warroom import ENGINE_VERSION
from warroom.results.base import Json

RELEASED: Json = {"lease": None, "lease_until": None, "waiting_for": None}
_RESET: Json = {
    "engine_version": ENGINE_VERSION,
    "completed": 0,
    "seconds": 0,
    "result": None,
    "checkpoint": None,
}


def new_lease(context: Context) -> Json:
    """Give the column values that mark a job as taken by this process."""
    return {"status": "running", "lease": secrets.token_hex(16), "lease_until": _expiry(context)}


def find_unclaimed(context: Context) -> list[tuple[str, str, str | None]]:
    """List the id, kind and guest of each job that nobody runs, oldest first."""
    with context.db.read() as session:
        rows = session.execute(select(JobRow.id, JobRow.kind, JobRow.guest).where(*_unclaimed(context)))
        return sorted((job_id, kind, guest) for job_id, kind, guest in rows)


def claim(context: Context, job_id: str) -> JobRow | None:
    """Take the lease of a job that nobody runs, or give None if another process was quicker."""
    with context.db.write() as session:
        query = select(JobRow).where(JobRow.id == job_id, *_unclaimed(context)).options(defer(JobRow.result))
        if (row := session.scalar(query.with_for_update(skip_locked=True))) is None:
            return None
        changes = new_lease(context) | (_RESET if row.engine_version != ENGINE_VERSION else {})
        session.execute(update(JobRow).where(JobRow.id == job_id).values(changes))
        session.refresh(row)
        return row


def renew(context: Context, jobs: Collection[JobRow]) -> set[str]:
    """Extend the leases of these jobs, and give the ids of those that this process still holds."""
    ours = update(JobRow).where(
        JobRow.id.in_(job.id for job in jobs), JobRow.lease.in_(job.lease for job in jobs)
    )
    with context.db.write() as session:
        return set(session.scalars(ours.values(lease_until=_expiry(context)).returning(JobRow.id)))


def save(context: Context, job: JobRow, changes: Json) -> bool:
    """Store changes to a job. Give False if its lease is lost: it was cancelled, deleted or taken over.

    Raises BusyError if a guest's job would grow past what guests may store.
    """
    is_ours = JobRow.id == job.id, JobRow.lease == job.lease
    texts = {name: JsonText.of(changes[name]) for name in ("result", "checkpoint") if name in changes}
    with context.db.transaction() as connection:
        growth = 0
        if job.guest and texts:
            lengths = (func.length(cast(getattr(JobRow, name), Text)) for name in texts)
            before = connection.execute(select(*lengths).where(*is_ours)).first() or ()
            growth = sum(map(len, texts.values())) - sum(filter(None, before))
        is_saved = connection.execute(update(JobRow).where(*is_ours).values(changes | texts)).rowcount > 0
        if job.guest and is_saved and growth > 0:
            charge_bytes(context.db, context.limits.stored_bytes, connection, job.guest, growth)
        return is_saved


def _expiry(context: Context) -> Any:
    return context.db.clock() + context.settings.lease_seconds


def _unclaimed(context: Context) -> tuple[Any, ...]:
    return (
        JobRow.status.in_(UNFINISHED),
        or_(JobRow.lease.is_(None), JobRow.lease_until < context.db.clock()),
        # During an upgrade, an old process leaves the new one's jobs alone.
        JobRow.engine_version <= ENGINE_VERSION,
    )
