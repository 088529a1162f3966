"""What runs on a Dask worker. Every later release is asked `prepare` too, so its name and arguments stay."""

import pickle
import traceback
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from distributed import get_worker

from app.jobs.workers import StoppedError
from warroom import ENGINE_VERSION
from warroom.engine.jit.pausing import Pause
from warroom.warming import warm_up


@cache
def edition() -> str:
    """Name the engine and the release that this process runs.

    Workers must share the engine to give the same games, and the release to read the same pickles.
    """
    return f"engine version {ENGINE_VERSION} of warroom {version('warroom')}"


def prepare(key: str, wanted: str) -> str:
    """Compile, if this is the edition wanted. Says which it is."""
    if edition() == wanted:
        warm_up()
    return edition()


def compute(key: str, wanted: str, task: bytes) -> bytes:
    """Run a task, and pickle its value or its exception. So an error raised here is never the task's own."""
    if edition() != wanted:
        raise RuntimeError(f"Another worker, with {edition()}, has taken this address.")
    run: Callable[[Pause], Any] = pickle.loads(task)
    state = get_worker().state.tasks[key]

    def pause() -> None:
        # Dask only notes that a running task is no longer wanted.
        if state.state == "cancelled":
            raise StoppedError

    try:
        return pickle.dumps(run(pause))
    except StoppedError:
        raise
    except Exception as error:
        error.add_note(f"On the worker:\n{traceback.format_exc()}")
        return pickle.dumps(error)
