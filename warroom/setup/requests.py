"""What a caller may ask for, where anything may be left out. The API and the library take these alike."""

import secrets
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from warroom.errors import SetupError, quoted
from warroom.setup.cards import MAX_CARDS
from warroom.setup.decks import Deck
from warroom.setup.hands import HandRequest
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.rules import ALIASES, RulesOrPreset, RulesRequest
from warroom.setup.validation import LIST, NUMBER, OBJECT, TEXT, Input, by_shape, or_else

MAX_SEED = 2**53 - 1
MAX_NAME = 100
MAX_VARIANTS = 128
MAX_DEALS = 4_000_000
DEFAULT_GAMES = 100_000

ABOUT_SEED = "Fixes the deal and all later chance."
ABOUT_GAMES = (
    "How many games to play, or `all` for every distinct deal once, which needs a pickup that uses no "
    "chance, and deals that are equally likely. The limit is 10^10 by default."
)
ABOUT_SECONDS = "How long a turn takes at the table, for the result's `minutes`."
ABOUT_NAME = "What the result and the chart call it."
ABOUT_OF = "The setting: `players`, `deck.ranks`, `deck.suits`, `deck.jokers`, or `rules.` and any option."

# The fields of `rules` and `deck`, by their paths.
NESTED = (*(f"rules.{name}" for name in RulesRequest.names()), *(f"deck.{name}" for name in Deck.names()))
SWEEPABLE = ("players", *(path for path in NESTED if path != "deck.cards"))


def _printable(name: str) -> str:
    if not name.strip() or any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in name):
        raise ValueError("should be a name that can be printed: not blank, and with no control characters")
    return name


def _distinct(names: list[str]) -> list[str]:
    for seat, name in enumerate(names):
        if name in names[:seat]:
            raise ValueError(f"has the name {quoted(name)} twice. Give each player a name of their own")
    return names


def _not_too_many(hands: object) -> object:
    """Count listed cards before each is looked at, so that a flood of them is refused at once."""
    if isinstance(hands, list):
        held = (hand.get("holding") if isinstance(hand, dict) else hand for hand in hands[:MAX_PLAYERS])
        if (count := sum(len(cards) for cards in held if isinstance(cards, list))) > MAX_CARDS:
            raise SetupError(f"hands hold {count:,} cards, and the limit is {MAX_CARDS:,}.", "too_many_cards")
    return hands


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), AfterValidator(_printable)]
PlayerCount = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]
Names = Annotated[list[Name], Field(min_length=2, max_length=MAX_PLAYERS), AfterValidator(_distinct)]
Players = Annotated[
    Annotated[PlayerCount, NUMBER] | Annotated[Names, LIST], by_shape("a number or a list of names")
]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Hands = Annotated[
    list[HandRequest], Field(min_length=2, max_length=MAX_PLAYERS), BeforeValidator(_not_too_many)
]
CountOrAll = Annotated[
    Annotated[int, Field(ge=1, le=MAX_SEED), NUMBER]
    | Annotated[Literal["all"], or_else("Give a number, or 'all'"), TEXT],
    by_shape('a number or "all"'),
]
SecondsPerTurn = Annotated[float, Field(gt=0, le=3600, allow_inf_nan=False)]


class SetupRequest(Input):
    """Who plays, with which cards, by which rules. Left empty, it is the classic game."""

    aliases = ALIASES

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
        return (*NESTED, *cls.names())

    def setup_fields(self) -> dict[str, Any]:
        """Give the arguments for `Setup`, with a seed drawn if there is none."""
        fields = self.model_dump(include=set(SetupRequest.names()), exclude_unset=True)
        return fields | {"seed": secrets.randbelow(MAX_SEED + 1) if self.seed is None else self.seed}


class SimulationRequest(SetupRequest):
    """A setup, and how many of its games to play."""

    games: CountOrAll = Field(default=DEFAULT_GAMES, description=ABOUT_GAMES)
    deals: list[str] | None = Field(
        default=None,
        fail_fast=True,
        description="Deals to play once each, like `K 5 / 2 9 3`, in place of `deck`, `hands` and `games`.",
    )
    seconds_per_turn: SecondsPerTurn = Field(default=3, description=ABOUT_SECONDS)

    def games_within(self, limit: int) -> int | Literal["all"]:
        """Give the games asked for. If none were, the default gives way to a lower limit."""
        return self.games if "games" in self.model_fields_set else min(DEFAULT_GAMES, limit)


class VariantRequest(Input):
    """What differs from the base setup. Anything that is left out is as there."""

    aliases = ALIASES

    name: Name = Field(description=ABOUT_NAME)
    players: Players | None = Field(default=None, description="In place of the base's.")
    deck: Deck | None = Field(default=None, description="In place of the base's whole deck.")
    rules: RulesOrPreset | None = Field(
        default=None, description="Options over the base rules, or over the preset that is named here."
    )
    hands: Hands | None = Field(
        default=None, description='In place of the base\'s. `"rest"` for every seat is a shuffled deal.'
    )

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        return (*NESTED, *cls.names())


class SweepRange(Input):
    """Whole numbers at even steps."""

    from_: Seed = Field(alias="from", description="The first.")
    to: Seed = Field(description="The last, which is included if a step lands on it.")
    step: int = Field(default=1, ge=1, le=MAX_SEED, description="From one to the next.")


class SweepRequest(Input):
    """One setting, and the values to try. Each value makes a variant."""

    of: Literal[*SWEEPABLE] = Field(description=ABOUT_OF)  # type: ignore[valid-type]
    values: Annotated[
        Annotated[list[Any], LIST] | Annotated[SweepRange, OBJECT],
        by_shape('a list, or an object with "from" and "to"'),
    ] = Field(description="A list of values, or a range of numbers.")


class ComparisonRequest(SimulationRequest):
    """A base setup, the variants of it or a sweep, and how many games each is to play."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1})  # `variants` or `sweep`

    variants: list[VariantRequest] | None = Field(
        default=None,
        min_length=1,
        fail_fast=True,
        description="Only these are played, and each is measured against the first. One with just a name is "
        "the base setup. The limit is 128 by default.",
    )
    sweep: SweepRequest | None = Field(default=None, description="In place of `variants`.")

    @field_validator("variants", mode="before")
    @classmethod
    def _count_first(cls, variants: object, info: ValidationInfo) -> object:
        """Refuse a flood unread. The service gives its settings as the context of a large body."""
        if info.context and isinstance(variants, list):
            check_variant_count(len(variants), info.context.max_variants, ("variants",))
        return variants


def check_variant_count(count: int, most: int, loc: tuple[str, ...]) -> None:
    if count > most:
        raise SetupError(
            f"There are {count:,} variants, and the limit is {most:,}.", "too_many_variants", loc
        )
