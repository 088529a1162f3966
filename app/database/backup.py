"""Copies a SQLite database, even while the service writes to it."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from app.settings import StartError


def back_up(database_url: str, target: Path) -> Path:
    """Write a copy to a new file, which appears only once it is whole. Give the path of the original."""
    if not database_url.startswith(("sqlite:///", "sqlite+pysqlite:///")):
        raise StartError("WARROOM_DATABASE_URL does not name a SQLite file. Back up PostgreSQL with pg_dump.")
    source = Path(sa.make_url(database_url).database or "").absolute()
    if not source.is_file():
        raise StartError(f"There is no database at {source}. Set WARROOM_DATABASE_URL as for the service.")
    if target.exists():
        raise StartError(f"{target} exists already. Give the name of a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder, closing(sqlite3.connect(source)) as db:
            db.execute("SELECT 1 FROM alembic_version, games, jobs LIMIT 0")  # or it is not Warroom's
            db.execute("VACUUM INTO ?", [str(copy := Path(folder, "copy").absolute())])
            copy.rename(target)
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise StartError(f"Cannot back up {source} to {target}: {cause}.") from None
    return source
