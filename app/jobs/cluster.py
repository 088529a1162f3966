"""Computes chunks on a Dask cluster. This module needs the `dask` extra, so import it only on demand.

Dask picks the worker, moves the chunks of one that is lost, and reconnects. A chunk is submitted again only
if Dask gives it up, or if a worker with another release refuses it.
"""

import asyncio
import logging
import pickle
import secrets
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple, cast

from distributed import Client, KilledWorker, get_worker

from app.access.guests import Guest, current_guest
from app.jobs.workers import StoppedError, Value
from warroom import ENGINE_VERSION
from warroom.batch.chunks import Task
from warroom.warming import warm_up

log = logging.getLogger(__name__)

# Workers must share the engine to give the same games, and the release to read the same pickles.
RELEASE = f"engine version {ENGINE_VERSION} of warroom {version('warroom')}"
POLL_SECONDS = 0.5
# Dask backs off between tries to connect, so a short timeout is what makes a return quick.
CONNECT_SECONDS = 3
SCHEDULER_TIMEOUT_SECONDS = 15
CLOSE_SECONDS = 1
MIN_CHUNK_SECONDS = 0.5
# In a large cluster chunks grow, so that this process and the scheduler keep up.
MAX_CHUNKS_PER_SECOND = 20


@cache
def dask_setup(worker: object) -> None:
    """Compile the engine. Under `dask worker --preload app.jobs.cluster`, Dask calls this before joining."""
    warm_up()


def run_on_worker(release: str, pickled: bytes) -> bytes:
    """Run a task, and pickle its value or its exception, with the time that it cost its guest.

    The task's own errors are returned, so whatever is raised here means that this worker is unfit.
    """
    worker = get_worker()
    if release != RELEASE:
        raise RuntimeError(f"{worker.address} has {RELEASE}")
    dask_setup(worker)
    task, guest = pickle.loads(pickled)
    state, used_before = worker.state.tasks[worker.get_current_task()], guest.used_seconds if guest else 0

    def pause() -> None:
        if state.state == "cancelled":  # Dask only marks a running task that is no longer wanted.
            raise StoppedError

    try:
        with guest.metered(pause) if guest else nullcontext(pause) as metered_pause:
            metered_pause()
            outcome = task(metered_pause)
    except Exception as error:
        error.add_note(f"On the worker:\n{traceback.format_exc()}")
        outcome = error
    return pickle.dumps((outcome, guest.used_seconds - used_before if guest else 0))


class _Call(NamedTuple):
    """Unpickling it makes the call. So the scheduler passes on plain bytes, and needs none of our code."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class DaskWorkers:
    """Talks to the cluster on an event loop of its own, so that no caller ever blocks on it."""

    def __init__(self, address: str) -> None:
        # Dask sets itself to INFO, where a lost connection is a traceback.
        logging.getLogger("distributed").setLevel(logging.WARNING)
        self._address = address
        self._client: Client | None = None
        # The workers as the scheduler lists them, or None while it does not answer.
        self._workers: list[dict[str, Any]] | None = None
        self._refusals: list[str] = []
        self._answered_at = self._refused_at = 0.0
        self._loop = asyncio.new_event_loop()
        self._polling = self._loop.create_task(self._poll())
        self._thread = threading.Thread(target=self._run, name="dask", daemon=True)
        self._thread.start()

    @property
    def chunk_seconds(self) -> float:
        return max(MIN_CHUNK_SECONDS, self.slots() / MAX_CHUNKS_PER_SECOND)

    def slots(self) -> int:
        return sum(worker["nthreads"] for worker in self._workers or () if worker["status"] == "running")

    def waiting_for(self) -> str | None:
        if (workers := self._workers) is None:
            return "The Dask scheduler, which does not answer."
        if not self.slots():
            if any(worker["status"] == "paused" for worker in workers):
                return "A Dask worker: Dask has paused them for memory. Start them with --memory-limit 0."
            return "A Dask worker: the cluster has none."
        # While any worker is fit, answers keep coming between the refusals.
        if self._refused_at > self._answered_at + 10 * self.chunk_seconds:
            return f"A Dask worker with {RELEASE}. Its chunks are refused: {self._refusals[-1]}."
        return None

    def submit(self, task: Task[Value], stopped: threading.Event) -> Future[Value]:
        return asyncio.run_coroutine_threadsafe(self._compute(task, current_guest.get()), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._polling.cancel)
        self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._polling)
        # Closing a client that is reconnecting would race with that.
        if self._client and self._client.status == "running":
            self._loop.run_until_complete(self._client.close())

    async def _compute(self, task: Task[Value], guest: Guest | None) -> Value:
        call = pickle.dumps(_Call(run_on_worker, (RELEASE, pickle.dumps((task, guest)))))
        while (answer := await self._attempt(call)) is None:
            await asyncio.sleep(POLL_SECONDS)
        self._answered_at = time.monotonic()
        outcome, seconds = pickle.loads(answer)
        if guest:
            guest.used_seconds += seconds
        if isinstance(outcome, Exception):
            raise outcome
        return cast(Value, outcome)

    async def _attempt(self, call: bytes) -> bytes | None:
        """Submit a pickled call once, and give its answer, or None if it was lost or refused."""
        if not self._client or self._client.status != "running":
            return None
        future = self._client.submit(pickle.loads, call, key=f"warroom-{secrets.token_hex(16)}")
        # Dask shares one fetch among answers, so this task is never cancelled: releasing the future ends it.
        answer: asyncio.Future[bytes] = asyncio.ensure_future(future)
        answer.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        try:
            await asyncio.wait([answer])
            if answer.cancelled():
                return None
            if (error := answer.exception()) is None:
                return answer.result()
            if future.status == "error" and not isinstance(error, KilledWorker):
                if (refusal := f"{type(error).__name__}: {error}") not in self._refusals:
                    log.warning("A Dask worker cannot run %s (%s)", RELEASE, refusal)
                    self._refusals.append(refusal)
                self._refused_at = time.monotonic()
            return None
        finally:
            future.release()

    async def _poll(self) -> None:
        """Keep the list of workers up to date."""
        was_up = None
        while True:
            try:
                async with asyncio.timeout(SCHEDULER_TIMEOUT_SECONDS):
                    self._workers = await self._list_workers()
                if not was_up:
                    log.info("Connected to the Dask scheduler at %s", self._address)
            except Exception as error:
                self._workers = None
                if was_up is not False:
                    log.warning("The Dask scheduler at %s does not answer: %r", self._address, error)
            was_up = self._workers is not None
            await asyncio.sleep(POLL_SECONDS)

    async def _list_workers(self) -> list[dict[str, Any]]:
        # A client closes itself once it has tried for CONNECT_SECONDS to reconnect.
        if self._client is None or self._client.status == "closed":
            self._client = await Client(
                self._address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
            )
        if self._client.status != "running":
            raise ConnectionError("The connection was lost.")
        cluster = await self._client.scheduler.identity(n_workers=-1)
        # Dask does not reconnect a client whose stream the scheduler has ended in good order.
        if self._client.status == "running" and self._client.scheduler_comm.closed():
            await self._client.close()
        return list(cluster["workers"].values())
