"""A setup and its rules as they are shown and stored: in full."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, create_model

from warroom.results.base import Output
from warroom.setup.decks import Deck
from warroom.setup.requests import ABOUT_SEED
from warroom.setup.rules import OPTIONS, Rules

if TYPE_CHECKING:  # a type checker cannot see fields that are made at run time

    class FullRules(Output): ...

else:
    # A stored setup may be older than an option, and then has its default.
    _OPTIONS: dict[str, Any] = {
        name: (OPTIONS[name].type, Field(default=default, description=OPTIONS[name].help))
        for name, default in Rules().to_json().items()
    }
    FullRules = create_model(
        "FullRules", __base__=Output, __doc__="A rule set, with nothing left to a preset.", **_OPTIONS
    )


class FullHolding(Output):
    """A hand that is partly known, in random order."""

    holding: list[str] = Field(description="The cards that are known to be in it.")
    size: int = Field(description="How many cards it has once filled from the deck.")


class _Unseeded(Output):
    players: int | list[str] = Field(description="How many play, or their names.")
    deck: Deck = Field(description="The deck. It plays no part if every hand is given in full.")
    rules: FullRules = Field(description="Every rule option.")
    hands: list[list[str] | FullHolding | Literal["rest"]] | None = Field(
        description="The hands that were given, or null for a shuffled deal."
    )


class FullSetup(_Unseeded):
    """A setup with nothing left out. Posted back as it is, it gives the same again."""

    seed: int = Field(description=ABOUT_SEED)


class Variant(_Unseeded):
    """A variant with nothing left out. All have the base setup's seed."""

    name: str = Field(description="What the result and the chart call it.")
