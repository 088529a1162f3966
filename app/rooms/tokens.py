"""The tokens that let a player flip for a seat. Only their hashes are stored."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from app.errors import UnauthorizedError
from app.rooms.tables import RoomRow
from warroom.results.base import Json


def new_tokens(seats: Iterable[int]) -> dict[int, str]:
    return {seat: secrets.token_urlsafe(24) for seat in seats}


def hashed(token: str) -> str:
    """Hash a token for storage. It is random and long, so a plain hash cannot be turned back."""
    return sha256(token.encode()).hexdigest()


def as_stored(tokens: dict[int, str]) -> Json:
    return {hashed(token): seat for seat, token in tokens.items()}


def find_seat(row: RoomRow, token: str | None) -> int | None:
    return row.tokens.get(hashed(token)) if token else None


def require_seat(row: RoomRow, token: str | None) -> int:
    if seat := find_seat(row, token):
        return seat
    loc = ("header", "Authorization")
    if token is None:
        message = "This wants the seat's token. Send the header 'Authorization: Bearer <token>'."
        raise UnauthorizedError(message, "token_required", loc)
    raise UnauthorizedError("That is not the token of a seat in this room.", "bad_token", loc)
