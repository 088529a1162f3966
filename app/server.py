"""Starts and stops the service."""

import gc
import logging
import re
import socket
import sys
from importlib.util import find_spec

import uvicorn
from alembic.util import CommandError
from fastapi import FastAPI
from sqlalchemy.exc import SQLAlchemyError

from app.context import Context
from app.errors import UnavailableError
from app.main import create_app, wind_down
from app.operations.logs import start_logging
from app.settings import Settings, StartError, read_settings
from warroom.warming import is_cached, warm_up

log = logging.getLogger(__name__)

GRACE_SECONDS = 3


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, *, host: str, port: int) -> None:
        super().__init__(
            uvicorn.Config(
                app, host, port, log_config=None, access_log=False, timeout_graceful_shutdown=GRACE_SECONDS
            )
        )
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open requests before it tells the app, and ours may be waiting for the app.
        await wind_down(self._app)
        await super().shutdown(sockets)


def serve(*, host: str, port: int) -> None:
    settings = read_settings()
    start_logging(settings.log_level)
    warn_if_open(host, settings)
    if settings.dask_scheduler and not find_spec("distributed"):
        raise StartError("WARROOM_DASK_SCHEDULER is set, but Dask is missing. Install warroom[dask].")
    context = _open(settings)
    # Compiling cannot be paused or cancelled, so none of it is left for a request to run into.
    if is_first_start := not is_cached(everything=True):
        log.info("Compiling the engine. This takes a while, but only on the first start.")
    warm_up(everything=is_first_start)
    app = create_app(context)
    # A thread that comes back from the engine or the database should not wait long for the interpreter,
    # and the collector need not walk all that was loaded.
    sys.setswitchinterval(0.001)
    gc.freeze()
    _Server(app, host=host, port=port).run()


def warn_if_open(host: str, settings: Settings) -> None:
    if settings.api_key is None and not re.fullmatch(r"localhost|127(\.\d+){3}|::1", host):
        log.warning(
            "Serving on %r with no WARROOM_API_KEY: whoever can reach it can use and delete all.", host
        )


def _open(settings: Settings) -> Context:
    try:
        context = Context.of(settings)
        context.db.migrate()
    except ModuleNotFoundError as error:
        raise StartError(f"{error}. For PostgreSQL, install warroom[postgres].") from None
    except (UnavailableError, SQLAlchemyError, CommandError, OSError, ValueError) as error:
        cause = getattr(error.__cause__, "orig", error)
        raise StartError(f"Cannot open the database (WARROOM_DATABASE_URL): {cause}") from None
    log.info("Using %s and %d threads", context.db.engine.url.set(query={}), settings.threads)
    return context
