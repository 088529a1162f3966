from typing import Annotated, Generic, TypeVar

from pydantic import ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from app.schemas import Output
from app.simulations.results import Interval
from warroom.odds.chances import Know

T = TypeVar("T")

ABOUT_KNOW = "`order` sees the hands as they lie. `cards` knows who holds what, but not the order."

IfSampled = Annotated[T | SkipJsonSchema[None], Field(exclude_if=lambda value: value is None)]


class Estimate(Output):
    """Has fields that are there only if it was sampled."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)


class Chance(Estimate):
    probability: float = Field(description="From 0 to 1.")
    ci95: IfSampled[Interval] = Field(
        default=None, description="If sampled: the 95% Wilson interval, widened for unfinished samples."
    )


class SeatChance(Chance):
    seat: int = Field(description="The seat whose chance to win it is.")


class OutcomeChances(Estimate):
    """They add up to 1."""

    won: Chance = Field(description="One player takes every card.")
    draw: Chance = Field(description="Nobody can take the pot.")
    cycle: Chance = Field(description="The game is proven never to end.")
    unfinished: IfSampled[Chance] = Field(
        default=None, description="If sampled: given up after `horizon` turns, with nothing proven."
    )


class TurnsToGo(Estimate):
    mean: float = Field(description="The mean number of turns still to go.")
    sd: float = Field(description="Their standard deviation.")
    ci95: IfSampled[Interval] = Field(default=None, description="If sampled: the 95% interval of the mean.")


class OddsPoint(Estimate):
    """The odds after one turn, were the game played on with no turn limit."""

    turn: int = Field(description="The turn. 0 is the deal.")
    exact: bool = Field(description="Whether the odds were worked out, rather than sampled.")
    samples: IfSampled[int] = Field(default=None, description="If sampled: how many futures were played.")
    horizon: IfSampled[int] = Field(
        default=None, description="If sampled: the turns after which a future was given up."
    )
    outcomes: OutcomeChances = Field(description="How the game may end.")
    wins: list[SeatChance] = Field(description="Each seat's chance to win.")


class Odds(OddsPoint):
    """The odds from one position, were the game played on with no turn limit."""

    know: Know = Field(description=ABOUT_KNOW)
    turns: TurnsToGo | None = Field(
        description="Given that the game ends (if sampled: within `horizon`). Null if it never did."
    )


class OddsHistory(Output):
    """The odds over the turns, each from fewer samples than `/odds` takes."""

    know: Know = Field(description=ABOUT_KNOW)
    stride: int = Field(description="The turns from one point to the next. A power of two.")
    points: list[OddsPoint] = Field(description="Oldest first: each multiple of `stride`, and the last turn.")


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
    card: str = Field(description="A card of the deck's highest value.")
    dealt_to: int = Field(description="The seat that began with it.")
    held_by: int | None = Field(description="The seat that has it now. Null if a draw left it on the table.")
    captures: int = Field(description="How often it has changed hands.")


class Capture(Output):
    turn: int = Field(description="The turn in which a top card changed hands.")
    card: str = Field(description="The card.")
    top_card: int = Field(description="Its place in `top_cards`, from 0, which tells equal cards apart.")
    from_seat: int = Field(description="The seat that laid it.")
    to_seat: int = Field(description="The seat that took it.")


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
