"""A caller's address, and the rate limit on it."""

import ipaddress
import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.types import Scope

from app.errors import BusyError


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


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._rate = RateLimitItemPerMinute(per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count_request(self, address: str) -> None:
        if not self._limiter.hit(self._rate, address):
            seconds = self._limiter.get_window_stats(self._rate, address).reset_time - time.time()
            message = f"Your address may make {self._rate.amount:,} requests a minute. Wait a little."
            raise BusyError(message, "too_many_requests", retry_after=max(1, math.ceil(seconds)))
