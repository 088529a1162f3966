"""The general engine's state: the rules, the hands and the turn in progress. Seats count from 0 here."""

from dataclasses import dataclass
from typing import Annotated, Any, get_args

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from warroom.engine.chance import Word
from warroom.engine.jit.compiling import Struct, blank, compiled, inlined, pasted, primitive
from warroom.engine.rows import ACTIVE
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.model import Setup
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.rules import Pickup, Rules, ShortHand, Ties

# Compiled code knows an option by its place in these tuples.
SHORT_HANDS: tuple[ShortHand, ...] = get_args(ShortHand)
CARD_STANDS, LAST_CARD, SHORTEN, LOSE, CALL_A_DRAW = range(len(SHORT_HANDS))
PICKUPS: tuple[Pickup, ...] = get_args(Pickup)
RANDOM, SHUFFLE_IN, RESHUFFLE, WINNER_FIRST, WINNER_LAST = range(5)
SEAT_ORDER, AS_PLAYED, LAST_FIRST, HIGH_FIRST, LOW_FIRST, ASIDE = range(5, len(PICKUPS))
TIES: tuple[Ties, ...] = get_args(Ties)
WAR, DISCARD, RETURN = range(len(TIES))

# What a seat does in one battle.
WATCHES, SHOWS, STANDS, DROPS_OUT = range(4)

NOBODY = NEVER = -1
# Every war takes a card or puts a fighter out of the turn.
MAX_BATTLES = MAX_CARDS + MAX_PLAYERS
# A hand creeps along its shelf, and is moved back at the end. The odd size spreads shelves over the cache.
SHELF = 2 * MAX_CARDS + 160
_FEW = 8

Cards = NDArray[np.int16]
PerSeat = Annotated[NDArray[np.int64], MAX_PLAYERS]
# Unsigned, which spares each use as an index a check for counting from the end.
Places = Annotated[NDArray[np.uint32], MAX_PLAYERS]
PerCard = Annotated[NDArray[np.int16], MAX_CARDS]


class Table(Struct):
    # The rules.
    players: int
    short_hand: int
    all_fight: int
    lowest: int  # the rank that beats `highest`, or NOBODY
    highest: int
    ties: int
    sets_aside: int
    wars_to_win: int  # or NEVER
    count_at: int  # the turn after which the most cards win, or NEVER
    may_cycle: int
    pickup: PerSeat
    face_down_after: PerCard  # a tie, by its rank
    rank: PerCard  # a card is a small number, and this gives its rank

    # How each game starts, and how it is to be played.
    dealt: int
    share: PerSeat  # cards held at the start
    share_piled: PerSeat
    share_wars_won: PerSeat
    horizon: int  # the turn at which a game is given up
    detailed: int  # whether to keep `low_point` and `cards_laid`

    # The game so far.
    key: Word
    status: int
    winner: int
    won_by: int
    turn: int
    wars: int
    deepest_war: int
    cycle_start: int
    cycle_length: int
    low_point: int
    cards_laid: int
    out_at: PerSeat

    # The position. A seat's cards are shelves[seat, top : top + held]; the last `piled` are its pile.
    # A pile that is set `aside` is never played, so it is not `held`, and lies behind those that are.
    playing: int
    seats: Places  # the first `playing` hold cards
    top: Places
    held: PerSeat
    piled: PerSeat
    aside: PerSeat
    wars_won: PerSeat  # counted only under `wars_to_win`
    discarded: int

    # The turn in progress, or the one just played.
    battle: int  # 0 is the opening, so this also counts the wars
    taker: int  # the seat that takes the pot, or NOBODY
    contending: int
    contenders: Places  # the first `contending` have their cards compared
    shown: PerSeat  # the rank that each seat last showed
    lead: int  # the rank that leads
    face_down: int  # in the war that is being fought
    beaten_in: PerSeat  # the latest battle that the seat sat out the start of, beaten
    burns: PerSeat  # cards to lay face down in this battle
    laying: Places  # the seats that do more than watch this battle
    pot_size: int
    pot: PerCard  # as played
    pot_seat: PerCard
    pot_battle: PerCard
    taken: PerCard  # the pot in the order of the pickup

    # The large parts come last, so that the rest lies close together.
    discards: PerCard
    depths: Annotated[NDArray[np.int64], MAX_BATTLES]  # turns so far, by the wars in them
    sort_keys: Annotated[NDArray[np.int64], MAX_CARDS]
    moves: Annotated[NDArray[np.int8], MAX_BATTLES, MAX_PLAYERS]
    shelves: Annotated[NDArray[np.int16], MAX_PLAYERS, SHELF]


@dataclass(frozen=True)
class Seating:
    """All that a game starts from, but for which card lies where."""

    rules: Rules
    cards: tuple[Card, ...]  # one of each rank, lowest first
    held: tuple[int, ...]
    piled: tuple[int, ...]  # how many of those held lie in the side pile, behind the hand
    wars_won: tuple[int, ...] = ()
    # A budget, and no rule: the turn at which to give a game up. By default it is `max_turns`.
    horizon: int | None = None

    @classmethod
    def of(cls, setup: Setup) -> "Seating":
        held = tuple(share.size for share in setup.shares)
        return cls(setup.rules, setup.order.cards, held, (0,) * setup.players)

    @property
    def face_downs(self) -> list[int]:
        """For each rank, how many cards each fighter burns after a tie of it."""
        return list(map(self.rules.face_down_after, self.cards))


def lay_table(seating: Seating, ranks: list[int] | None = None) -> Table:
    """Make an empty table. `ranks` gives each card's rank; without it, cards are their own ranks."""
    rules, players = seating.rules, len(seating.held)
    table = blank(Table, scratch_from="sort_keys")  # clearing a megabyte takes longer than a game
    table.players = players
    table.face_down_after[: len(seating.cards)] = seating.face_downs
    table.short_hand = SHORT_HANDS.index(rules.short_hand)
    table.all_fight = rules.war_players == "all"
    table.lowest = 0 if rules.lowest_beats_highest else NOBODY
    table.highest = len(seating.cards) - 1
    table.ties = TIES.index(rules.ties)
    table.sets_aside = "aside" in rules.pickups(1)
    table.wars_to_win = rules.wars_to_win or NEVER
    table.count_at = rules.max_turns if rules.at_limit == "most_cards" else NEVER
    table.may_cycle = rules.may_cycle
    table.pickup[:players] = [PICKUPS.index(pickup) for pickup in rules.pickups(players)]
    ranks = ranks or list(range(len(seating.cards)))
    table.rank[: len(ranks)] = ranks

    table.dealt = sum(seating.held)
    table.share[:players] = seating.held
    table.share_piled[:players] = seating.piled
    table.share_wars_won[: len(seating.wars_won)] = seating.wars_won
    table.horizon = seating.horizon or rules.max_turns
    if table.count_at != NEVER:
        table.horizon = min(table.horizon, table.count_at)
    return table


@inlined
def is_fixed(pickup: int) -> bool:
    """Tell whether a pickup leaves nothing to chance."""
    return pickup >= WINNER_FIRST


@inlined
def count_of(table: Table, seat: int) -> int:
    """Count all that a seat owns: its hand, and its pile whether or not that is ever played."""
    count: int = table.held[seat] + table.aside[seat]
    return count


@pasted
def hand_of(table: Table, seat: int) -> Cards:
    """Give the seat's shelf from its top card on."""
    return table.shelves[seat, table.top[seat] :]


def _emit_copy(builder: Any, source: Any, target: Any, count: Any) -> None:
    cgutils.raw_memmove(builder, target, source, count, np.dtype(np.int16).itemsize)


@primitive(returns=numba.void, emit=_emit_copy)
def copy_cards(source: Cards, target: Cards, count: int) -> None:
    """Copy `count` cards, rightly even where the source and the target overlap."""
    target[:count] = source[:count]


def _emit_copy_few(builder: Any, source: Any, target: Any, place: Any) -> None:
    pointer = ir.VectorType(ir.IntType(16), _FEW).as_pointer()
    cards = builder.load(builder.bitcast(source, pointer), align=2)
    builder.store(cards, builder.bitcast(builder.gep(target, [place]), pointer), align=2)


@primitive(returns=numba.void, emit=_emit_copy_few)
def _copy_few(source: Cards, target: Cards, place: int) -> None:
    target[place : place + _FEW] = source[:_FEW]


@inlined
def append_cards(source: Cards, target: Cards, place: int, count: int) -> None:
    """Copy `count` cards to a place with room behind it. A few go in one move, with some to spare."""
    if count <= _FEW:
        _copy_few(source, target, place)
    else:
        copy_cards(source, target[place:], count)


@compiled
def start_game(table: Table, deal: Cards, key: Word) -> None:
    """Set the table for a new game. `deal` is every seat's cards, one seat after another, top first."""
    for depth in range(table.deepest_war + 1):
        table.depths[depth] = 0
    table.key = key
    table.status = ACTIVE
    table.winner = table.taker = NOBODY
    table.turn = table.wars = table.deepest_war = table.cycle_start = table.cycle_length = 0
    table.playing = table.pot_size = table.battle = table.discarded = table.cards_laid = 0
    table.low_point = table.share[0]
    first = 0
    for seat in range(table.players):
        table.top[seat] = table.out_at[seat] = 0
        table.aside[seat] = table.share_piled[seat] if table.sets_aside else 0
        table.held[seat] = table.share[seat] - table.aside[seat]
        table.piled[seat] = table.share_piled[seat] - table.aside[seat]
        table.wars_won[seat] = table.share_wars_won[seat]
        copy_cards(deal[first:], hand_of(table, seat), table.share[seat])
        first += table.share[seat]
        if table.held[seat]:
            table.seats[table.playing] = seat
            table.playing += 1


@compiled
def copy_position(source: Table, target: Table) -> None:
    for seat in range(source.players):
        target.top[seat] = 0
        target.held[seat] = source.held[seat]
        target.wars_won[seat] = source.wars_won[seat]
        copy_cards(hand_of(source, seat), hand_of(target, seat), source.held[seat])


@inlined
def same_position(table: Table, other: Table) -> bool:
    """Tell whether each seat holds the same ranks in the same order, and has won as many wars."""
    for seat in range(table.players):
        if table.held[seat] != other.held[seat] or table.wars_won[seat] != other.wars_won[seat]:
            return False
    for seat in range(table.players):
        ours, theirs = hand_of(table, seat), hand_of(other, seat)
        for place in range(table.held[seat]):
            if table.rank[ours[place]] != table.rank[theirs[place]]:
                return False
    return True
