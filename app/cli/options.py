"""The flags that describe a setup. They are named as its fields are, and the library checks their values."""

import functools
import inspect
import json
import re
from collections.abc import Callable, Collection
from typing import Annotated, Any

import typer

from warroom.arguments import MAX_FILE_BYTES
from warroom.deals.files import Layout, Top
from warroom.deals.files.decoding import decode
from warroom.errors import SetupError
from warroom.results.base import Json
from warroom.setup.decks import Deck
from warroom.setup.options import Option, number_from_text
from warroom.setup.requests import SetupRequest
from warroom.setup.rules import OPTIONS, PresetName

# Any other object, such as {"Ann": ["K", 5], …}, is a deal file.
_JSON_SETUP = re.compile(
    rf'\s*+\{{(?:\s*+\}}|.*?"(?:setup|{"|".join(SetupRequest.names())})"\s*+:)', re.DOTALL
)


def _setup_flags(
    file: Annotated[
        typer.FileBinaryRead | None,
        typer.Argument(
            help="A deal file or a JSON setup; - is standard input. With none, the deck is shuffled."
        ),
    ] = None,
    players: Annotated[
        Any,
        typer.Option(
            metavar="N|NAMES",
            parser=lambda text: (
                [name.strip() for name in text.split(",")] if "," in text else number_from_text(text)
            ),
            help="How many play, or their names, such as Ann,Bob. A file that is one deck needs it.",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Fixes the deal and all later chance. If left out, one is drawn.")
    ] = None,
    layout: Annotated[
        Layout | None, typer.Option(help="How the deal file is laid out, where that is not plain.")
    ] = None,
    top: Annotated[
        Top | None,
        typer.Option(help="Which card of each hand in the deal file is played first. The default is first."),
    ] = None,
    ranks: Annotated[
        int | None, typer.Option(help="Up to 13, the default, count down from the ace. More are integers.")
    ] = None,
    suits: Annotated[int | None, typer.Option(help="Copies of each rank. The default is 4.")] = None,
    jokers: Annotated[int | None, typer.Option(help="Jokers beat aces. The default is 0.")] = None,
    cards: Annotated[str | None, typer.Option(help='The whole deck, such as "A A 2 2 K K".')] = None,
    preset: Annotated[
        PresetName | None, typer.Option(help="The rules that the others lie over. The default is classic.")
    ] = None,
) -> None:
    """Declare the flags of a setup, but for its rule options. It is never called: its signature is read."""


def _rule_flag(option: Option) -> inspect.Parameter:
    values = [*["N"] * bool(option.bounds), *option.words, *["TEXT"] * bool(option.free_form)]
    values += ["FORMULA"] * bool(option.formula)
    text = option.help.replace("`", "") + " Put commas between those of a list." * option.per_seat
    flag = typer.Option(help=text, metavar="|".join(values) or None, show_default=False)
    annotation: Any = Annotated[bool | None, flag] if option.is_switch else Annotated[str | None, flag]
    return inspect.Parameter(
        option.name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=annotation
    )


FLAGS = {**inspect.signature(_setup_flags).parameters, **{name: _rule_flag(o) for name, o in OPTIONS.items()}}


def takes_setup(command: Callable[..., None], without: Collection[str] = ()) -> Callable[..., None]:
    """Give a command these flags. Its first parameter gets them as the library's arguments."""
    _, *own = inspect.signature(command).parameters.values()
    flags = {name: flag for name, flag in FLAGS.items() if name not in without}

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        given = {name: value for name in FLAGS if (value := arguments.pop(name, None)) is not None}
        command(_read_file(nest(given)), **arguments)

    vars(with_flags)["__signature__"] = inspect.Signature(
        [*flags.values(), *(each.replace(kind=each.KEYWORD_ONLY) for each in own)]
    )
    with_flags.__annotations__ = {
        name: flag.annotation for name, flag in flags.items()
    } | command.__annotations__
    return with_flags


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


def _read_file(arguments: Json) -> Json:
    if "file" not in arguments:
        return arguments
    data = arguments.pop("file").read(MAX_FILE_BYTES + 1)
    if len(data) <= MAX_FILE_BYTES and _JSON_SETUP.match(text := decode(data)):
        return _over(_read_setup(text), arguments)
    if flag := next(iter(arguments.get("deck", ())), None):
        raise SetupError(f"A deal file gives all the cards, so --{flag} has no part to play.")
    return arguments | {"file": data}


def _read_setup(text: str) -> Json:
    """Read a setup, or take the setup and the game's index out of what `--json` or the API gave."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SetupError(f"The setup cannot be read as JSON: {error}.") from None
    setup, index = (fields["setup"], fields.get("index")) if "setup" in fields else (fields, None)
    SetupRequest.read(setup)
    return {name: value for name, value in (setup | {"index": index or None}).items() if value is not None}


def _over(setup: Json, flags: Json) -> Json:
    """Lay flags over a setup. `--preset` replaces all its rules, and `--cards` its whole deck."""
    rules, deck = setup.get("rules", {}), setup.get("deck", {})
    if "rules" in flags and "preset" not in flags["rules"]:
        flags["rules"] = ({"preset": rules} if isinstance(rules, str) else rules) | flags["rules"]
    if "deck" in flags and not (deck | flags["deck"]).get("cards"):
        flags["deck"] = deck | flags["deck"]
    return setup | flags
