"""Serves the requests that lack the API key: those of guests, and of people who hold a room's link."""

from contextlib import AsyncExitStack

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.guests import Guest, current_guest
from app.api.problems import problem_of
from app.context import Context
from app.errors import ServiceError
from app.guards.addresses import RateLimit, address_of
from app.guards.admission import check_record, check_route
from app.guards.checks import has_key, needs_key


def keyed(app: ASGIApp, context: Context) -> ASGIApp:
    """Lets the key's holder straight through. Anyone else gets only the open routes, within limits."""
    settings, limits = context.settings, context.limits
    rate_limit = RateLimit(settings.guest_requests_per_minute)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or not needs_key(scope["path"])
            or has_key(request := Request(scope), settings)
        ):
            return await app(scope, receive, send)
        async with AsyncExitStack() as held:
            try:
                route = check_route(request, settings)
                rate_limit.count_request(address := address_of(scope))
                if "wait" in request.query_params or scope["path"].endswith("/events"):
                    held.enter_context(limits.streams.hold(address))
                queue = limits.requests[route.queue]
                claim = await held.enter_async_context(queue.hold_async(address))
                context.cores.refuse_if_closed()
                await check_record(request, route, context)
            except ServiceError as error:
                return await problem_of(error)(scope, receive, send)

            async def send_and_leave_queue(message: Message) -> None:
                # The work is done by the time a reply begins, except for an export.
                if route.queue != "exports":
                    queue.release(claim)
                await send(message)

            guest = Guest(address, settings.guest_seconds, leave_queue=lambda: queue.release(claim))
            held.callback(current_guest.reset, current_guest.set(guest))
            return await app(scope, receive, send_and_leave_queue)

    return serve
