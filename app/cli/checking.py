"""`warroom cases` and `warroom check`: testing another program that plays War."""

import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import warroom
from app.cli.console import as_json, print_lines
from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.setup.checks import DEFAULT_TIMEOUT, Notation

FullDeck = Annotated[bool, typer.Option("--full-deck", help="Deal the whole deck evenly in every case.")]
HowWritten = Annotated[
    Notation | None, typer.Option(help="Whether a king is written 13, which is the default, or K, or KS.")
]
InJson = Annotated[bool, typer.Option("--json", help="Print it as the API gives it.")]


def cases(
    setup: Json,
    out: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="The folder for an .in and an .out file for each case."),
    ] = None,
    full_deck: FullDeck = False,
    notation: HowWritten = None,
    in_json: InJson = False,
) -> None:
    """Make test cases for a program that plays War."""
    if in_json and (out or notation):
        raise SetupError("--json prints the API's cases, so it takes no --out or --notation.")
    found = warroom.test_cases(**setup, full_deck=full_deck)
    files = dict(found.files(notation))
    if out is None:
        print_lines(
            [as_json(found.to_json())] if in_json else (f"# {name}\n{text}" for name, text in files.items())
        )
        return
    # Cases of two rule sets in one folder would fail a right program, and a user's own must not be lost.
    for path in (*out.glob("[0-9][0-9]*-*.in"), *out.glob("[0-9][0-9]*-*.out")):
        if path.read_bytes() != files.get(path.name, "").encode():
            raise SetupError(f"{path} is from other cases. Remove those, or give another folder.")
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_bytes(text.encode())
    print_lines([f"Wrote {len(found.cases)} cases to {out}."])


def check(
    setup: Json,
    program: Annotated[list[str], typer.Argument(help="After --, the command that runs your program.")],
    full_deck: FullDeck = False,
    notation: HowWritten = None,
    timeout: Annotated[float, typer.Option(help="The seconds that it has for each case.")] = DEFAULT_TIMEOUT,
    in_json: InJson = False,
) -> None:
    """Try a program on the test cases, and say which rules it really plays.

    It gets a hand on each line of its input. Its last line of output is the winning seat (0 for a draw), with
    or without the number of turns; or the word endless.
    """
    with ExitStack() as handlers:
        # The program is in a process group of its own, so only an orderly exit stops it.
        for stop in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
            before = signal.signal(stop, lambda number, _: sys.exit(128 + number))
            handlers.callback(signal.signal, stop, before)
        result = warroom.check(program, **setup, full_deck=full_deck, notation=notation, timeout=timeout)
    print_lines([as_json(result.to_json()) if in_json else str(result)])
    raise typer.Exit(1 if result.failed else 0)
