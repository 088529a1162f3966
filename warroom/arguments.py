"""The arguments that `Game`, `simulate`, `compare` and `solve` share: a setup's fields, or a deal file."""

import inspect
import secrets
import warnings
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

from warroom.deals.files import DealFileWarning, Layout, Top, read_deal
from warroom.setup.checks import known_fields, refusal, shown, whole_number
from warroom.setup.hands import DECK_FIELDS, DeckLike, HandLike
from warroom.setup.model import MAX_PLAYERS, MAX_SEED, Setup
from warroom.setup.rules import ALIASES, OPTIONS, Rules, RulesLike

MAX_FILE_BYTES = 1 << 24


class SetupArguments(TypedDict, total=False):
    players: int | Sequence[str] | None
    deck: DeckLike | None
    rules: RulesLike | None
    hands: Sequence[HandLike] | None
    seed: int | None
    file: str | PathLike[str] | bytes | None  # the path of a deal file, or its bytes
    layout: Layout | None
    top: Top | None  # which card of each hand in the file is played first


def nested_fields() -> Iterator[str]:
    """List the fields of `rules` and `deck` by their paths, for someone who has put one at the top."""
    yield from (f"rules.{name}" for name in ("preset", *OPTIONS))
    yield from (f"deck.{name}" for name in DECK_FIELDS)


def setup_fields(
    setup: Setup | None, arguments: Mapping[str, Any], own: Sequence[str] = ()
) -> dict[str, Any]:
    """Give the arguments for `Setup`, with any deal file read and any missing seed drawn.

    `own` names the caller's other arguments, to suggest in place of an unknown one.
    """
    known_fields(arguments, [*nested_fields(), *own, *SetupArguments.__annotations__], (), ALIASES)
    fields = {name: value for name, value in arguments.items() if value is not None}
    if setup is not None:
        if not isinstance(setup, Setup):
            raise refusal(("setup",), f"should be a Setup, and this is {shown(setup)}. Name your arguments.")
        for name in fields:
            raise refusal((name,), "cannot go with a whole Setup. Put it in the Setup.")
        return {name: getattr(setup, name) for name in ("deck", "rules", "hands", "seed")} | {
            "players": setup.given_names or setup.players
        }
    if "file" in fields:
        fields = _with_deal_file(**fields)
    for name in fields.keys() & {"layout", "top"}:
        raise refusal((name,), "is for a deal file, and there is no deal file.")
    return {"seed": secrets.randbelow(MAX_SEED + 1)} | fields


def make_setup(setup: Setup | None, arguments: Mapping[str, Any], own: Sequence[str] = ()) -> Setup:
    """Give the setup that was passed whole, or the one that the arguments describe."""
    if isinstance(setup, Setup) and not arguments:
        return setup
    return Setup(**setup_fields(setup, arguments, own))


def _with_deal_file(
    file: object, layout: Layout | None = None, top: Top = "first", **fields: Any
) -> dict[str, Any]:
    for name in fields.keys() & {"deck", "hands"}:
        raise refusal((name,), "cannot go with a deal file, which gives all the cards.")
    players = fields.get("players")
    names = None if isinstance(players, str) or not hasattr(players, "__len__") else players
    if players is not None:
        players = whole_number(players if names is None else len(names), 2, MAX_PLAYERS, ("players",))
    deal = read_deal(
        _contents(file),
        players=players,
        layout=layout,
        top=top,
        leftover=Rules.of(fields.get("rules")).leftover,
    )
    if names is not None and deal.names:
        raise refusal(("players",), "has names, and so has the deal file. Give them in one place.")
    for note in deal.notes:
        warnings.warn(note, DealFileWarning, stacklevel=_level_of_caller())
    return fields | {"hands": deal.hands, "players": deal.names if names is None else names}


def _level_of_caller() -> int:
    """Count the frames up to the first outside the library, so that a warning names the user's own line."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("warroom."):
        level, frame = level + 1, frame.f_back
    return level


def _contents(file: object) -> bytes:
    if isinstance(file, bytes):
        return file
    if not isinstance(file, str | PathLike):
        raise refusal(("file",), f"should be a path or bytes, and this is {shown(file)}.")
    try:
        with Path(file).open("rb") as opened:
            contents = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise refusal(("file",), f"{shown(str(file))} cannot be read: {error.strerror}.") from error
    if len(contents) > MAX_FILE_BYTES:
        raise refusal(("file",), f"is over the limit of {MAX_FILE_BYTES:,} bytes.")
    return contents
