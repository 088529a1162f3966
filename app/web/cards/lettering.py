"""Letters and digits, set from the glyphs in art/glyphs.svg."""

from app.web.cards.drawings import group, use

ADVANCES = {"1": 48, ",": 24}
USUAL_ADVANCE = 62


def width(text: str) -> int:
    return sum(ADVANCES.get(character, USUAL_ADVANCE) for character in text)


def lettering(text: str, x: float, y: float, *, colour: str, scale: float = 1, max_width: float = 500) -> str:
    """One line centred on (x, y): 80 tall at scale 1, and condensed if it would pass `max_width`."""
    glyphs = [
        use(
            "glyph-comma" if character == "," else f"glyph-{character}",
            width(text[:place]) + (width(character) - width(text)) / 2,
        )
        for place, character in enumerate(text)
    ]
    across = min(scale, max_width / width(text))
    return group(*glyphs, stroke=colour, transform=f"translate({x:g} {y:g}) scale({across:.3g} {scale:.3g})")
