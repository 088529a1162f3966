"""The state of one game, which is played turn by turn on the general engine."""

import functools
import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np

from warroom.engine.chance import Word, game_key
from warroom.engine.dealing import Dealer
from warroom.engine.endings import play_out, play_until
from warroom.engine.jit.interpreting import at_once, run_metered
from warroom.engine.jit.pausing import Pause, WorkMeter, never_pause
from warroom.engine.rows import ACTIVE, CYCLE, STATUSES, WAYS_TO_WIN
from warroom.engine.table import NOBODY, Cards, Seating, Table, lay_table, start_game
from warroom.engine.trace import read_turn
from warroom.results.base import Json
from warroom.results.games import ENDED, Cycle, Outcome, Player, Position, Status, WonBy
from warroom.setup.cards import Card, written
from warroom.setup.model import Setup
from warroom.setup.validation import whole_number

T = TypeVar("T")


def _when_still(read: Callable[["GameState"], T]) -> Callable[["GameState"], T]:
    """Have a reading of the table wait while another thread plays on it."""

    @functools.wraps(read)
    def locked(game: "GameState") -> T:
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

    def _prepare(self, setup: Setup, index: int) -> None:
        self.setup = setup
        self.index = index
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
        """Play `count` turns, or all, stopping where the game ends. Returns how many were played."""
        most = self._last_turn if count is None else whole_number(count, 0, 10**100, ("count",))
        with self._lock:
            before = self.turn
            last_turn = min(before + most, self._last_turn)
            run_metered(play_until, lambda play, meter: play(self._table, last_turn, meter), pause)
            return self.turn - before

    def _play_turn(self) -> Json:
        with self._lock:
            if not self.advance(1):
                raise ValueError(f"The game is over: {self.status}.")
            return read_turn(self._table, self._cards)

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
        table, players = self._table, []
        columns = (table.top, table.held, table.aside, table.piled, table.out_at, table.wars_won)
        rows = zip(
            self.setup.names, *(column[: self.setup.players].tolist() for column in columns), strict=True
        )
        for seat, (name, top, held, aside, piled, out_at, wars_won) in enumerate(rows):
            owned = self._named(table.shelves[seat, top : top + held + aside])
            players.append(
                Player(
                    seat=seat + 1,
                    name=name,
                    count=len(owned),
                    hand=owned[: held - piled],
                    pile=owned[held - piled :],
                    out_at=None if owned else out_at,
                    wars_won=wars_won if self.setup.rules.wars_to_win else None,
                )
            )
        return players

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
    def position(self) -> Position:
        fields = {name: getattr(self, name) for name in ("turn", "wars", "players", "table", "discarded")}
        return Position(**self.outcome._asdict(), **fields)

    def to_json(self) -> Json:
        """Give the position as the API shows it in a game."""
        return self.position().to_json()

    @_when_still
    def snapshot(self) -> Json:
        """Give all that `restore` needs beside the setup and the index. This is a stored JSON format."""
        outcome, players = self.outcome, self.players
        return {
            "status": outcome.status,
            "turn": self.turn,
            "wars": self.wars,
            "winner": outcome.winner,
            "won_by": outcome.won_by,
            "hands": [written(player.hand) for player in players],
            "piles": [written(player.pile) for player in players],
            "table": written(self.table),
            "discarded": written(self.discarded),
            "out_at": [player.out_at for player in players],
            "wars_won": [player.wars_won or 0 for player in players],
            "ending": self._ending and [self._ending.start, self._ending.length],
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return self.restore, (self.setup, self.index, self.snapshot())

    def copy(self) -> Self:
        """Give a game of its own in the same position."""
        return self.restore(self.setup, self.index, self.snapshot())

    def at_deal(self) -> Self:
        """Give a game of its own, as this one stood before its first turn."""
        game = self.__new__(type(self))
        game._prepare(self.setup, self.index)
        game._ending = self._ending
        game._start(game._table, game._deal())
        return game

    @classmethod
    def restore(cls, setup: Setup, index: int, snapshot: dict[str, Any]) -> Self:
        """Go on from a `snapshot`. An old one may have no `won_by`, `discarded` or `wars_won`."""
        game = cls.__new__(cls)
        game._prepare(setup, index)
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
        return game
