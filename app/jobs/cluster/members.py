"""One Dask worker, as this process knows it. All of this is for the cluster's event loop."""

import asyncio
import logging
import pickle
import secrets
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from distributed import Client, KilledWorker

from app.jobs.cluster import remote

log = logging.getLogger(__name__)

Value = TypeVar("Value")


class LostError(Exception):
    """The worker or the scheduler went away before the answer came."""


class _Call(NamedTuple):
    """Unpickling it makes the call. So the scheduler passes on plain bytes, and needs none of our code."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class Member:
    def __init__(self, client: Client, address: str, *, threads: int) -> None:
        self.address, self.threads = address, threads
        self.is_ready = False
        self.refusal: str | None = None
        self._client = client
        self._calls = 0
        self._called_at = 0.0
        self._gone: asyncio.Future[None] = asyncio.Future()

    @property
    def is_gone(self) -> bool:
        return self._gone.done()

    def dismiss(self) -> None:
        """Give this worker up, and with it its calls. If the scheduler still lists it, it joins anew."""
        self.is_ready = False
        self._gone.cancel()

    def load(self) -> tuple[float, float]:
        """Give a key that sorts the least busy worker first.

        Of two that are as busy, the one that got its work first will be free first.
        """
        return self._calls / self.threads, self._called_at

    async def vet(self) -> None:
        try:
            theirs = await self.call(remote.prepare, remote.edition())
        except LostError:
            self.dismiss()
        except Exception as error:
            self.refusal = f"cannot run warroom ({type(error).__name__}: {error})"
        else:
            self.refusal = None if theirs == remote.edition() else f"has {theirs}"
        if self.refusal:
            log.warning("Refusing the Dask worker %s, which %s", self.address, self.refusal)
        elif not self.is_gone:
            log.info("The Dask worker %s is ready, with %d threads", self.address, self.threads)
            self.is_ready = True

    async def call(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Run a function on this worker. Its first argument is the key of its task."""
        if self._client.status != "running":
            raise LostError
        key = f"warroom-{secrets.token_hex(16)}"
        call = pickle.dumps(_Call(function, (key, *arguments)))
        task = self._client.submit(pickle.loads, call, key=key, workers=[self.address])
        answer: asyncio.Future[Value] = asyncio.ensure_future(task)
        self._calls += 1
        self._called_at = time.monotonic()
        try:
            either: list[asyncio.Future[Any]] = [answer, self._gone]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not answer.done() or answer.cancelled():
                raise LostError
            error = answer.exception()
            # Only an error that the function itself raised leaves the task in that state.
            if isinstance(error, KilledWorker) or (error and task.status != "error"):
                raise LostError from error
            return answer.result()
        finally:
            self._calls -= 1
            # Releasing the task ends the wait for its answer, with an error that nobody needs. The wait
            # must not be cancelled: Dask shares one fetch among answers, and would cancel every later one.
            answer.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
            task.release()
