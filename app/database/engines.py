"""Creates the SQLAlchemy engine for each kind of database, with its timeouts."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from app.database import json_text

TIMEOUT_SECONDS = 10
# For PostgreSQL to answer on an idle connection, and then to accept a new one in its place.
PING_SECONDS = 1
CONNECT_SECONDS = 3
# The first with RETURNING.
OLDEST_SQLITE = (3, 35)


def create_engine(url: sa.URL) -> sa.Engine:
    options: dict[str, Any] = {
        "json_serializer": json_text.dump,
        "json_deserializer": json_text.load,
        "pool_size": 15,
        "max_overflow": 0,
        "pool_timeout": TIMEOUT_SECONDS,
    }
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql_engine(url, options)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        Path(url.database).parent.mkdir(parents=True, exist_ok=True)
        return _sqlite_engine(url, options)
    raise sa.exc.ArgumentError("Give sqlite:///path/to/file or postgresql://user:password@host/name.")


def _sqlite_engine(url: sa.URL, options: dict[str, Any]) -> sa.Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise sa.exc.ArgumentError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and {'.'.join(map(str, OLDEST_SQLITE))} or "
            "later is needed. Use a newer Python, or PostgreSQL."
        )
    # The driver is told to begin no transactions: `Database.write` does.
    connect_args = {"isolation_level": None, "timeout": TIMEOUT_SECONDS}
    engine = sa.create_engine(url, connect_args=connect_args, **options)
    # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere `fullfsync` does nothing.
    pragmas = ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON")
    script = "".join(f"PRAGMA {pragma};" for pragma in pragmas)
    sa.event.listen(engine, "connect", lambda connection, _: connection.executescript(script))
    return engine


def _postgresql_engine(url: sa.URL, options: dict[str, Any]) -> sa.Engine:
    from app.database.postgresql import Connection, Connector

    connector = Connector()

    def connect(_dialect: object, _record: object, arguments: Any, parameters: Any) -> Connection:
        # Behind a pooler such as PgBouncer, the next transaction may not have a prepared statement.
        connection = connector.connect(*arguments, **parameters, prepare_threshold=None)
        connection.timeout = TIMEOUT_SECONDS
        connection.adapt_to_encoding()
        connection.commit()
        return connection

    timeouts = {"connect_timeout": str(CONNECT_SECONDS), "tcp_user_timeout": str(TIMEOUT_SECONDS * 1000)}
    url = url.set(drivername="postgresql+psycopg", query={**timeouts, **url.query})
    engine = sa.create_engine(url, pool_pre_ping=True, **options)
    sa.event.listen(engine, "do_connect", connect)
    # Between these two comes only the pool's ping.
    sa.event.listen(engine, "checkin", lambda connection, _: set_timeout(connection, PING_SECONDS))
    sa.event.listen(engine, "checkout", lambda connection, *_: set_timeout(connection, TIMEOUT_SECONDS))
    return engine


def set_timeout(connection: Any, seconds: float | None) -> None:
    """Set how long PostgreSQL may take over each statement on this connection."""
    if connection is not None:  # The pool also checks in a connection that it has thrown away.
        connection.timeout = seconds
