"""The arguments that `Game`, `simulate`, `compare` and `solve` share: a setup's fields, or a deal file."""

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from warroom.deals.files import DealFileWarning, Layout, Top, read_deal
from warroom.errors import SetupError, refusal, shown
from warroom.setup.hands import HandLike
from warroom.setup.model import DeckLike, Setup
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.requests import MAX_DEALS, SetupRequest
from warroom.setup.rules import Rules, RulesLike
from warroom.setup.validation import check, whole_number

if TYPE_CHECKING:
    from warroom.deals.listed import DealList

Request = TypeVar("Request", bound=SetupRequest)

MAX_FILE_BYTES = 1 << 24
MAX_LIST_BYTES = 1 << 28

# Deals in their one-line form, or the path or the bytes of a file of them.
DealsLike = Iterable[str] | str | PathLike[str] | bytes


class SetupArguments(TypedDict, total=False):
    players: int | Sequence[str] | None
    deck: DeckLike | None
    rules: RulesLike | None
    hands: Sequence[HandLike] | None
    seed: int | None
    file: str | PathLike[str] | bytes | None  # the path of a deal file, or its bytes
    layout: Layout | None
    top: Top | None  # which card of each hand in the file is played first


def read_request(
    model: type[Request], setup: Setup | None, arguments: Mapping[str, Any], own: Sequence[str] = ()
) -> Request:
    """Give the request that the API would get for these arguments, with any deal file read.

    `own` names the caller's other arguments, to suggest in place of an unknown one.
    """
    model.refuse_unknown(arguments, [*own, *SetupArguments.__annotations__])
    fields = {name: value for name, value in arguments.items() if value is not None}
    if setup is not None:
        if not isinstance(setup, Setup):
            raise refusal(("setup",), f"should be a Setup, and this is {shown(setup)}. Name your arguments.")
        for name in fields.keys() & SetupArguments.__annotations__:
            raise refusal((name,), "cannot go with a whole Setup. Put it in the Setup.")
        fields |= setup.to_input()
    if "file" in fields:
        fields = _with_deal_file(**fields)
    for name in fields.keys() & {"layout", "top"}:
        raise refusal((name,), "is for a deal file, and there is no deal file.")
    return model.read(fields)


def make_setup(setup: Setup | None, arguments: Mapping[str, Any], own: Sequence[str] = ()) -> Setup:
    """Give the setup that was passed whole, or the one that the arguments describe."""
    if isinstance(setup, Setup) and not arguments:
        return setup
    return Setup(**read_request(SetupRequest, setup, arguments, own).setup_fields())


def read_deals(deals: DealsLike | None) -> "DealList | None":
    # They load Numba, which `warroom --help` should not wait for.
    from warroom.deals.files.lists import read_deal_list
    from warroom.deals.listed import DealList

    if deals is None:
        return None
    if isinstance(deals, str | PathLike | bytes):
        return read_deal_list(_contents(deals, "deals", MAX_LIST_BYTES))
    if not isinstance(deals, Iterable):
        raise refusal(("deals",), f"should be a list of deals or a file, and this is {shown(deals)}.")
    # The column of an export is an Arrow array, whose entries are not text.
    given = deals.to_pylist() if hasattr(deals, "to_pylist") else list(islice(deals, MAX_DEALS + 1))
    is_text = all(isinstance(deal, str) for deal in given)
    return DealList.read(given if is_text else check(given, list[str], ("deals",)))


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


def _contents(file: object, name: str = "file", limit: int = MAX_FILE_BYTES) -> bytes:
    if isinstance(file, str | PathLike):
        try:
            with Path(file).open("rb") as opened:
                file = opened.read(limit + 1)
        except OSError as error:
            raise refusal((name,), f"{shown(str(file))} cannot be read: {error.strerror}.") from error
    if not isinstance(file, bytes):
        raise refusal((name,), f"should be a path or bytes, and this is {shown(file)}.")
    if len(file) > limit:
        raise SetupError(f"The deal file is over the limit of {limit:,} bytes.", loc=(name,))
    return file
