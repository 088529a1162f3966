"""Serves the app with uvicorn."""

import gc
import os
import signal

import uvicorn

GRACE_SECONDS = 3
# Longer than a proxy keeps an idle connection (Caddy: 120 s), or it may reuse one that is just closing.
KEEP_ALIVE_SECONDS = 130


def serve(*, host: str, port: int) -> None:
    _obey_sigterm()
    from app.api.connections import LimitedConnection
    from app.jobs.compiler import is_compiling
    from app.main import open_app

    config = uvicorn.Config(
        open_app(),
        host,
        port,
        http=LimitedConnection,
        ws="none",
        log_config=None,
        access_log=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    gc.set_threshold(2000)  # back from the command's, since a finished request's garbage may be large
    try:
        uvicorn.Server(config).run()
    except KeyboardInterrupt:
        # An orderly exit would tear LLVM down under the thread that is still compiling.
        if is_compiling():
            os._exit(130)
        raise


def _obey_sigterm() -> None:
    """Exit at SIGTERM as a container's first process, which gets only the signals that it handles.

    Uvicorn has its own while it serves, and calls this one last. It waits for no thread that still compiles.
    """
    if os.getpid() == 1:
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
