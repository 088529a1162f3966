"""The flags that describe a setup. They are named as its fields are, whose schemas check their values."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer

from app.setups.schemas import ABOUT, Deck
from warroom.deals.files import Layout
from warroom.rules import Leftover, Pickup, PresetName, ShortHand, WarPlayers


def _rule(name: str) -> Any:
    return typer.Option(help=ABOUT[name].replace("`", ""))


def _deck(name: str) -> Any:
    field = Deck.model_fields[name]
    return typer.Option(help=f"{field.description} The default is {field.default}.")


def _setup_flags(
    file: Annotated[
        typer.FileBinaryRead | None,
        typer.Argument(help="A deal file, or - for standard input. With none, the deck is shuffled."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="How many play. A file that is one deck needs it.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help=ABOUT["seed"] + " If left out, one is drawn.")] = None,
    layout: Annotated[
        Layout | None, typer.Option(help="How the deal file is laid out, where that is not plain.")
    ] = None,
    ranks: Annotated[int | None, _deck("ranks")] = None,
    suits: Annotated[int | None, _deck("suits")] = None,
    jokers: Annotated[int | None, _deck("jokers")] = None,
    preset: Annotated[PresetName | None, _rule("preset")] = None,
    face_down: Annotated[int | None, _rule("face_down")] = None,
    short_hand: Annotated[ShortHand | None, _rule("short_hand")] = None,
    pickup: Annotated[
        str | None,
        typer.Option(
            help=f"How the winner takes the pot: {', '.join(get_args(Pickup))}. "
            "Give one, or one per seat with commas between."
        ),
    ] = None,
    war_players: Annotated[WarPlayers | None, _rule("war_players")] = None,
    lowest_beats_highest: Annotated[bool | None, _rule("lowest_beats_highest")] = None,
    leftover: Annotated[Leftover | None, _rule("leftover")] = None,
    max_turns: Annotated[int | None, _rule("max_turns")] = None,
) -> None:
    """Only its signature is used."""


def takes_setup(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command these flags. It gets those that were set as a dict, in its first parameter."""
    flags = inspect.signature(_setup_flags).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        given = {name: value for name in flags if (value := arguments.pop(name)) is not None}
        command(given, **arguments)

    vars(with_flags)["__signature__"] = inspect.Signature([*flags.values(), *own])
    with_flags.__annotations__ = _setup_flags.__annotations__ | command.__annotations__
    return with_flags
