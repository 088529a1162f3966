"""A room's link as a QR code."""

from io import BytesIO

from app.errors import BadInputError


def draw_qr_code(link: str) -> bytes:
    """Draw a room's link as a QR code, in SVG."""
    import segno

    if "#/rooms/" not in link:
        message = "link should lead to a room, and so have #/rooms/ in it."
        raise BadInputError(message, "bad_input", ("body", "link"))
    picture = BytesIO()
    segno.make_qr(link, error="L", encoding="utf-8").save(picture, kind="svg", scale=5, light="white")
    return picture.getvalue()
