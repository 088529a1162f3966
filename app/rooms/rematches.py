"""The next game of an evening: a new room with the same players, rules and tokens."""

import secrets
from itertools import islice

from sqlalchemy import update
from sqlalchemy.orm import Session

from app.api.idempotency import write_once
from app.context import Context
from app.database import now
from app.errors import ConflictError
from app.rooms.schemas import Room
from app.rooms.service import deal_room, find_room, read_room, view_room
from app.rooms.tables import RoomRow
from app.rooms.tokens import require_seat
from app.setups.service import load_setup
from warroom import Setup
from warroom.results.base import Json
from warroom.setup.requests import MAX_SEED

# A rematch belongs to whoever made the first room, so a link must not be able to store games without end.
MAX_GAMES = 100


def ask_rematch(context: Context, room_id: str, token: str | None) -> tuple[Room, Room]:
    """Give the room and its rematch, which is made unless another seat has asked first."""
    row = find_room(context, room_id)
    require_seat(row, token)
    if row.rematch_id is None:
        _make_rematch(context, row)
    room = read_room(context, room_id)
    return room, read_room(context, str(room.rematch_id))


def _make_rematch(context: Context, row: RoomRow) -> None:
    if row.game_id is None:
        raise ConflictError("The game is still going. Ask for a rematch when it has ended.", "game_not_over")
    if (score := view_room(context, row).score).games >= MAX_GAMES:
        raise ConflictError(
            f"These links have had their {MAX_GAMES} games. Make a new room.", "too_many_rematches"
        )
    setup = _reshuffled(load_setup(row.setup))
    # Hands that were given in part still hold the cards that the maker chose.
    prepared = bool(setup.hands and setup.stock)
    rematch = RoomRow(guest=row.guest, prepared=prepared, tokens=row.tokens, earlier_score=score.model_dump())
    store = deal_room(context, rematch, setup)
    first = update(RoomRow).where(RoomRow.id == row.id, RoomRow.rematch_id.is_(None)).returning(RoomRow.id)
    changes = {"rematch_id": rematch.id, "version": RoomRow.version + 1, "changed_at": now()}

    def store_if_first(session: Session) -> Json:
        return store(session) if session.scalar(first.values(changes)) else {}

    write_once(context, None, store_if_first, is_free=row.guest is None)


def _reshuffled(setup: Setup) -> Setup:
    """No seed would change hands that are given in full, so their cards are dealt anew."""
    fields = setup.to_json()
    if not setup.stock:
        cards = [card for hand in fields["hands"] for card in hand]
        shuffled = iter(secrets.SystemRandom().sample(cards, len(cards)))
        fields["hands"] = [list(islice(shuffled, len(hand))) for hand in fields["hands"]]
    return load_setup(fields | {"seed": secrets.randbelow(MAX_SEED)})
