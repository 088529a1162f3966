"""The log: a line for each record, with the id of its request. Each request is logged and counted."""

import logging
import re
import secrets
import time
from contextvars import ContextVar
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.guards.checks import PROBES
from app.metrics import REQUEST_SECONDS, REQUESTS

log = logging.getLogger(__name__)

MAX_LOGGED_TARGET = 300
_VALID_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")

request_id: ContextVar[str] = ContextVar("request_id", default="-")


class LineFormatter(logging.Formatter):
    """Escapes control characters and indents tracebacks, so that users' text cannot forge a record."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} [{request_id.get()}] {record.getMessage()}"]
        if record.exc_info:
            lines += self.formatException(record.exc_info).split("\n")
        return "\n    ".join(map(_printable, lines))


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text.rstrip())


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for name in ("app", "uvicorn"):
        logging.getLogger(name).setLevel(level.upper())


def log_requests(app: ASGIApp) -> ASGIApp:
    """Give each request an id, and log and count it as its reply begins."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        began = time.perf_counter()
        given = Headers(scope=scope).get("x-request-id", "")
        # Never reset: each request has its own task, in which the server logs a crash after we return.
        request_id.set(name := given if _VALID_ID.fullmatch(given) else secrets.token_hex(8))

        async def send_logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                # A copy, since a response may be sent more than once.
                headers = MutableHeaders(raw=list(message.get("headers", ())))
                headers["X-Request-ID"] = name
                message = {**message, "headers": headers.raw}
                seconds = time.perf_counter() - began
                _count(scope, message["status"], seconds)
                _log(scope, message["status"], seconds, location=headers.get("location"))
            await send(message)

        return await app(scope, receive, send_logged)

    return middleware


def _count(scope: Scope, status: int, seconds: float) -> None:
    # A client must not be able to make up labels.
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    # Dashboards know a player's route by the label that it first had.
    route = getattr(scope.get("route"), "path", "none").replace(":text}", ":path}")
    REQUESTS.labels(method, route, status).inc()
    REQUEST_SECONDS.labels(method, route).observe(seconds)


def _log(scope: Scope, status: int, seconds: float, *, location: str | None) -> None:
    query = scope["query_string"]
    target = (scope["raw_path"] + (query and b"?" + query))[:MAX_LOGGED_TARGET].decode("latin-1")
    log.log(
        logging.DEBUG if status == 200 and scope["path"] in PROBES else logging.INFO,
        "%s %s %s %d %.1f ms%s",
        scope["client"][0] if scope.get("client") else "-",
        scope["method"],
        target,
        status,
        seconds * 1000,
        f" -> {location[:MAX_LOGGED_TARGET]}" if location else "",
    )
