"""Count the bytes that guests store."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "guest_bytes",
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("address", sa.String, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("day", "address", name="pk_guest_bytes"),
    )
