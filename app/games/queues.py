"""Requests to play one game take it one at a time, in the order in which they came."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from fastapi import Request

from app.access.shared_cores import SharedCores
from app.errors import HungUpError

_queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@asynccontextmanager
async def in_queue(game_id: str, request: Request, cores: SharedCores) -> AsyncIterator[None]:
    """Wait on the event loop, so that a crowd at one game takes no threads from the others."""
    must_wait = game_id in _queues
    queue = _queues.setdefault(game_id, asyncio.Lock())
    async with queue:
        if must_wait:
            cores.refuse_if_closed()
            if await request.is_disconnected():
                raise HungUpError("The client hung up while others played the game.", "hung_up")
        yield
