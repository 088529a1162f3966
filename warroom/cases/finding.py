"""Finds test cases: many made-up deals are played, and the best one for each point is cut down."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from warroom.cases.neighbours import changed, single_changes, upset_in_deck
from warroom.cases.survey import GAP, Deals, Surveyed, Surveyor
from warroom.engine.jit.pausing import Pause, WorkMeter
from warroom.engine.rows import CYCLE, DRAW, STATUSES, TURN_LIMIT, WON, which_ended
from warroom.results.checks import Case
from warroom.setup.cards import MAX_CARDS
from warroom.setup.model import Setup
from warroom.setup.rules import MAX_FACE_DOWN, MAX_TURNS, Rules

Flags = NDArray[np.bool_]
# Tells which of some deals, whose games went so, make a point.
Point = Callable[[Deals, Surveyed], Flags]

_CARDS_IN_POOL = 1_500_000
_MOST_DEALS = 15_000
# The longest game that is looked into: of a few cards, and of the whole deck.
_HORIZON, _FULL_HORIZON = 200, 1_500
_TURNS_PAST_HORIZON = 1_000_000
_MOST_CARDS_PAIRED = 40
# A common slip, written as rules so that the engine can play it: part of a double war's pot is lost.
_LOST_POTS = (
    "wars > 1 and battle == 0",
    "wars > 1 and battle < 2",
    "wars > 1 and battle < 2 and not face_up",
)


def suits_matter(rules: Rules) -> bool:
    return bool(rules.suit_order) or rules.names_any("suit")


def _situations(players: int) -> Iterator[tuple[str, Callable[[Surveyed], Flags]]]:
    def won_by(seat: int, games: Surveyed) -> Flags:
        return np.asarray((games["winner"] == seat) & (games["wars"] == 0))

    def has(name: str, value: int, games: Surveyed) -> Flags:
        return np.asarray(games[name] == value)

    def wins_with(name: str, seat: int, games: Surveyed) -> Flags:
        return has(name, seat, games) & has("winner", seat, games)

    def loses_after(name: str, games: Surveyed) -> Flags:
        return np.asarray((games[name] > 0) & (games["status"] == WON) & (games[name] != games["winner"]))

    yield "a plain win", partial(won_by, 1)
    yield from ((f"a win for seat {seat}", partial(won_by, seat)) for seat in range(2, players + 1))
    yield "a win after several turns", lambda games: (games["winner"] > 0) & (games["turns"] > 3)
    yield "a player goes out and the game goes on", partial(has, "early_exit", 1)
    yield "a tie with no war", partial(has, "tie_without_war", 1)
    for name, fact in (("a war", "war"), ("a tie after a tie", "double_war")):
        yield name, partial(wins_with, fact, 1)
        yield f"{name}, won by seat 2", partial(wins_with, fact, 2)
        yield f"{name}, whose winner loses the game", partial(loses_after, fact)
    yield "three ties in a row", lambda games: games["triple_war"] > 0
    yield "a tie of three", partial(has, "tie_of_three", 1)
    for seat in (1, 2):
        yield f"seat {seat} is short of cards by one", partial(has, "short_by_one", seat)
        yield f"seat {seat} is short of cards, with none left", partial(has, "short_by_all", seat)
    yield "all are short at once", partial(has, "all_short", 1)
    yield "all are short, but not by as many", partial(has, "all_short", 2)
    yield "short of cards at a second tie", partial(has, "short_later", 1)
    yield "a draw", partial(has, "status", DRAW)
    yield "an endless game", partial(has, "status", CYCLE)
    yield "a game that is cut off", partial(has, "status", TURN_LIMIT)


class CaseFinder:
    def __init__(self, setup: Setup, meter: WorkMeter, pause: Pause, *, full_deck: bool) -> None:
        self._setup, self._meter, self._pause, self._full_deck = setup, meter, pause, full_deck
        self._cards = list(setup.order.ranks)
        self._ranks = np.array(list(setup.order.ranks.values()))
        self._horizon = _FULL_HORIZON if full_deck else _HORIZON
        self._surveyor = Surveyor(setup.rules, self._cards, setup.players, meter)
        self._pool = self._play(self._make_up_deals(), patient=True)

    def find(self) -> Iterator[Case]:
        found: list[Deals] = []
        for name, point, has_own_case in self._points():
            if found and not has_own_case and point(*self._play(np.array(found), patient=True)).any():
                continue
            if (deal := self._smallest(point, found)) is not None:
                found.append(deal)
                yield self._case(name, deal)

    def _case(self, name: str, deal: Deals) -> Case:
        rules, [game] = self._setup.rules, self._surveyor.play(deal[None], MAX_TURNS)
        dealt = (deal[deal // MAX_CARDS == seat] % MAX_CARDS for seat in range(self._setup.players))
        hands, final = [[self._cards[card] for card in hand] for hand in dealt], self._surveyor.final_hands()
        if not self._full_deck and not suits_matter(rules):
            hands, final = ([[c._replace(suit="") for c in hand] for hand in each] for each in (hands, final))
        return Case(
            name=name,
            hands=hands,
            status=STATUSES[game["status"]],
            winner=int(game["winner"]) or None,
            turns=int(game["turns"]),
            wars=int(game["wars"]),
            final_hands=None if rules.uses_chance else final,
        )

    def _points(self) -> Iterator[tuple[str, Point, bool]]:
        for name, happens in _situations(self._setup.players):
            yield name, partial(lambda happens, _, games: happens(games), happens), True
        for seat in range(1, self._setup.players + 1):  # in case it takes a war
            yield (
                f"a win for seat {seat}",
                partial(lambda seat, _, games: games["winner"] == seat, seat),
                False,
            )
        rules = self._setup.rules
        near = (rules.face_down - 1, rules.face_down + 1) if isinstance(rules.face_down, int) else range(6)
        changes = single_changes(rules, [n for n in near if 0 <= n <= MAX_FACE_DOWN])
        named = [("ruling out {} {}".format(*each, *each.values()).lower(), each) for each in changes]
        named += [("the lowest card of the deck meets the highest", upset_in_deck(rules, self._cards))]
        named += [("the first pot of a double war counts", {"discard": lost}) for lost in _LOST_POTS]
        for name, each in named:
            if other := changed(rules, each):
                surveyor = Surveyor(other, self._cards, self._setup.players, self._meter)
                # Many programs print only the winner, so a deal that has another one is sought first.
                yield name, partial(self._tells_apart, surveyor, by_turns=False), False
                yield name, partial(self._tells_apart, surveyor, by_turns=True), False

    def _tells_apart(self, other: Surveyor, deals: Deals, ours: Surveyed, *, by_turns: bool) -> Flags:
        has_ended = which_ended(ours)
        horizons = np.where(has_ended, ours["turns"] + (1 if by_turns else _HORIZON), MAX_TURNS)
        theirs = other.play(deals, horizons)
        is_known = (theirs["status"] != TURN_LIMIT) | (theirs["turns"] == other.rules.max_turns)
        # How long an endless game took to be noticed says nothing about a program's rules.
        differs = (which_ended(theirs) != has_ended) | (theirs["winner"] != ours["winner"])
        return np.asarray(
            differs & is_known | by_turns & has_ended & (differs | (theirs["turns"] != ours["turns"]))
        )

    def _make_up_deals(self) -> Deals:
        """Deal with many ties, and often with one seat that wins every battle, which keeps games short."""
        setup, random = self._setup, np.random.default_rng(self._setup.seed)
        deck = np.array(sorted(map(self._cards.index, setup.stock), key=self._ranks.__getitem__), np.int32)
        players, ends = setup.players, max(52, 2 * setup.players)
        if not self._full_deck and len(deck) > 2 * ends:
            deck = np.concatenate([deck[:ends], deck[-ends:]])
        count, rounds = (
            min(_MOST_DEALS, _CARDS_IN_POOL // len(deck)) // (1 + 2 * self._full_deck),
            len(deck) // players,
        )

        # Cards that stay in their sorted places meet their equals. A round has a card for each seat.
        moved = random.random((count, len(deck))) < random.choice([0.05, 0.2, 0.5, 1, 1], (count, 1))
        places = np.argsort(np.where(moved, random.random(moved.shape) * len(deck), np.arange(len(deck))))
        dealt = np.sort(places[:, : rounds * players].reshape(count, rounds, players))
        dealt = np.take_along_axis(dealt, np.argsort(random.random((count, rounds, 1)), axis=1), axis=1)
        mixed = random.random((count, rounds, 1)) < random.choice([0, 0, 0.2, 1], (count, 1, 1))
        seats = np.argsort(np.where(mixed, random.random(dealt.shape), random.random((count, 1, players))))
        places[:, : rounds * players] = np.take_along_axis(dealt, seats, axis=2).reshape(count, -1)

        laps, owners = np.divmod(np.tile(np.arange(len(deck), dtype=np.int32), (count, 1)), players)
        if self._full_deck:
            return np.asarray(owners * MAX_CARDS + deck[places])[:, : setup.dealt]
        # Hands are cut to a common length or near it, and one seat may get some of the cards that follow.
        length = (rounds + 1) ** random.random((count, 1)) ** 0.7
        is_cut = laps >= np.floor(length) - random.choice([0, 0, 0, 1, 2], (count, players))[:, owners[0]]
        is_cut &= laps > 0
        is_extra = is_cut & (random.random(laps.shape) < random.choice([0, 0, 0.1, 0.5], (count, 1)))
        owners = np.where(is_extra, random.integers(players, size=(count, 1), dtype=np.int32), owners)
        return np.where(is_cut & ~is_extra, GAP, owners * MAX_CARDS + deck[places])

    def _play(self, deals: Deals, *, patient: bool) -> tuple[Deals, Surveyed]:
        """Keep the deals that can be cases, smallest first. If `patient`, a few may pass the horizon."""
        self._pause()
        rules, seats = self._setup.rules, deals // MAX_CARDS
        fit = np.all([(seats == seat).any(axis=1) for seat in range(self._setup.players)], axis=0)
        if rules.lowest_beats_highest and isinstance(rules.ranking, str):
            # A program that knows the deck, and one that goes by the hands, must agree on the two ends.
            for end in (0, self._ranks.max()):
                fit &= ((self._ranks == end)[deals % MAX_CARDS * (deals != GAP)] & (deals != GAP)).any(axis=1)
        deals = deals[fit]
        games = self._surveyor.play(deals, self._horizon, watch=True)
        sizes = (deals != GAP).sum(axis=1)

        def is_cut() -> Flags:
            return np.asarray((games["status"] == TURN_LIMIT) & (games["turns"] < rules.max_turns))

        if patient and len(cut := np.flatnonzero(is_cut() & (games["by_chance"] == 0))):
            cut = cut[np.argsort(sizes[cut], kind="stable")][: 1 + _TURNS_PAST_HORIZON // rules.max_turns]
            games[cut] = self._surveyor.play(deals[cut], MAX_TURNS, watch=True)
        order = np.argsort(sizes + games["turns"], kind="stable")
        order = order[(~is_cut() & (games["by_chance"] == 0))[order]]
        return deals[order], games[order]

    def _smallest(self, point: Point, taken: list[Deals]) -> Deals | None:
        """Find the first new deal that makes the point, and take cards out for as long as it still does."""
        used = {deal.tobytes() for deal in taken}
        best, found = None, _first(point, *self._pool, used)
        while found:
            best, turns = found
            if self._full_deck:
                break
            found = _first(point, *self._play(_with_fewer_cards(best), patient=turns > self._horizon))
        return best


def _first(
    point: Point, deals: Deals, games: Surveyed, used: Container[bytes] = ()
) -> tuple[Deals, int] | None:
    """Find the first deal that makes the point, with its length. Most points need only a few to be tried."""
    start = 0
    while start < len(deals):
        stop = 4 * start + 4
        for place in start + np.flatnonzero(point(deals[start:stop], games[start:stop])):
            if deals[place].tobytes() not in used:
                return deals[place], games[place]["turns"]
        start = stop
    return None


def _with_fewer_cards(deal: Deals) -> Deals:
    """List the deal without each card, and without each two, since cards often matter in pairs."""
    places = np.flatnonzero(deal != GAP).tolist()
    pairs = combinations(places, 2) if len(places) <= _MOST_CARDS_PAIRED else pairwise(places)
    taken = np.array([*zip(places, places, strict=True), *pairs])
    deals = np.tile(deal, (len(taken), 1))
    np.put_along_axis(deals, taken, GAP, axis=1)
    return deals
