"""Begins the shutdown at the signal. Uvicorn's lifespan event comes only after every request has ended."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any


@asynccontextmanager
async def on_shutdown(shut_down: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Calls `shut_down` once: at SIGTERM or Ctrl-C, or else when the block ends."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    async def when_stopping() -> None:
        await stopping.wait()
        await shut_down()

    def chain(handler: Callable[..., Any], *arguments: Any) -> None:
        loop.call_soon_threadsafe(stopping.set)
        handler(*arguments)

    # Uvicorn puts the earlier handlers back when it has stopped.
    for each in (signal.SIGTERM, signal.SIGINT):
        if (
            callable(handler := signal.getsignal(each))
            and threading.current_thread() is threading.main_thread()
        ):
            signal.signal(each, partial(chain, handler))
    task = asyncio.create_task(when_stopping())
    try:
        yield
    finally:
        stopping.set()
        await task
