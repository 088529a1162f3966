"""What one address may ask of this process without the key: so many requests, and so many at once."""

import asyncio
import ipaddress
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.types import Scope

from app.access.guards.access import Line
from app.errors import BusyError
from app.settings import Settings


class LineLimits(NamedTuple):
    at_once: int
    longest: int
    patience_seconds: float


# A few of an address's requests are served at once and the others wait, so a class is served where a flood
# is refused, and neither takes the threads that others need. A browser makes six requests at a time.
LINES = {
    Line.QUICK: LineLimits(at_once=6, longest=30 * 6, patience_seconds=20),
    Line.SLOW: LineLimits(at_once=3, longest=30 * 2, patience_seconds=60),
    Line.DOWNLOADS: LineLimits(at_once=8, longest=30, patience_seconds=15),
}


def address_of(scope: Scope) -> str:
    """The client's address. One household has a whole /64 of IPv6 addresses, so those count as one."""
    host: str = scope["client"][0] if scope.get("client") else "unknown"
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


class AddressLimits:
    """For the event loop only. Each refusal is a BusyError."""

    def __init__(self, settings: Settings) -> None:
        self._rate = RateLimitItemPerMinute(settings.guest_requests_per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._max_streams = settings.guest_streams
        self._streams: Counter[str] = Counter()
        self._lengths: Counter[tuple[str, Line]] = Counter()
        self._places: dict[tuple[str, Line], asyncio.Semaphore] = {}

    def count_request(self, address: str) -> None:
        if not self._limiter.hit(self._rate, address):
            seconds = self._limiter.get_window_stats(self._rate, address).reset_time - time.time()
            message = f"Your address may make {self._rate.amount:,} requests a minute. Wait a little."
            raise BusyError(message, "too_many_requests", retry_after=max(1, math.ceil(seconds)))

    @contextmanager
    def stream(self, address: str) -> Iterator[None]:
        """A place for an event stream, or for a request that waits for news."""
        if self._streams[address] >= self._max_streams:
            message = f"Your address has {self._max_streams:,} streams and waits open, which is the limit."
            raise BusyError(message, "too_many_streams")
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]

    @asynccontextmanager
    async def turn(self, address: str, line: Line) -> AsyncIterator[Callable[[], None]]:
        """Wait for a place in the line. Gives a function that leaves it early."""
        limits, name = LINES[line], (address, line)
        too_many = "Your address has too many requests under way. Try again shortly.", "too_many_requests"
        if self._lengths[name] >= limits.at_once + limits.longest:
            raise BusyError(*too_many)
        places = self._places.setdefault(name, asyncio.Semaphore(limits.at_once))
        self._lengths[name] += 1
        has_place = has_left = False

        def leave() -> None:
            nonlocal has_left
            if has_left:
                return
            has_left = True
            if has_place:
                places.release()
            self._lengths[name] -= 1
            if not self._lengths[name]:
                del self._lengths[name], self._places[name]

        try:
            try:
                async with asyncio.timeout(limits.patience_seconds):
                    has_place = await places.acquire()
            except TimeoutError:
                raise BusyError(*too_many) from None
            yield leave
        finally:
            leave()
