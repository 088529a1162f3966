"""Puts a deal to somebody's function or command, and reads its answer. Only the library does this."""

import ctypes
import numbers
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import IO, Any

from warroom.errors import SetupError, quoted
from warroom.results.base import Json
from warroom.setup.cards import JOKER, SUITS, Card
from warroom.setup.checks import Notation

Hands = list[list[Any]]

_ANSWER = re.compile(r"([0-9]{1,15})(?:[\s,]+([0-9]{1,15}))?|endless", re.IGNORECASE)
_KEPT_BYTES = 1 << 16


class NoAnswerError(Exception):
    """The program crashed, or gave something that cannot be read."""


def write_hands(hands: Sequence[Sequence[Card]], notation: Notation, *, aces_low: bool) -> Hands:
    if notation == "integers":
        return [[1 if aces_low and card.rank == "A" else card.value for card in hand] for hand in hands]
    if notation == "ranks":
        return [[card.rank for card in hand] for hand in hands]
    suits: defaultdict[str, cycle[str]] = defaultdict(lambda: cycle(SUITS))
    return [
        [str(c) if c.suit or c == JOKER else c.rank + next(suits[c.rank]) for c in hand] for hand in hands
    ]


def as_lines(hands: Hands) -> str:
    return "".join(" ".join(map(str, hand)) + "\n" for hand in hands)


def read_answer(answer: object) -> Json:
    """Give the fields of a result from a seat, a seat and the turns, "endless", or those fields."""
    if isinstance(answer, Mapping):
        return dict(answer)
    parts = answer if isinstance(answer, tuple | list) else [answer]
    is_plain = all(isinstance(part, str | numbers.Integral) for part in parts)
    text = " ".join(map(str, parts)).strip() if is_plain else repr(answer)
    if not (match := _ANSWER.fullmatch(text)):
        raise NoAnswerError(
            f"answered {quoted(text) if text else 'nothing'}, which should be the winning seat (0 for a "
            "draw), with or without the number of turns, or the word endless"
        )
    if not match[1]:
        return {"status": "cycle"}
    turns = {"turns": int(match[2])} if match[2] else {}
    return {"status": "won" if int(match[1]) else "draw", "winner": int(match[1]), **turns}


def call(function: Callable[[Hands], object], hands: Hands, seconds: float) -> object:
    """Call a function on a thread. If it is late, stop it at its next line, and raise TimeoutError."""
    answer: Future[object] = Future()

    def run() -> None:
        try:
            answer.set_result(function(hands))
        except BaseException as error:
            answer.set_exception(NoAnswerError(f"crashed with {type(error).__name__}: {_tail(str(error))}"))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        return answer.result(seconds)
    finally:
        if not answer.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
            wait([answer], timeout=0.1)


def run(command: Sequence[str], hands: Hands, seconds: float) -> str:
    """Run a command with the hands as its input, and give its last line of output. Raises TimeoutError."""
    # On a thread of its own, no signal can come between starting the process and making sure of its end.
    stopped = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(_run, command, hands, time.monotonic() + seconds, stopped).result()
        finally:
            stopped.set()


def _run(command: Sequence[str], hands: Hands, deadline: float, stopped: threading.Event) -> str:
    with tempfile.TemporaryFile() as deal:
        deal.write(as_lines(hands).encode())
        deal.seek(0)
        try:
            pipe = subprocess.PIPE
            process = subprocess.Popen(
                command, 0, stdin=deal, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise SetupError(
                f"The program {quoted(str(command[0]))} cannot be run: {error.strerror}."
            ) from None
    try:
        output, errors = _last_line(process.stdout), _last_line(process.stderr)
        while (code := process.poll()) is None:
            if stopped.wait(0.005) or time.monotonic() > deadline:
                raise TimeoutError
    finally:
        _kill_with_descendants(process)
        process.wait()
    if code:
        how = f"exit code {code}" if code > 0 else f"signal {-code}"
        raise NoAnswerError(f"crashed with {how}: {_tail(errors())}".removesuffix(": "))
    return output()


def _kill_with_descendants(process: subprocess.Popen[bytes]) -> None:
    """Kill a process and all that it started, even in a group of its own, as `timeout` makes."""
    import psutil

    if process.returncode is None:  # once it has been waited for, its id may be another's
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
        process.kill()
    if sys.platform != "win32":  # those whose parent has ended are still in its session
        for pid in psutil.pids():
            with suppress(OSError):
                if pid and os.getsid(pid) == process.pid:
                    os.killpg(os.getpgid(pid), signal.SIGKILL)


def _last_line(pipe: IO[bytes] | None) -> Callable[[], str]:
    """Drain a pipe on a thread, keeping only its end. The function that is returned gives its last line."""
    kept = bytearray()

    def drain() -> None:
        assert pipe
        with pipe:
            for piece in iter(partial(pipe.read, _KEPT_BYTES), b""):
                kept[:] = (kept + piece)[-_KEPT_BYTES:]

    def last_line() -> str:
        thread.join(1)  # a daemon that it started may hold the pipe open
        return kept.decode("utf-8-sig", "replace").strip().rpartition("\n")[2]

    thread = threading.Thread(target=drain, daemon=True)
    thread.start()
    return last_line


def _tail(message: str) -> str:
    """Make a program's own message short, and safe for a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in message[:200])
