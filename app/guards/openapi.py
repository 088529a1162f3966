"""The guards in the OpenAPI document. FastAPI cannot see them, since they stand in front of it."""

from app.api.openapi import problems
from app.errors import BusyError, ForbiddenError, UnauthorizedError
from app.guards.checks import is_guarded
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
            if (has_key or not settings.open) and is_guarded(path):
                _describe_access(operation, f"{method.upper()} {path}", settings)
            operation["responses"] = dict(sorted(operation["responses"].items()))
    for route, method in (("flips", "post"), ("rematch", "post"), ("seat", "get")):
        document["paths"]["/v1/rooms/{id}/" + route][method]["security"] = [{"SeatToken": []}]
    return document


def _describe_access(operation: Json, name: str, settings: Settings) -> None:
    access = OPEN_ROUTES[name].access if name in OPEN_ROUTES else None
    if access is not Access.LINK and settings.api_key is not None:
        # An empty requirement says that the key may be left out.
        operation["security"] = [{"ApiKey": []}, *([{}] if access and settings.admits_guests else [])]
    if access is not Access.LINK:
        operation["responses"] |= problems(UnauthorizedError)
    if access is Access.LINK or (access and settings.admits_guests):
        operation["responses"] |= problems(BusyError)
