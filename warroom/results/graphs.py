"""The state graph of a small game."""

from typing import Literal

from pydantic import Field

from warroom.results.base import Output


class SeatCards(Output):
    """What one seat holds in a state."""

    seat: int = Field(description="From 1.")
    count: int = Field(description="How many cards.")
    blocks: list[list[str]] = Field(description="The hand, top first. Within a block, the order is random.")
    pile: list[str] = Field(description="The side pile of `reshuffle`.")
    anywhere: list[str] = Field(description="Cards that `shuffle_in` has slid in among the blocks.")


class GraphNode(Output):
    id: int = Field(description="Its place in `nodes`.")
    kind: Literal["state", "won", "draw"] = Field(description="A `state` between turns, or an end.")
    label: str = Field(
        description="As drawn. Hands are split by `/`, and cards in brackets lie in random order."
    )
    seats: list[SeatCards] = Field(description="Who holds what. Empty for an end.")
    winner: int | None = Field(default=None, description="The seat that has `won`.")
    start: float = Field(default=0.0, description="The probability that the game begins here.")
    endless: bool = Field(default=False, description="Whether no end can be reached from here.")
    closed_class: int | None = Field(
        default=None, description="From 1, for states that such a game goes round for ever."
    )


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
