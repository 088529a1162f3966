"""Brings each change of a room to the requests that follow it. They hold no thread or connection meanwhile.

A flip in this process is passed on at once. For those in other processes, one query at short intervals
reads the versions of all the rooms that are followed here.
"""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import Context as ContextVariables

from anyio import to_thread

from app.context import Context
from app.errors import BusyError, NotFoundError, UnavailableError
from app.rooms.schemas import Room
from app.rooms.service import find_room, read_versions
from app.rooms.tokens import find_seat
from app.rooms.views import show_room

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
# A SQLite file seldom has a second process.
SQLITE_POLL_SECONDS = 1.0
# Players have places of their own, so that watchers cannot shut them out.
MAX_FOLLOWERS_PER_SEAT = 8
# A follower that lags by more misses the oldest versions. Each version shows the whole table.
MAX_UNREAD = 16


class Follower:
    def __init__(self) -> None:
        self.seat: int | None = None
        self.is_admitted = self._is_closed = False
        self.version = -1
        self._unread: deque[Room] = deque(maxlen=MAX_UNREAD)
        self._stirred = asyncio.Event()

    def tell(self, room: Room) -> None:
        if room.version > self.version:
            self.version = room.version
            self._unread.append(room)
            self._is_closed |= room.status != "active"
            self._stirred.set()

    def close(self) -> None:
        self._is_closed = True
        self._stirred.set()

    async def next_room(self) -> Room | None:
        """The room as it is, and then each new version. None after the end of the game, or once closed."""
        while not self._unread and not self._is_closed:
            self._stirred.clear()
            await self._stirred.wait()
        return self._unread.popleft() if self._unread else None


class News:
    """The followers of this process, by room. For the event loop only."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._followers: dict[str, set[Follower]] = {}
        self._polling: asyncio.Task[None] | None = None
        self._is_closed = False

    @asynccontextmanager
    async def follow(self, room_id: str, token: str | None) -> AsyncIterator[Follower]:
        """Follow a room. A seat's token takes one of that seat's places, and any other caller a watcher's."""
        # It listens before the room is read, so that no change falls between the two.
        (followers := self._followers.setdefault(room_id, set())).add(follower := Follower())
        try:
            row = await to_thread.run_sync(find_room, self._context, room_id)
            follower.seat = find_seat(row, token)
            self._admit(follower, followers)
            follower.tell(show_room(row))
            yield follower
        finally:
            followers.remove(follower)
            if not followers:
                del self._followers[room_id]

    def publish(self, room: Room) -> None:
        for follower in self._followers.get(room.id, ()):
            follower.tell(room)

    def close_room(self, room_id: str) -> None:
        for follower in self._followers.get(room_id, ()):
            follower.close()

    def close(self) -> None:
        """End every stream and wait, so that the service can stop."""
        self._is_closed = True
        for room_id in self._followers:
            self.close_room(room_id)

    def _admit(self, follower: Follower, followers: set[Follower]) -> None:
        limit = MAX_FOLLOWERS_PER_SEAT if follower.seat else self._context.settings.max_room_watchers
        if sum(other.is_admitted and other.seat == follower.seat for other in followers) >= limit:
            who = f"seat {follower.seat}" if follower.seat else "watchers"
            message = f"This room has {limit:,} streams and waits open for {who}, which is the limit."
            raise BusyError(message, "too_many_streams")
        follower.is_admitted = True
        if self._is_closed:
            follower.close()
        elif self._polling is None or self._polling.done():
            # It outlives this request, so it must not take on its id or its guest.
            self._polling = asyncio.create_task(self._keep_polling(), context=ContextVariables())

    async def _keep_polling(self) -> None:
        while self._followers and not self._is_closed:
            await asyncio.sleep(SQLITE_POLL_SECONDS if self._context.db.is_sqlite else POLL_SECONDS)
            try:
                with suppress(UnavailableError):
                    await self._poll()
            except Exception:
                log.exception("The rooms could not be read")

    async def _poll(self) -> None:
        known = {room_id: min(each.version for each in some) for room_id, some in self._followers.items()}
        versions = await to_thread.run_sync(read_versions, self._context, known)
        for room_id, version in known.items():
            if room_id not in versions:
                self.close_room(room_id)
            elif versions[room_id] > version:
                with suppress(NotFoundError):
                    self.publish(show_room(await to_thread.run_sync(find_room, self._context, room_id)))
