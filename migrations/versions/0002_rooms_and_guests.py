"""Rooms, and the mark on what a guest made."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TIME = sa.DateTime(timezone=True)


def required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def upgrade() -> None:
    op.create_table(
        "rooms",
        required("id", sa.String),
        required("version", sa.BigInteger),
        required("engine_version", sa.BigInteger),
        required("created_at", TIME),
        required("changed_at", TIME),
        sa.Column("game_id", sa.String),
        required("prepared", sa.Boolean),
        required("setup", sa.JSON),
        required("tokens", sa.JSON),
        required("progress", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_rooms"),
        sa.Index("ix_rooms_changed_at", "changed_at"),
        sa.Index("ix_rooms_game_id", "game_id"),
    )
    op.create_table(
        "room_outcomes",
        required("room_id", sa.String),
        required("outcome", sa.JSON),
        sa.PrimaryKeyConstraint("room_id", name="pk_room_outcomes"),
        sa.ForeignKeyConstraint(
            ["room_id"], ["rooms.id"], name="fk_room_outcomes_room_id", ondelete="CASCADE"
        ),
    )
    op.add_column("jobs", sa.Column("guest_seconds", sa.Double))
    made_by_guest = sa.text("guest IS NOT NULL")
    for table in ("games", "jobs", "rooms"):
        op.add_column(table, sa.Column("guest", sa.String))
        op.create_index(
            f"ix_{table}_guest", table, ["guest"], sqlite_where=made_by_guest, postgresql_where=made_by_guest
        )
