"""What a request did is noted under its key in the same transaction, so a retry does nothing twice."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from app.database import Base, Database, now
from app.errors import BadInputError
from app.schemas import Json

LIFETIME = timedelta(days=1)


class Key(NamedTuple):
    """Digests of the client's key and of the request that carried it."""

    name: str
    request: str


class KeyRow(Base):
    __tablename__ = "idempotency_keys"

    name: Mapped[str] = mapped_column(primary_key=True)
    request: Mapped[str]
    # Just enough to give the reply again, such as an id.
    receipt: Mapped[Json]
    created_at: Mapped[datetime] = mapped_column(index=True)


def recall(session: Session, key: Key | None) -> Json | None:
    """The receipt of an earlier request with this key."""
    row = session.get(KeyRow, key.name) if key else None
    if key is None or row is None or row.created_at < now() - LIFETIME:
        return None
    if row.request != key.request:
        raise BadInputError(
            "This Idempotency-Key was used for a different request. Give each request a key of its own.",
            "idempotency_key_reused",
            ("header", "Idempotency-Key"),
        )
    return row.receipt


def write_once(db: Database, key: Key | None, change: Callable[[Session], Json]) -> Json:
    """Make the change and give its receipt, or give the receipt of the request that has made it already."""
    with db.write() as session:
        if key is None:
            return change(session)
        db.lock(session, key.name)
        if (receipt := recall(session, key)) is None:
            receipt = change(session)
            session.merge(KeyRow(name=key.name, request=key.request, receipt=receipt, created_at=now()))
            _forget_some(session)
        return receipt


def _forget_some(session: Session) -> None:
    expired = select(KeyRow.name).where(KeyRow.created_at < now() - LIFETIME)
    some = expired.order_by(KeyRow.created_at).limit(10).with_for_update(skip_locked=True)
    session.execute(delete(KeyRow).where(KeyRow.name.in_(some)).execution_options(synchronize_session=False))
