"""A connection to PostgreSQL that gives up on a frozen server, and works in any database encoding."""

import threading
import time
from contextlib import ExitStack
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown

# How long a caller waits, during an outage, for another's attempt to connect.
RETURN_SECONDS = 0.25


class Connection(psycopg.Connection[Any]):
    """A connection that gives up on a server that does not answer.

    A frozen server's machine still acknowledges packets, so no timeout of TCP or libpq ends a wait.
    """

    # How long the server may take over one statement, or None for as long as it likes.
    patience: float | None = None

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        return super().wait(
            gen if self.patience is None else self._timed(gen, self.patience), *arguments, **options
        )

    def _timed(self, steps: Any, seconds: float) -> Any:
        """Run psycopg's steps for one exchange with the server, and give up after `seconds`.

        Psycopg resumes these steps ten times a second, even while the socket is silent.
        """
        deadline = time.monotonic() + seconds
        try:
            waits_for = next(steps)
            while (ready := (yield waits_for)) or time.monotonic() < deadline:
                waits_for = steps.send(ready)
        except StopIteration as end:
            return end.value
        self.pgconn.finish()
        raise psycopg.OperationalError(f"PostgreSQL has not answered for {seconds:g} seconds")

    def suit_encoding(self) -> None:
        if (encoding := self.info.encoding) == "ascii":
            # SQL_ASCII stores bytes as they come, and psycopg would give them back undecoded.
            self.execute("SET client_encoding = 'UTF8'")
        elif encoding != "utf-8":
            self.adapters.register_dumper(str, _EscapingDumper)


class Connector:
    """During an outage one caller at a time tries to connect, so that the others need not await a timeout."""

    def __init__(self) -> None:
        self._is_away = False
        self._trying = threading.Lock()

    def connect(self, *arguments: Any, **parameters: Any) -> Connection:
        with ExitStack() as held:
            if self._is_away:
                if not self._trying.acquire(timeout=RETURN_SECONDS):
                    raise psycopg.OperationalError("PostgreSQL has not come back yet")
                held.callback(self._trying.release)
            try:
                connection = Connection.connect(*arguments, **parameters)
            except psycopg.OperationalError:
                self._is_away = True
                raise
            self._is_away = False
            return connection


class _EscapingDumper(StrDumperUnknown):
    """Writes a character that the encoding lacks as an escape, both to store a name and to look it up."""

    def dump(self, obj: str) -> Buffer | None:
        assert self.connection
        encoding = self.connection.info.encoding
        return super().dump(obj.encode(encoding, "backslashreplace").decode(encoding))
