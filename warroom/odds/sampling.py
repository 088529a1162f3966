"""Futures of a position, played out with random numbers of their own, in bounded work."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import NDArray

from warroom.batch.batches import BatchPlayer
from warroom.batch.tally import Tally
from warroom.engine.chance import game_key, shuffle, stream
from warroom.engine.dealing import DealSource
from warroom.engine.jit.compiling import compiled
from warroom.engine.jit.pausing import Pause, WorkMeter, metering
from warroom.engine.play import play_turn
from warroom.engine.rows import ACTIVE
from warroom.engine.state import GameState
from warroom.engine.table import Cards, Seating, Table, lay_table, start_game
from warroom.setup.cards import Card
from warroom.setup.formulas import Formula
from warroom.setup.options import ANY, Support
from warroom.setup.rules import MAX_TURNS, Rules

_TAKEN_AS_RANDOM = ("counter", "chosen")
# The rules for which an `Outlook` holds all that decides the rest of the game.
SUPPORTED = Support(
    "The odds",
    {
        "face_down": ANY,
        "short_hand": ANY,
        "pickup": [
            *("random", "shuffle_in", "reshuffle", "winner_first", "winner_last"),
            *("seat_order", "as_played", "last_first", "high_first", "low_first", "aside", Formula),
            *_TAKEN_AS_RANDOM,
        ],
        "war_players": ANY,
        "lowest_beats_highest": ANY,
        "leftover": ANY,
        "futures": ANY,
        "max_turns": [int],
        "at_limit": ["unfinished", "most_cards"],
        "wars_to_win": [None, int],
        "ties": ["war", "discard", "return"],
        "ranking": ANY,
        "suit_order": ANY,
        "score": ANY,
        "discard": ANY,
    },
)

# A future has the game's seed, and an index this far beyond the game's. Under one seed no two indexes
# have the same key, so no future gets the game's random numbers.
_INDEX_LEAP = 1 << 62
_FEWEST_SAMPLES = 8
_TRIALS = 16


@dataclass(frozen=True)
class Outlook:
    """The players who still own cards, with those cards as ranks. What is not known is sorted away."""

    rules: Rules  # under `most_cards`, its `max_turns` is the turns that are left
    cards: tuple[Card, ...]  # one of each rank
    seats: tuple[int, ...]  # theirs in the game, from 1
    hands: tuple[tuple[int, ...], ...]
    piles: tuple[tuple[int, ...], ...]
    wars_won: tuple[int, ...]
    know_order: bool
    # Where all else is in a known order: the hand, from 0, whose last cards await theirs, and how many.
    open_pot: tuple[int, int] | None = None

    @classmethod
    def of(cls, game: GameState, *, know_order: bool) -> Self:
        rules, order = game.setup.rules, game.setup.order
        SUPPORTED.check(rules)
        keeps_seats = rules.names_any("seat", "winner")
        players = [player for player in game.players if player.count or keeps_seats]
        given = (rules.pickups(game.setup.players)[player.seat - 1] for player in players)
        pickups = tuple("random" if each in _TAKEN_AS_RANDOM else each for each in given)
        seats, pot = tuple(player.seat for player in players), game.choosing
        turns_left = rules.max_turns - (game.turn if rules.at_limit == "most_cards" else 0)
        arrange = list if know_order else sorted
        return cls(
            replace(rules, pickup=pickups if len(set(pickups)) > 1 else pickups[0], max_turns=turns_left),
            order.cards,
            seats,
            tuple(tuple(arrange(order.ranks[card] for card in player.hand)) for player in players),
            tuple(tuple(sorted(order.ranks[card] for card in player.pile)) for player in players),
            tuple(player.wars_won or 0 for player in players),
            know_order,
            (seats.index(pot.seat), len(pot.cards)) if pot and know_order else None,
        )

    @property
    def is_fixed(self) -> bool:
        """Whether the position has only one future."""
        return self.know_order and not self.rules.uses_chance

    def seating(self, horizon: int) -> Seating:
        held = tuple(len(hand + pile) for hand, pile in zip(self.hands, self.piles, strict=True))
        return Seating(self.rules, self.cards, held, tuple(map(len, self.piles)), self.wars_won, horizon)


def sample_futures(
    position: Outlook, *, seed: int, index: int, most_samples: int, work: int, pause: Pause
) -> tuple[Tally, int]:
    """Play futures, and return their tally and the horizon: the turns after which one is given up.

    `work` is in cards laid, as estimated from the futures themselves and never from a clock, so the answer
    is the same on any machine. The samples double while that keeps within it.
    """
    deal, trials = _deals(position, seed), index + _INDEX_LEAP
    first = trials + _TRIALS
    table = lay_table(position.seating(MAX_TURNS))
    weight = 1 if position.rules.uses_chance else 2  # proving a cycle takes more than one pass
    if "shuffle_in" in position.rules.pickups(1):
        weight += int(table.dealt) // 128  # and sliding a card in moves half a hand
    with metering(pause) as meter:
        cards = _cards_per_turn(table, deal(trials, first), seed, trials, work // 16 // weight, meter)
    work_per_turn = cards * weight

    samples = 1 if position.is_fixed else _FEWEST_SAMPLES
    horizon = min(max(int(work / samples / work_per_turn), 1), MAX_TURNS)
    if position.is_fixed:
        # As far as dealing a game looks ahead, so that an ending which the game will reach is always found.
        horizon, most_samples = max(horizon, position.rules.max_turns), 1

    if position.rules.at_limit == "most_cards":  # the horizon is shown, and no future goes past the count
        horizon = min(horizon, position.rules.max_turns)

    player = BatchPlayer(position.seating(horizon), seed, cycle_starts=True)
    tally, spent = Tally(), 0.0
    while tally.games < most_samples and 2 * spent <= work:
        games = player.play(deal, first + tally.games, first + samples, pause=pause)
        spent += games.rows["turns"].sum() * work_per_turn + len(games.rows) * table.dealt
        tally += Tally.of(games)
        samples *= 2
    return tally, horizon


def _deals(position: Outlook, seed: int) -> DealSource:
    held = [hand + pile for hand, pile in zip(position.hands, position.piles, strict=True)]
    row = np.array([rank for cards in held for rank in cards], np.int16)
    hands = np.array([*zip(accumulate(map(len, held), initial=0), map(len, position.hands), strict=False)])
    if position.open_pot:
        seat, size = position.open_pot
        hands = np.array([[hands[seat].sum() - size, size]])

    def deal(start: int, stop: int) -> Cards:
        deals = np.tile(row, (stop - start, 1))
        if position.open_pot or not position.know_order:
            _shuffle_hands(deals, hands, seed, start)
        return deals

    return deal


@compiled
def _shuffle_hands(deals: Cards, hands: NDArray[np.int64], seed: int, start: int) -> None:
    """Shuffle each hand of each deal. `hands` has a line per seat: where its hand begins, and its size."""
    for row in range(len(deals)):
        key = game_key(seed, start + row)
        for seat in range(len(hands)):
            shuffle(deals[row, hands[seat, 0] :], hands[seat, 1], key, stream(0, seat + 1))


@compiled
def _cards_per_turn(
    table: Table, deals: Cards, seed: int, start: int, most_cards: int, meter: WorkMeter
) -> float:
    """Find by trial how many cards a turn lays, which depends on who is still in and how deep wars run."""
    cards = turns = 0
    for row in range(len(deals)):
        start_game(table, deals[row], game_key(seed, start + row))
        while table.status == ACTIVE and cards <= most_cards:
            play_turn(table, meter)
            cards += table.pot_size + table.battle * table.playing
            turns += 1
    return cards / turns
