"""A setup as it is asked for, where anything may be left out, and as it is shown, in full."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from app.errors import quoted
from app.schemas import LIST, NUMBER, OBJECT, TEXT, Input, by_shape
from app.setups.rules import CardList, RulesRequest
from app.setups.rules import FullRules as FullRules
from warroom.arguments import nested_fields
from warroom.deals.files import Layout
from warroom.results.base import Output
from warroom.setup.cards import MAX_CARDS, STANDARD_RANKS
from warroom.setup.model import MAX_NAME, MAX_PLAYERS, MAX_SEED, is_printable
from warroom.setup.rules import PresetName

ABOUT_SEED = "Fixes the deal and all later chance."


def _printable(name: str) -> str:
    if not is_printable(name):
        raise ValueError("should be a name that can be printed: not blank, and with no control characters")
    return name


def _distinct(names: list[str]) -> list[str]:
    for seat, name in enumerate(names):
        if name in names[:seat]:
            raise ValueError(f"has the name {quoted(name)} twice. Give each player a name of their own")
    return names


def _not_too_many(hands: object) -> object:
    """Counts listed cards before each is looked at, so that a flood of them is refused at once."""
    if isinstance(hands, list):
        held = (hand.get("holding") if isinstance(hand, dict) else hand for hand in hands[:MAX_PLAYERS])
        if (count := sum(len(cards) for cards in held if isinstance(cards, list))) > MAX_CARDS:
            raise PydanticCustomError(
                "too_many_cards", f"hold {count:,} cards, and the limit is {MAX_CARDS:,}"
            )
    return hands


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), AfterValidator(_printable)]
PlayerCount = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]
Names = Annotated[list[Name], Field(min_length=2, max_length=MAX_PLAYERS), AfterValidator(_distinct)]
Players = Annotated[
    Annotated[PlayerCount, NUMBER] | Annotated[Names, LIST], by_shape("a number or a list of names")
]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Cards = Annotated[Annotated[str, TEXT] | CardList, by_shape("cards, as text or a list")]


class Deck(Input):
    """The cards that are shuffled and dealt: so many ranks, suits and jokers, or just the `cards` listed."""

    ranks: int | None = Field(
        default=STANDARD_RANKS,
        ge=1,
        le=MAX_CARDS,
        description="Up to 13 count down from the ace. More are the integers from 1.",
    )
    suits: int | None = Field(
        default=4, ge=1, le=MAX_CARDS, description="Copies of each rank: 8 is two decks."
    )
    jokers: int | None = Field(default=0, ge=0, le=MAX_CARDS, description="Jokers beat aces.")
    cards: Cards | None = Field(
        default=None,
        description="The whole deck, shuffled from the order written. The other fields are then null.",
    )


class HoldingRequest(Input):
    """A hand that is partly known, in random order."""

    holding: Cards | None = Field(default=None, description="The cards that are known to be in it.")
    size: int | None = Field(
        default=None, ge=0, le=MAX_CARDS, description="Fill it up to this many cards from the deck."
    )


RulesOrPreset = Annotated[
    Annotated[PresetName, TEXT] | Annotated[RulesRequest, OBJECT],
    by_shape("the name of a preset or an object of options"),
]
HandRequest = Annotated[
    Annotated[str, TEXT] | CardList | Annotated[HoldingRequest, OBJECT],
    by_shape('cards (as text or a list), an object with "holding", or "rest"'),
]
Hands = Annotated[
    list[HandRequest], Field(min_length=2, max_length=MAX_PLAYERS), BeforeValidator(_not_too_many)
]


class SetupRequest(Input):
    """Who plays, with which cards, by which rules. Left empty, it is the classic game."""

    players: Players | None = Field(
        default=None, description="How many play, or their names. The default is 2, or as many as `hands`."
    )
    deck: Deck | None = Field(default=None, description="The default is the 52 cards.")
    rules: RulesOrPreset | None = Field(
        default=None, description="The name of a preset, or options over one."
    )
    hands: Hands | None = Field(
        default=None,
        description='For each seat: its cards, top first (`"KS 9 2h"` or a list), a partly known hand, or '
        '`"rest"` for an even share of what is left of the deck. The default is a shuffled deal.',
    )
    seed: Seed | None = Field(default=None, description=ABOUT_SEED + " If left out, one is drawn.")

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        yield from nested_fields()
        yield from cls.model_fields


class FullHolding(Output):
    """A hand that is partly known, in random order."""

    holding: list[str] = Field(description="The cards that are known to be in it.")
    size: int = Field(description="How many cards it has once filled from the deck.")


FullHand = list[str] | FullHolding | Literal["rest"]


class FullSetup(Output):
    """A setup with nothing left out. Posted back as it is, it gives the same again."""

    players: int | list[str] = Field(description="How many play, or their names.")
    deck: Deck = Field(description="The deck. It plays no part if every hand is given in full.")
    rules: FullRules = Field(description="Every rule option.")
    hands: list[FullHand] | None = Field(
        description="The hands that were given, or null for a shuffled deal."
    )
    seed: int = Field(description=ABOUT_SEED)


class ReadAs(Output):
    """How a deal file was read."""

    layout: Layout | None = Field(description="The file's layout, or null if it was empty.")
    notes: list[str] = Field(description="What else it may have meant, and how to ask for that.")


# It is not stored, and so is absent from all other replies.
ReadAsField = Annotated[
    ReadAs | None,
    Field(exclude_if=lambda read_as: read_as is None, description="There only in the reply to a deal file."),
]


class Preset(Output):
    """A named rule set."""

    name: PresetName = Field(description="What to give as `rules` or `preset`.")
    description: str = Field(description="A line about it.")
    rules: FullRules = Field(description="Its options.")
