"""Games, jobs and idempotency keys."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def upgrade() -> None:
    op.create_table(
        "games",
        required("id", sa.String),
        required("status", sa.String),
        required("turn", sa.BigInteger),
        required("index", sa.BigInteger),
        required("engine_version", sa.BigInteger),
        required("created_at", TIME),
        required("setup", sa.JSON),
        required("position", sa.JSON),
        required("snapshot", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_games"),
        sa.Index("ix_games_status_id", "status", "id"),
    )
    op.create_table(
        "snapshots",
        required("game_id", sa.String),
        required("turn", sa.BigInteger),
        required("snapshot", sa.JSON),
        sa.PrimaryKeyConstraint("game_id", "turn", name="pk_snapshots"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_snapshots_game_id", ondelete="CASCADE"),
    )
    op.create_table(
        "seats",
        required("game_id", sa.String),
        required("seat", sa.BigInteger),
        required("name", sa.String),
        required("status", sa.String),
        required("won", sa.Boolean),
        required("replay", sa.Boolean),
        sa.PrimaryKeyConstraint("game_id", "seat", name="pk_seats"),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_seats_game_id", ondelete="CASCADE"),
        sa.Index("ix_seats_name_game_id", "name", "game_id"),
        sa.Index("ix_seats_name_status_game_id", "name", "status", "game_id"),
    )
    op.create_table(
        "jobs",
        required("id", sa.String),
        required("kind", sa.String),
        required("status", sa.String),
        required("engine_version", sa.BigInteger),
        required("created_at", TIME),
        sa.Column("finished_at", TIME),
        sa.Column("lease", sa.String),
        sa.Column("lease_until", sa.Double),
        required("total", sa.BigInteger),
        required("completed", sa.BigInteger),
        required("seconds", sa.Double),
        sa.Column("waiting_for", sa.String),
        sa.Column("error", sa.String),
        required("request", sa.JSON),
        sa.Column("result", sa.JSON),
        sa.Column("checkpoint", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sa.Index("ix_jobs_kind_id", "kind", "id"),
        sa.Index("ix_jobs_status_kind_id", "status", "kind", "id"),
    )
    op.create_table(
        "idempotency_keys",
        required("name", sa.String),
        required("request", sa.String),
        required("receipt", sa.JSON),
        required("created_at", TIME),
        sa.PrimaryKeyConstraint("name", name="pk_idempotency_keys"),
        sa.Index("ix_idempotency_keys_created_at", "created_at"),
    )
