"""What all commands do on the way in and on the way out."""

import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from app.cli.options import FLAGS
from app.settings import StartError
from warroom import ENGINE_VERSION, OPTIONS, Setup, SetupError
from warroom.arguments import MAX_FILE_BYTES, Request, read_request
from warroom.deals.files import DealFileWarning
from warroom.results.base import Json
from warroom.setup.decks import Deck
from warroom.setup.requests import SetupRequest

BAD_INPUT = 2
INTERRUPTED = 130

_OTHER_FLAGS = ("games", "seconds_per_turn", "where", "sort", "columns", "limit")


@contextmanager
def refusing() -> Iterator[None]:
    """Turn bad input into a line on standard error and an exit code."""
    try:
        yield
    except (SetupError, StartError) as error:
        # A message that begins with a field's name is about the flag of that name.
        field = re.match(r"\w*", message := str(error))
        if field and field[0] in (*FLAGS, *_OTHER_FLAGS):
            message = "--" + field[0].replace("_", "-") + message[field.end() :]
        typer.echo(f"Error: {_in_flags(message)}", err=True)
        raise typer.Exit(BAD_INPUT) from None


def nest(flags: Json) -> Json:
    """Sort flags into the library's arguments: those of the deck and of the rules each go into a dict."""
    arguments: Json = {}
    for name, value in flags.items():
        if name in OPTIONS and isinstance(value, str):
            value = OPTIONS[name].from_text(value)
        if part := "deck" if name in Deck.names() else "rules" if name in ("preset", *OPTIONS) else None:
            arguments.setdefault(part, {})[name] = value
        else:
            arguments[name] = value
    return arguments


def read_flags(model: type[Request], flags: Json, **others: Any) -> Request:
    """Give the request that a command's flags and its deal file amount to."""
    arguments = nest(flags) | others
    if "file" in arguments:
        if "deck" in arguments:
            flag = next(iter(arguments["deck"]))
            raise SetupError(f"A deal file gives all the cards, so --{flag} has no part to play.")
        arguments["file"] = arguments["file"].read(MAX_FILE_BYTES + 1)
    with warnings.catch_warnings(record=True, action="always", category=DealFileWarning) as notes:
        request = read_request(model, None, arguments)
    for note in notes:
        typer.echo(f"Note: {_in_flags(str(note.message))}", err=True)
    return request


def _in_flags(message: str) -> str:
    """Write the advice about a deal file, such as layout=lines, as it is typed here."""
    return re.sub(r"\b(?=(?:layout|players)=\w)|(?<=give )(?=players\b)", "--", message)


def read_setup(flags: Json) -> Setup:
    return Setup(**read_flags(SetupRequest, flags).setup_fields())


def print_lines(lines: Iterable[str]) -> None:
    """Print lines, and escape what the terminal's encoding lacks. A closed pipe ends the command."""
    encoding = sys.stdout.encoding
    for line in lines:
        typer.echo(line.encode(encoding, "backslashreplace").decode(encoding))


def as_json(fields: Json) -> str:
    return json.dumps(fields | {"engine_version": ENGINE_VERSION}, indent=2)
