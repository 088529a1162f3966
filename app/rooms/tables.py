"""A room holds its game in secret. Only when the game has ended is it stored among the others."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.access.storage import guest_index
from app.database import Base
from warroom.results.base import Json
from warroom.results.games import Choice


class RoomRow(Base):
    __tablename__ = "rooms"
    __table_args__ = (guest_index(),)

    id: Mapped[str] = mapped_column(primary_key=True)
    # It rises with every change, and a change is stored only over the version that it was made from.
    version: Mapped[int]
    engine_version: Mapped[int]
    created_at: Mapped[datetime]
    changed_at: Mapped[datetime] = mapped_column(index=True)
    guest: Mapped[str | None]
    game_id: Mapped[str | None] = mapped_column(index=True)
    rematch_id: Mapped[str | None]
    # In a rematch, the score of the games before it.
    earlier_score: Mapped[Json | None]

    prepared: Mapped[bool]
    setup: Mapped[Json]
    # The seat of each token, by the token's hash.
    tokens: Mapped[Json]
    progress: Mapped[Json]


class RoomChoiceRow(Base):
    """The order that a player chose for the pot of a turn. It moves to the stored game at the end."""

    __tablename__ = "room_choices"

    room_id: Mapped[str] = mapped_column(ForeignKey(RoomRow.id, ondelete="CASCADE"), primary_key=True)
    turn: Mapped[int] = mapped_column(primary_key=True)
    choice: Mapped[Choice] = mapped_column(JSON)
