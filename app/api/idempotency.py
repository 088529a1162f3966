"""Idempotency keys. A write stores a receipt under its key in the same transaction, for a retry to find."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple, cast

from sqlalchemy import Connection, Table, bindparam, delete, insert, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from app.access.guests import guest_address
from app.access.storage import charging_inserts
from app.context import Context
from app.database import Base, now
from app.errors import BadInputError
from warroom.results.base import Json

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


# Built once and without the ORM, since a careful client sends a key with every turn.
_keys = cast(Table, KeyRow.__table__)
_IS_EXPIRED = _keys.c.created_at < bindparam("oldest")
_FIND = select(_keys.c.request, _keys.c.receipt).where(_keys.c.name == bindparam("key"), ~_IS_EXPIRED)
_DELETE_ONE = delete(_keys).where(_keys.c.name == bindparam("key"))
_OLDEST = select(_keys.c.name).where(_IS_EXPIRED).order_by(_keys.c.created_at).limit(10)
_DELETE_EXPIRED = delete(_keys).where(_keys.c.name.in_(_OLDEST.with_for_update(skip_locked=True)))
_INSERT = insert(_keys)


def recall(session: Session | Connection, key: Key | None) -> Json | None:
    """Give the receipt of an earlier request with this key, or None. Refuse a key that another has used."""
    row = key and session.execute(_FIND, {"key": key.name, "oldest": now() - LIFETIME}).first()
    if not key or not row:
        return None
    if row.request != key.request:
        raise BadInputError(
            "This Idempotency-Key was used for a different request. Give each request a key of its own.",
            "idempotency_key_reused",
            ("header", "Idempotency-Key"),
        )
    return cast(Json, row.receipt)


def write_once(
    context: Context, key: Key | None, change: Callable[[Session], Json], *, is_free: bool = False
) -> Json:
    """Make the change and give its receipt, or give the receipt of the request that has made it already.

    A guest is charged for the bytes that it stores, unless it `is_free`.
    """

    def in_session(connection: Connection) -> Json:
        with Session(connection, expire_on_commit=False) as session:
            receipt = change(session)
            session.flush()
        return receipt

    return transact_once(context, key, in_session, is_free=is_free)


def transact_once(
    context: Context, key: Key | None, change: Callable[[Connection], Json], *, is_free: bool = False
) -> Json:
    """As `write_once`, for a change that has no need of the ORM."""
    db, quota, payer = context.db, context.limits.stored_bytes, None if is_free else guest_address()
    with db.transaction() as connection, charging_inserts(db, quota, connection, payer):
        if key is None:
            return change(connection)
        db.lock(connection, key.name)
        if (receipt := recall(connection, key)) is None:
            receipt = change(connection)
            connection.execute(_DELETE_ONE, {"key": key.name})  # it may have expired, and still be there
            connection.execute(_INSERT, {**key._asdict(), "receipt": receipt, "created_at": now()})
            connection.execute(_DELETE_EXPIRED, {"oldest": now() - LIFETIME})
        return receipt
