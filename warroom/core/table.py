"""The general engine's state: the rules, the hands and the turn in progress. Seats count from 0 here."""

from dataclasses import dataclass
from typing import Annotated, Any, get_args

import numba
import numpy as np
from numba.core import cgutils
from numpy.typing import NDArray

from warroom.cards import MAX_CARDS
from warroom.compiling.jit import Struct, blank, compiled, inlined, pasted, primitive
from warroom.core.chance import Word
from warroom.core.rows import ACTIVE
from warroom.rules import Pickup, Rules, ShortHand
from warroom.setup import MAX_PLAYERS, Setup

# Compiled code knows an option by its place in these tuples.
SHORT_HANDS: tuple[ShortHand, ...] = get_args(ShortHand)
CARD_STANDS, LAST_CARD, SHORTEN, LOSE, CALL_A_DRAW = range(len(SHORT_HANDS))
PICKUPS: tuple[Pickup, ...] = get_args(Pickup)
RANDOM, SHUFFLE_IN, RESHUFFLE, WINNER_FIRST, WINNER_LAST = range(5)
SEAT_ORDER, AS_PLAYED, LAST_FIRST, HIGH_FIRST, LOW_FIRST = range(5, len(PICKUPS))

# What a seat does in one battle.
WATCHES, SHOWS, STANDS, DROPS_OUT = range(4)

NOBODY = -1
# Every war takes a card or puts a fighter out of the turn.
MAX_BATTLES = MAX_CARDS + MAX_PLAYERS
# A hand creeps along its shelf, and is moved back at the end. The odd size spreads shelves over the cache.
SHELF = 2 * MAX_CARDS + 160

Cards = NDArray[np.int16]
PerSeat = Annotated[NDArray[np.int64], MAX_PLAYERS]
# Unsigned, which spares each use as an index a check for counting from the end.
Places = Annotated[NDArray[np.uint32], MAX_PLAYERS]
PerCard = Annotated[NDArray[np.int16], MAX_CARDS]


class Table(Struct):
    # The rules.
    players: int
    face_down: int
    short_hand: int
    all_fight: int
    lowest: int  # the rank that beats `highest`, or NOBODY
    highest: int
    max_turns: int
    uses_chance: int
    pickup: PerSeat
    dealt: int
    share: PerSeat  # cards held at the start
    share_piled: PerSeat
    rank: PerCard  # a card is a small number, and its rank the place of its value among the deck's

    # The game so far.
    key: Word
    status: int
    winner: int
    turn: int
    wars: int
    deepest_war: int
    cycle_start: int
    cycle_length: int
    out_at: PerSeat

    # The position. A seat's cards are shelves[seat, top : top + held]; the last `piled` are its pile.
    playing: int
    seats: Places  # the first `playing` hold cards
    top: Places
    held: PerSeat
    piled: PerSeat

    # The turn in progress, or the one just played.
    battle: int  # 0 is the opening, so this also counts the wars
    contending: int
    contenders: Places  # the first `contending` have their cards compared
    shown: PerSeat  # the rank that each seat last showed
    lead: int  # the rank that leads
    beaten_in: PerSeat  # the latest battle that the seat sat out the start of, beaten
    burns: PerSeat  # cards to lay face down in this battle
    pot_size: int
    pot: PerCard  # as played
    pot_seat: PerCard
    pot_battle: PerCard
    taken: PerCard  # the pot in the order of the pickup

    # The large parts come last, so that the rest lies close together.
    depths: Annotated[NDArray[np.int64], MAX_BATTLES]  # turns so far, by the wars in them
    sort_keys: Annotated[NDArray[np.int64], MAX_CARDS]
    moves: Annotated[NDArray[np.int8], MAX_BATTLES, MAX_PLAYERS]
    shelves: Annotated[NDArray[np.int16], MAX_PLAYERS, SHELF]


@dataclass(frozen=True)
class Seating:
    """All that a game starts from, but for which card lies where."""

    rules: Rules
    values: tuple[int, ...]  # the deck's, lowest first; a rank is a place in it
    held: tuple[int, ...]
    piled: tuple[int, ...]  # how many of those held lie in the side pile, behind the hand

    @classmethod
    def of(cls, setup: Setup) -> "Seating":
        held = tuple(share.size for share in setup.shares)
        return cls(setup.rules, tuple(setup.values), held, (0,) * setup.players)


def lay_table(seating: Seating, ranks: list[int] | None = None) -> Table:
    """An empty table. `ranks` gives each card's rank; without it, cards are their own ranks."""
    rules, players = seating.rules, len(seating.held)
    table = blank(Table)
    table.players = players
    table.face_down = rules.face_down
    table.short_hand = SHORT_HANDS.index(rules.short_hand)
    table.all_fight = rules.war_players == "all"
    table.lowest = 0 if rules.lowest_beats_highest else NOBODY
    table.highest = len(seating.values) - 1
    table.max_turns = rules.max_turns
    table.uses_chance = rules.uses_chance
    table.pickup[:players] = [PICKUPS.index(pickup) for pickup in rules.pickups(players)]
    table.dealt = sum(seating.held)
    table.share[:players] = seating.held
    table.share_piled[:players] = seating.piled
    ranks = ranks or list(range(len(seating.values)))
    table.rank[: len(ranks)] = ranks
    return table


@pasted
def hand_of(table: Table, seat: int) -> Cards:
    """The seat's shelf from its top card on."""
    return table.shelves[seat, table.top[seat] :]


def _emit_copy(builder: Any, source: Any, target: Any, count: Any) -> None:
    cgutils.raw_memmove(builder, target, source, count, np.dtype(np.int16).itemsize)


@primitive(returns=numba.void, emit=_emit_copy)
def copy_cards(source: Cards, target: Cards, count: int) -> None:
    """They may overlap."""
    target[:count] = source[:count]


@compiled
def start_game(table: Table, deal: Cards, key: Word) -> None:
    """`deal` is every seat's cards, one seat after another, top first."""
    for depth in range(table.deepest_war + 1):
        table.depths[depth] = 0
    table.key = key
    table.status = ACTIVE
    table.winner = NOBODY
    table.turn = table.wars = table.deepest_war = table.cycle_start = table.cycle_length = 0
    table.playing = table.pot_size = 0
    first = 0
    for seat in range(table.players):
        table.top[seat] = table.out_at[seat] = 0
        table.held[seat] = table.share[seat]
        table.piled[seat] = table.share_piled[seat]
        copy_cards(deal[first:], hand_of(table, seat), table.held[seat])
        first += table.held[seat]
        if table.held[seat]:
            table.seats[table.playing] = seat
            table.playing += 1


@compiled
def copy_position(source: Table, target: Table) -> None:
    for seat in range(source.players):
        target.top[seat] = 0
        target.held[seat] = source.held[seat]
        copy_cards(hand_of(source, seat), hand_of(target, seat), source.held[seat])


@inlined
def same_position(table: Table, other: Table) -> bool:
    """Whether each seat holds the same values in the same order."""
    for seat in range(table.players):
        if table.held[seat] != other.held[seat]:
            return False
    for seat in range(table.players):
        ours, theirs = hand_of(table, seat), hand_of(other, seat)
        for place in range(table.held[seat]):
            if table.rank[ours[place]] != table.rank[theirs[place]]:
                return False
    return True
