"""Wakes the requests that wait on a job. They hold no thread and no connection meanwhile."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Listener:
    def __init__(self, job_id: str, follows_progress: bool) -> None:
        self.job_id = job_id
        self.follows_progress = follows_progress
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()

    async def sleep(self, seconds: float) -> None:
        """Sleep until woken or until the time is up. A wake-up since the last sleep ends this one at once."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()
        self._woken.clear()

    def wake(self) -> None:
        self._loop.call_soon_threadsafe(self._woken.set)


class Listeners:
    """Those who wait for news of jobs. They listen on the event loop, and any thread may wake them."""

    def __init__(self) -> None:
        self._all: set[Listener] = set()
        self._lock = threading.Lock()

    @contextmanager
    def listen(self, job_id: str, *, follows_progress: bool = False) -> Iterator[Listener]:
        listener = Listener(job_id, follows_progress)
        with self._lock:
            self._all.add(listener)
        try:
            yield listener
        finally:
            with self._lock:
                self._all.remove(listener)

    def wake(self, job_id: str) -> None:
        with self._lock:
            for listener in self._all:
                if listener.job_id == job_id:
                    listener.wake()

    def is_followed(self, job_id: str) -> bool:
        with self._lock:
            return any(each.follows_progress and each.job_id == job_id for each in self._all)
