"""Serves the callers without full rights: guests, and people who hold a room's link."""

from contextlib import AsyncExitStack

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.guests import Guest, current_guest
from app.api.middleware import PIECE_BYTES
from app.api.problems import problem_of
from app.context import Context
from app.errors import BusyError, ServiceError
from app.guards.admission import check_record, check_route
from app.guards.callers import address_of, role_of
from app.guards.checks import is_guarded
from app.guards.rate_limit import RateLimit


def limiting_guests(app: ASGIApp, context: Context) -> ASGIApp:
    """Lets a caller with full rights straight through. Others get only the open routes, within quotas."""
    settings, limits = context.settings, context.limits
    rate_limit = RateLimit(settings.guest_requests_per_minute)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        # A request may inherit the context variables of an earlier one on its connection.
        current_guest.set(None)
        if scope["type"] != "http" or not is_guarded(scope["path"]):
            return await app(scope, receive, send)
        request = Request(scope)
        if (role := role_of(request, settings)) == "full":
            return await app(scope, receive, send)
        address, is_stream, is_refused = address_of(request), scope["path"].endswith("/events"), False

        async def send_within_quota(message: Message) -> None:
            nonlocal is_refused
            if message["type"] == "http.response.start":
                if is_stream:
                    queue.release(claim)
                size = int(Headers(raw=message["headers"]).get("content-length", 0))
                # It is too late to refuse a write.
                if size > PIECE_BYTES and request.method == "GET":
                    try:
                        held.enter_context(limits.reply_bytes.hold(address, size))
                    except BusyError as error:
                        is_refused = True
                        await problem_of(error)(scope, receive, send)
            if not is_refused:
                await send(message)

        async with AsyncExitStack() as held:
            try:
                route = check_route(request, role, settings)
                rate_limit.count_request(address)
                if is_stream or "wait" in request.query_params:
                    held.enter_context(limits.streams.hold(address))
                queue = limits.requests[route.queue]
                claim = await held.enter_async_context(queue.hold_async(address))
                context.cores.refuse_if_closed()
                await check_record(request, role, route, context)
            except ServiceError as error:
                return await problem_of(error)(scope, receive, send)
            current_guest.set(
                Guest(address, settings.guest_seconds, leave_queue=lambda: queue.release(claim))
            )
            return await app(scope, receive, send_within_quota)

    return serve
