"""The guards in the OpenAPI document. FastAPI cannot see them, since they stand in front of it."""

from app.api.openapi import problems
from app.errors import ForbiddenError, UnauthorizedError
from app.guards.checks import needs_key
from app.schemas import Json
from app.settings import Settings

_SCHEME = {"type": "http", "scheme": "bearer", "description": "The value of `WARROOM_API_KEY`."}


def describe_guards(document: Json, settings: Settings) -> Json:
    has_key = settings.api_key is not None
    if has_key:
        document["components"]["securitySchemes"] = {"ApiKey": _SCHEME}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            responses = operation["responses"] | problems(ForbiddenError)
            if has_key and needs_key(path):
                operation["security"] = [{"ApiKey": []}]
                responses |= problems(UnauthorizedError)
            operation["responses"] = dict(sorted(responses.items()))
    return document
