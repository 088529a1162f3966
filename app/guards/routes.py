"""Tells a client what it may do. It is outside /v1, so that anyone may ask."""

from fastapi import Request
from pydantic import Field

from app.api.dependencies import ContextDep
from app.api.routing import make_router
from app.guards.callers import Role, role_of
from warroom.results.base import Output

router = make_router("", tag="Service")


class CallerAccess(Output):
    role: Role = Field(
        description="`full` with the API key or, where none is set, on the service's own machine. Otherwise "
        "`guest`, or `links_only` for a caller who may use only the rooms that they have links to."
    )
    key_is_set: bool = Field(description="Whether the service has an API key.")
    seconds: float | None = Field(
        default=None, description="For a guest, the processor time that one job or request may take."
    )
    keep_days: float | None = Field(default=None, description="For a guest, how long their records are kept.")


@router.get("/access")
async def read_access(request: Request, context: ContextDep) -> CallerAccess:
    """What a caller with this `Authorization` header, or with none, may do."""
    settings = context.settings
    role, key_is_set = role_of(request, settings), settings.api_key is not None
    if role != "guest":
        return CallerAccess(role=role, key_is_set=key_is_set)
    days = min(settings.guest_keep_days, settings.keep_days or settings.guest_keep_days)
    return CallerAccess(role=role, key_is_set=key_is_set, seconds=settings.guest_seconds, keep_days=days)
