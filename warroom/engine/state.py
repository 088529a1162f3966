"""The state of one game, which is played turn by turn on the general engine."""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeVar

import numpy as np

from warroom.engine.chance import Word, game_key
from warroom.engine.choices import HAND_OVER, put_in_order, read_choice
from warroom.engine.counter.memory import read_memory, write_memory
from warroom.engine.dealing import Dealer
from warroom.engine.endings import play_out, play_until
from warroom.engine.jit.interpreting import at_once, run_metered
from warroom.engine.jit.pausing import Pause, WorkMeter, never_pause
from warroom.engine.rows import ACTIVE, CYCLE, STATUSES, WAYS_TO_WIN
from warroom.engine.table import HIGH_FIRST, NOBODY, Cards, Seating, Table, lay_table, start_game
from warroom.engine.trace import read_turn
from warroom.results.base import Json
from warroom.results.games import ENDED, Choice, Choosing, Cycle, Outcome, Player, Position, Status, WonBy
from warroom.setup.cards import Card, written
from warroom.setup.model import Setup
from warroom.setup.validation import whole_number

T = TypeVar("T")
G = TypeVar("G", bound="GameState")


def _when_still(read: Callable[[G], T]) -> Callable[[G], T]:
    """Have a reading of the table wait while another thread plays on it."""

    @functools.wraps(read)
    def locked(game: G) -> T:
        with game._lock:
            return read(game)

    return locked


class GameState:
    """A game at some turn. Threads may share it, and it can be copied and pickled."""

    _ending: Cycle | None  # known from the deal on, where every pickup is fixed

    def __init__(self, setup: Setup, index: int = 0, *, pause: Pause = never_pause) -> None:
        self._prepare(setup, index)
        deal = self._deal()
        if setup.rules.may_cycle:
            self._ending = self._find_cycle(deal, pause)
        self._start(self._table, deal)

    def _prepare(self, setup: Setup, index: int, choices: Mapping[int, Choice] | None = None) -> None:
        self.setup = setup
        self.index = index
        # By turn. Those of turns still to come are made again as the game reaches them.
        self.choices = dict(choices or {})
        self._choosers = [n for n, each in enumerate(setup.rules.pickups(setup.players)) if each == "chosen"]
        self._last_chosen = 0
        self._cards = list(setup.order.ranks)
        self._table = self._lay_table()
        self._ending = None
        self._lock = threading.RLock()

    def _deal(self) -> Cards:
        number = {card: n for n, card in enumerate(self._cards)}
        deal: Cards = Dealer(self.setup, number.__getitem__).deal(self.index, self.index + 1)[0]
        return deal

    def _lay_table(self) -> Table:
        return lay_table(Seating.of(self.setup), list(self.setup.order.ranks.values()))

    def _start(self, table: Table, deal: Cards) -> None:
        at_once(start_game)(table, deal, Word(at_once(game_key)(self.setup.seed, self.index)))

    def _find_cycle(self, deal: Cards, pause: Pause) -> Cycle | None:
        """Look ahead once, so that a game that is played turn by turn can stop at its first repeat."""
        table = self._table

        def from_the_deal(play: Callable[..., None], meter: WorkMeter) -> None:
            self._start(table, deal)
            play(table, self._lay_table(), deal, True, meter)

        run_metered(play_out, from_the_deal, pause)
        return Cycle(int(table.cycle_start), int(table.cycle_length)) if table.status == CYCLE else None

    def advance(self, count: int | None = None, *, pause: Pause = never_pause) -> int:
        """Play `count` turns, or all, stopping at the end or at a choice. Returns how many were played."""
        most = self._last_turn if count is None else whole_number(count, 0, 10**100, ("count",))
        with self._lock:
            if most:
                self._refuse_if_choosing()
            before = self.turn
            last_turn = min(before + most, self._last_turn)
            # The engine does not stop for a choice, so it gets a turn at a time while there may be one.
            while (
                any(self._table.held[n] for n in self._choosers) and self.turn < last_turn and self.can_play
            ):
                try:
                    self._play_until(self.turn + 1, pause)
                finally:
                    self._apply_choice()
                pause()
            if self.can_play:
                self._play_until(last_turn, pause)
            return self.turn - before

    def _play_until(self, last_turn: int, pause: Pause) -> None:
        run_metered(play_until, lambda play, meter: play(self._table, last_turn, meter), pause)

    def _play_turn(self) -> Json:
        with self._lock:
            if not self.advance(1):
                raise ValueError(f"The game is over: {self.status}.")
            return self.read_last_turn()

    @_when_still
    def read_last_turn(self) -> Json:
        """Give the fields of the turn that this object has just played. A restored game has none."""
        return read_turn(self._table, self._cards)

    def pick_up(self, order: str | Sequence[Card | str | int]) -> None:
        """Put the cards of `choosing` under the hand in this order. The first will be played first."""
        with self._lock:
            self.choices[self.turn] = read_choice(order, self._awaited_pot())
            self._apply_choice()

    @_when_still
    def hand_over(self) -> None:
        """Have the seat that is `choosing` pick up `high_first`, now and for the rest of the game."""
        self._awaited_pot()
        self.choices[self.turn] = HAND_OVER
        self._apply_choice()

    def _refuse_if_choosing(self) -> None:
        if pot := self.choosing:
            raise ValueError(f"Seat {pot.seat} has taken a pot, which awaits its order. Call pick_up first.")

    def _awaited_pot(self) -> list[Card]:
        if not self._awaits_order:
            raise ValueError("No pot awaits an order. Check `choosing` first.")
        return self._named(self._table.taken[: self._table.taken_size])

    def _apply_choice(self) -> None:
        if (choice := self.choices.get(self.turn)) is not None and self._awaits_order:
            put_in_order(self._table, choice)
            self._last_chosen = self.turn
            if choice == HAND_OVER:
                self._choosers.remove(self._table.taker)

    @property
    def _awaits_order(self) -> bool:
        has_choice = self._table.taker in self._choosers and self._table.taken_size > 1
        return bool(has_choice and self._last_chosen != self.turn and self.status == "active")

    @property
    @_when_still
    def choosing(self) -> Choosing | None:
        """The pot that a `chosen` seat must `pick_up` before play goes on, or None."""
        return Choosing(seat=self._table.taker + 1, cards=self._awaited_pot()) if self._awaits_order else None

    @property
    @_when_still
    def can_play(self) -> bool:
        """Whether the game is active, and awaits no choice."""
        return self.status == "active" and not self._awaits_order

    @property
    def _last_turn(self) -> int:
        return self._ending.start + self._ending.length if self._ending else self.setup.rules.max_turns

    @property
    @_when_still
    def status(self) -> Status:
        if self._table.status == ACTIVE and self.turn == self._last_turn:
            return "cycle" if self._ending else "turn_limit"
        return STATUSES[self._table.status]

    @property
    @_when_still
    def outcome(self) -> Outcome:
        """The status, with the winner and how they won, or the cycle."""
        if (status := self.status) == "won":
            return Outcome(status, int(self._table.winner) + 1, WAYS_TO_WIN[self._table.won_by])
        return Outcome(status, cycle=self._ending if status == "cycle" else None)

    @property
    def winner(self) -> int | None:
        return self.outcome.winner

    @property
    def won_by(self) -> WonBy | None:
        return self.outcome.won_by

    @property
    def cycle(self) -> Cycle | None:
        return self.outcome.cycle

    @property
    def turn(self) -> int:
        """How many turns have been played."""
        return int(self._table.turn)

    @property
    def wars(self) -> int:
        return int(self._table.wars)

    @property
    @_when_still
    def players(self) -> list[Player]:
        return [Player(**fields) for fields in self._seats(self._cards)]

    def _seats(self, cards: Sequence[Card | str]) -> list[Json]:
        """Give the fields of each `Player`. `cards` has what each of the table's numbers is to become."""
        table, setup, seats = self._table, self.setup, []
        columns = (table.top, table.held, table.aside, table.piled, table.out_at, table.wars_won)
        rows = zip(setup.names, *[column[: setup.players].tolist() for column in columns], strict=True)
        for seat, (name, top, held, aside, piled, out_at, wars_won) in enumerate(rows):
            owned = [cards[number] for number in table.shelves[seat, top : top + held + aside].tolist()]
            seats.append(
                {
                    "seat": seat + 1,
                    "name": name,
                    "count": len(owned),
                    "hand": owned[: held - piled],
                    "pile": owned[held - piled :],
                    "out_at": None if owned else out_at,
                    "wars_won": wars_won if setup.rules.wars_to_win else None,
                }
            )
        return seats

    @property
    @_when_still
    def counts(self) -> list[int]:
        """How many cards each seat has, in hand and pile together."""
        counts: list[int] = (self._table.held + self._table.aside)[: self.setup.players].tolist()
        return counts

    @property
    def hands(self) -> list[list[Card]]:
        """Each seat's hand, top card first."""
        return [player.hand for player in self.players]

    @property
    def piles(self) -> list[list[Card]]:
        """Each seat's side pile under `reshuffle` or `aside`, in the order won."""
        return [player.pile for player in self.players]

    @property
    def out_at(self) -> list[int | None]:
        """The turn that took each player's last card; 0 for one who was dealt nothing."""
        return [player.out_at for player in self.players]

    @property
    @_when_still
    def table(self) -> list[Card]:
        """The last pot, if nobody could take it."""
        table = self._table
        return self._named(table.pot[: table.pot_size]) if table.battle and table.taker == NOBODY else []

    @property
    @_when_still
    def discarded(self) -> list[Card]:
        """The cards that have left the game, in the order played."""
        return self._named(self._table.discards[: self._table.discarded])

    def _named(self, numbers: Cards) -> list[Card]:
        return [self._cards[number] for number in numbers.tolist()]

    @_when_still
    def to_json(self) -> Json:
        """Give the position as the API shows it in a game."""
        fields = {name: getattr(self, name) for name in ("turn", "wars", "table", "discarded", "choosing")}
        fields["players"] = self._seats(self.setup.order.written)
        return Position(**self.outcome._asdict(), **fields).to_json()

    @_when_still
    def snapshot(self) -> Json:
        """Give all that `restore` needs to play on, beside the setup and the index. It is a stored format."""
        outcome, seats = self.outcome, self._seats(self.setup.order.written)
        snapshot: Json = {
            "status": outcome.status,
            "turn": self.turn,
            "wars": self.wars,
            "winner": outcome.winner,
            "won_by": outcome.won_by,
            "hands": [" ".join(seat["hand"]) for seat in seats],
            "piles": [" ".join(seat["pile"]) for seat in seats],
            "table": written(self.table),
            "discarded": written(self.discarded),
            "out_at": [seat["out_at"] for seat in seats],
            "wars_won": [seat["wars_won"] or 0 for seat in seats],
            "ending": self._ending and [self._ending.start, self._ending.length],
        }
        if self.setup.rules.has_chooser:
            snapshot["choosers"] = self._choosers[:]
            snapshot["choosing"] = (pot := self.choosing) and [pot.seat - 1, len(pot.cards)]
        if self.setup.rules.has_counter:
            snapshot["memory"] = read_memory(self._table)
        return snapshot

    @_when_still
    def __reduce__(self) -> tuple[Any, ...]:
        return self.restore, (self.setup, self.index, self.snapshot(), dict(self.choices))

    @_when_still
    def copy(self) -> Self:
        """Give a game of its own in the same position."""
        return self.restore(self.setup, self.index, self.snapshot(), self.choices)

    def at_deal(self) -> Self:
        """Give a game of its own, as this one stood before its first turn. It makes the same choices."""
        game = self.__new__(type(self))
        game._prepare(self.setup, self.index, self.choices)
        game._ending = self._ending
        game._start(game._table, game._deal())
        return game

    @classmethod
    def restore(
        cls, setup: Setup, index: int, snapshot: Json, choices: Mapping[int, Choice] | None = None
    ) -> Self:
        """Go on from a `snapshot`. An old one may have no `won_by`, `discarded` or `wars_won`.

        The game's `choices` are needed only to play its turns again.
        """
        game = cls.__new__(cls)
        game._prepare(setup, index, choices)
        game._ending = Cycle(*snapshot["ending"]) if snapshot["ending"] else None
        table, players = game._table, setup.players
        number = {card: n for n, card in enumerate(setup.order.written)}

        piles = [pile.split() for pile in snapshot["piles"]]
        held = [hand.split() + pile for hand, pile in zip(snapshot["hands"], piles, strict=True)]
        table.share[:players] = [len(cards) for cards in held]
        table.share_piled[:players] = [len(pile) for pile in piles]
        table.share_wars_won[:players] = snapshot.get("wars_won", 0)
        game._start(table, np.array([number[card] for cards in held for card in cards], np.int16))

        table.turn, table.wars = snapshot["turn"], snapshot["wars"]
        table.out_at[:players] = [turn or 0 for turn in snapshot["out_at"]]
        if snapshot["status"] in ENDED:
            table.status = STATUSES.index(snapshot["status"])
            table.winner = (snapshot["winner"] or 0) - 1
            table.won_by = WAYS_TO_WIN.index(snapshot.get("won_by") or "last_player")
        if pot := [number[card] for card in snapshot["table"].split()]:
            table.battle, table.pot_size, table.pot[: len(pot)] = 1, len(pot), pot
        if discards := [number[card] for card in snapshot.get("discarded", "").split()]:
            table.discarded, table.discards[: len(discards)] = len(discards), discards
        if setup.rules.has_counter:
            write_memory(table, snapshot["memory"])
        if game._choosers:
            game._restore_choosers(snapshot["choosers"], snapshot["choosing"])
        return game

    def _restore_choosers(self, choosers: list[int], choosing: list[int] | None) -> None:
        table = self._table
        table.order[[seat for seat in self._choosers if seat not in choosers]] = HIGH_FIRST
        self._choosers = choosers[:]
        if choosing:
            table.taker, table.taken_size = seat, size = choosing
            table.taken[:size] = table.shelves[seat, table.held[seat] - size : table.held[seat]]
            self._apply_choice()
