"""What the commands print: results, notes and refusals."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from app.cli.options import FLAGS
from warroom import ENGINE_VERSION, SetupError
from warroom.deals.files import DealFileWarning
from warroom.results.base import Json

BAD_INPUT = 2

_OTHER_FLAGS = (
    "games",
    "deals",
    "notation",
    "timeout",
    "seconds_per_turn",
    "where",
    "sort",
    "columns",
    "limit",
    "threads",
    "memory",
)


@contextmanager
def refusing() -> Iterator[None]:
    """Turn bad input into a line on standard error and an exit code. A deal file's notes go there too."""
    try:
        with warnings.catch_warnings(action="always", category=DealFileWarning):
            warnings.showwarning = lambda note, *_, **__: typer.echo(
                f"Note: {_in_flags(str(note))}", err=True
            )
            yield
    except SetupError as error:
        # A message that begins with a field's name is about the flag of that name.
        field = re.match(r"\w*", message := str(error))
        if field and field[0] in (*FLAGS, *_OTHER_FLAGS):
            message = "--" + field[0].replace("_", "-") + message[field.end() :]
        typer.echo(f"Error: {_in_flags(message)}", err=True)
        raise typer.Exit(BAD_INPUT) from None


def _in_flags(message: str) -> str:
    """Write the advice about a deal file, such as layout=lines, as it is typed here."""
    return re.sub(r"\b(?=(?:layout|players)=\w)|(?<=give )(?=players\b)", "--", message)


def print_lines(lines: Iterable[str]) -> None:
    """Print lines, and escape what the terminal's encoding lacks. A closed pipe ends the command."""
    encoding = sys.stdout.encoding
    for line in lines:
        typer.echo(line.encode(encoding, "backslashreplace").decode(encoding))


def as_json(fields: Json) -> str:
    return json.dumps(fields | {"engine_version": ENGINE_VERSION}, indent=2)
