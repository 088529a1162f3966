"""Creates, finds, cancels and deletes jobs."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, defer

from app.access.guests import guest_address
from app.access.storage import admit_record, count_records
from app.api.idempotency import Key, recall, write_once
from app.context import Context
from app.database import new_id, now
from app.errors import NotFoundError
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
        **(leases.new_lease(context) if runner.skips_queue(job_type) else {"status": "queued"}),
    )

    def store(session: Session) -> Json:
        context.db.lock(session, "jobs")
        unfinished = count_records(session, JobRow.guest, row.guest, JobRow.status.in_(UNFINISHED))
        context.limits.jobs.check(row.guest, unfinished)
        admit_record(context.db, context.limits.records, session, JobRow.guest, row.guest)
        session.add(row)
        return {"id": row.id}

    job_id = write_once(context, key, store)["id"]
    if job_id != row.id:
        return find_job(context, job_type, job_id)
    runner.start_job(row)
    return row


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
    runner.stop_job(job_id)

    def store(session: Session) -> Json:
        unfinished = update(JobRow).where(JobRow.id == job_id, JobRow.status.in_(UNFINISHED))
        session.execute(unfinished.values(status="cancelled", finished_at=now(), **leases.RELEASED))
        return {"id": job_id}

    write_once(context, key, store)
    runner.context.notifier.publish(job_id)


def delete_job(runner: Runner, job_type: JobType, job_id: str) -> None:
    with runner.context.db.write() as session:
        if not session.scalar(
            delete(JobRow).where(JobRow.id == job_id, JobRow.kind == job_type.name).returning(JobRow.id)
        ):
            raise no_such_job(job_type, job_id)
    runner.stop_job(job_id)
    runner.context.notifier.publish(job_id)


def no_such_job(job_type: JobType, job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no {job_type.name} {job_id}.", "not_found")
