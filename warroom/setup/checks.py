"""What a caller asks for in order to test another program."""

from typing import Annotated, Literal

from pydantic import Field

from warroom.setup.decks import Deck
from warroom.setup.notation import Cards
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.requests import Players, Seed
from warroom.setup.rules import ALIASES, RulesOrPreset
from warroom.setup.validation import Input

MAX_RESULTS = 200
DEFAULT_TIMEOUT = 5.0

Notation = Literal["integers", "ranks", "suits"]
_Hands = Annotated[list[Cards], Field(min_length=2, max_length=MAX_PLAYERS)]
_Count = Annotated[int, Field(ge=0, le=2**53)]
_ABOUT_RULES = "The rules that the program should play: the name of a preset, or options over one."


class CasesRequest(Input):
    """The game that a program is to play."""

    aliases = ALIASES

    players: Players | None = Field(default=None, description="How many play. The default is 2.")
    deck: Deck | None = Field(default=None, description="The cards to choose from. The default is the 52.")
    rules: RulesOrPreset | None = Field(default=None, description=_ABOUT_RULES)
    seed: Seed | None = Field(default=None, description="Another seed gives other cases. The default is 0.")
    full_deck: bool = Field(default=False, description="Whether each case is the whole deck, dealt evenly.")


class ReportedResult(Input):
    """A deal, and what a program made of it. Only the fields that are given are checked."""

    name: str | None = Field(default=None, description="A label, so that a test case can be sent back whole.")
    hands: _Hands = Field(description="Each seat's cards, top first.")
    status: Literal["won", "draw", "cycle", "turn_limit"] | None = Field(
        default=None, description="How the game ended. An endless one is a `cycle`."
    )
    winner: _Count | None = Field(default=None, description="The winning seat, or 0 or null for nobody.")
    turns: _Count | None = Field(default=None, description="How many turns were played.")
    wars: _Count | None = Field(default=None, description="How many ties there were.")
    final_hands: _Hands | None = Field(default=None, description="Each seat's cards at the end.")


class CheckRequest(Input):
    """What a program found, and the rules that it was meant to play."""

    aliases = ALIASES

    rules: RulesOrPreset | None = Field(default=None, description=_ABOUT_RULES)
    results: list[ReportedResult] = Field(
        min_length=1, max_length=MAX_RESULTS, fail_fast=True, description="One for each deal."
    )
