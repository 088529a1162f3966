"""The deck: the cards that are shuffled and dealt."""

from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, model_validator

from warroom.errors import SetupError, refusal
from warroom.setup.cards import ACE, JOKER, MAX_CARDS, SUITS, Card
from warroom.setup.notation import Cards, read_hands
from warroom.setup.validation import Input, as_input, refusing

STANDARD_RANKS = 13
_STANDARD = {"ranks": STANDARD_RANKS, "suits": 4, "jokers": 0}

_Count = Annotated[int, Field(ge=1, le=MAX_CARDS)]


class Deck(Input):
    """The cards that are shuffled and dealt: so many ranks, suits and jokers, or just the `cards` listed."""

    model_config = ConfigDict(frozen=True, serialize_by_alias=True)

    ranks: _Count | None = Field(
        default=STANDARD_RANKS, description="Up to 13 count down from the ace. More are the integers from 1."
    )
    suits: _Count | None = Field(default=4, description="Copies of each rank: 8 is two decks.")
    jokers: int | None = Field(default=0, ge=0, le=MAX_CARDS, description="Jokers beat aces.")
    listed: Cards | None = Field(
        default=None,
        alias="cards",
        description="The whole deck, shuffled from the order written. The other fields are then null.",
    )

    def __init__(self, ranks: Any = None, suits: Any = None, jokers: Any = None, **others: Any) -> None:
        shape = {"ranks": ranks, "suits": suits, "jokers": jokers}
        if others.get("cards") is None:
            shape = {name: _STANDARD[name] if count is None else count for name, count in shape.items()}
        with refusing(("deck",)):
            super().__init__(**as_input(shape | others))

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        if self.listed is not None:
            for name in (name for name in _STANDARD if getattr(self, name) is not None):
                raise refusal(("deck", name), "cannot go with cards, which is the whole deck.", "bad_deck")
        elif self.jokers and (self.ranks or 0) > STANDARD_RANKS:
            message = f"A deck of more than {STANDARD_RANKS} ranks is made of integers and has no jokers."
            raise SetupError(message, "bad_deck", ("deck", "jokers"))
        elif self.size > MAX_CARDS:
            message = f"This deck has {self.size:,} cards, and the limit is {MAX_CARDS:,}."
            raise SetupError(message, "too_many_cards", ("deck",))
        return self

    def __hash__(self) -> int:
        return hash(repr(self))

    @property
    def size(self) -> int:
        return (
            self.ranks * self.suits + (self.jokers or 0) if self.ranks and self.suits else len(self.cards())
        )

    def cards(self) -> list[Card]:
        """List every card. Shuffles start from this order, so a seed's games depend on it."""
        if not (self.ranks and self.suits):
            return _read_listed(self.listed or "")
        copies = range(self.suits)
        if self.ranks > STANDARD_RANKS:
            return [Card.integer(value) for value in range(1, self.ranks + 1) for _ in copies]
        values = range(ACE - self.ranks + 1, ACE + 1)
        suited = [Card.standard(value, SUITS[copy % len(SUITS)]) for value in values for copy in copies]
        return suited + [JOKER] * (self.jokers or 0)


def _read_listed(listed: Cards) -> list[Card]:
    try:
        return list(read_hands([listed])[0])
    except SetupError as error:
        message = str(error).replace("Hand 1,", "The deck,").replace("These hands hold", "This deck has")
        raise SetupError(message, error.code, ("deck", "cards", *error.loc[2:])) from None
