from typing import Generic, TypeVar

from pydantic import Field

from warroom.results.base import Output
from warroom.setup.cards import Card

T = TypeVar("T")


class Series(Output, Generic[T]):
    """A list that is thinned evenly if it is long."""

    count: int = Field(description="How many there were in all.")
    stride: int = Field(description="`items` has the first and then one in so many. 1 means all of them.")
    items: list[T] = Field(description="Oldest first.")


class CardsHeld(Output):
    turn: int = Field(description="After this turn. 0 is the deal.")
    counts: list[int] = Field(description="The cards that each seat held.")


class WarTurn(Output):
    turn: int = Field(description="A turn with at least one war.")
    wars: int = Field(description="How many wars it had.")
    cards: int = Field(description="The size of the pot.")
    winner: int | None = Field(description="The seat that took it. Null in a draw.")


class WarTurns(Series[WarTurn]):
    """The turns that had a war."""

    by_depth: dict[str, int] = Field(description="All those turns, by the number of wars in them.")


class LeadChange(Output):
    turn: int = Field(description="The turn that changed the lead.")
    from_seat: int = Field(description="The seat that last held more cards than any other.")
    to_seat: int = Field(description="The seat that now does.")


class LowPoint(Output):
    seat: int = Field(description="The seat.")
    turn: int = Field(description="The first turn after which it held so few.")
    cards: int = Field(description="The fewest cards that it has held.")


class TopCard(Output):
    card: Card = Field(description="A card of the deck's highest value.")
    dealt_to: int = Field(description="The seat that began with it.")
    held_by: int | None = Field(
        description="The seat that has it now. Null if it was discarded, or left on the table."
    )
    captures: int = Field(description="How often it has changed hands.")


class Capture(Output):
    turn: int = Field(description="The turn in which a top card changed hands.")
    card: Card = Field(description="The card.")
    top_card: int = Field(description="Its place in `top_cards`, from 0, which tells equal cards apart.")
    from_seat: int = Field(description="The seat that laid it.")
    to_seat: int = Field(description="The seat that took it.")


# Pydantic lets a generic model be pickled only if it is made at the top of a module.
_PICKLED = Series[CardsHeld], Series[LeadChange], Series[Capture]


class Structure(Output):
    """The game so far."""

    turn: int = Field(description="The last turn that it covers.")
    thinned: list[str] = Field(description="The fields whose `items` are thinned. Their counts are whole.")
    cards_held: Series[CardsHeld] = Field(description="Turn by turn. The last turn is always there.")
    wars: WarTurns = Field(description="Where the ties were, and who won them.")
    lead_changes: Series[LeadChange] = Field(description="A tie for the most cards changes nothing.")
    low_points: list[LowPoint] = Field(description="One for each seat.")
    top_cards: list[TopCard] = Field(description="The aces, in an ordinary deck, in the order dealt.")
    captures: Series[Capture] = Field(description="Where the top cards changed hands.")
