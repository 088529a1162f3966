"""Schedules a range of indexes in chunks. The library, the service's jobs and its exports all use this."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sized
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, Protocol, TypeVar

from warroom.engine.jit.interpreting import FEW_GAMES, compiled_only
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.results.base import Json

Part = TypeVar("Part")
Part_co = TypeVar("Part_co", covariant=True)
Task = Callable[[Pause], Part]

CHUNK_SECONDS = 0.2
# A few quick games prove little about the next, so a chunk is at most this many times the one measured.
MAX_GROWTH = 8


class Compute(Protocol[Part_co]):
    def __call__(self, start: int, stop: int, /, *, pause: Pause) -> Part_co: ...


class Plan(Protocol[Part]):
    """Work over the indexes below `games`, whose parts add up. It can be stopped, stored and resumed.

    Chunks may run on other machines, so a plan and its parts can be pickled.
    """

    @property
    def games(self) -> int: ...

    @property
    def sequences(self) -> Sized:
        """One for each game that is played at an index."""

    def first_chunk(self) -> int:
        """Give a size that is sure to be quick. Later chunks go by the speed."""

    def compute(self, start: int, stop: int, /, *, pause: Pause) -> Part: ...

    def merge(self, earlier: Part, later: Part, /) -> Part: ...

    def dump(self, whole: Part, /) -> Json:
        """Write a checkpoint. This is a stored format."""

    def load(self, checkpoint: Json | None, /) -> Part:
        """Read a checkpoint. With None, no game is in."""

    def summary(self, whole: Part, /) -> Json:
        """Give the API's `result`."""


def timed(compute: Compute[Part], chunk: range, pause: Pause) -> tuple[Part, float]:
    """Compute a chunk, and measure it in processor time, which leaves out any wait for a core."""
    began = time.thread_time()
    return compute(chunk.start, chunk.stop, pause=pause), time.thread_time() - began


@dataclass
class Chunks(Generic[Part]):
    """Submits the indexes that are `left` in chunks, and hands their parts back in order.

    Only the first chunks have the given `size`. Later ones are sized by the speed measured.
    """

    compute: Compute[Part]
    submit: Callable[[Task[tuple[Part, float]]], Future[tuple[Part, float]]]
    left: range
    size: int
    max_size: int = sys.maxsize
    _pending: deque[tuple[range, Future[tuple[Part, float]]]] = field(default_factory=deque, init=False)

    @property
    def is_done(self) -> bool:
        return not self.left and not self._pending

    @property
    def running(self) -> list[Future[tuple[Part, float]]]:
        return [future for _, future in self._pending if not future.done()]

    @property
    def oldest(self) -> Future[tuple[Part, float]]:
        """The chunk that `collect` needs next."""
        return self._pending[0][1]

    def feed(self, at_once: int, *, max_pending: int) -> None:
        """Submit chunks until `at_once` are running. `max_pending` also counts those not yet collected."""
        for _ in range(min(at_once - len(self.running), max_pending - len(self._pending))):
            # The last chunks shrink, so that all threads finish together.
            even_share = max(len(self.left) // at_once, self.size // 8)
            if chunk := self.left[: max(1, min(self.size, even_share, self.max_size))]:
                self._pending.append((chunk, self.submit(partial(timed, self.compute, chunk))))
                self.left = self.left[len(chunk) :]

    def collect(self, chunk_seconds: float = CHUNK_SECONDS) -> Iterator[tuple[range, Part]]:
        """Yield each chunk and its part, up to the first that is unfinished. A chunk's error is raised."""
        while self._pending and self.oldest.done():
            chunk, future = self._pending.popleft()
            part, seconds = future.result()
            self.size = int(len(chunk) * min(MAX_GROWTH, chunk_seconds / max(seconds, 1e-6)))
            yield chunk, part

    def cancel(self) -> None:
        for future in self.running:
            future.cancel()


def in_chunks(
    compute: Compute[Part], indexes: range, *, first_size: int, threads: int
) -> Generator[tuple[int, Part]]:
    """Compute on threads, and yield each chunk's end and its part, in order. Close the generator to stop."""
    stopped = threading.Event()

    def pause() -> None:
        if stopped.is_set():
            raise CancelledError

    # Whatever has to be compiled is so for the first game, on this thread, where Ctrl-C reaches it.
    if indexes:
        with compiled_only() if len(indexes) > FEW_GAMES else nullcontext():
            first = compute(indexes.start, indexes.start + 1, pause=never_pause)
        yield indexes.start + 1, first
    pool = ThreadPoolExecutor(threads, thread_name_prefix="warroom")
    chunks = Chunks(compute, lambda task: pool.submit(task, pause), indexes[1:], first_size)
    try:
        while not chunks.is_done:
            chunks.feed(2 * threads, max_pending=2 * threads)
            wait([chunks.oldest], timeout=0.1)  # on Windows, only a wait with a timeout hears Ctrl-C
            yield from ((chunk.stop, part) for chunk, part in chunks.collect())
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
