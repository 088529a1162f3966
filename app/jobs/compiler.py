"""Compiles the engine on a background thread while the service answers. Meanwhile, games are plain Python."""

import logging
import threading

from warroom.warming import is_cached, warm_up, warm_up_in_the_background

log = logging.getLogger(__name__)

WAITING_FOR = "the engine to be compiled, which happens only on the first start"

_thread: threading.Thread | None = None


def load_engine() -> None:
    """Load the compiled engine from the cache or, on the first start, begin to compile it."""
    global _thread
    if is_cached():
        warm_up()
    elif _thread is None:
        log.info("Compiling the engine, on the first start only. Jobs may wait for it; games need not.")
        _thread = threading.Thread(target=_compile, name="compiler", daemon=True)
        _thread.start()


def is_compiling() -> bool:
    return _thread is not None and _thread.is_alive()


def _compile() -> None:
    warm_up_in_the_background()
    log.info("The engine is compiled.")
