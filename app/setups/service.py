"""Turns a request into the library's `Setup`, within this service's limits."""

from functools import lru_cache

from pydantic_core import from_json, to_json

from app.settings import Settings
from warroom import Setup, SetupError
from warroom.results.base import Json
from warroom.setup.requests import SetupRequest


def read_setup(request: SetupRequest, settings: Settings) -> Setup:
    """Fill in all that was left out, and check the whole. Raises SetupError."""
    check_limits(setup := load_setup(request.setup_fields()), settings)
    return setup


def check_limits(setup: Setup, settings: Settings) -> None:
    """Refuse a setup that is larger than this service allows."""
    if setup.players > settings.max_players:
        message = f"There are {setup.players} players, and the limit here is {settings.max_players}."
        raise SetupError(message, "bad_players", ("players",))
    if setup.dealt > settings.max_cards:
        message = f"This game has {setup.dealt:,} cards, and the limit here is {settings.max_cards:,}."
        raise SetupError(message, "too_many_cards", ("hands" if setup.hands else "deck",))


def load_setup(fields: Json) -> Setup:
    """Give `Setup(**fields)` from a cache, since most requests differ from a recent one only in the seed."""
    return _unseeded(to_json(fields | {"seed": 0})).with_seed(fields["seed"])


# The largest setup takes about a megabyte.
@lru_cache(maxsize=32)
def _unseeded(fields: bytes) -> Setup:
    return Setup(**from_json(fields))
