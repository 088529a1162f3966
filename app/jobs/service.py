"""The life of a job, as its user sees it."""

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, defer

from app.access.guest_records import admit_guest_record, count_guests
from app.access.guests import guest_address, is_within_share
from app.api.idempotency import Key, recall, write_once
from app.context import Context
from app.database import new_id, now
from app.errors import BusyError, NotFoundError
from app.jobs import leases
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.tables import UNFINISHED, JobRow
from warroom import ENGINE_VERSION
from warroom.results.base import Json


def create_job(runner: Runner, job_type: JobType, request: Json, *, total: int, key: Key | None) -> JobRow:
    """Store a job and start it. `request` is stored as it is, so it must be complete, seed and all."""
    context = runner.context
    row = JobRow(
        id=new_id(),
        kind=job_type.name,
        engine_version=ENGINE_VERSION,
        created_at=now(),
        guest=guest_address(),
        total=total,
        completed=0,
        seconds=0,
        request=request,
        **(leases.new_lease(context) if runner.starts_at_once(job_type) else {"status": "queued"}),
    )

    def store(session: Session) -> Json:
        context.db.lock(session, "jobs")
        unfinished = session.execute(select(func.count()).where(JobRow.status.in_(UNFINISHED))).scalar_one()
        if unfinished >= context.settings.max_jobs:
            message = f"{unfinished:,} jobs are queued or running, which is the limit. Wait, or cancel one."
            raise BusyError(message, "too_many_jobs")
        if row.guest:
            _admit_guest_job(context, session, row.guest)
        session.add(row)
        return {"id": row.id}

    job_id = write_once(context.db, key, store)["id"]
    if job_id != row.id:
        return find_job(context, job_type, job_id)
    runner.take(row)
    return row


def _admit_guest_job(context: Context, session: Session, address: str) -> None:
    by_guests, by_address = count_guests(session, JobRow.guest, address, JobRow.status.in_(UNFINISHED))
    if not is_within_share(context.settings.max_jobs, by_guests=by_guests, by_address=by_address):
        raise BusyError(
            f"Guests have {by_guests:,} jobs queued or running, {by_address:,} of them from your address, "
            "and may have no more. Wait, or cancel one.",
            "too_many_jobs",
        )
    admit_guest_record(context, session, JobRow.guest, address)


def find_job(
    context: Context,
    job_type: JobType,
    job_id: str,
    *,
    with_checkpoint: bool = False,
    with_result: bool = False,
) -> JobRow:
    """Read a job's row. Its checkpoint and its result may be large, so they are read only if asked for."""
    query = select(JobRow).where(JobRow.id == job_id, JobRow.kind == job_type.name)
    if not with_checkpoint:
        query = query.options(defer(JobRow.checkpoint, raiseload=True))
    if not with_result:
        query = query.options(defer(JobRow.result, raiseload=True))
    with context.db.read() as session:
        row = session.scalar(query)
    if row is None:
        raise no_such_job(job_type, job_id)
    return row


def cancel_job(runner: Runner, job_type: JobType, job_id: str, *, key: Key | None) -> None:
    """Stop a job, and keep its result so far.

    A job that has ended stays as it is. One that another process runs keeps its latest checkpoint.
    """
    context = runner.context
    # Whatever would refuse the request does so before the job is touched.
    find_job(context, job_type, job_id)
    with context.db.read() as session:
        recall(session, key)
    runner.halt(job_id)

    def store(session: Session) -> Json:
        unfinished = update(JobRow).where(JobRow.id == job_id, JobRow.status.in_(UNFINISHED))
        session.execute(unfinished.values(status="cancelled", finished_at=now(), **leases.RELEASED))
        return {"id": job_id}

    write_once(context.db, key, store)
    runner.listeners.wake(job_id)


def delete_job(runner: Runner, job_type: JobType, job_id: str) -> None:
    with runner.context.db.write() as session:
        if not session.scalar(
            delete(JobRow).where(JobRow.id == job_id, JobRow.kind == job_type.name).returning(JobRow.id)
        ):
            raise no_such_job(job_type, job_id)
    runner.halt(job_id)
    runner.listeners.wake(job_id)


def no_such_job(job_type: JobType, job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no {job_type.name} {job_id}.", "not_found")
