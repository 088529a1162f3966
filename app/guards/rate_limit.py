"""So many requests a minute for each address."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from app.errors import BusyError


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._rate = RateLimitItemPerMinute(per_minute)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count_request(self, address: str) -> None:
        if not self._limiter.hit(self._rate, address):
            seconds = self._limiter.get_window_stats(self._rate, address).reset_time - time.time()
            message = f"Your address may make {self._rate.amount:,} requests a minute. Wait a little."
            raise BusyError(message, "too_many_requests", retry_after=max(1, math.ceil(seconds)))
