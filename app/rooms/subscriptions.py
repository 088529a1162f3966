"""Brings each version of a room to the streams and waits that are open on it.

A flip in this process is published at once. For flips in other processes, one query at short intervals reads
the versions of all the rooms that have subscribers here. The message None ends a subscription.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

from anyio import to_thread

from app.context import Context
from app.errors import NotFoundError, UnavailableError
from app.notifier import Subscriber
from app.rooms.schemas import Room
from app.rooms.service import find_room, read_room, read_versions, view_room
from app.rooms.tokens import find_seat

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
# A SQLite file seldom has a second process.
SQLITE_POLL_SECONDS = 1.0
# A room's topic is this and its id. All subscriptions to rooms also have this topic, for the service's stop.
ROOMS = "rooms/"

Until = Literal["end", "rematch"]


@asynccontextmanager
async def subscribe(
    context: Context, room_id: str, token: str | None, until: Until = "end"
) -> AsyncIterator[AsyncIterator[Room]]:
    """Gives the room now and at each new version, up to its end or rematch, a deletion, or a stop."""
    # It subscribes before the room is read, so that no change falls between the two.
    with context.notifier.subscribe(ROOMS + room_id, ROOMS) as subscriber:
        row = await to_thread.run_sync(find_room, context, room_id)
        seat = find_seat(row, token)
        quota = context.limits.seat_streams if seat else context.limits.watcher_streams
        with quota.hold((room_id, seat)):
            if context.cores.is_closed:
                subscriber.deliver(None)
            yield _versions(await to_thread.run_sync(view_room, context, row), subscriber, until)


async def _versions(room: Room, subscriber: Subscriber, until: Until) -> AsyncIterator[Room]:
    yield room
    while not (room.game_id if until == "end" else room.rematch_id) and (
        published := await subscriber.receive()
    ):
        if published.version > room.version:
            yield (room := published)


async def keep_polling(context: Context) -> None:
    """Publish what other processes do to rooms, until this task is cancelled."""
    versions: dict[str, int] = {}
    while True:
        await asyncio.sleep(SQLITE_POLL_SECONDS if context.db.is_sqlite else POLL_SECONDS)
        topics = context.notifier.topics() - {ROOMS}
        room_ids = [topic.removeprefix(ROOMS) for topic in topics if topic.startswith(ROOMS)]
        try:
            with suppress(UnavailableError, NotFoundError):
                versions = await to_thread.run_sync(_poll, context, room_ids, versions) if room_ids else {}
        except Exception:
            log.exception("The rooms could not be read")


def _poll(context: Context, room_ids: list[str], known: dict[str, int]) -> dict[str, int]:
    versions = read_versions(context, room_ids)
    for room_id in room_ids:
        if room_id not in versions:
            context.notifier.publish(ROOMS + room_id, None)
        elif versions[room_id] != known.get(room_id):
            context.notifier.publish(ROOMS + room_id, read_room(context, room_id))
    return versions
