"""The general engine's state: the rules, the hands and the turn in progress. Seats count from 0 here."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, Any, cast, get_args

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from warroom.engine.chance import Word
from warroom.engine.jit.compiling import Struct, blank, blanks, compiled, inlined, pasted, primitive
from warroom.engine.rows import ACTIVE
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.formulas import FACTS, MAX_LENGTH, MAX_PARTS, Formula, Op
from warroom.setup.model import Setup
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.pickups import Destination, Order, Pickup
from warroom.setup.rules import MAX_FACE_DOWN, Rules, ShortHand, Ties

# Compiled code knows an option by its place in these tuples.
SHORT_HANDS: tuple[ShortHand, ...] = get_args(ShortHand)
CARD_STANDS, LAST_CARD, SHORTEN, LOSE, CALL_A_DRAW = range(len(SHORT_HANDS))
ORDERS: tuple[Order, ...] = get_args(Order)
RANDOM, AS_PLAYED, WINNER_FIRST, WINNER_LAST, SEAT_ORDER = range(5)
LAST_FIRST, HIGH_FIRST, LOW_FIRST, BY_FORMULA = range(5, 9)
# A turn puts these seats' pots under as played. The order is decided, and applied, after the turn.
COUNTER, CHOSEN = range(9, len(ORDERS))
DESTINATIONS: tuple[Destination, ...] = get_args(Destination)
UNDER_HAND, INTO_HAND, ONTO_PILE, ASIDE = range(len(DESTINATIONS))
TIES: tuple[Ties, ...] = get_args(Ties)
WAR, DISCARD, RETURN = range(len(TIES))

# What a seat does in one battle.
WATCHES, SHOWS, STANDS, DROPS_OUT = range(4)

NOBODY = NEVER = -1
# Every war takes a card or puts a fighter out of the turn.
MAX_BATTLES = MAX_CARDS + MAX_PLAYERS
# A hand creeps along its shelf, and is moved back at the end. The odd size spreads shelves over the cache.
SHELF = 2 * MAX_CARDS + 160
_FEW = 16

# Formulas are known by number: first each seat's pickup, and then these.
SCORE, DISCARDING, FACE_DOWN, _FORMULAS = range(MAX_PLAYERS, MAX_PLAYERS + 4)
_STEPS = _FORMULAS * 2 * MAX_LENGTH  # no character of a formula makes more than two steps
PAIR_RANKS, PAIR_BATTLES = 64, 3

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
    lowest: int  # the strength that beats `highest`, or NOBODY
    highest: int
    ties: int
    sets_aside: int
    wars_to_win: int  # or NEVER
    count_at: int  # the turn after which the most cards win, or NEVER
    may_cycle: int
    futures: int  # that a card counter imagines, or 0 if there is none
    scores: int  # whether a formula says who leads
    counts_face_down: int  # whether `face_down_after` is not enough to tell
    sifts: PerSeat  # whether a formula has a say in the seat's pots
    order: PerSeat
    destination: PerSeat
    face_down_after: PerCard  # a tie, by its strength
    # A card is a small number. Cards of one rank are alike under every rule, and those of one strength tie.
    rank: PerCard
    strength: PerCard

    # How each game starts, and how it is to be played.
    dealt: int
    share: PerSeat  # cards held at the start
    share_piled: PerSeat
    share_wars_won: PerSeat
    horizon: int  # the turn at which a game is given up

    # The game so far.
    key: Word
    status: int
    winner: int
    won_by: int
    turn: int
    wars: int
    short_wars: int
    deepest_war: int
    cycle_start: int
    cycle_length: int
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
    shown: PerSeat  # the strength that each seat last showed
    lead: int  # the strength that leads
    face_down: int  # in the war that is being fought
    beaten_in: PerSeat  # the latest battle that the seat sat out the start of, beaten
    burns: PerSeat  # cards to lay face down in this battle
    laying: Places  # the seats that do more than watch this battle
    pot_size: int
    pot: PerCard  # as played
    pot_seat: PerCard
    pot_battle: PerCard
    taken: PerCard  # the pot in the order of the pickup
    taken_size: int  # less than `pot_size` if cards have left the game
    leaving: Annotated[NDArray[np.int8], MAX_CARDS]  # as played
    sequence: PerCard  # the places in the pot, in the order of the pickup

    # The formulas. Each has `parts`, or 0 if there is none, which are the slots in `results`.
    parts: Annotated[NDArray[np.int64], _FORMULAS]
    first_step: Annotated[NDArray[np.int64], _FORMULAS]
    last_step: Annotated[NDArray[np.int64], _FORMULAS]
    goes_by_pairs: int  # whether two cards that do not tie settle all of a turn, but for its coin
    goes_by_places: int  # whether, besides, no formula asks what a card is when it orders a pot
    war_size: Annotated[NDArray[np.int64], 2]  # of the pot that each seat's `war_sequence` is for
    faces: int
    face_ranks: Places  # the first `faces` are the cards that `high`, `low` and `shown` speak of
    laid_by: PerSeat

    # The large parts come last, so that the rest lies close together.
    discards: Annotated[NDArray[np.int16], MAX_CARDS + 2]
    depths: Annotated[NDArray[np.int64], MAX_BATTLES]  # turns so far, by the wars in them
    sort_keys: Annotated[NDArray[np.int64], MAX_CARDS]
    results: Annotated[NDArray[np.uint16], _FORMULAS, MAX_PARTS]
    steps: Annotated[
        NDArray[np.uint16], _STEPS, 5
    ]  # an operation, the slot of its result, and three operands
    slots: Annotated[NDArray[np.int64], len(FACTS) + _STEPS]
    keys: Annotated[NDArray[np.int64], MAX_CARDS, MAX_PARTS]
    value_of_rank: Annotated[NDArray[np.int64], MAX_CARDS]
    suit_of_rank: PerCard
    strength_of_rank: PerCard
    pairs: Annotated[NDArray[np.uint8], PAIR_RANKS**2]
    scored_pairs: Annotated[NDArray[np.uint8], PAIR_BATTLES, PAIR_RANKS, PAIR_RANKS]
    war_sequence: Annotated[NDArray[np.int16], 2, 2 * MAX_FACE_DOWN + 4]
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
    # For `lowest_beats_highest`, the deal's lowest and highest strength, if not those of `cards`.
    ends: tuple[int, int] | None = None

    @classmethod
    def of(cls, setup: Setup) -> "Seating":
        held = tuple(share.size for share in setup.shares)
        return cls(setup.rules, setup.order.cards, held, (0,) * setup.players)

    @cached_property
    def strengths(self) -> list[int]:
        """For each rank, its place in the order in which cards beat each other."""
        if self.rules.suit_order or not self.rules.names_any("suit"):
            return list(range(len(self.cards)))
        return list(accumulate((a.value != b.value for a, b in pairwise(self.cards)), initial=0))

    @property
    def face_downs(self) -> list[int]:
        """For each strength, how many cards each fighter burns after a tie of it."""
        tied = dict(zip(self.strengths, self.cards, strict=True))
        return [self.rules.face_down_after(card) for card in tied.values()]


def lay_table(seating: Seating, ranks: list[int] | None = None) -> Table:
    """Make an empty table. `ranks` gives each card's rank; without it, cards are their own ranks."""
    if not seating.rules.has_counter:
        table = blank(Table, scratch_from="sort_keys")  # clearing a megabyte takes longer than a game
        _load_rules(table, seating, ranks)
        return table
    # Compiled code finds the other two behind it: one to imagine on, and the memory for the counters' `Mind`.
    table, imagined, _ = cast(list[Table], blanks(Table, 3))
    table.futures = seating.rules.futures
    _load_rules(table, seating, ranks)
    _load_rules(imagined, seating, None)
    imagined.order[imagined.order >= COUNTER] = RANDOM
    imagined.goes_by_pairs = _can_go_by_pairs(imagined, seating)
    return table


def _load_rules(table: Table, seating: Seating, ranks: list[int] | None) -> None:
    rules, players = seating.rules, len(seating.held)
    table.players = players
    strengths = np.array(seating.strengths)
    table.face_down_after[: strengths[-1] + 1] = seating.face_downs
    table.short_hand = SHORT_HANDS.index(rules.short_hand)
    table.all_fight = rules.war_players == "all"
    table.lowest = 0 if rules.lowest_beats_highest else NOBODY
    table.highest = strengths[-1]
    if seating.ends:
        table.lowest, table.highest = seating.ends
    table.ties = TIES.index(rules.ties)
    table.sets_aside = "aside" in rules.pickups(1)
    table.wars_to_win = rules.wars_to_win or NEVER
    table.count_at = rules.max_turns if rules.at_limit == "most_cards" else NEVER
    table.may_cycle = rules.may_cycle
    pickups = [Pickup.of(each) for each in rules.pickups(players)]
    table.order[:players] = [ORDERS.index(pickup.order) for pickup in pickups]
    table.destination[:players] = [DESTINATIONS.index(pickup.destination) for pickup in pickups]
    ranks = ranks or list(range(len(seating.cards)))
    table.rank[: len(ranks)], table.strength[: len(ranks)] = ranks, strengths[ranks]
    if any(rules.formulas()):
        _load_formulas(table, seating)

    table.dealt = sum(seating.held)
    table.share[:players] = seating.held
    table.share_piled[:players] = seating.piled
    table.share_wars_won[: len(seating.wars_won)] = seating.wars_won
    table.horizon = seating.horizon or rules.max_turns
    if table.count_at != NEVER:
        table.horizon = min(table.horizon, table.count_at)


def _can_go_by_pairs(table: Table, seating: Seating) -> bool:
    is_plain = (table.destination == UNDER_HAND).all() and not seating.rules.names_any("held")
    return bool(table.players == 2 and len(seating.cards) <= PAIR_RANKS and is_plain)


def _load_formulas(table: Table, seating: Seating) -> None:
    rules, cards, players = seating.rules, seating.cards, len(seating.held)
    table.value_of_rank[: len(cards)] = [card.value for card in cards]
    table.suit_of_rank[: len(cards)] = [card.suit_number for card in cards]
    table.strength_of_rank[: len(cards)] = seating.strengths
    table.scores = bool(rules.score)
    if isinstance(rules.face_down, int):
        table.face_down_after[:players] = rules.face_down  # under a score, there are this many strengths
    else:
        table.counts_face_down = bool(rules.score) or isinstance(rules.face_down, Formula)
    table.sifts[:players] = (table.order[:players] == BY_FORMULA) | bool(rules.discard)
    table.goes_by_pairs = _can_go_by_pairs(table, seating) and not table.futures
    asks_about_cards = rules.discard or rules.names_any("value", "suit", "high", "low", "shown")
    table.goes_by_places = table.goes_by_pairs and not asks_about_cards
    table.pairs[:] = table.scored_pairs[:] = 0

    others = {SCORE: rules.score, DISCARDING: rules.discard, FACE_DOWN: rules.face_down}
    slot, line = len(FACTS), 0
    for number, formula in (dict(enumerate(rules.pickups(players))) | others).items():
        if isinstance(formula, Formula):
            # All formulas share the slots of the facts, and each has its own for the rest.
            moved = [*range(len(FACTS)), *range(slot, slot := slot + len(formula.steps))]
            table.first_step[number] = line
            for target, (op, a, b, c) in zip(moved[len(FACTS) :], formula.steps, strict=True):
                if op is Op.CONSTANT:
                    table.slots[target] = a
                else:
                    table.steps[line] = op, target, moved[a], moved[b], moved[c]
                    line += 1
            table.last_step[number], table.parts[number] = line, len(formula.parts)
            table.results[number, : len(formula.parts)] = [moved[part] for part in formula.parts]


@inlined
def is_fixed(table: Table, seat: int) -> bool:
    """Tell whether a seat's pickup leaves nothing to chance."""
    return bool(table.order[seat] != RANDOM and table.destination[seat] in (UNDER_HAND, ASIDE))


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
    if count == 2:  # as in most turns. One move would have to wait until both cards were written.
        target[np.uint32(place)], target[np.uint32(place + 1)] = source[0], source[1]
    elif count <= _FEW:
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
    table.playing = table.pot_size = table.battle = table.discarded = table.short_wars = 0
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
