"""Serves the requests that lack the API key: those of guests, and of people who hold a room's link."""

from contextlib import AsyncExitStack

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.guards.access import Line
from app.access.guards.addresses import AddressLimits, address_of
from app.access.guards.admission import check_record, check_route
from app.access.guards.checks import has_key, needs_key
from app.access.guests import Guest, current_guest
from app.api.problems import problem_of
from app.context import Context
from app.errors import ServiceError


def keyed(app: ASGIApp, context: Context) -> ASGIApp:
    """Lets the key's holder straight through. Anyone else gets only the open routes, within limits."""
    settings = context.settings
    limits = AddressLimits(settings)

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
                limits.count_request(address := address_of(scope))
                if "wait" in request.query_params or scope["path"].endswith("/events"):
                    held.enter_context(limits.stream(address))
                leave_line = await held.enter_async_context(limits.turn(address, route.line))
                context.cores.refuse_if_closed()
                await check_record(request, route, context)
            except ServiceError as error:
                return await problem_of(error)(scope, receive, send)

            async def send_and_leave_line(message: Message) -> None:
                # The work is done by the time a reply begins, except for a download.
                if route.line is not Line.DOWNLOADS:
                    leave_line()
                await send(message)

            guest = Guest(address, settings.guest_seconds, step_aside=leave_line)
            held.callback(current_guest.reset, current_guest.set(guest))
            return await app(scope, receive, send_and_leave_line)

    return serve
