"""The card pictures over HTTP."""

from hashlib import sha256
from typing import Annotated

from fastapi import Header, Path, Response

from app.api.routing import make_router
from app.errors import NotFoundError
from app.web.cards import back_svg, card_svg
from warroom.errors import SetupError
from warroom.setup.notation import read_card

SVG = "image/svg+xml"

router = make_router("/v1/cards", tag="Cards")


@router.get(
    "/{card}.svg",
    response_class=Response,
    responses={
        200: {"description": "The picture.", "content": {SVG: {"schema": {"type": "string"}}}},
        304: {"description": "The copy named in `If-None-Match` is still current."},
    },
)
def get_card_picture(
    card: Annotated[
        str,
        Path(
            description="A card, written any way that a deal may write it (`QH`, `10S`, `K`, `joker`, `43`, "
            "`Six of Diamonds`), or `back`.",
            openapi_examples={"queen": {"summary": "The queen of hearts", "value": "QH"}},
        ),
    ],
    if_none_match: Annotated[str, Header(description="The `ETag` of a copy that you hold.")] = "",
) -> Response:
    """An SVG of 500 by 700 with rounded corners. It needs no font, and may be cached for a day."""
    try:
        picture = back_svg() if card.lower() == "back" else card_svg(read_card(card))
    except SetupError as error:
        raise NotFoundError(str(error), error.code, ("path", "card")) from error
    etag = f'"{sha256(picture.encode()).hexdigest()[:20]}"'
    headers = {"ETag": etag, "Cache-Control": "public, max-age=86400"}
    # A proxy that compresses the picture marks its tag as weak.
    held = {tag.strip().removeprefix("W/") for tag in if_none_match.split(",")}
    if held & {etag, "*"}:
        return Response(status_code=304, headers=headers)
    return Response(picture, media_type=SVG, headers=headers)
