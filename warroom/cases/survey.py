"""Plays deals of any shape on the general engine, and notes what happens in each."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import game_key
from warroom.engine.endings import play_out
from warroom.engine.jit.compiling import Struct, blank, compiled, dtype_of, inlined
from warroom.engine.jit.pausing import WorkMeter, count_work
from warroom.engine.play import play_turn
from warroom.engine.rows import ACTIVE
from warroom.engine.table import (
    INTO_HAND,
    NOBODY,
    SHOWS,
    WATCHES,
    PerCard,
    PerSeat,
    Seating,
    Table,
    lay_table,
    start_game,
)
from warroom.setup.cards import MAX_CARDS, Card
from warroom.setup.ranking import CardOrder
from warroom.setup.rules import Rules

# A deal is a row of `seat * MAX_CARDS + card`, each hand in order. Taking a card out leaves a GAP.
Deals = NDArray[np.int32]
GAP = -1
Surveyed = NDArray[np.void]  # of `Facts`


class Facts(Struct):
    """One game. The fields from `by_chance` on are 0 unless it was watched. Seats count from 1."""

    status: int
    winner: int
    turns: int
    wars: int
    by_chance: int  # unless it is proven that no order of the pots could change the fields above
    war: int  # the seat that took the first pot after one tie, with nobody short of cards
    double_war: int  # the same, after two ties
    triple_war: int
    short_by_one: int  # a seat that was the only fighter short, in a turn with one tie
    short_by_all: int
    all_short: int  # 1 if they held as many cards as each other, and 2 if not
    short_later: int
    tie_of_three: int
    tie_without_war: int
    early_exit: int


class _Notes(Struct):
    deal: PerCard
    finds_ends: int  # whether each deal has its own lowest and highest card
    uses_chance: int
    known: PerSeat  # how many cards on top of the hand lie where they were dealt
    held: PerSeat  # as the turn began
    opened: PerSeat  # the strength that opened the turn


class Surveyor:
    """Plays by one rule set. As in a `Game` of given hands, each deal is its own deck."""

    def __init__(self, rules: Rules, cards: Sequence[Card], players: int, meter: WorkMeter) -> None:
        """`cards` has each different card once. A deal knows them by their places there."""
        order = CardOrder(cards, rules.ranking, rules.suit_order, by_suit=rules.names_any("suit"))
        seating, ranks = Seating(rules, order.cards, (0,) * players, (0,) * players), [*order.ranks.values()]
        self.rules, self._cards, self._meter = rules, cards, meter
        table = lay_table(seating, ranks)
        self._tables = table, lay_table(seating, ranks) if rules.may_cycle else table  # a mark finds cycles
        self._notes = blank(_Notes)
        self._notes.finds_ends = rules.lowest_beats_highest and isinstance(rules.ranking, str)
        self._notes.uses_chance = rules.uses_chance

    def play(self, deals: Deals, horizons: NDArray[np.int64] | int, *, watch: bool = False) -> Surveyed:
        """Play each deal up to its horizon or `max_turns`, and each with other luck."""
        facts = np.zeros(len(deals), dtype_of(Facts))
        stops = np.minimum(horizons, np.full(len(deals), self.rules.max_turns))
        _survey(*self._tables, self._notes, np.ascontiguousarray(deals), stops, watch, facts, self._meter)
        return facts

    def final_hands(self) -> list[list[Card]]:
        """Give what each seat owns at the end of the last game played."""
        table = self._tables[0]
        ends = islice(zip(table.shelves, table.top, table.held + table.aside, strict=True), table.players)
        return [[self._cards[card] for card in shelf[top:][:owned]] for shelf, top, owned in ends]


@compiled
def _survey(
    table: Table,
    mark: Table,
    notes: _Notes,
    deals: Deals,
    horizons: NDArray[np.int64],
    watch: bool,
    rows: Surveyed,
    meter: WorkMeter,
) -> None:
    for game in range(len(deals)):
        facts: Facts = rows[game]
        _seat(table, notes, deals[game], horizons[game])
        _seat(mark, notes, deals[game], horizons[game])
        start_game(table, notes.deal, game_key(0, game))
        play_out(table, mark, notes.deal[:], True, meter)
        facts.status, facts.winner = table.status, table.winner + 1
        facts.turns, facts.wars = table.turn, table.wars
        count_work(meter, len(deals[game]) * table.players)
        if watch:
            start_game(table, notes.deal, table.key)
            for seat in range(table.players):
                notes.known[seat] = table.held[seat]
            while table.turn < facts.turns and not facts.by_chance:
                _watch_turn(table, notes, facts, meter)


@compiled
def _seat(table: Table, notes: _Notes, deal: Deals, horizon: int) -> None:
    dealt, lowest, highest = 0, MAX_CARDS, 0
    for seat in range(table.players):
        first = dealt
        for entry in deal:
            if entry // MAX_CARDS == seat:
                notes.deal[dealt] = card = entry % MAX_CARDS
                lowest, highest = min(lowest, table.strength[card]), max(highest, table.strength[card])
                dealt += 1
        table.share[seat] = dealt - first
    table.dealt, table.horizon = dealt, horizon
    if notes.finds_ends:
        table.lowest, table.highest = lowest, highest


@inlined
def _watch_turn(table: Table, notes: _Notes, facts: Facts, meter: WorkMeter) -> None:
    playing = table.playing
    for seat in range(table.players):
        notes.held[seat], notes.opened[seat] = table.held[seat], NOBODY
    is_foregone = notes.uses_chance > 0 and _is_foregone(table, notes)
    play_turn(table, meter)
    for place in range(playing):
        notes.opened[table.pot_seat[place]] = table.strength[table.pot[place]]
    if notes.uses_chance:
        _follow_chance(table, notes, facts, is_foregone)
    if table.battle:
        _note_war(table, notes, facts)
    facts.tie_without_war |= table.battle == 0 and table.taker == NOBODY
    facts.early_exit |= table.status == ACTIVE and table.playing < playing


@inlined
def _is_foregone(table: Table, notes: _Notes) -> bool:
    """Tell whether just one seat's next card is left to chance, and all that it holds beat the others'."""
    unknown, weakest, to_beat = 0, MAX_CARDS, 0
    for place in range(table.playing):
        seat = table.seats[place]
        if notes.known[seat]:
            to_beat = max(to_beat, table.strength[table.shelves[seat, table.top[seat]]])
        else:
            unknown += 1
            for card in range(table.top[seat], table.top[seat] + table.held[seat]):
                weakest = min(weakest, table.strength[table.shelves[seat, card]])
    by_strength = table.lowest == NOBODY and not table.scores
    return unknown == 1 and weakest > to_beat and by_strength and not table.sifts.any()


@inlined
def _follow_chance(table: Table, notes: _Notes, facts: Facts, is_foregone: bool) -> None:
    for place in range(table.pot_size):
        seat = table.pot_seat[place]
        facts.by_chance |= not (notes.known[seat] or is_foregone)
        notes.known[seat] = max(notes.known[seat] - 1, 0)
    for seat in range(table.players):
        if table.destination[seat] == INTO_HAND and table.taker in (seat, NOBODY):
            notes.known[seat] = 0


@inlined
def _note_war(table: Table, notes: _Notes, facts: Facts) -> None:
    in_full = short = 0
    for seat in range(table.players):
        if notes.opened[seat] != NOBODY and table.moves[table.battle, seat] != WATCHES:
            is_full = table.moves[table.battle, seat] == SHOWS and table.burns[seat] == table.face_down
            in_full, short = in_full + is_full, short + (not is_full)
    if in_full and not short and table.taker != NOBODY:
        facts.war = facts.war or (table.taker + 1) * (table.battle == 1)
        facts.double_war = facts.double_war or (table.taker + 1) * (table.battle == 2)
        facts.triple_war = facts.triple_war or (table.taker + 1) * (table.battle == 3)
    elif table.battle > 1:
        facts.short_later = 1
    if table.battle == 1:
        _note_fighters(table, notes, facts)


@inlined
def _note_fighters(table: Table, notes: _Notes, facts: Facts) -> None:
    fighters = short = poorest = most = 0
    fewest = MAX_CARDS
    for seat in range(table.players):
        tied = 0
        for other in range(table.players):
            tied += notes.opened[other] == notes.opened[seat]
        if notes.opened[seat] != NOBODY and not table.beaten_in[seat] and (tied > 1 or table.all_fight):
            left = notes.held[seat] - 1
            fighters, short, most = fighters + 1, short + (left <= table.face_down), max(most, left)
            facts.tie_of_three |= tied > 2
            if left < fewest:
                fewest, poorest = left, seat + 1
    if fighters > 1 and short == fighters:
        facts.all_short = 1 + (fewest < most)
    elif fighters > 1 and short == 1 and not fewest:
        facts.short_by_all = poorest
    elif fighters > 1 and short == 1 and fewest == table.face_down:
        facts.short_by_one = poorest
