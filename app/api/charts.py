"""A chart over HTTP."""

from collections.abc import Callable
from typing import Any

from fastapi import Response

from app.access.guests import Places
from app.api.openapi import problems
from app.errors import BusyError
from warroom.render.charts.canvas import Format

_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}

# Charts are drawn one at a time, and each that waits holds one of the threads that all requests share.
MAX_IN_LINE = 16
_places = Places(MAX_IN_LINE, refusal="Too many charts are being drawn. Try again shortly.")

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


def chart_response(draw: Callable[[], bytes], format: Format) -> Response:
    """Draw a chart, unless too many are waiting to be drawn."""
    with _places.take():
        image = draw()
    # The same address shows more as its job or game goes on.
    return Response(image, media_type=_MEDIA_TYPES[format], headers={"Cache-Control": "no-cache"})
