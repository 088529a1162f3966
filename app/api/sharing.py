"""Request coalescing: requests that ask for the same costly thing at once share the work."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from app.errors import HungUpError, ServiceError

Value = TypeVar("Value")


class _Latest(Generic[Value]):
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.began = -1
        self.outcome: Value | ServiceError


class SingleFlight(Generic[Value]):
    """Runs one call at a time for each key. Its callers wait on the event loop, and nothing is cached."""

    def __init__(self) -> None:
        self._latest: WeakValueDictionary[Hashable, _Latest[Value]] = WeakValueDictionary()
        self._clock = itertools.count()

    async def get(self, key: Hashable, make: Callable[[], Awaitable[Value]]) -> Value:
        """Give the result of `make`, or raise its error. Callers with the same key may share one call of it.

        Only work that began after the call counts, so a client always sees its own earlier writes.
        """
        asked = next(self._clock)
        latest = self._latest.setdefault(key, _Latest())
        async with latest.lock:
            if latest.began < asked:
                began = next(self._clock)
                try:
                    latest.outcome = await make()
                except HungUpError:
                    raise
                except ServiceError as error:
                    latest.outcome = error
                latest.began = began
            if isinstance(latest.outcome, ServiceError):
                raise latest.outcome
            return latest.outcome
