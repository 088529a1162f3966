"""The deck, as SVG pictures that need no font, style sheet or script."""

from functools import lru_cache

from app.web.cards.drawings import document, use
from app.web.cards.faces import face, title
from warroom.setup.cards import Card


def card_svg(card: Card) -> str:
    return document(title(card), face(card))


def back_svg() -> str:
    return document("Back of a card", use("back"))


@lru_cache(maxsize=128)
def as_png(svg: str) -> bytes:
    from resvg_py import svg_to_bytes

    return svg_to_bytes(svg_string=svg, skip_system_fonts=True)
