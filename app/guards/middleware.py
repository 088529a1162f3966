"""Puts the checks in front of the service, so that a refused request's body is never read."""

from collections.abc import Callable

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import problem_of
from app.context import Context
from app.errors import ServiceError
from app.guards.checks import check_host, check_origin
from app.guards.guests import limiting_guests
from app.settings import Settings

EXPOSED_HEADERS = (
    "Content-Disposition",
    "ETag",
    "Location",
    "Retry-After",
    "WWW-Authenticate",
    "X-Request-ID",
)


def guarded(app: ASGIApp, context: Context) -> ASGIApp:
    settings = context.settings
    app = _checked(limiting_guests(app, context), settings, check_host)
    # A preflight carries no key, and an allowed page must be able to read why it was refused.
    if settings.cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=EXPOSED_HEADERS,
        )
    return _checked(app, settings, check_origin)


def _checked(app: ASGIApp, settings: Settings, check: Callable[[Request, Settings], None]) -> ASGIApp:
    async def check_first(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] == "http":
            try:
                check(Request(scope), settings)
            except ServiceError as error:
                answer = problem_of(error)
        await answer(scope, receive, send)

    return check_first
