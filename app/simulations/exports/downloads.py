"""Sends a long file for as long as its client wants it and the service can spare the memory."""

import logging
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

import anyio
from fastapi import Response
from starlette.types import Receive, Scope, Send

from app.access.guests import guest_address, may_take_place
from app.errors import BusyError, HungUpError, OverBudgetError, ServiceError, UnavailableError

log = logging.getLogger(__name__)

PIECE_BYTES = 1 << 18
# A client that has taken nothing for this long loses its place, but only if another needs it.
STALLED_SECONDS = 2.0
WATCH_SECONDS = 0.1
# The reply breaks off too, but a client may keep what it got. An open quote is neither CSV nor JSON.
CUT_OFF = b'\n"This file was cut off. Download it again.\n'


class Downloads:
    """The downloads that are under way in this process. Use it only on the event loop."""

    def __init__(self, limit: int, *, is_stopping: Callable[[], bool]) -> None:
        self._limit = limit
        self._is_stopping = is_stopping
        # Since when each has waited for its client, or None while it waits for its bytes.
        self._waiting_since: dict[Download, float | None] = {}

    def admit(self, download: "Download") -> None:
        if not may_take_place(self._limit, [other.guest for other in self._waiting_since]):
            message = "Guests have as many exports under way as they may. Try again shortly."
            raise BusyError(message, "too_many_exports")
        if len(self._waiting_since) >= self._limit:
            waits = {other: since for other, since in self._waiting_since.items() if since is not None}
            longest = min(waits, key=waits.__getitem__, default=None)
            if longest is None or time.monotonic() - waits[longest] < STALLED_SECONDS:
                message = f"{self._limit:,} exports are under way, which is the limit. Try again shortly."
                raise BusyError(message, "too_many_exports")
            self.dismiss(longest)
        self._waiting_since[download] = None

    def dismiss(self, download: "Download") -> None:
        self._waiting_since.pop(download, None)

    def note(self, download: "Download", *, waits_for_client: bool) -> None:
        if download in self._waiting_since:
            self._waiting_since[download] = time.monotonic() if waits_for_client else None

    def may_go_on(self, download: "Download") -> bool:
        return download in self._waiting_since and not self._is_stopping()


class Download(Response):
    def __init__(
        self, content: AsyncGenerator[bytes], *, media_type: str, name: str, among: Downloads
    ) -> None:
        """`name` must be safe in a header."""
        self.status_code, self.media_type, self.background = 200, media_type, None
        # The same address has more rows as its simulation goes on.
        self.init_headers(
            {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-cache"}
        )
        self._content, self._downloads = content, among
        self.guest = guest_address()
        self._has_begun = False
        self._refusal: ServiceError = HungUpError("The client hung up before the reply was ready.", "hung_up")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._downloads.admit(self)
        whole, refusal = False, None
        try:
            async with anyio.create_task_group() as tasks, aclosing(self._content):
                tasks.start_soon(self._watch, receive, tasks.cancel_scope)
                try:
                    await self._send_content(send)
                    whole = True
                except OverBudgetError as error:
                    refusal = error
                    log.info("Cutting off a guest's export, which has used its processor time")
                tasks.cancel_scope.cancel()
        finally:
            self._downloads.dismiss(self)
            if self._has_begun:
                with anyio.move_on_after(None if whole else STALLED_SECONDS):
                    # An unfinished reply ends with its connection closed, which a client knows for an error.
                    ending = {"body": b"" if whole else CUT_OFF, "more_body": not whole}
                    await send({"type": "http.response.body", **ending})
        if not self._has_begun:
            raise refusal or self._refusal

    async def _send_content(self, send: Send) -> None:
        async for data in self._content:
            if not self._has_begun:
                self._has_begun = True
                await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            for at in range(0, len(data), PIECE_BYTES):
                self._downloads.note(self, waits_for_client=True)
                await send(
                    {"type": "http.response.body", "body": data[at : at + PIECE_BYTES], "more_body": True}
                )
            self._downloads.note(self, waits_for_client=False)

    async def _watch(self, receive: Receive, sending: anyio.CancelScope) -> None:
        while self._downloads.may_go_on(self):
            with anyio.move_on_after(WATCH_SECONDS):
                if (await receive())["type"] == "http.disconnect":
                    break
        else:
            log.warning("Cutting off an export: the service is stopping, or the client has stalled")
            self._refusal = UnavailableError("The service is stopping. Try again shortly.", "stopping")
        sending.cancel()
