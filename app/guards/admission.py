"""Decides whether a request from a caller without full rights may go on."""

from anyio import to_thread
from sqlalchemy import select
from starlette.requests import Request

from app.api.dependencies import bearer_of
from app.context import Context
from app.database import is_id
from app.errors import BadInputError, UnauthorizedError
from app.games.tables import GameRow
from app.guards.callers import Role
from app.guards.open_routes import Access, OpenRoute, find_open_route
from app.jobs.tables import JobRow
from app.rooms.service import is_game_of_room
from app.settings import Settings

# Whoever guesses a guest's idempotency key can ask for what it made, which may be a room's tokens.
SHORTEST_IDEMPOTENCY_KEY = 20
_AUTHORIZATION = ("header", "Authorization")


def check_route(request: Request, role: Role, settings: Settings) -> OpenRoute:
    """Find the open route that a request is for, or refuse it. This needs no database."""
    route = find_open_route(request.method, request.scope["path"])
    if route is None or not (role == "guest" or route.access in (Access.LINK, Access.GUESTS_AND_LINK)):
        raise _refusal(request, settings)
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


async def check_record(request: Request, role: Role, route: OpenRoute, context: Context) -> None:
    """Refuses a game or job that is not open to this caller."""
    if route.access is Access.GUESTS_OWN:
        _, _, plural, record_id, *_ = request.scope["path"].split("/")
        table = GameRow if plural == "games" else JobRow
        if is_id(record_id) and await to_thread.run_sync(_is_owners, context, table, record_id):
            raise _refusal(request, context.settings, "A guest may advance or cancel only what a guest made.")
    elif route.access is Access.GUESTS_AND_LINK and role != "guest":
        game_id = request.scope["path"].split("/")[3]
        if not (is_id(game_id) and await to_thread.run_sync(is_game_of_room, context, game_id)):
            raise _refusal(request, context.settings)


def _is_owners(context: Context, table: type[GameRow | JobRow], record_id: str) -> bool:
    with context.db.read() as session:
        return bool(session.scalar(select(table.guest.is_(None)).where(table.id == record_id)))


def _refusal(
    request: Request, settings: Settings, why: str = "This is closed to guests."
) -> UnauthorizedError:
    if settings.api_key is None:
        remedy = "Call from the service's own machine, or start it with WARROOM_API_KEY or WARROOM_OPEN=true."
    elif bearer_of(request) is None:
        remedy = "Send the API key, in the header 'Authorization: Bearer <key>'."
    else:
        return UnauthorizedError("That is not this service's API key.", "bad_key", _AUTHORIZATION)
    why = why if settings.admits_guests else "This service is closed to guests."
    return UnauthorizedError(f"{why} {remedy}", "key_required", _AUTHORIZATION)
