"""The orders that players choose. A room's game is no longer played ahead, so its outcome is not kept."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table, owner in (("choices", "game"), ("room_choices", "room")):
        op.create_table(
            table,
            sa.Column(f"{owner}_id", sa.String, nullable=False),
            sa.Column("turn", sa.BigInteger, nullable=False),
            sa.Column("choice", sa.JSON, nullable=False),
            sa.PrimaryKeyConstraint(f"{owner}_id", "turn", name=f"pk_{table}"),
            sa.ForeignKeyConstraint(
                [f"{owner}_id"], [f"{owner}s.id"], name=f"fk_{table}_{owner}_id", ondelete="CASCADE"
            ),
        )
    op.drop_table("room_outcomes")
