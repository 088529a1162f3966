"""The rate limit: the most requests that one address may make in a minute."""

import math
import time
from collections import Counter

from app.errors import BusyError


class RateLimit:
    """Counts in fixed windows of a minute. For the event loop only."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: Counter[str] = Counter()
        self._window_ends = -math.inf

    def count_request(self, address: str) -> None:
        if (now := time.monotonic()) >= self._window_ends:
            self._counts, self._window_ends = Counter(), now + 60
        self._counts[address] += 1
        if self._counts[address] > self._per_minute:
            message = f"Your address may make {self._per_minute:,} requests a minute. Wait a little."
            raise BusyError(message, "too_many_requests", retry_after=math.ceil(self._window_ends - now))
