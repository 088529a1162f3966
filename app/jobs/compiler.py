"""Compiles the engine on a background thread while the service answers. Meanwhile, games are plain Python."""

import logging
import threading

from warroom.warming import is_cached, warm_up

log = logging.getLogger(__name__)

WAITING_FOR = "the engine to be compiled, which happens only on the first start"

_simulations = threading.Event()
_thread: threading.Thread | None = None


def load_engine() -> None:
    """Load the compiled engine from the cache or, on the first start, begin to compile it."""
    global _thread
    if is_cached():
        warm_up()
    elif _thread is None:
        log.info("Compiling the engine, on the first start only. Games can be played meanwhile; jobs wait.")
        _thread = threading.Thread(target=_compile, name="compiler", daemon=True)
        _thread.start()


def is_compiling(*, everything: bool = True) -> bool:
    """Tell whether anything is still being compiled or, without `everything`, what simulations need."""
    return _thread is not None and _thread.is_alive() and (everything or not _simulations.is_set())


def _compile() -> None:
    warm_up()
    _simulations.set()
    warm_up(everything=True)
    log.info("The engine is compiled.")
