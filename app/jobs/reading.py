"""Reads, lists, waits for and streams jobs, as JSON.

A result may be many megabytes. A large one goes out as the text that was stored, without being parsed, and
all who read a job in the same state share one copy.
"""

import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

from anyio import to_thread
from pydantic_core import to_json
from sqlalchemy import Select, Text, cast, func, select
from sqlalchemy.orm import defer, undefer
from sqlalchemy.orm.attributes import set_committed_value

from app.access.guests import guest_address, leave_queue
from app.api.pagination import Paging, read_items
from app.api.sharing import SingleFlight
from app.context import Context
from app.database import json_text
from app.errors import BusyError, NotFoundError, OverBudgetError, UnavailableError
from app.jobs.job_type import JobType
from app.jobs.run import PROGRESS
from app.jobs.runner import Runner
from app.jobs.schemas import JobStatus
from app.jobs.service import no_such_job
from app.jobs.tables import UNFINISHED, JobRow

# Between progress events, and between polls of a job that another process runs.
POLL_SECONDS = 0.25
# At a stop, a wait stays this long for its job's last checkpoint: less than the server lets requests go on.
LAST_CHECKPOINT_SECONDS = 2.0
# A job that has not changed is sent again, to show that it is alive, but no faster than this.
REPEATED_BYTES_PER_SECOND = 10**6


class State(NamedTuple):
    """The columns of a job that tell whether it has changed: while they stay the same, so does its reply."""

    id: str
    status: str
    engine_version: int
    completed: int
    seconds: float
    waiting_for: str | None

    @property
    def has_ended(self) -> bool:
        return self.status not in UNFINISHED


@dataclass(frozen=True)
class SerializedJob:
    state: State
    json: bytes


_reads = SingleFlight[SerializedJob]()
# The serialized jobs that some request is still sending.
_in_use: WeakValueDictionary[State, SerializedJob] = WeakValueDictionary()


def _state_of(context: Context, row: object) -> State:
    state = State(*(getattr(row, name) for name in State._fields))
    # A job cannot store that it is unable to store anything.
    if context.db.writes_fail and not state.has_ended:
        return state._replace(waiting_for="The database, which cannot be written to. Its disk may be full.")
    return state


def serialize_job(context: Context, job_type: JobType, row: JobRow, result_text: str | None) -> SerializedJob:
    state = _state_of(context, row)
    set_committed_value(row, "waiting_for", state.waiting_for)
    if result_text and len(result_text) >= json_text.LARGE_CHARACTERS:
        set_committed_value(row, "result", None)
        rest = job_type.show(row).model_dump_json(exclude={"result"})
        return SerializedJob(state, b'%b,"result":%b}' % (rest[:-1].encode(), result_text.encode()))
    set_committed_value(row, "result", result_text and json_text.load(result_text))
    return SerializedJob(state, job_type.show(row).model_dump_json().encode())


def list_jobs(context: Context, job_type: JobType, *, status: JobStatus | None, paging: Paging) -> bytes:
    """Give a page of the jobs of one kind, as JSON."""
    items, cursor = read_items(
        context.db,
        _rows(job_type).where(JobRow.status == status) if status else _rows(job_type),
        by=JobRow.id,
        paging=paging,
        show=lambda row: serialize_job(context, job_type, row, row.result_text).json,
        size=len,
        # One job may fill a page by itself.
        rows_at_once=2,
    )
    return b'{"items":[%b],"next":%b}' % (b",".join(items), to_json(cursor))


async def read_job(context: Context, job_type: JobType, job_id: str) -> SerializedJob:
    def read() -> SerializedJob:
        with context.cores.for_step(is_costly=guest is not None and _is_large(context, job_id)):
            with context.db.read() as session:
                row = session.scalar(_rows(job_type).where(JobRow.id == job_id))
            if row is None:
                raise no_such_job(job_type, job_id)
            return serialize_job(context, job_type, row, row.result_text)

    # A guest's read may wait or be refused, so only their own address shares it.
    guest = guest_address()
    job = await _reads.get((job_type.name, job_id, guest), lambda: to_thread.run_sync(read))
    return _in_use.setdefault(job.state, job)


def _is_large(context: Context, job_id: str) -> bool:
    lengths = (func.length(cast(column, Text)) for column in (JobRow.request, JobRow.result))
    with context.db.read() as session:
        found = session.execute(select(*lengths).where(JobRow.id == job_id)).first() or ()
    return sum(filter(None, found)) >= json_text.LARGE_CHARACTERS


async def wait_for_job(runner: Runner, job_type: JobType, job_id: str, seconds: float) -> SerializedJob:
    """The job as soon as it has ended, or as it is when the time is up or the service stops."""
    deadline = time.monotonic() + seconds
    with runner.context.notifier.subscribe(job_id) as subscriber:
        while not runner.closed and (left := deadline - time.monotonic()) > 0:
            # A job that runs here needs no polling: its end wakes the subscriber.
            if not runner.is_running(job_id, job_type):
                state = await to_thread.run_sync(read_state, runner.context, job_type, job_id)
                if state.has_ended:
                    break
            leave_queue()
            await subscriber.receive(min(left, POLL_SECONDS))
        if runner.closed and runner.is_running(job_id, job_type):
            await subscriber.receive(min(deadline - time.monotonic(), LAST_CHECKPOINT_SECONDS))
    return await read_job(runner.context, job_type, job_id)


async def stream_job(runner: Runner, job_type: JobType, job_id: str) -> AsyncGenerator[SerializedJob]:
    """Yield the job a few times a second, until it ends or is deleted, or the stream must stop."""
    sent, repeat_at = None, 0.0
    with (
        runner.context.notifier.subscribe(job_id, PROGRESS + job_id) as subscriber,
        suppress(NotFoundError, OverBudgetError),
    ):
        while not runner.closed:
            with suppress(UnavailableError, BusyError):
                state = await to_thread.run_sync(read_state, runner.context, job_type, job_id)
                job = _in_use.get(state) or await read_job(runner.context, job_type, job_id)
                if job is not sent or time.monotonic() >= repeat_at:
                    yield (sent := job)
                    repeat_at = time.monotonic() + len(job.json) / REPEATED_BYTES_PER_SECOND
                if job.state.has_ended:
                    return
            await subscriber.receive(POLL_SECONDS)


def read_state(context: Context, job_type: JobType, job_id: str) -> State:
    query = select(*(getattr(JobRow, name) for name in State._fields))
    with context.db.read() as session:
        found = session.execute(query.where(JobRow.id == job_id, JobRow.kind == job_type.name)).first()
    if found is None:
        raise no_such_job(job_type, job_id)
    return _state_of(context, found)


def _rows(job_type: JobType) -> Select[JobRow]:
    columns = defer(JobRow.checkpoint), defer(JobRow.result), undefer(JobRow.result_text)
    return select(JobRow).where(JobRow.kind == job_type.name).options(*columns)
