"""One interface to SQLite and PostgreSQL: short transactions, named locks and migrations."""

import logging
import re
import secrets
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from sqlalchemy.orm import DeclarativeBase, Session

from app.database.engines import TIMEOUT_SECONDS, create_engine, set_timeout
from app.errors import UnavailableError
from warroom.results.base import Json

log = logging.getLogger(__name__)

ID_PATTERN = "^[0-9a-f]{30}$"
WRITE_CHECK_BYTES = 2**18
# A frozen process must not keep its locks for ever. A pooler would lose a setting for the session.
_LIMIT_IDLING = f"SET LOCAL idle_in_transaction_session_timeout = '{TIMEOUT_SECONDS}s'"
_OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
    sqlite3.OperationalError,
)


def new_id() -> str:
    """Make an id. Ids sort by age, so the primary key also orders a list and serves as its cursor."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(8)}"


def is_id(text: str) -> bool:
    return re.fullmatch(ID_PATTERN, text) is not None


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite forgets the time zone, and PostgreSQL answers in the server's."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Base(DeclarativeBase):
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        int: sa.BigInteger,
        float: sa.Double,
        datetime: UtcDateTime,
        Json: sa.JSON(none_as_null=True),
    }


class Database:
    def __init__(self, url: str) -> None:
        self.engine = create_engine(sa.make_url(url))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # Set by a write that fails, as on a full disk, until `check_writes` succeeds.
        self.writes_fail = False
        self._writer = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Open a session for reading. Its rows stay readable after it has closed."""
        with _reporting_outages(), Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Open a `transaction` with a session of the ORM."""
        with self.transaction() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Open a write transaction, durable when the block ends. It blocks others, so compute beforehand."""
        sole_writer = self._sole_writer() if self.is_sqlite else nullcontext()
        try:
            with _reporting_outages(), sole_writer, self.engine.connect() as connection, connection.begin():
                if isinstance(driver := connection.connection.driver_connection, sqlite3.Connection):
                    driver.execute("BEGIN IMMEDIATE")
                else:
                    connection.exec_driver_sql(_LIMIT_IDLING)
                yield connection
        except UnavailableError:
            self.writes_fail = True
            raise

    def check_writes(self) -> bool:
        """Whether the database can be written to. After a failed write, this tries one that needs space."""
        if self.writes_fail:
            with suppress(UnavailableError):
                with self.transaction() as connection:
                    self.lock(connection, "write_check")
                    connection.exec_driver_sql("CREATE TABLE write_check (filler TEXT)")
                    filler = {"filler": secrets.token_hex(WRITE_CHECK_BYTES // 2)}
                    connection.execute(sa.text("INSERT INTO write_check VALUES (:filler)"), filler)
                    connection.exec_driver_sql("DROP TABLE write_check")
                self.writes_fail = False
        return not self.writes_fail

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        # SQLite would make the other writers sleep and retry, where a lock hands over at once.
        if not self._writer.acquire(timeout=TIMEOUT_SECONDS):
            raise sa.exc.TimeoutError("another write is stuck")
        try:
            yield
        finally:
            self._writer.release()

    def lock(self, session: Session | sa.Connection, name: str) -> None:
        """Take a named lock, across processes, until the transaction ends. SQLite has one writer anyway."""
        if not self.is_sqlite:
            session.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))

    def clock(self) -> sa.ColumnElement[float]:
        """Unix time by the database's clock, on which processes on different machines agree."""
        if self.is_sqlite:
            return sa.literal(time.time())
        return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)

    def __str__(self) -> str:
        """Give the URL without its password, for the log."""
        url = self.engine.url
        return f"sqlite:///{url.database}" if self.is_sqlite else str(url.set(query={}))

    def close(self) -> None:
        self.engine.dispose()

    def migrate(self, revision: str = "head") -> None:
        with self.write() as session:
            if not self.is_sqlite:
                # A migration may take long, here or in the process that holds the lock.
                set_timeout(session.connection().connection.driver_connection, None)
            self.lock(session, "migrations")
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
            command.upgrade(config, revision)


@contextmanager
def _reporting_outages() -> Iterator[None]:
    try:
        yield
    except _OUTAGES as error:
        log.warning("The database is unavailable: %s", getattr(error, "orig", error))
        message = "The database is away or full. Try again shortly."
        raise UnavailableError(message, "database_unavailable") from error


def _migrations() -> Path:
    """Find the migrations, which are inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (
        package / "migrations" if (package / "migrations/env.py").exists() else package.parent / "migrations"
    )
