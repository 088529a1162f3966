"""The structure of one game, and of many."""

from typing import Generic, TypeVar

from pydantic import Field

from warroom.results.base import Interval, Output
from warroom.setup.cards import Card

T = TypeVar("T")

# How many of a simulation's games are played again for its structure.
DEFAULT_STRUCTURE_GAMES, MAX_STRUCTURE_GAMES = 10_000, 1_000_000
MAX_CYCLES = 100
SHARE_BARS = 20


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


class Chances(Output):
    moments: int = Field(
        description="How often seat 1 held so many, at the deal or after a turn, in mid-game."
    )
    games: int = Field(description="How many games those moments were in.")
    seat_1_wins: float = Field(description="The share of the moments after which seat 1 won.")
    ci95: Interval | None = Field(
        description="Its 95% interval, which goes by games. Null if the deals are no random sample."
    )
    mean_turns_to_go: float | None = Field(description="Over the moments in games that ended, if any did.")


class ChancesByTopCards(Chances):
    held: int = Field(description="How many cards of the top value seat 1 held.")


class ChancesByCards(Chances):
    cards: int = Field(description="How many cards seat 1 held.")
    by_top_cards: list[ChancesByTopCards] = Field(description="The same moments, by the aces among them.")


class Decided(Output):
    """The games whose winner held the most cards at the end. Each has the quantiles 0.01 to 0.999."""

    games: int = Field(description="How many there were.")
    turns: dict[str, int] = Field(description="`decided_at`: from this turn on, the winner always led.")
    share: dict[str, float] = Field(description="That turn as a share of the game, to a thousandth.")
    lead_changes: dict[str, int] = Field(description="The changes of the lead in a game.")
    by_share: list[int] = Field(description="How many were decided in each twentieth of their length.")


class RankCaptures(Output):
    rank: str = Field(description="The rank, such as `K`.")
    captures: float = Field(description="How often one card of it changes hands in a game, on average.")


class DistinctCycle(Output):
    position: str = Field(description="One of its positions, as in an export's `cycle` column.")
    length: int = Field(description="Its length in turns.")
    count: int = Field(description="How many games fell into it.")
    index: int = Field(description="The first of them, to replay.")


class SimulationStructure(Output):
    """What happens within a simulation's first games. An endless game counts up to its first repeat."""

    games: int = Field(description="How many games it covers, from index 0 on.")
    by_cards_held: list[ChancesByCards] = Field(description="Seat 1's chances, by the cards that it held.")
    top_cards_per_row: int = Field(
        description="1, unless the deck has over 16 top cards. Then each `held` begins a band this wide."
    )
    decided: Decided | None = Field(description="When the winner took the lead for good. Null if none did.")
    by_rank: list[RankCaptures] = Field(description="Which cards change hands, from the lowest rank up.")
    cycles: list[DistinctCycle] = Field(description=f"Up to {MAX_CYCLES} distinct cycles, commonest first.")
    distinct_cycles: int | None = Field(
        description="How many there were. Null if too many to count: `cycles` is then of those met first."
    )
