"""The deck, as SVG pictures that need no font, style sheet or script."""

from app.web.cards.drawings import document, use
from app.web.cards.faces import face, title
from warroom.setup.cards import Card


def card_svg(card: Card) -> str:
    return document(title(card), face(card))


def back_svg() -> str:
    return document("Back of a card", use("back"))
