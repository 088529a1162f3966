"""Wakes the requests that wait for a job or a room to change. They hold no thread or connection meanwhile."""

import asyncio
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anyio

# A subscriber that lags by more loses the oldest messages.
MAX_UNREAD = 16


class Subscriber:
    """The messages for one request. It is made and read on the event loop, and any thread may deliver."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._unread: deque[Any] = deque(maxlen=MAX_UNREAD)
        self._arrived = asyncio.Event()

    def deliver(self, message: Any) -> None:
        self._unread.append(message)
        self._loop.call_soon_threadsafe(self._arrived.set)

    async def receive(self, seconds: float | None = None) -> Any:
        """Wait for the oldest unread message. Gives None if there is none within `seconds`."""
        with anyio.move_on_after(seconds):
            while not self._unread:
                self._arrived.clear()
                await self._arrived.wait()
        return self._unread.popleft() if self._unread else None


class Notifier:
    """Passes messages to the subscribers of a topic, such as a job's id, within this process."""

    def __init__(self) -> None:
        self._subscribers: dict[str, set[Subscriber]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def subscribe(self, *topics: str) -> Iterator[Subscriber]:
        subscriber = Subscriber()
        with self._lock:
            for topic in topics:
                self._subscribers.setdefault(topic, set()).add(subscriber)
        try:
            yield subscriber
        finally:
            with self._lock:
                for topic in topics:
                    self._subscribers[topic].remove(subscriber)
                    if not self._subscribers[topic]:
                        del self._subscribers[topic]

    def publish(self, topic: str, message: Any = None) -> None:
        with self._lock:
            for subscriber in self._subscribers.get(topic, ()):
                subscriber.deliver(message)

    def has_subscribers(self, topic: str) -> bool:
        return topic in self._subscribers

    def topics(self) -> set[str]:
        """The topics that have a subscriber."""
        with self._lock:
            return set(self._subscribers)
