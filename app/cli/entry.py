"""Starts the `warroom` command. It imports little, so that it is in place before Ctrl-C can come."""

import atexit
import gc
import os
import signal
import sys
from types import FrameType

INTERRUPTED = 130


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores Ctrl-C
        signal.signal(signal.SIGINT, _interrupt)
    # Loading leaves little garbage, and looking for it, at exit too, takes a sixth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from app.cli.main import cli

    try:
        try:
            cli()
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"Error: {error}", file=sys.stderr)
        os._exit(1)  # an orderly exit would flush the output again, and fail again


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt, but exit during an import, which may swallow it or turn it into a crash."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(INTERRUPTED)
        frame = frame.f_back
    raise KeyboardInterrupt
