from typing import Annotated

from pydantic import Field

from app.jobs.schemas import Job
from app.setups.schemas import ReadAsField
from warroom.markov.explicit.graph import Kind
from warroom.results.analyses import AnalysisResult
from warroom.results.base import Output
from warroom.results.setups import FullSetup

Count = Annotated[str, Field(pattern=r"^[0-9]+$")]


class Analysis(Job):
    """The Markov chain of a setup, solved."""

    progress: float = Field(description="Roughly what share of the work is done, from 0 to 1.")
    setup: FullSetup = Field(description="The setup in full. Its `seed` and `max_turns` play no part.")
    result: AnalysisResult | None = Field(description="Null until it is done.")
    read_as: ReadAsField = None


class SeatCards(Output):
    """What one seat holds in a state."""

    seat: int = Field(description="From 1.")
    count: int = Field(description="How many cards.")
    blocks: list[list[str]] = Field(description="The hand, top first. Within a block, the order is random.")
    pile: list[str] = Field(description="The side pile of `reshuffle`.")
    anywhere: list[str] = Field(description="Cards that `shuffle_in` has slid in among the blocks.")


class GraphNode(Output):
    id: int = Field(description="Its place in `nodes`.")
    kind: Kind = Field(description="A `state` between turns, or an end.")
    label: str = Field(
        description="As drawn. Hands are split by `/`, and cards in brackets lie in random order."
    )
    seats: list[SeatCards] = Field(description="Who holds what. Empty for an end.")
    winner: int | None = Field(description="The seat that has `won`.")
    start: float = Field(description="The probability that the game begins here.")
    endless: bool = Field(description="Whether no end can be reached from here.")
    closed_class: int | None = Field(description="From 1, for states that such a game goes round for ever.")


class GraphEdge(Output):
    """One turn."""

    source: int = Field(description="The `id` of the state before it.")
    target: int = Field(description="The `id` of the node after it.")
    probability: float = Field(description="Of this step, from its source.")
    winner: int | None = Field(description="The seat that takes the pot, or null for a draw.")


class StateGraph(Output):
    nodes: list[GraphNode] = Field(
        description="The states, those that a game can begin in first; then the ends."
    )
    edges: list[GraphEdge] = Field(description="The transitions.")


class StateSpace(Output):
    """Counts are decimal strings, since they outgrow every number type. Suits are ignored."""

    positions: Count | None = Field(
        description="The ways in which the cards in play can lie in the hands. "
        "Null only where large holdings can be filled in too many ways to count."
    )
    deals: Count | None = Field(description="The distinct deals. Null in the same cases.")
    can_solve: bool = Field(description="Whether `POST /v1/analyses` takes this setup.")
    can_enumerate: bool = Field(description='Whether a simulation of it takes `"games": "all"`.')
