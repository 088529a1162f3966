"""The routes for monitoring: /healthz and /metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal, get_args

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from pydantic import Field
from sqlalchemy import func, select, text

from app.api.dependencies import ContextDep
from app.api.routing import make_router
from app.errors import UnavailableError
from app.jobs.routes import RunnerDep
from app.jobs.runner import Runner
from app.jobs.schemas import JobStatus
from app.jobs.tables import JobRow
from warroom import ENGINE_VERSION
from warroom.results.base import Output

router = make_router("", tag="Service")


class Health(Output):
    status: Literal["ok"] = Field(default="ok", description="Anything else is a 503.")
    engine_version: int = Field(
        default=ENGINE_VERSION, description="The version of the engine that runs here."
    )


@router.get("/healthz")
def check_health(context: ContextDep) -> Health:
    """Answers 200 if the service is up and can read its database."""
    with context.db.read() as session:
        session.execute(text("SELECT version_num FROM alembic_version")).all()
    return Health()


@router.get("/metrics", response_class=PlainTextResponse, response_description="The metrics.")
def read_metrics(runner: RunnerDep) -> Response:
    """Requests, latency, games played and jobs by status, in Prometheus's text format."""
    return Response(generate_latest(_Scrape(runner)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Scrape:
    """The process's counters, and the gauges that are read only when Prometheus asks."""

    runner: Runner

    def collect(self) -> Iterator[Metric]:
        yield from REGISTRY.collect()
        slots = self.runner.workers.slots()
        yield GaugeMetricFamily("warroom_worker_threads", "Threads that can compute chunks.", slots)
        # Metrics matter most during an outage, so the others are still given.
        try:
            yield self._jobs()
            is_up = self.runner.context.db.check_writes()
        except UnavailableError:
            is_up = False
        yield GaugeMetricFamily("warroom_database_up", "Whether the database can be read and written.", is_up)

    def _jobs(self) -> Metric:
        query = select(JobRow.status, JobRow.kind, func.count()).group_by(JobRow.status, JobRow.kind)
        with self.runner.context.db.read() as session:
            counts = {(kind, status): count for status, kind, count in session.execute(query)}
        jobs = GaugeMetricFamily("warroom_jobs", "Jobs in the database.", labels=["kind", "status"])
        for labels in product(self.runner.job_types, get_args(JobStatus)):
            jobs.add_metric(labels, counts.get(labels, 0))
        return jobs
