"""Caps what guests store: the number of their games, jobs and rooms, and the bytes of all their rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, Index, event, func, insert, select, text, update
from sqlalchemy.orm import InstrumentedAttribute, Mapped, Session, mapped_column

from app.access.quotas import Quota, Usage
from app.database import Base, Database, now

# A table's column with the address of the guest who made each record. It is null in all other records.
GuestColumn = InstrumentedAttribute[str | None]


class GuestBytesRow(Base):
    """What one address stored on one day. The row expires with that day's records."""

    __tablename__ = "guest_bytes"

    day: Mapped[date] = mapped_column(primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int]


def guest_index() -> Index:
    """An index of guests' records alone, so that it costs other records nothing."""
    made_by_guest = text("guest IS NOT NULL")
    return Index(None, "guest", sqlite_where=made_by_guest, postgresql_where=made_by_guest)


def count_records(
    session: Session | Connection, column: GuestColumn, address: str | None, *conditions: ColumnElement[bool]
) -> Usage:
    """Count the records that meet the conditions: all of them, guests', and this address's."""
    query = select(func.count(), func.count(column), func.count().filter(column == address))
    return Usage(*session.execute(query.where(*conditions)).one())


def admit_record(
    db: Database, quota: Quota, session: Session | Connection, column: GuestColumn, address: str | None
) -> None:
    """Raise BusyError if a guest may store no more such records. Call it in the inserting transaction."""
    if address:
        db.lock(session, f"guests' {column.class_.__tablename__}")
        quota.check(address, count_records(session, column, address, column.is_not(None)))


def charge_bytes(db: Database, quota: Quota, connection: Connection, address: str, size: int) -> None:
    """Add bytes to an address's total, or raise BusyError. Call it last in their transaction."""
    db.lock(connection, "guests' bytes")
    is_own, stored = GuestBytesRow.address == address, func.sum(GuestBytesRow.size)
    sums = connection.execute(select(stored, stored.filter(is_own))).one()
    guests, own = (int(each or 0) for each in sums)
    quota.check(address, Usage(guests, guests, own), size)
    todays = update(GuestBytesRow).where(is_own, GuestBytesRow.day == (today := now().date()))
    if not connection.execute(todays.values(size=GuestBytesRow.size + size)).rowcount:
        connection.execute(insert(GuestBytesRow).values(day=today, address=address, size=size))


@contextmanager
def charging_inserts(
    db: Database, quota: Quota, connection: Connection, address: str | None
) -> Iterator[None]:
    """Charge a guest's address, if there is one, for the rows that the block inserts into any table."""
    size = 0

    def count(_: Connection, statement: Any, rows: Any, row: Any, options: Any) -> None:
        nonlocal size
        if getattr(statement, "is_insert", False):
            size += size_of(rows or row)

    if address:
        event.listen(connection, "before_execute", count)
    yield
    if address and size:
        charge_bytes(db, quota, connection, address, size)


def size_of(value: Any) -> int:
    """About how many bytes a value takes in the database."""
    return len(to_json(value, ensure_ascii=True, fallback=str))
