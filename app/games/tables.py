"""A game is its setup, its position and any choices. Its turns are not stored: they are played again."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.access.storage import guest_index
from app.database import Base
from warroom.results.base import Json
from warroom.results.games import Choice


class GameRow(Base):
    __tablename__ = "games"
    __table_args__ = (Index(None, "status", "id"), guest_index())

    id: Mapped[str] = mapped_column(primary_key=True)
    status: Mapped[str]
    turn: Mapped[int]
    index: Mapped[int]
    engine_version: Mapped[int]
    created_at: Mapped[datetime]
    # The address of the guest who made it, if one did.
    guest: Mapped[str | None]
    setup: Mapped[Json]
    # The position twice: as it is shown, which outlives an engine version, and as the engine goes on from it.
    position: Mapped[Json]
    snapshot: Mapped[Json]


class SnapshotRow(Base):
    """A point to replay from: the deal, and a few more in a long game."""

    __tablename__ = "snapshots"

    game_id: Mapped[str] = mapped_column(ForeignKey(GameRow.id, ondelete="CASCADE"), primary_key=True)
    turn: Mapped[int] = mapped_column(primary_key=True)
    snapshot: Mapped[Json]


class ChoiceRow(Base):
    """The order that a player chose for the pot of a turn."""

    __tablename__ = "choices"

    game_id: Mapped[str] = mapped_column(ForeignKey(GameRow.id, ondelete="CASCADE"), primary_key=True)
    turn: Mapped[int] = mapped_column(primary_key=True)
    choice: Mapped[Choice] = mapped_column(JSON)


class SeatRow(Base):
    """A player who was given a name. The game's status is repeated so that one index serves both filters."""

    __tablename__ = "seats"
    __table_args__ = (Index(None, "name", "game_id"), Index(None, "name", "status", "game_id"))

    game_id: Mapped[str] = mapped_column(ForeignKey(GameRow.id, ondelete="CASCADE"), primary_key=True)
    seat: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    status: Mapped[str]
    won: Mapped[bool]
    replay: Mapped[bool]
