"""A chart over HTTP."""

from typing import Any

from fastapi import Response

from app.api.openapi import problems
from app.charts.canvas import Format
from app.errors import BusyError

_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}

# For a route's `responses`, beside `response_class=Response`.
CHART_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The chart.",
        "content": {
            kind: {"schema": {"type": "string", "format": "binary"}} for kind in _MEDIA_TYPES.values()
        },
    },
    **problems(BusyError),
}


def chart_response(image: bytes, format: Format) -> Response:
    """Not to be cached: the same address shows more as its job or game goes on."""
    return Response(image, media_type=_MEDIA_TYPES[format], headers={"Cache-Control": "no-cache"})
