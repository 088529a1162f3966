"""Runs jobs in this process: claims those that nobody runs, and renews the leases of its own."""

import logging
import math
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from app.access.quotas import Quota, Usage
from app.context import Context
from app.errors import UnavailableError
from app.jobs import leases
from app.jobs.job_type import JobType
from app.jobs.run import Run
from app.jobs.tables import JobRow
from app.jobs.workers import Workers

log = logging.getLogger(__name__)

STOP_SECONDS = 3.0


class Runner:
    """`max_running` caps, by the name of a job type, how many of its jobs this process runs at once."""

    def __init__(
        self,
        context: Context,
        job_types: Sequence[JobType],
        workers: Workers,
        *,
        max_running: Mapping[str, int] | None = None,
    ) -> None:
        self.context = context
        self.workers = workers
        self.closed = False
        self.job_types = {job_type.name: job_type for job_type in job_types}
        self._max_running = max_running or {}
        self._runs: dict[str, tuple[Run, threading.Thread]] = {}
        self._lock = threading.Lock()
        self._wake = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._maintain_leases, name="leases", daemon=True).start()

    def close(self) -> None:
        """Checkpoint every job and put it back in the queue."""
        with self._lock:
            if self.closed:
                return
            self.closed = True
            runs = list(self._runs.values())
        self._wake.set()
        for run, _ in runs:
            run.stop(requeue=True)
        deadline = time.monotonic() + STOP_SECONDS
        for _, thread in runs:
            thread.join(max(0, deadline - time.monotonic()))
        self.workers.close()

    def skips_queue(self, job_type: JobType) -> bool:
        """Whether a new job of this type starts at once, and so can be stored already leased to us."""
        return not self.closed and job_type.name not in self._max_running

    def start_job(self, job: JobRow) -> None:
        """Run a job whose lease is ours. One that has no lease yet is claimed when its turn comes."""
        if job.lease is None:
            self._wake.set()
            return
        run = Run(job, self.job_types[job.kind], self.context, self.workers, self._chunks_per_job)
        thread = threading.Thread(target=self._work, args=(run,), name=f"job-{job.id}", daemon=True)
        with self._lock:
            if not self.closed:
                self._runs[job.id] = run, thread
                thread.start()

    def stop_job(self, job_id: str) -> None:
        """If the job runs here, stop it and wait for its checkpoint."""
        with self._lock:  # A run is listed a moment before its thread starts.
            entry = self._runs.get(job_id)
        if entry:
            run, thread = entry
            run.stop()
            thread.join(STOP_SECONDS)

    def is_running(self, job_id: str, job_type: JobType | None = None) -> bool:
        entry = self._runs.get(job_id)
        return entry is not None and job_type in (None, entry[0].job_type)

    def _chunks_per_job(self) -> int:
        """Share the slots among the jobs, with one chunk to spare so that no slot idles."""
        slots = self.workers.slots()
        return math.ceil((slots + 1) / max(1, len(self._runs))) if slots else 0

    def _work(self, run: Run) -> None:
        try:
            run.work()
        finally:
            with self._lock:
                del self._runs[run.job.id]
            self.context.notifier.publish(run.job.id)
            if run.job_type.name in self._max_running:
                self._wake.set()

    def _maintain_leases(self) -> None:
        while not self.closed:
            try:
                with suppress(UnavailableError):
                    self.context.db.check_writes()
                    self._renew()
                    self._claim()
            except Exception:
                log.exception("The leases could not be renewed")
            self._wake.wait(min(1, self.context.settings.lease_seconds / 5))
            self._wake.clear()

    def _list_runs(self) -> list[Run]:
        with self._lock:
            return [run for run, _ in self._runs.values()]

    def _renew(self) -> None:
        if runs := self._list_runs():
            ours = leases.renew(self.context, [run.job for run in runs])
            for run in runs:
                if run.job.id not in ours:
                    run.stop()

    def _claim(self) -> None:
        for job_id, job_type, guest in leases.find_unclaimed(self.context):
            if (
                self._may_run(job_type, guest)
                and not self.is_running(job_id)
                and (job := leases.claim(self.context, job_id))
            ):
                log.info("Taking up the %s %s at %d of %d", job_type, job_id, job.completed, job.total)
                self.start_job(job)

    def _may_run(self, job_type: str, guest: str | None) -> bool:
        """Whether one more job of this type may run here. Guests never use up the owner's quota."""
        limit = self._max_running.get(job_type, math.inf)
        quota = Quota("jobs running", "too_many_jobs", owner=limit, each=limit, guests=2 * limit)
        guests = [run.job.guest for run in self._list_runs() if run.job_type.name == job_type]
        usage = Usage(len(guests), len(guests) - guests.count(None), guests.count(guest))
        return not self.closed and job_type in self.job_types and quota.allows(guest, usage)
