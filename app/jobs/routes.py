"""The routes that jobs of all types share. A feature adds its own POST, which ends in `answer_created`."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, nullcontext, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from app.api.dependencies import ContextDep, IdempotencyKey, PagingQuery, PathId
from app.api.openapi import EVENTS, created, problems
from app.api.pagination import Page
from app.errors import BusyError, NotFoundError, OverBudgetError
from app.jobs import reading, service
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.schemas import JobStatus
from app.jobs.tables import JobRow
from app.setups.schemas import ReadAs

JSON = "application/json"


async def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


RunnerDep = Annotated[Runner, Depends(_runner)]
Wait = Annotated[
    float,
    Query(
        ge=0,
        le=300,
        allow_inf_nan=False,
        description="Wait up to this many seconds for the job to end. Set the client's timeout above it.",
    ),
]


def creates(job_type: JobType) -> dict[str, Any]:
    """The arguments of the decorator of the POST that creates a job."""
    ended = created(f"The {job_type.name} ended within `wait`.") | {"model": job_type.schema}
    under_way = created(f"The {job_type.name} is under way.")
    # The job may be deleted during the wait, or before a retry.
    responses = {200: ended, 202: under_way} | problems(BusyError, NotFoundError)
    return {"status_code": 202, "response_model": job_type.schema, "responses": responses}


async def answer_created(
    runner: Runner, job_type: JobType, row: JobRow, *, wait: float, read_as: ReadAs | None = None
) -> Response:
    # A retry finds a job that may have a result by now.
    job, is_new = None, not (row.completed or row.has_ended)
    if wait or not is_new:
        # A guest who may not read a large result just now must still learn the new job's id.
        with suppress(BusyError, OverBudgetError) if is_new else nullcontext():
            job = await reading.wait_for_job(runner, job_type, row.id, wait)
    job = job or await run_in_threadpool(reading.serialize_job, runner.context, job_type, row, None)
    status = 200 if wait and job.state.has_ended else 202
    json = job.json
    if read_as:
        json = b'%b,"read_as":%b}' % (json[:-1], read_as.model_dump_json().encode())
    return Response(json, status, {"Location": f"/v1/{job_type.plural}/{row.id}"}, JSON)


def add_job_routes(router: APIRouter, job_type: JobType) -> None:
    """Add the routes that every kind of job has, to a router whose prefix is /v1/<plural>."""
    page: Any = Page

    @router.get("", name=f"list_{job_type.plural}", response_model=page[job_type.schema])
    def list_jobs(
        context: ContextDep,
        paging: PagingQuery,
        status: Annotated[JobStatus | None, Query(description="Only those with this status.")] = None,
    ) -> Response:
        """The stored jobs of this kind, newest first."""
        return Response(reading.list_jobs(context, job_type, status=status, paging=paging), media_type=JSON)

    @router.get("/{id}", name=f"read_{job_type.name}", response_model=job_type.schema)
    async def read_job(runner: RunnerDep, job_id: PathId, wait: Wait = 0) -> Response:
        """The job and its result so far. With `wait`, it answers as soon as the job has ended."""
        return Response((await reading.wait_for_job(runner, job_type, job_id, wait)).json, media_type=JSON)

    @router.delete("/{id}", name=f"delete_{job_type.name}", status_code=204)
    def delete_job(runner: RunnerDep, job_id: PathId) -> None:
        """Stop the job if it runs, and delete it for good."""
        service.delete_job(runner, job_type, job_id)

    @router.post("/{id}/cancel", name=f"cancel_{job_type.name}", response_model=job_type.schema)
    async def cancel_job(runner: RunnerDep, job_id: PathId, key: IdempotencyKey) -> Response:
        """Stop the job and keep its result so far. One that has ended stays as it is."""
        await run_in_threadpool(service.cancel_job, runner, job_type, job_id, key=key)
        return Response((await reading.read_job(runner.context, job_type, job_id)).json, media_type=JSON)

    @router.get("/{id}/events", name=f"follow_{job_type.name}", response_class=Response, responses=EVENTS)
    def follow_job(runner: RunnerDep, job_id: PathId) -> Response:
        """Server-sent events: `progress` a few times a second, then one `end`. The data of each is the job.

        The stream closes with no `end` if the job is deleted or the service stops.
        """
        # Once a stream has begun, it is too late for a 404.
        reading.read_state(runner.context, job_type, job_id)
        # The second header keeps nginx from holding events back.
        headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        return EventSourceResponse(_events(reading.stream_job(runner, job_type, job_id)), headers=headers)


async def _events(jobs: AsyncGenerator[reading.SerializedJob]) -> AsyncIterator[bytes]:
    """Write jobs as server-sent events. The JSON goes by itself, so that a large job is not copied."""
    async with aclosing(jobs):
        async for job in jobs:
            yield b"event: %b\ndata: " % (b"end" if job.state.has_ended else b"progress")
            yield job.json
            yield b"\n\n"
