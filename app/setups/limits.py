"""The limits that an operator has set on a setup."""

from app.settings import Settings
from warroom import Setup, SetupError


def check_limits(setup: Setup, settings: Settings) -> None:
    """Refuse a setup that is larger than this service allows."""
    if setup.players > settings.max_players:
        message = f"There are {setup.players} players, and the limit here is {settings.max_players}."
        raise SetupError(message, "bad_players", ("players",))
    if setup.dealt > settings.max_cards:
        message = f"This game has {setup.dealt:,} cards, and the limit here is {settings.max_cards:,}."
        raise SetupError(message, "too_many_cards", ("hands" if setup.hands else "deck",))
