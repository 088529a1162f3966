"""Sharing a turn's work among threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from warroom.engine.jit.pausing import Pause, never_pause

Task = Callable[[Pause], None]
MOST_THREADS = 16


@dataclass(frozen=True)
class Threads:
    """The caller's thread, which alone pauses, and a pool to help it. `count` is how many may work now."""

    count: Callable[[], int]
    pause: Pause
    pool: ThreadPoolExecutor

    def run(self, tasks: Sequence[Task]) -> None:
        waiting = deque(tasks)

        def work(pause: Pause) -> None:
            while task := _take(waiting):
                task(pause)

        helping = [self.pool.submit(work, never_pause) for _ in range(min(self.count(), len(tasks)) - 1)]
        try:
            work(self.pause)
        finally:
            waiting.clear()
            wait(helping)
        for helped in helping:
            helped.result()


def _take(waiting: deque[Task]) -> Task | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


@contextmanager
def using_threads(count: Callable[[], int], pause: Pause) -> Iterator[Threads]:
    """Start a pool. BLAS keeps to one thread meanwhile: the products are too small for it to gain by more."""
    with _ONE_BLAS_THREAD.held(), ThreadPoolExecutor(MOST_THREADS - 1, "solver") as pool:
        yield Threads(count, pause, pool)


class _BlasLimit:
    """The limit is the whole process's, so the first solver to start sets it and the last to end lifts it."""

    def __init__(self) -> None:
        self._lock, self._holders, self._limit = threading.Lock(), 0, ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


_ONE_BLAS_THREAD = _BlasLimit()
