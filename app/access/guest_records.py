"""Marks the games, jobs and rooms that guests made, and caps how many there are."""

from sqlalchemy import ColumnElement, Connection, Index, func, select, text
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.context import Context
from app.errors import BusyError

# A table's column with the address of the guest who made each record. It is null in all other records.
GuestColumn = InstrumentedAttribute[str | None]

# One address cannot use up the cap, unless the cap is so low that a class would need all of it.
ADDRESSES_TO_FILL = 4
LEAST_FOR_AN_ADDRESS = 100


def guest_index() -> Index:
    """An index of guests' records alone, so that it costs other records nothing."""
    made_by_guest = text("guest IS NOT NULL")
    return Index(None, "guest", sqlite_where=made_by_guest, postgresql_where=made_by_guest)


def count_guests(
    session: Session | Connection, column: GuestColumn, address: str, *conditions: ColumnElement[bool]
) -> tuple[int, int]:
    """How many of the records that meet the conditions were made by any guest, and from this address."""
    query = select(func.count(), func.count().filter(column == address))
    by_guests, by_address = session.execute(query.where(column.is_not(None), *conditions)).one()
    return by_guests, by_address


def admit_guest_record(
    context: Context, session: Session | Connection, column: GuestColumn, address: str
) -> None:
    """Call in the transaction that stores a guest's new record. Raises BusyError if it is one too many."""
    plural, cap = column.class_.__tablename__, context.settings.guest_records
    context.db.lock(session, f"guests' {plural}")
    by_guests, by_address = count_guests(session, column, address)
    if by_guests >= cap or by_address >= max(cap // ADDRESSES_TO_FILL, LEAST_FOR_AN_ADDRESS):
        who = "Guests" if by_guests >= cap else "Guests at your address"
        raise BusyError(
            f"{who} have stored as many {plural} as they may. There is space again as old ones expire.",
            "too_many_records",
        )
