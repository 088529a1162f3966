"""Cuts a range of indexes into chunks, keeps the workers fed, and adds up what comes back."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, NamedTuple

from app.jobs.job_type import Chunked, Compute, Part, Plan
from app.jobs.tables import JobRow
from app.jobs.workers import Workers
from app.metrics import CHUNKS, GAMES_PLAYED
from warroom.batch.threads import next_size
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json

# How many chunks per slot may be finished or under way beyond one that lags. It bounds memory.
MAX_AHEAD = 8


class Computed(NamedTuple):
    part: Any
    seconds: float


def compute_chunk(compute: Compute[Plan, Part], plan: Plan, start: int, stop: int, pause: Pause) -> Computed:
    # Processor time leaves out the waits for a turn.
    began = time.thread_time()
    part = compute(plan, start, stop, pause=pause)
    return Computed(part, time.thread_time() - began)


class Chunks(Generic[Plan, Part]):
    """Chunks finish in any order, but only the unbroken run from index 0 counts as `completed`."""

    def __init__(
        self, work: Chunked[Plan, Part], job: JobRow, workers: Workers, stopped: threading.Event
    ) -> None:
        self._work, self._job, self._workers, self._stopped = work, job, workers, stopped
        self._plan = work.plan(job.request)
        self.completed = self._next = job.completed
        self._whole = None if job.checkpoint is None else work.load(job.checkpoint)
        self._measured_size: int | None = None
        self._under_way: dict[Future[Computed], range] = {}
        self._ahead: dict[int, tuple[int, Part]] = {}

    def feed(self, at_once: int, on_done: Callable[[], None]) -> None:
        while (
            self._next < self._job.total
            and len(self._under_way) < at_once
            and len(self._under_way) + len(self._ahead) < MAX_AHEAD * at_once
        ):
            chunk = range(self._next, min(self._next + self._size(), self._job.total))
            task = partial(compute_chunk, self._work.compute, self._plan, chunk.start, chunk.stop)
            future = self._workers.submit(task, self._stopped)
            future.add_done_callback(lambda _: on_done())
            self._under_way[future] = chunk
            self._next = chunk.stop

    def collect(self) -> None:
        """Take in the chunks that have finished, and raise whatever one of them raised."""
        for future in [future for future in self._under_way if future.done()]:
            chunk = self._under_way.pop(future)
            part, seconds = future.result()
            CHUNKS.inc()
            self._measured_size = next_size(len(chunk), seconds, self._workers.chunk_seconds)
            self._ahead[chunk.start] = chunk.stop, part
        while self.completed in self._ahead:
            stop, part = self._ahead.pop(self.completed)
            self._whole = part if self._whole is None else self._work.merge(self._whole, part)
            games = (stop - self.completed) * self._work.games_per_index(self._plan)
            GAMES_PLAYED.labels(self._job.kind).inc(games)
            self.completed = stop

    def abandon(self) -> None:
        for future in self._under_way:
            future.cancel()

    def progress(self) -> Json:
        """Give the values to store in the job's row, for the chunks that count so far."""
        if self._whole is None:
            return {}
        request = self._job.request | {"games": self._job.total}
        result = self._work.present(request, self._whole, self.completed == self._job.total)
        return {"completed": self.completed, "result": result, "checkpoint": self._work.dump(self._whole)}

    def _size(self) -> int:
        if self._measured_size is None:
            return max(1, self._work.first_chunk(self._plan))
        # The last chunks shrink, so that all slots finish together.
        even_share = (self._job.total - self._next) // (self._workers.slots() + 1)
        return min(self._measured_size, max(even_share, self._measured_size // 8, 1))
