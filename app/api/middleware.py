"""Middleware for every route: an answer to HEAD, a deadline for slow readers, and a proxy's sub-path."""

import asyncio
from urllib.parse import urlsplit

import anyio
import anyio.lowlevel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PIECE_BYTES = 2**18


def sending_in_pieces(app: ASGIApp, seconds: float) -> ASGIApp:
    """Hands the server a reply piece by piece, and gives up on a client that takes none for `seconds`.

    The server would buffer a reply of any size. This way a request lasts, and keeps its quotas, for as long
    as its reply takes memory.
    """

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            timer = loop.call_later(seconds, sending.cancel)
            try:
                await send(message)
            finally:
                timer.cancel()

        async def send_pieces(message: Message) -> None:
            body = message.get("body", b"")
            last = max(0, len(body) - 1) // PIECE_BYTES * PIECE_BYTES
            for start in range(0, last, PIECE_BYTES):
                await send_in_time({**message, "body": body[start : start + PIECE_BYTES], "more_body": True})
                await anyio.lowlevel.checkpoint()
            await send_in_time({**message, "body": body[last:]} if last else message)

        loop = asyncio.get_running_loop()
        with anyio.CancelScope() as sending:
            await app(scope, receive, send_pieces)

    return answer


def answering_head(app: ASGIApp) -> ASGIApp:
    """Answer HEAD as a GET that ends with its headers. A stream then stops, as if its client had hung up."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "HEAD":
            return await app(scope, receive, send)
        as_get = {**scope, "method": "GET"}

        async def send_head(message: Message) -> None:
            if message["type"] == "http.response.start":
                scope["route"] = as_get.get("route")  # for the metrics
                await send(message)
                await send({"type": "http.response.body"})

        return await app(as_get, receive, send_head)

    return answer


def under_root_path(app: ASGIApp, root_path: str) -> ASGIApp:
    """Takes the sub-path off a request and puts it on `Location`, so that guards and routes never see it.

    It stays in `request.base_url`. Uvicorn's `--root-path` serves as well as the setting.
    """

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        prefix = (scope.get("root_path") or root_path).rstrip("/")
        if scope["type"] != "http" or not (prefix or scope.get("root_path")):
            return await app(scope, receive, send)
        path = scope["path"]
        if f"{path}/".startswith(f"{prefix}/"):
            path = "/" + path.removeprefix(prefix).lstrip("/")

        async def send_prefixed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [
                    (name, _prefixed(value, prefix) if name == b"location" else value)
                    for name, value in message.get("headers", ())
                ]
                message = {**message, "headers": headers}
            await send(message)

        inner = {**scope, "path": path, "root_path": "", "app_root_path": prefix}
        return await app(inner, receive, send_prefixed)

    return answer


def _prefixed(location: bytes, prefix: str) -> bytes:
    parts = urlsplit(location)
    return parts._replace(path=prefix.encode() + parts.path).geturl()
