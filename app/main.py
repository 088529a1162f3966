"""Puts the service together. `app.main:app` is the service for any ASGI server."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import FastAPI

from app.analyses import routes as analyses
from app.analyses.service import ANALYSIS
from app.api.docs import routes as docs
from app.api.middleware import answering_head, sending_in_pieces, under_root_path
from app.api.openapi import DESCRIPTION, complete_openapi
from app.api.problems import answer_with_problems
from app.checks import routes as checks
from app.comparisons import routes as comparisons
from app.comparisons.service import COMPARISON
from app.context import Context
from app.games import odds_routes
from app.games import routes as games
from app.guards import routes as access
from app.guards.middleware import guarded
from app.guards.openapi import describe_guards
from app.jobs.runner import Runner
from app.jobs.workers import LocalWorkers, Workers
from app.operations import routes as operations
from app.operations.expiry import expiring
from app.operations.logs import log_requests
from app.operations.starting import prepare
from app.operations.stopping import on_shutdown
from app.rooms import routes as rooms
from app.rooms.subscriptions import ROOMS, keep_polling
from app.settings import StartError
from app.setups import routes as setups
from app.simulations import routes as simulations
from app.simulations.exports import routes as exports
from app.simulations.service import SIMULATION
from app.web import routes as page
from app.web.cards import routes as cards

# Threads for requests, beside those that long requests may hold.
QUICK_THREADS = 40


def __getattr__(name: str) -> FastAPI:
    """`app` is made when it is first asked for, so that importing this module opens no database."""
    if name != "app":
        raise AttributeError(name)
    try:
        app = globals()["app"] = open_app()
    except StartError as error:
        sys.exit(str(error))
    return app


def open_app() -> FastAPI:
    """Read the settings, migrate the database, load the engine, and make the app."""
    app = create_app(prepare())
    # A thread that comes back from the engine or the database should not wait long for the interpreter,
    # and the collector need not walk all that was loaded.
    sys.setswitchinterval(0.001)
    gc.freeze()
    return app


def create_app(context: Context) -> FastAPI:
    """Assemble the service, on a database that has already been migrated."""
    app = FastAPI(
        title="Warroom",
        version=version("warroom"),
        description=DESCRIPTION,
        openapi_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = context
    app.state.runner = Runner(
        context,
        [SIMULATION, ANALYSIS, COMPARISON],
        _workers(context),
        max_running={ANALYSIS.name: context.settings.max_analyses},
    )
    for feature in (
        games,
        odds_routes,
        rooms,
        setups,
        simulations,
        exports,
        analyses,
        comparisons,
        checks,
        cards,
        page,
        docs,
        access,
        operations,
    ):
        app.include_router(feature.router)
    app.include_router(analyses.state_space_router)
    answer_with_problems(app)
    complete_openapi(app, amend=lambda document: describe_guards(document, context.settings))
    # Around all of FastAPI's own, so that even a 500 has its request id and CORS headers.
    stack = log_requests(answering_head(guarded(app.build_middleware_stack(), context)))
    stack = sending_in_pieces(stack, context.settings.send_seconds)
    app.middleware_stack = under_root_path(stack, context.settings.root_path)
    return app


def _workers(context: Context) -> Workers:
    if context.settings.dask_scheduler is None:
        return LocalWorkers(context.cores)
    from app.jobs.cluster import DaskWorkers

    return DaskWorkers(context.settings.dask_scheduler)


async def shut_down(app: FastAPI) -> None:
    """Checkpoint the jobs, and end the waits, streams and long requests that would hold up an exit."""
    app.state.context.cores.is_closed = True
    app.state.context.notifier.publish(ROOMS)
    await asyncio.to_thread(app.state.runner.close)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    context: Context = app.state.context
    to_thread.current_default_thread_limiter().total_tokens = (
        QUICK_THREADS + context.settings.max_long_requests
    )
    app.state.runner.start()
    polling = asyncio.create_task(keep_polling(context))
    async with on_shutdown(lambda: shut_down(app)):
        with expiring(context):
            yield
    polling.cancel()
    context.db.close()
