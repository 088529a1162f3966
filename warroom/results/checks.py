"""Test cases for another program, and the verdict on its results."""

from typing import Any, Literal

from pydantic import Field

from warroom.results.base import Output
from warroom.results.games import Status
from warroom.results.setups import FullSetup
from warroom.setup.cards import Card

Counts = Literal["turns", "battles"]


class Case(Output):
    """A deal, and how its game goes."""

    name: str = Field(description="What it tests.")
    hands: list[list[Card]] = Field(description="Each seat's cards, top first.")
    status: Status = Field(description="How the game ends. A `cycle` stops at its first repeat.")
    winner: int | None = Field(description="The winning seat, if there is one.")
    turns: int = Field(description="How many turns are played.")
    wars: int = Field(description="How many ties there are.")
    final_hands: list[list[Card]] | None = Field(
        description="Each seat's cards at the end, with its pile. Null under a pickup that uses chance."
    )


class CaseSet(Output):
    setup: FullSetup = Field(description="The setup in full.")
    cases: list[Case] = Field(description="A case for each thing that can happen, and each nearby rule.")


class Failure(Output):
    index: int = Field(description="The result's place in the list, from 0.")
    expected: dict[str, Any] = Field(description="The right values of the fields that were given.")
    got: dict[str, Any] = Field(description="The values that were given.")


class Explanation(Output):
    """A rule set under which every result is right."""

    changes: dict[str, Any] = Field(description="The options that differ from `rules`.")
    counts: Counts = Field(description="`battles` where the program counts each war as a turn too.")


class CheckResult(Output):
    passed: int = Field(description="How many results are right.")
    failed: list[Failure] = Field(description="The others.")
    explained_by: list[Explanation] = Field(
        description="Fewest changes first, and none that merely adds to another. If it is empty, no house "
        "rule explains the results."
    )
