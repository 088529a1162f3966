"""Plays a range of indexes on every core, a chunk at a time."""

import threading
import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

from warroom.engine.jit.pausing import Pause, never_pause

Part = TypeVar("Part")
Part_co = TypeVar("Part_co", covariant=True)

CHUNK_SECONDS = 0.2
# A few quick games prove little about the next, so a chunk is at most this many times the one measured.
MAX_GROWTH = 8


class Compute(Protocol[Part_co]):
    def __call__(self, start: int, stop: int, /, *, pause: Pause) -> Part_co: ...


def next_size(size: int, seconds: float, wanted_seconds: float) -> int:
    """Size the next chunk, given that one of `size` took `seconds`."""
    return max(1, int(size * min(MAX_GROWTH, wanted_seconds / max(seconds, 1e-6))))


def in_chunks(
    compute: Compute[Part], indexes: range, *, first_size: int, threads: int
) -> Generator[tuple[int, Part]]:
    """Yield the part of each chunk, in order, with the index at which it stops. Close this to stop."""
    stopped = threading.Event()

    def pause() -> None:
        if stopped.is_set():
            raise CancelledError

    def timed(chunk: range) -> tuple[range, Part, float]:
        began = time.thread_time()
        return chunk, compute(chunk.start, chunk.stop, pause=pause), time.thread_time() - began

    # Whatever has to be compiled is so for the first game, on this thread, where Ctrl-C reaches it.
    if indexes:
        yield indexes.start + 1, compute(indexes.start, indexes.start + 1, pause=never_pause)
    left, size = indexes[1:], max(1, first_size)
    ahead: deque[Future[tuple[range, Part, float]]] = deque()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="warroom")
    try:
        while left or ahead:
            while left and len(ahead) < 2 * threads:
                # The last chunks shrink, so that all threads finish together.
                chunk = left[: min(size, max(len(left) // threads // 2, size // 8, 1))]
                ahead.append(pool.submit(timed, chunk))
                left = left[len(chunk) :]
            while not ahead[0].done():  # on Windows, only a wait with a timeout hears Ctrl-C
                wait([ahead[0]], timeout=0.1)
            chunk, part, seconds = ahead.popleft().result()
            size = next_size(len(chunk), seconds, CHUNK_SECONDS)
            yield chunk.stop, part
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
