"""Follows the scheduler and its workers as they come and go, and sends each chunk until it is answered."""

import asyncio
import logging
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from distributed import Client

from app.access.guests import Guest, current_guest
from app.jobs.cluster import remote
from app.jobs.cluster.members import LostError, Member
from app.jobs.workers import Value
from warroom.engine.jit.pausing import Pause
from warroom.results.base import Json

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
# For the scheduler's answer, and for a worker's heartbeat. Dask itself would wait five minutes for that.
PATIENCE_SECONDS = 15.0
CLOSE_SECONDS = 1.0
MIN_CHUNK_SECONDS = 0.5
# In a large cluster chunks grow, so that this process and the scheduler keep up.
MAX_CHUNKS_PER_SECOND = 20


def _metered(guest: Guest, task: Callable[[Pause], Value], pause: Pause) -> tuple[Value, float]:
    """Runs on a worker, with a copy of the guest. Gives the task's value and its processor time."""
    before = guest.used_seconds
    with guest.metered(pause) as metered_pause:
        metered_pause()
        value = task(metered_pause)
    return value, guest.used_seconds - before


class _SingleUseClient(Client):  # type: ignore[misc]
    async def _reconnect(self) -> None:
        """Stay disconnected. A lost client is replaced, and Dask's own tries would race with its closing."""


class DaskWorkers:
    """The work is done on an event loop of its own, so that no caller ever waits for the cluster."""

    def __init__(self, address: str) -> None:
        # Dask sets itself to INFO, where a lost connection is a traceback. Workers keep their own level.
        logging.getLogger("distributed").setLevel(logging.WARNING)
        self._address = address
        self._is_connected = self._has_warned = self._has_paused = False
        # Replaced, never changed, since other threads read it.
        self._members: dict[str, Member] = {}
        self._heard: dict[tuple[str, float], float] = {}
        self._vetting: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._following = self._loop.create_task(self._keep_following())
        self._thread = threading.Thread(target=self._run, name="dask", daemon=True)
        self._thread.start()

    @property
    def chunk_seconds(self) -> float:
        return max(MIN_CHUNK_SECONDS, self.slots() / MAX_CHUNKS_PER_SECOND)

    def slots(self) -> int:
        return sum(member.threads for member in self._ready())

    def waiting_for(self) -> str | None:
        members = list(self._members.values())
        if any(member.is_ready for member in members):
            return None
        if not self._is_connected:
            return "The Dask scheduler, which does not answer."
        if not members and self._has_paused:
            return "A Dask worker: Dask has paused them for their memory. Start them with --memory-limit 0."
        if not members:
            return "A Dask worker: the cluster has none."
        if not all(member.refusal for member in members):
            return "A Dask worker to compile the engine."
        return f"A Dask worker with {remote.edition()}. All are refused: the first {members[0].refusal}."

    def submit(self, task: Callable[[Pause], Value], stopped: threading.Event) -> Future[Value]:
        guest = current_guest.get()
        computing = self._compute_for(guest, task) if guest else self._compute(task)
        return asyncio.run_coroutine_threadsafe(computing, self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._following.cancel)
        self._thread.join(CLOSE_SECONDS)

    def _ready(self) -> list[Member]:
        return [member for member in self._members.values() if member.is_ready]

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._following)

    async def _compute_for(self, guest: Guest, task: Callable[[Pause], Value]) -> Value:
        value, seconds = await self._compute(partial(_metered, guest, task))
        guest.used_seconds += seconds
        return value

    async def _compute(self, task: Callable[[Pause], Value]) -> Value:
        sent = pickle.dumps(task)
        while True:
            if (member := min(self._ready(), key=Member.load, default=None)) is None:
                await asyncio.sleep(POLL_SECONDS)
                continue
            try:
                answer = await member.call(remote.compute, remote.edition(), sent)
                break
            except LostError:
                member.dismiss()
            except Exception as error:
                log.warning("The Dask worker %s dropped a chunk: %r", member.address, error)
                member.dismiss()
        outcome: Value | Exception = pickle.loads(answer)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _keep_following(self) -> None:
        while True:
            try:
                await self._follow()
            except Exception as error:
                if not self._has_warned:
                    log.warning("The Dask scheduler at %s does not answer: %r", self._address, error)
                self._has_warned = True
            await asyncio.sleep(POLL_SECONDS)

    async def _follow(self) -> None:
        """Connect to the scheduler, and keep track of its workers until it is lost."""
        # Dask backs off between tries, so a short timeout here is what makes a return quick.
        client = _SingleUseClient(
            self._address, asynchronous=True, set_as_default=False, name="warroom", timeout=3
        )
        try:
            await client
            log.info("Connected to the Dask scheduler at %s", self._address)
            while client.status == "running":
                async with asyncio.timeout(PATIENCE_SECONDS):
                    cluster = await client.scheduler.identity(n_workers=-1)
                self._has_paused = any(each["status"] == "paused" for each in cluster["workers"].values())
                self._take_roll(client, self._living(cluster["workers"]))
                self._is_connected, self._has_warned = True, False
                await asyncio.sleep(POLL_SECONDS)
            raise ConnectionError("The connection was closed.")
        finally:
            self._is_connected = False
            self._take_roll(client, {})
            with suppress(Exception):
                await asyncio.wait_for(client.close(), CLOSE_SECONDS)

    def _living(self, listed: Json) -> Json:
        """Keep the listed workers whose heartbeats still arrive.

        `last_seen` is by the scheduler's clock, so only its changes count.
        """
        now = time.monotonic()
        beats = [
            (address, each["last_seen"]) for address, each in listed.items() if each["status"] == "running"
        ]
        self._heard = {beat: self._heard.get(beat, now) for beat in beats}
        return {
            address: listed[address]
            for (address, _), at in self._heard.items()
            if now - at < PATIENCE_SECONDS
        }

    def _take_roll(self, client: Client, living: Json) -> None:
        for address in self._members.keys() - living.keys():
            log.info("The Dask worker %s has left", address)
            self._members[address].dismiss()
        members = {address: member for address, member in self._members.items() if not member.is_gone}
        for address in living.keys() - members.keys():
            members[address] = Member(client, address, threads=living[address]["nthreads"])
            self._vetting.add(vetting := asyncio.create_task(members[address].vet()))
            vetting.add_done_callback(self._vetting.discard)
        self._members = members
