"""Runs one job, from when this process takes its lease until the job ends or is stopped."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from app.access.guests import Guest, current_guest
from app.context import Context
from app.database import now
from app.errors import BusyError, OverBudgetError, UnavailableError, in_seconds
from app.jobs import compiler, leases
from app.jobs.job_type import JobType, Solver
from app.jobs.tables import JobRow
from app.jobs.workers import StoppedError, Workers, compute_here
from app.metrics import CHUNKS, GAMES_PLAYED
from warroom.batch.chunks import Chunks, Plan, Task
from warroom.errors import SetupError
from warroom.results.base import Json

log = logging.getLogger(__name__)

# With a job's id, the topic of those who stream its progress.
PROGRESS = "progress/"
CHECKPOINT_SECONDS = 1.0
# While somebody streams the job's events, or when what it waits for has changed.
URGENT_CHECKPOINT_SECONDS = 0.25
# Checkpoints that grow costly are spaced out, to take no more of the time than this.
MAX_CHECKPOINT_SHARE = 0.05
TICK_SECONDS = 0.1
# For each running chunk, this many may wait behind a slow one. It bounds memory.
MAX_PENDING = 8


class Run:
    def __init__(
        self, job: JobRow, job_type: JobType, context: Context, workers: Workers, slots: Callable[[], int]
    ) -> None:
        """`slots` says how many of its chunks may be computed at once, just now."""
        self.job, self.job_type = job, job_type
        self._context, self._workers, self._slots = context, workers, slots
        self._stopped = threading.Event()
        self._wake = threading.Event()
        self._requeue = False
        self._began = self._saved_at = time.monotonic()
        self._save_cost = 0.0
        self._saved: tuple[int, str | None] = (job.completed, None)
        allowed = context.settings.guest_seconds
        self._guest = Guest(job.guest, allowed, job.guest_seconds or 0) if job.guest else None

    def stop(self, *, requeue: bool = False) -> None:
        """Make it checkpoint and end soon. With `requeue`, any process may take the job at once."""
        self._requeue |= requeue
        self._stopped.set()
        self._wake.set()

    def work(self) -> None:
        current_guest.set(self._guest)
        try:
            plan = self.job_type.plan(self.job.request, self.job.total)
            if isinstance(plan, Solver) or self._guest:
                self._wait_for_compiler()
            self._finish(self._solve(plan) if isinstance(plan, Solver) else self._run_chunks(plan))
        except (SetupError, BusyError) as error:  # a chain that outgrew its estimate, or a full quota
            self._finish(_ended("failed", error=str(error)))
        except Exception:
            log.exception("The %s %s failed", self.job_type.name, self.job.id)
            self._finish(_ended("failed", error="The service failed. Its log has the cause."))
        finally:
            self._stopped.set()

    def _wait_for_compiler(self) -> None:
        """Wait rather than compile, during which this thread would miss a cancel and a guest would pay."""
        while compiler.is_compiling() and not self._stopped.is_set():
            self._checkpoint(self.job.completed, compiler.WAITING_FOR, dict)
            self._wait(is_blocked=True)

    def _finish(self, changes: Json) -> None:
        if self._requeue and "status" not in changes:
            changes |= leases.RELEASED | {"status": "queued"}
        # Retry until the database is back, or the result would be lost.
        while not self._save(changes):
            if self._stopped.wait(CHECKPOINT_SECONDS):
                return
        log.info("Leaving the %s %s: %s", self.job_type.name, self.job.id, changes.get("status", "stopped"))

    def _run_chunks(self, plan: Plan[Any]) -> Json:
        """Chunks finish in any order, but only the unbroken run from index 0 counts as `completed`."""
        job, workers = self.job, self._workers
        completed, whole = job.completed, None if job.checkpoint is None else plan.load(job.checkpoint)
        indexes = range(completed, job.total)
        chunks = Chunks(plan.compute, self._submit, indexes, plan.first_chunk())

        def progress() -> Json:
            if whole is None:
                return {}
            return {"completed": completed, "result": plan.summary(whole), "checkpoint": plan.dump(whole)}

        try:
            with suppress(StoppedError):
                while not chunks.is_done and not self._stopped.is_set():
                    at_once, waiting_for = self._slots(), workers.waiting_for()
                    if completed == indexes.start and compiler.is_compiling():  # the first chunks compile
                        waiting_for = waiting_for or compiler.WAITING_FOR
                    chunks.feed(at_once, max_pending=MAX_PENDING * at_once)
                    self._checkpoint(completed, waiting_for, progress)
                    self._wait(is_blocked=waiting_for is not None)
                    for chunk, part in chunks.collect(workers.chunk_seconds):
                        completed, whole = chunk.stop, part if whole is None else plan.merge(whole, part)
                        CHUNKS.inc()
                        GAMES_PLAYED.labels(job.kind).inc(len(chunk) * len(plan.sequences))
        except OverBudgetError:
            return progress() | self._out_of_time()
        finally:
            chunks.cancel()
        return progress() | (_ended("done") if completed == job.total else {})

    def _submit(self, task: Task[Any]) -> Future[Any]:
        future = self._workers.submit(task, self._stopped)
        future.add_done_callback(lambda _: self._wake.set())
        return future

    def _wait(self, *, is_blocked: bool) -> None:
        since = time.monotonic()
        self._wake.wait(TICK_SECONDS)
        self._wake.clear()
        if is_blocked:  # An outage says nothing about the job's speed.
            self._began += time.monotonic() - since

    def _solve(self, plan: Solver) -> Json:
        def report(completed: int) -> None:
            self._checkpoint(completed, None, lambda: {"completed": min(completed, self.job.total)})

        def threads() -> int:
            # A guest's time is counted on this thread alone.
            return 1 if current_guest.get() else 1 + self._context.cores.idle

        self.job.seconds = 0
        try:
            result = compute_here(
                self._context.cores, lambda pause: plan.solve(pause, report, threads), self._stopped
            )
        except StoppedError:
            return {}
        except OverBudgetError:
            return self._out_of_time()
        return _ended("done", completed=self.job.total, result=result)

    def _out_of_time(self) -> Json:
        allowed = in_seconds(self._context.settings.guest_seconds)
        why = f"A guest's job is stopped after {allowed} of computing."
        return _ended("cancelled", error=f"{why} Ask for less, or use the API key.")

    def _checkpoint(self, completed: int, waiting_for: str | None, progress: Callable[[], Json]) -> None:
        """Save the progress, if it has changed and it is time."""
        is_streamed = self._context.notifier.has_subscribers(PROGRESS + self.job.id)
        is_urgent = waiting_for != self._saved[1] or is_streamed
        interval = URGENT_CHECKPOINT_SECONDS if is_urgent else CHECKPOINT_SECONDS
        due = self._saved_at + max(interval, self._save_cost / MAX_CHECKPOINT_SHARE)
        if (completed, waiting_for) == self._saved or time.monotonic() < due:
            return
        began = time.thread_time()
        if self._save(progress() | {"waiting_for": waiting_for}):
            self._saved = completed, waiting_for
        self._saved_at, self._save_cost = time.monotonic(), time.thread_time() - began

    def _save(self, changes: Json) -> bool:
        """Store changes to the job, and give False if the database cannot be reached."""
        seconds = self.job.seconds + time.monotonic() - self._began
        if self._guest:
            changes = changes | {"guest_seconds": self._guest.used_seconds}
        try:
            if not leases.save(self._context, self.job, changes | {"seconds": seconds}):
                self._stopped.set()
        except UnavailableError:
            return False
        return True


def _ended(status: str, **columns: Any) -> Json:
    return leases.RELEASED | {"status": status, "finished_at": now(), **columns}
