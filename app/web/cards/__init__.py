"""The deck, as SVG pictures that need no font, style sheet or script."""

from app.engine.cards import Card
from app.web.cards.drawings import document, use
from app.web.cards.faces import face, title


def card_svg(card: Card) -> str:
    return document(title(card), face(card))


def back_svg() -> str:
    return document("Back of a card", use("back"))
