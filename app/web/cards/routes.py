"""The card pictures over HTTP."""

from hashlib import sha256
from typing import Annotated

from anyio import CapacityLimiter, to_process
from fastapi import Header, Path, Response

from app.api.openapi import text_reply
from app.api.routing import make_router
from app.errors import NotFoundError
from app.web.cards import as_png, back_svg, card_svg
from warroom.errors import SetupError
from warroom.setup.notation import read_card

SVG, PNG = "image/svg+xml", "image/png"
FOR_A_DAY = {"Cache-Control": "public, max-age=86400"}
# resvg holds the GIL, so it runs in a process of its own, which all callers share.
_ONE_AT_A_TIME = CapacityLimiter(1)

CardName = Annotated[
    str,
    Path(
        description="A card, written any way that a deal may write it (`QH`, `10S`, `K`, `joker`, `43`, "
        "`Six of Diamonds`), or `back`.",
        openapi_examples={"queen": {"summary": "The queen of hearts", "value": "QH"}},
    ),
]

router = make_router("/v1/cards", tag="Cards")


@router.get(
    "/{card}.svg",
    response_class=Response,
    responses=text_reply(SVG, "The picture.")
    | {304: {"description": "The copy named in `If-None-Match` is still current."}},
)
def get_card_picture(
    card: CardName,
    if_none_match: Annotated[str, Header(description="The `ETag` of a copy that you hold.")] = "",
) -> Response:
    """An SVG of 500 by 700 with rounded corners. It needs no font, and may be cached for a day."""
    picture = _draw(card)
    etag = f'"{sha256(picture.encode()).hexdigest()[:20]}"'
    headers = FOR_A_DAY | {"ETag": etag}
    # A proxy that compresses the picture marks its tag as weak.
    held = {tag.strip().removeprefix("W/") for tag in if_none_match.split(",")}
    if held & {etag, "*"}:
        return Response(status_code=304, headers=headers)
    return Response(picture, media_type=SVG, headers=headers)


@router.get(
    "/{card}.png",
    response_class=Response,
    responses={200: {"description": "The picture.", "content": {PNG: {}}}},
)
async def get_card_png(card: CardName) -> Response:
    """The same picture as a PNG of 500 by 700, for chat apps, which seldom show SVG."""
    picture = await to_process.run_sync(as_png, _draw(card), limiter=_ONE_AT_A_TIME)
    return Response(picture, media_type=PNG, headers=FOR_A_DAY)


def _draw(card: str) -> str:
    try:
        return back_svg() if card.lower() == "back" else card_svg(read_card(card))
    except SetupError as error:
        raise NotFoundError(str(error), error.code, ("path", "card")) from error
