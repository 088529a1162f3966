"""What both commands do on the way in and on the way out."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer
from pydantic import ValidationError

from app.errors import Loc
from app.schemas import Json, complain
from app.settings import Settings, StartError
from app.setups.schemas import Deck, FullSetup, SetupRequest
from app.setups.service import as_fields, to_engine
from warroom import ENGINE_VERSION
from warroom.charts.wording import setup_facts
from warroom.errors import SetupError
from warroom.warming import is_cached, warm_up

Asked = TypeVar("Asked", bound=SetupRequest)

BAD_INPUT = 2
INTERRUPTED = 130


@contextmanager
def refusing() -> Iterator[None]:
    """Turns bad input into a line on standard error and an exit code."""
    try:
        yield
        return
    except (SetupError, StartError) as error:
        message = str(error)
    except ValidationError as error:
        message = " ".join(complain(each, about=_flag(each["loc"])) for each in error.errors())
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(BAD_INPUT)


def _flag(loc: Loc) -> str:
    field = loc[1] if loc[0] == "deck" else loc[0]
    return "--" + str(field).replace("_", "-")


def read_request(schema: type[Asked], options: Json, settings: Settings) -> Asked:
    """The body that would ask the same of the API."""
    deck = {name: options.pop(name) for name in Deck.model_fields if name in options}
    if "pickup" in options:
        options["pickup"] = [part.strip() for part in options["pickup"].split(",")]
    if (file := options.pop("file", None)) is None:
        if "layout" in options:
            raise SetupError("There is a --layout, but no deal file.")
        return schema.model_validate(as_fields(options, None) | {"deck": deck})
    if deck:
        raise SetupError(f"A deal file gives all the cards, so --{next(iter(deck))} has no part to play.")
    if len(data := file.read(settings.max_body_bytes + 1)) > settings.max_body_bytes:
        raise SetupError(f"The deal file is over the limit of {settings.max_body_bytes:,} bytes.")
    return schema.model_validate(as_fields(options, data))


def load_engine() -> None:
    if not is_cached():
        typer.echo("Compiling the engine. This takes a while, but only the first time.", err=True)
        warm_up()


def describe(setup: FullSetup) -> str:
    return ", ".join([*setup_facts(to_engine(setup)), f"seed {setup.seed}"])


def print_lines(lines: Iterable[str]) -> None:
    """A name that the terminal's encoding lacks is escaped. A closed pipe ends the command in silence."""
    encoding = sys.stdout.encoding
    for line in lines:
        typer.echo(line.encode(encoding, "backslashreplace").decode(encoding))


def print_json(fields: Json) -> None:
    typer.echo(json.dumps(fields | {"engine_version": ENGINE_VERSION}, indent=2))
