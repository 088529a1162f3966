"""Cards, tables and text as HTML, which is how games, turns and results draw themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from warroom.setup.cards import JOKER, Card

MOST_CARDS_DRAWN = 60

_SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", "": ""}
_CARD = (
    "display:inline-block;box-sizing:border-box;min-width:2.3em;margin:1px;padding:.55em .2em;"
    "text-align:center;font:bold 1em Georgia,serif;border:1px solid #8c959f;border-radius:.3em;"
)
_CELL = "text-align:left;padding:.15em .6em"


def draw_cards(cards: Sequence[Card], *, face_down: bool = False) -> str:
    """Draw a row of cards. Those that lie face down are dimmed."""
    more = f" and {len(cards) - MOST_CARDS_DRAWN:,} more" if len(cards) > MOST_CARDS_DRAWN else ""
    return "".join(_draw_card(card, face_down) for card in cards[:MOST_CARDS_DRAWN]) + more


def _draw_card(card: Card, face_down: bool) -> str:
    ink = "#b3261e" if card.suit in ("H", "D") else "#1f2328"
    colours = "background:#2f4b7c;color:#b9c7e0" if face_down else f"background:#fffdf7;color:{ink}"
    face = "★" if card == JOKER else escape(card.rank) + _SUIT_SIGNS[card.suit]
    return f'<span style="{_CARD}{colours}">{face}</span>'


def draw_table(heading: str, rows: Iterable[Sequence[str]], footing: str = "") -> str:
    """Draw a table between two lines of text. Each row is a label, which is text, and then cells of HTML."""
    lines = "".join(
        f'<tr><th style="{_CELL}">{escape(label)}</th>'
        + "".join(f'<td style="{_CELL}">{c}</td>' for c in cells)
        + "</tr>"
        for label, *cells in rows
    )
    return f"<div><p>{escape(heading)}</p><table>{lines}</table><p>{escape(footing)}</p></div>"
