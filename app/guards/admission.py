"""Decides whether a request that lacks the API key may go on."""

import re

from anyio import to_thread
from sqlalchemy import select
from starlette.requests import Request

from app.api.credentials import bearer_of
from app.context import Context
from app.database import ID_PATTERN
from app.errors import BadInputError, UnauthorizedError
from app.games.tables import GameRow
from app.guards.checks import is_guest
from app.guards.open_routes import Access, OpenRoute, find_open_route
from app.jobs.tables import JobRow
from app.rooms.service import is_game_of_room
from app.settings import Settings

# Whoever guesses a guest's idempotency key can ask for what it made, which may be a room's tokens.
SHORTEST_IDEMPOTENCY_KEY = 20
_AUTHORIZATION = ("header", "Authorization")


def check_route(request: Request, settings: Settings) -> OpenRoute:
    """Refuses what can be refused without the database."""
    route = find_open_route(request.method, request.scope["path"])
    if route is None or not (
        route.access in (Access.LINK, Access.GUESTS_AND_LINK) or is_guest(request, settings)
    ):
        raise _key_wanted(request, settings)
    key = request.headers.get("idempotency-key")
    # A flip's key is kept under its seat, where nobody else can try it.
    if key is not None and len(key) < SHORTEST_IDEMPOTENCY_KEY and route.access is not Access.LINK:
        raise BadInputError(
            f"A guest's Idempotency-Key should have at least {SHORTEST_IDEMPOTENCY_KEY} random characters, "
            "so that no other guest can guess it. A UUID will do.",
            "bad_input",
            ("header", "Idempotency-Key"),
        )
    return route


async def check_record(request: Request, route: OpenRoute, context: Context) -> None:
    """Refuses a game or job that is not open to this caller."""
    if route.access is Access.GUESTS_OWN:
        _, _, plural, record_id, *_ = request.scope["path"].split("/")
        table = GameRow if plural == "games" else JobRow
        if _is_id(record_id) and await to_thread.run_sync(_was_made_with_key, context, table, record_id):
            message = "A guest may advance or cancel only what a guest made. This wants the API key."
            raise UnauthorizedError(message, "key_required", _AUTHORIZATION)
    elif route.access is Access.GUESTS_AND_LINK and not is_guest(request, context.settings):
        game_id = request.scope["path"].split("/")[3]
        if not (_is_id(game_id) and await to_thread.run_sync(is_game_of_room, context, game_id)):
            raise _key_wanted(request, context.settings)


def _is_id(text: str) -> bool:
    return re.fullmatch(ID_PATTERN, text) is not None


def _was_made_with_key(context: Context, table: type[GameRow | JobRow], record_id: str) -> bool:
    with context.db.read() as session:
        return bool(session.scalar(select(table.guest.is_(None)).where(table.id == record_id)))


def _key_wanted(request: Request, settings: Settings) -> UnauthorizedError:
    if bearer_of(request) is not None:
        return UnauthorizedError("That is not this service's API key.", "bad_key", _AUTHORIZATION)
    what = "This is closed to guests, and wants the" if settings.guests else "This service wants its"
    message = f"{what} API key. Send the header 'Authorization: Bearer <key>'."
    return UnauthorizedError(message, "key_required", _AUTHORIZATION)
