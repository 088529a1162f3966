"""Tells a client what it may do. It is outside /v1, so that anyone may ask."""

from typing import Literal

from fastapi import Request
from pydantic import Field

from app.api.dependencies import ContextDep
from app.api.routing import make_router
from app.guards.checks import has_key, is_guest
from warroom.results.base import Output

router = make_router("", tag="Service")


class CallerAccess(Output):
    role: Literal["full", "guest", "links_only"] = Field(
        description="`full` with the API key or where none is set, `guest`, or `links_only` for a caller "
        "who may use only the rooms that they have links to."
    )
    seconds: float | None = Field(
        default=None, description="For a guest, the processor time that one job or request may take."
    )
    keep_days: float | None = Field(default=None, description="For a guest, how long their records are kept.")


@router.get("/access")
async def read_access(request: Request, context: ContextDep) -> CallerAccess:
    """What a caller with this `Authorization` header, or with none, may do."""
    settings = context.settings
    if settings.api_key is None or has_key(request, settings):
        return CallerAccess(role="full")
    if not is_guest(request, settings):
        return CallerAccess(role="links_only")
    days = min(settings.guest_keep_days, settings.keep_days or settings.guest_keep_days)
    return CallerAccess(role="guest", seconds=settings.guest_seconds, keep_days=days)
