"""A connection to PostgreSQL that gives up on a frozen server, and works in any database encoding."""

import threading
from contextlib import ExitStack
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown

# How long a caller waits, during an outage, for another's attempt to connect.
RECONNECT_WAIT_SECONDS = 0.25


class Connection(psycopg.Connection[Any]):
    """A connection that gives up on a server that does not answer.

    A frozen server's machine still acknowledges packets, so no timeout of TCP or libpq ends a wait.
    """

    # How long the server may take over one statement, or None for as long as it likes.
    timeout: float | None = None

    def wait(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("timeout", self.timeout)
        try:
            return super().wait(*arguments, **options)
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                self.pgconn.finish()  # The statement is still under way, so the connection is of no more use.
            raise

    def adapt_to_encoding(self) -> None:
        if (encoding := self.info.encoding) == "ascii":
            # SQL_ASCII stores bytes as they come, and psycopg would give them back undecoded.
            self.execute("SET client_encoding = 'UTF8'")
        elif encoding != "utf-8":
            self.adapters.register_dumper(str, _EscapingDumper)


class Connector:
    """During an outage one caller at a time tries to connect, so that the others need not await a timeout."""

    def __init__(self) -> None:
        self._is_down = False
        self._connecting = threading.Lock()

    def connect(self, *arguments: Any, **parameters: Any) -> Connection:
        with ExitStack() as held:
            if self._is_down:
                if not self._connecting.acquire(timeout=RECONNECT_WAIT_SECONDS):
                    raise psycopg.OperationalError("PostgreSQL has not come back yet")
                held.callback(self._connecting.release)
            try:
                connection = Connection.connect(*arguments, **parameters)
            except psycopg.OperationalError:
                self._is_down = True
                raise
            self._is_down = False
            return connection


class _EscapingDumper(StrDumperUnknown):
    """Writes a character that the encoding lacks as an escape, both to store a name and to look it up."""

    def dump(self, obj: str) -> Buffer | None:
        assert self.connection
        encoding = self.connection.info.encoding
        return super().dump(obj.encode(encoding, "backslashreplace").decode(encoding))
