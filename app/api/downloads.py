"""Sends a long file for as long as its client wants it, and marks one that is cut off."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

import anyio
from fastapi import Response
from starlette.types import Receive, Scope, Send

from app.access.guests import guest_address
from app.context import Context
from app.errors import HungUpError, OverBudgetError

log = logging.getLogger(__name__)

# Between two checks that the service is not stopping.
WATCH_SECONDS = 0.1
# How long a client has to take the mark of a file that is cut off.
MARK_SECONDS = 2.0
# The reply breaks off too, but a client may keep what it got. An open quote is neither CSV nor JSON.
CUT_OFF = b'\n"This file was cut off. Download it again.\n'


class Download(Response):
    def __init__(
        self, content: AsyncGenerator[bytes], *, media_type: str, name: str, context: Context
    ) -> None:
        """`name` must be safe in a header."""
        self.status_code, self.media_type, self.background = 200, media_type, None
        # The same address has more rows as its simulation or game goes on.
        self.init_headers(
            {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-cache"}
        )
        self._content, self._context = content, context
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        whole, refusal = False, None
        try:
            with self._context.limits.exports.hold(guest_address()):
                async with anyio.create_task_group() as tasks, aclosing(self._content):
                    tasks.start_soon(self._cancel_when_unwanted, receive, tasks.cancel_scope)
                    try:
                        await self._send_content(send)
                        whole = True
                    except OverBudgetError as error:
                        refusal = error
                        log.info("Cutting off a guest's export, which has used its processor time")
                    tasks.cancel_scope.cancel()
        finally:
            if self._has_begun:
                with anyio.move_on_after(None if whole else MARK_SECONDS):
                    # An unfinished reply ends with its connection closed, which a client knows for an error.
                    ending = {"body": b"" if whole else CUT_OFF, "more_body": not whole}
                    await send({"type": "http.response.body", **ending})
        if not self._has_begun:
            self._context.cores.refuse_if_closed()
            raise refusal or HungUpError

    async def _send_content(self, send: Send) -> None:
        async for data in self._content:
            if not self._has_begun:
                self._has_begun = True
                await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            await send({"type": "http.response.body", "body": data, "more_body": True})

    async def _cancel_when_unwanted(self, receive: Receive, sending: anyio.CancelScope) -> None:
        """End the sending when the client hangs up or the service stops."""
        while not self._context.cores.is_closed:
            with anyio.move_on_after(WATCH_SECONDS):
                if (await receive())["type"] == "http.disconnect":
                    break
        sending.cancel()
