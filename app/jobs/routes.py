"""The routes that jobs of all types share. A feature adds its own POST, which ends in `answer_created`."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.api.dependencies import ContextDep, IdempotencyKey, PagingQuery, PathId
from app.api.openapi import created, problems
from app.errors import BusyError, NotFoundError
from app.jobs import service
from app.jobs.job_type import JobType
from app.jobs.runner import Runner
from app.jobs.schemas import Job, JobStatus
from app.jobs.tables import JobRow
from app.paging import Page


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
    runner: Runner, job_type: JobType, row: JobRow, *, wait: float, response: Response
) -> Job:
    if wait:
        row = await service.wait_for_job(runner, job_type, row.id, wait)
    response.status_code = 200 if wait and row.has_ended else 202
    response.headers["Location"] = f"/v1/{job_type.plural}/{row.id}"
    return job_type.show(row)


def add_job_routes(router: APIRouter, job_type: JobType) -> None:
    """`router` has the prefix /v1/<plural>."""
    page: Any = Page

    @router.get("", name=f"list_{job_type.plural}", response_model=page[job_type.schema])
    def list_jobs(
        context: ContextDep,
        paging: PagingQuery,
        status: Annotated[JobStatus | None, Query(description="Only those with this status.")] = None,
    ) -> Any:
        """The stored jobs of this kind, newest first."""
        return vars(service.list_jobs(context, job_type, status=status, paging=paging))

    @router.get("/{id}", name=f"read_{job_type.name}", response_model=job_type.schema)
    async def read_job(runner: RunnerDep, job_id: PathId, wait: Wait = 0) -> Job:
        """The job and its result so far. With `wait`, it answers as soon as the job has ended."""
        return job_type.show(await service.wait_for_job(runner, job_type, job_id, wait))

    @router.delete("/{id}", name=f"delete_{job_type.name}", status_code=204)
    def delete_job(runner: RunnerDep, job_id: PathId) -> None:
        """Stop the job if it runs, and delete it for good."""
        service.delete_job(runner, job_type, job_id)

    @router.post("/{id}/cancel", name=f"cancel_{job_type.name}", response_model=job_type.schema)
    def cancel_job(runner: RunnerDep, job_id: PathId, key: IdempotencyKey) -> Job:
        """Stop the job and keep its result so far. One that has ended stays as it is."""
        return job_type.show(service.cancel_job(runner, job_type, job_id, key=key))

    # Once a stream has begun, it is too late for a 404.
    def must_exist(context: ContextDep, job_id: PathId) -> None:
        service.find_job(context, job_type, job_id)

    @router.get(
        "/{id}/events",
        name=f"follow_{job_type.name}",
        response_class=EventSourceResponse,
        dependencies=[Depends(must_exist)],
    )
    async def follow_job(runner: RunnerDep, job_id: PathId) -> AsyncIterator[ServerSentEvent]:
        """Server-sent events: `progress` a few times a second, then one `end`. The data of each is the job.

        The stream closes with no `end` if the job is deleted or the service stops.
        """
        async for row in service.follow_job(runner, job_type, job_id):
            yield ServerSentEvent(event="end" if row.has_ended else "progress", data=job_type.show(row))
