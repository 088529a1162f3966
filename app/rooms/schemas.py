"""A room as it is shown. Each model lists only what anyone at the table can see, so nothing else gets out."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from app.games.schemas import ABOUT_ORDER
from app.setups.schemas import ReadAsField
from warroom.results.base import Output
from warroom.results.games import Choosing, Cycle, Laid, Status, Tie, WonBy
from warroom.results.setups import FullRules
from warroom.setup.decks import Deck
from warroom.setup.notation import Cards
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.requests import MAX_SEED, SetupRequest
from warroom.setup.validation import Input

ABOUT_ROBOTS = "The seats that flip by themselves."
MAX_LINK = 500

Robots = Annotated[list[Annotated[int, Field(ge=1, le=MAX_PLAYERS)]], Field(max_length=MAX_PLAYERS)]


class RoomRequest(SetupRequest):
    """A setup, and which of its seats nobody will sit in."""

    robots: Robots = Field(default=[], description=ABOUT_ROBOTS)


class FlipRequest(Input):
    """A flip, or the wish to flip no more."""

    expected_battle: int | None = Field(
        default=None,
        ge=0,
        le=MAX_SEED,
        description="Flip only if this is the room's `battle`, or else answer 409. It makes a retry safe.",
    )
    order: Cards | None = Field(default=None, description=ABOUT_ORDER)
    auto: bool = Field(default=False, description="Hand the seat to a robot for the rest of the game.")


class QrCodeRequest(Input):
    link: str = Field(
        min_length=1, max_length=MAX_LINK, description="A room's link, at any address of the service."
    )


class LaidInView(Output):
    """What one player put on the table in one battle, as the others see it."""

    seat: int = Field(description="The player's seat.")
    down: int = Field(description="How many cards they laid face down.")
    up: str | None = Field(description="The card shown, or null for a player who drops out.")
    stands: bool = Field(description="Whether `up` was shown before and counts again.")


class Verdict(Output):
    """A turn that has been judged."""

    number: int = Field(description="Turns count from 1.")
    battles: list[list[LaidInView]] = Field(description="The opening, then what was laid for each war.")
    wars: int = Field(description="Wars in this turn.")
    winner: int | None = Field(description="The seat that took the pot, or null if nobody did.")
    tie: Tie | None = Field(description="What became of the cards, if `ties` settled a tie without a war.")
    pot: int = Field(description="How many cards were laid.")
    turned_up: list[list[Laid]] | None = Field(
        default=None,
        description="Where any pickup is `counter` or `chosen`, and the pot was taken: the battles with all "
        "their cards. Otherwise null.",
    )
    discarded: list[str] = Field(
        default=[], description="The cards that the rule `discard` took out of the pot, if they were seen."
    )
    discarded_down: int = Field(default=0, description="How many more it took out, which were never seen.")
    counts: list[int] = Field(description="Cards held afterwards, by seat.")
    eliminated: list[int] = Field(description="The seats that this turn put out.")


class RoomPlayer(Output):
    seat: int = Field(description="Seats count from 1.")
    name: str = Field(description="The name given, or `Player 1` and so on.")
    count: int = Field(description="Cards in hand and pile, not counting those on the table.")
    out_at: int | None = Field(description="The turn that put the player out, or 0 if dealt nothing.")
    wars_won: int | None = Field(description="The wars won so far, or null without `wars_to_win`.")
    aside: int | None = Field(
        default=None, description="How many of their cards the `aside` pickup has set aside. Null without it."
    )
    robot: bool = Field(default=False, description="Whether the seat flips by itself.")


class Standing(Output):
    """The part of a position that is no secret."""

    status: Status = Field(description="`active`, or how the game has ended.")
    turn: int = Field(description="Turns judged. 0 is the deal.")
    wars: int = Field(description="Wars so far.")
    winner: int | None = Field(description="The winner's seat, once the game is won.")
    won_by: WonBy | None = Field(description="How it was won.")
    cycle: Cycle | None = Field(description="The cycle, once the game has ended in one.")
    players: list[RoomPlayer] = Field(description="The players, by seat.")
    choosing: Choosing | None = Field(
        default=None, description="The pot whose `order` must come with its seat's next flip, or null."
    )


class Score(Output):
    games: int = Field(description="How many games have ended.")
    wins: list[int] = Field(description="How many of them each seat won.")


class _Identified(Output):
    id: str = Field(description="Names the room in its routes. Whoever knows it can watch.")


class Room(Standing, _Identified):
    """What anyone at the table can see."""

    version: int = Field(description="It rises with every change. Give it as `after` to wait for the next.")
    battle: int = Field(description="Battles judged in the whole game. Give it as `expected_battle`.")
    waiting_for: list[int] = Field(description="The seats whose flip is awaited for this battle.")
    in_battle: list[int] = Field(description="The seats with a part in that battle, robots too.")
    battles: list[list[LaidInView]] = Field(
        description="The turn under way: its battles that were tied, and last what has been laid for the one "
        "that is awaited. Empty once the game has ended."
    )
    last_turn: Verdict | None = Field(description="The turn that was judged last.")
    deck: Deck = Field(description="The deck. It plays no part if the maker gave every hand in full.")
    rules: FullRules = Field(description="Every rule option.")
    house_rules: list[str] = Field(description="The main rules, and all unusual ones, in words.")
    prepared: bool = Field(description="Whether the maker chose the seed or the hands, and so may know more.")
    game_id: str | None = Field(description="Once the game has ended: the stored game, with all its cards.")
    rematch_id: str | None = Field(description="The room of the next game, once a seat has asked for one.")
    score: Score = Field(description="Over this room and those that led to it by rematches.")
    created_at: datetime = Field(description="When the room was made.")


class Seat(Output):
    """The seat that a token holds."""

    seat: int = Field(description="Seats count from 1.")
    name: str = Field(description="The player's name.")


class Invitation(Seat):
    token: str | None = Field(description="Flips for this seat, as a bearer token. A robot has none.")
    link: str | None = Field(description="The page that takes this seat. A robot has none.")


class NewRoom(Room):
    """A room, with the tokens that are never shown again."""

    seats: list[Invitation] = Field(description="What to give to each player.")
    watch_link: str = Field(description="The page that shows the room to anyone.")
    read_as: ReadAsField = None
