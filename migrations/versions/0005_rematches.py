"""A room's rematch, and the score of the games that led to it."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("rooms", sa.Column("rematch_id", sa.String))
    op.add_column("rooms", sa.Column("earlier_score", sa.JSON))
