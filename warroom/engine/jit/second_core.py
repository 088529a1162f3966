"""Compiles in another process, which leaves its code in the cache. Numba compiles one thing at a time."""

import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from warroom.engine.jit.cache import cache_folders


def compile_elsewhere(compiling: Callable[[], None]) -> None:
    """Call a function in another process, and wait. What it fails to compile is left to this process."""
    command = [sys.executable, "-P", "-m", __name__, f"{compiling.__module__}:{compiling.__name__}"]
    folder, nowhere = cache_folders()[0], subprocess.DEVNULL
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere) as process:
                process.wait()


def _end_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe is closed
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    pkgutil.resolve_name(sys.argv[1])()
