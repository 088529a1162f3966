"""The interface to whatever computes chunks, and the local threads that do so by default."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Protocol, TypeVar

from app.access.cores import Cores
from app.access.guests import within_budget
from warroom.batch.chunks import CHUNK_SECONDS, Task

Value = TypeVar("Value")


class StoppedError(Exception):
    """Raised by `pause` once the work is no longer wanted."""


class Workers(Protocol):
    """Where chunks are computed. No method may block for long, since a cancelled job waits for it."""

    @property
    def chunk_seconds(self) -> float:
        """How long a chunk should take, for the cost of sending it to stay small."""

    def slots(self) -> int:
        """How many chunks can be computed at once, just now."""

    def waiting_for(self) -> str | None:
        """Say why no chunk can be computed, in words for the job's user, or give None."""

    def submit(self, task: Task[Value], stopped: threading.Event) -> Future[Value]:
        """Compute the picklable task. When its job stops, `stopped` is set and the future is cancelled."""

    def close(self) -> None: ...


class LocalWorkers:
    """Computes chunks on the threads of this process."""

    chunk_seconds = CHUNK_SECONDS

    def __init__(self, cores: Cores) -> None:
        self._cores = cores
        # Every chunk under way gets a thread, so that it is `cores` that decides whose turn it is.
        self._threads = ThreadPoolExecutor(max_workers=10_000, thread_name_prefix="chunk")

    def slots(self) -> int:
        return self._cores.count

    def waiting_for(self) -> None:
        return None

    def submit(self, task: Task[Value], stopped: threading.Event) -> Future[Value]:
        return self._threads.submit(copy_context().run, compute_here, self._cores, task, stopped)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def compute_here(cores: Cores, task: Task[Value], stopped: threading.Event) -> Value:
    """Run the task on this thread, taking turns with all other work. `stopped` also identifies its job."""
    with cores.hold(owner=stopped) as give_way, within_budget(give_way) as take_turns:

        def pause() -> None:
            if not stopped.is_set():
                take_turns()
            if stopped.is_set():
                raise StoppedError

        pause()
        return task(pause)
