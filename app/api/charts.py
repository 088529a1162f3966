"""What the routes that draw charts share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Path, Query, Response

from app.access.guests import guest_address
from app.api.openapi import problems
from app.context import Context
from app.errors import BusyError
from warroom.results.charts import Format, Scale

PictureFormat = Annotated[Format, Path(description="The kind of picture.")]
ScaleQuery = Annotated[
    Scale, Query(description="For `survival`. `log` shows the tail, up to the longest game.")
]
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


@contextmanager
def drawing(context: Context) -> Iterator[None]:
    """Surrounds the drawing of a chart, which is refused if too many are waiting to be drawn."""
    with context.limits.charts.hold(guest_address()), context.cores.for_step():
        yield


def chart_response(image: bytes, format: Format) -> Response:
    # The same address shows more as its job or game goes on.
    return Response(image, media_type=_MEDIA_TYPES[format], headers={"Cache-Control": "no-cache"})
