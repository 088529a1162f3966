"""The guards in the OpenAPI document. FastAPI cannot see them, since they stand in front of it."""

from app.api.openapi import problems
from app.errors import BusyError, ForbiddenError, UnauthorizedError
from app.guards.checks import needs_key
from app.guards.open_routes import OPEN_ROUTES, Access
from app.settings import Settings
from warroom.results.base import Json

_API_KEY = {"type": "http", "scheme": "bearer", "description": "The value of `WARROOM_API_KEY`."}
_SEAT_TOKEN = {"type": "http", "scheme": "bearer", "description": "A seat's token, from the room's maker."}


def describe_guards(document: Json, settings: Settings) -> Json:
    has_key = settings.api_key is not None
    schemes = ({"ApiKey": _API_KEY} if has_key else {}) | {"SeatToken": _SEAT_TOKEN}
    document["components"]["securitySchemes"] = schemes
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            operation["responses"] |= problems(ForbiddenError)
            if has_key and needs_key(path):
                _describe_key(operation, f"{method.upper()} {path}", settings)
            operation["responses"] = dict(sorted(operation["responses"].items()))
    document["paths"]["/v1/rooms/{id}/flips"]["post"]["security"] = [{"SeatToken": []}]
    return document


def _describe_key(operation: Json, name: str, settings: Settings) -> None:
    access = OPEN_ROUTES[name].access if name in OPEN_ROUTES else None
    if access is not Access.LINK:
        # An empty requirement says that the key may be left out.
        operation["security"] = [{"ApiKey": []}, *([{}] if access and settings.guests else [])]
        operation["responses"] |= problems(UnauthorizedError)
    if access is Access.LINK or (access and settings.guests):
        operation["responses"] |= problems(BusyError)
