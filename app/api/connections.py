"""Uvicorn's HTTP connection, with limits on the size of a request's head and on slow clients."""

import asyncio
import logging
from functools import cache
from http import HTTPStatus

import httptools
from uvicorn._types import ASGI3Application
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from app.api.problems import problem
from app.errors import UnavailableError, in_seconds
from app.settings import read_settings

log = logging.getLogger(__name__)

MAX_HEAD_BYTES = 2**16
# Requests that a client has sent ahead of their replies.
MAX_PIPELINED = 128
MIN_BYTES_PER_SECOND = 8_000
# Closing on a client that is still sending would reset the connection, and lose the refusal.
LINGER_SECONDS = 1


_settings = cache(read_settings)


class LimitedConnection(HttpToolsProtocol):
    """A client has WARROOM_RECEIVE_SECONDS to send a request, and longer while its body keeps arriving.

    One that reads nothing of a reply for WARROOM_SEND_SECONDS is dropped, at the latest after twice that.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._bytes_left = MAX_HEAD_BYTES
        self._deadline: float = 0
        self._receive_timer: asyncio.TimerHandle | None = None
        self._has_begun = self._is_in_body = self._is_refused = False
        self._start_receive_timer()
        self._answering: RequestResponseCycle | None = None
        self._unsent = 0
        self._check_sending()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_receive_timer()
        self._send_timer.cancel()
        # Uvicorn notifies only the last request that it has read, which may still be queued behind this one.
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._answering, self._unsent = cycle, 0
        super()._start_asgi_task(cycle, app)

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()

    def _check_sending(self) -> None:
        """Abort if nothing has gone out since the last check. Closing would wait for the client to read."""
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        self._send_timer = self.loop.call_later(_settings().send_seconds, self._check_sending)
        if 0 < before <= self._unsent:
            self.transport.abort()

    def data_received(self, data: bytes) -> None:
        # The parser would hoard a header of any length, so it is fed no more than is allowed.
        while data and not self._is_refused and not self.transport.is_closing():
            self._start_receive_timer()
            piece, data = data[: self._bytes_left], data[self._bytes_left :]
            self._bytes_left -= len(piece)
            data = self._parse(piece) + data
            if not self._bytes_left:
                message = f"The address and the headers are over the limit of {MAX_HEAD_BYTES:,} bytes."
                self._refuse(431, message, "head_too_large")

    def _parse(self, data: bytes) -> bytes:
        """Feed bytes to the parser, and return any that must be parsed again."""
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(400, "This is not a valid HTTP request.", "bad_http")
        except httptools.HttpParserUpgrade as offer:
            # The parser stops at an offer to change protocols, as Java's client makes, and drops the body.
            return self._decline_upgrade() + data[offer.args[0] :]
        return b""

    def _decline_upgrade(self) -> bytes:
        """Write the request's head again without its offer of an upgrade, for a new parser to read."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            self._refuse(400, "This service is not a proxy.", "bad_http")
        self.parser = httptools.HttpRequestParser(self)
        self._bytes_left = MAX_HEAD_BYTES
        headers = (b": ".join(header) for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join([b"%s %s HTTP/%s" % (method, self.url, version), *headers, b"\r\n"])

    def on_message_begin(self) -> None:
        self._has_begun = True
        self._start_receive_timer()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._bytes_left = MAX_HEAD_BYTES
        super().on_headers_complete()
        self._is_in_body = True
        if len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()

    def on_body(self, body: bytes) -> None:
        self._bytes_left = MAX_HEAD_BYTES
        if not self.cycle.response_complete:
            latest = self.loop.time() + _settings().receive_seconds
            self._deadline = min(self._deadline + len(body) / MIN_BYTES_PER_SECOND, latest)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._bytes_left = MAX_HEAD_BYTES
        self._has_begun = self._is_in_body = False
        self._stop_receive_timer()
        super().on_message_complete()
        if self.cycle.response_complete:
            # Uvicorn's own timer for idle connections was stopped by the rest of a refused body.
            self._unset_keepalive_if_required()
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def shutdown(self) -> None:
        if self._is_in_body and not self.cycle.response_started:
            self._refuse(503, "The service is stopping. Try again shortly.", "stopping")
        else:
            super().shutdown()

    def _start_receive_timer(self) -> None:
        if self._receive_timer is None:
            self._deadline = self.loop.time() + _settings().receive_seconds
            self._receive_timer = self.loop.call_at(self._deadline, self._check_receiving)

    def _stop_receive_timer(self) -> None:
        if self._receive_timer is not None:
            self._receive_timer.cancel()
            self._receive_timer = None

    def _check_receiving(self) -> None:
        if self._answers_earlier_request():
            self._deadline = self.loop.time() + _settings().receive_seconds
        if self.loop.time() < self._deadline:
            self._receive_timer = self.loop.call_at(self._deadline, self._check_receiving)
        elif self._has_begun:
            waited = in_seconds(_settings().receive_seconds)
            message = f"The request stopped arriving, or came too slowly, for {waited}."
            self._refuse(408, message, "request_timeout")
        else:
            self.transport.close()

    def _answers_earlier_request(self) -> bool:
        if self._is_in_body:
            return bool(self.pipeline)
        return self.cycle is not None and not self.cycle.response_complete

    def _refuse(self, status: int, detail: str, code: str) -> None:
        if self._is_refused or self.transport.is_closing():
            return
        self._is_refused = True
        self._stop_receive_timer()
        log.info("%s %d %s", self.client[0] if self.client else "-", status, detail)
        if self._answers_earlier_request() or (self._is_in_body and self.cycle.response_started):
            self.transport.close()
            return
        if self._is_in_body:
            # The route that waits for the body is told that none comes, and its own reply is dropped.
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        self.transport.write(_last_reply(status, detail, code))
        self.flow.resume_reading()
        self.loop.call_later(LINGER_SECONDS, self.transport.close)


def _last_reply(status: int, detail: str, code: str) -> bytes:
    headers = {"Connection": "close", **(UnavailableError.headers if status == 503 else {})}
    reply = problem(status, detail, code, headers=headers)
    lines = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}".encode(), *map(b": ".join, reply.raw_headers)]
    return b"\r\n".join([*lines, b"", reply.body])
