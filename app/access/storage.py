"""Marks the games, jobs and rooms that guests made, and caps how many there are."""

from sqlalchemy import ColumnElement, Connection, Index, func, select, text
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.access.quotas import Quota, Usage
from app.database import Database

# A table's column with the address of the guest who made each record. It is null in all other records.
GuestColumn = InstrumentedAttribute[str | None]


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
    """Call in the transaction that stores a new record. Raises BusyError if it is a guest's one too many."""
    if address:
        db.lock(session, f"guests' {column.class_.__tablename__}")
        quota.check(address, count_records(session, column, address, column.is_not(None)))
