"""One game, turn by turn: the plain face of the general engine."""

from typing import Any, Self

import numpy as np

from warroom.cards import Card, written
from warroom.compiling.pausing import Pause, metering, never_pause
from warroom.core.chance import Word, game_key
from warroom.core.dealing import Dealer
from warroom.core.endings import play_out, play_until
from warroom.core.rows import ACTIVE, CYCLE, STATUSES, Cycle, Status
from warroom.core.table import Cards, Seating, Table, lay_table, start_game
from warroom.setup import Setup
from warroom.turn import Turn, read_turn


class Game:
    """The game that a simulation of `setup` plays at `index`. Seats count from 1."""

    def __init__(self, setup: Setup, index: int = 0, *, pause: Pause = never_pause) -> None:
        self._sit_down(setup, index)
        number = {card: n for n, card in enumerate(self._cards)}
        deal = Dealer(setup, number.__getitem__).deal(index, index + 1)[0]
        self._ending = None if setup.rules.uses_chance else self._find_cycle(deal, pause)
        self._start(self._table, deal)

    def _sit_down(self, setup: Setup, index: int) -> None:
        self.setup = setup
        self.index = index
        self._cards = sorted({*setup.stock, *(card for share in setup.shares for card in share.named)})
        self._table = self._lay_table()

    def _lay_table(self) -> Table:
        seating = Seating.of(self.setup)
        rank = {value: rank for rank, value in enumerate(seating.values)}
        return lay_table(seating, [rank[card.value] for card in self._cards])

    def _start(self, table: Table, deal: Cards) -> None:
        start_game(table, deal, Word(game_key(self.setup.seed, self.index)))

    def _find_cycle(self, deal: Cards, pause: Pause) -> Cycle | None:
        """Looking ahead once is how a game stepped by hand can stop at its first repeat."""
        table = self._table
        self._start(table, deal)
        with metering(pause) as meter:
            play_out(table, self._lay_table(), deal, True, meter)
        return Cycle(int(table.cycle_start), int(table.cycle_length)) if table.status == CYCLE else None

    def advance(self, count: int | None = None, *, pause: Pause = never_pause) -> int:
        """Play `count` turns, or all, stopping where the game ends. Returns how many were played."""
        before = self.turn
        last_turn = self._last_turn if count is None else min(before + count, self._last_turn)
        with metering(pause) as meter:
            play_until(self._table, last_turn, meter)
        return self.turn - before

    def play_turn(self) -> Turn:
        if not self.advance(1):
            raise ValueError(f"The game is over: {self.status}.")
        return read_turn(self._table, self._cards)

    @property
    def _last_turn(self) -> int:
        return sum(self._ending) if self._ending else self.setup.rules.max_turns

    @property
    def status(self) -> Status:
        if self._table.status == ACTIVE and self.turn == self._last_turn:
            return "cycle" if self._ending else "turn_limit"
        return STATUSES[self._table.status]

    @property
    def turn(self) -> int:
        return int(self._table.turn)

    @property
    def wars(self) -> int:
        return int(self._table.wars)

    @property
    def winner(self) -> int | None:
        return int(self._table.winner) + 1 if self.status == "won" else None

    @property
    def cycle(self) -> Cycle | None:
        return self._ending if self.status == "cycle" else None

    @property
    def counts(self) -> list[int]:
        return [int(held) for held in self._table.held[: self.setup.players]]

    @property
    def hands(self) -> list[list[Card]]:
        """Each seat's cards, top first."""
        return [self._held(seat)[0] for seat in range(self.setup.players)]

    @property
    def piles(self) -> list[list[Card]]:
        """The side piles of `reshuffle`, in the order won."""
        return [self._held(seat)[1] for seat in range(self.setup.players)]

    @property
    def out_at(self) -> list[int | None]:
        """The turn that put each player out; 0 for one who was dealt nothing."""
        turns = self._table.out_at.tolist()
        return [None if held else turns[seat] for seat, held in enumerate(self.counts)]

    @property
    def table(self) -> list[Card]:
        """The pot that a draw left behind."""
        return self._named(self._table.pot[: self._table.pot_size]) if self.status == "draw" else []

    def _held(self, seat: int) -> tuple[list[Card], list[Card]]:
        top, held, piled = self._table.top[seat], self._table.held[seat], self._table.piled[seat]
        cards = self._named(self._table.shelves[seat, top : top + held])
        return cards[: held - piled], cards[held - piled :]

    def _named(self, numbers: Cards) -> list[Card]:
        return [self._cards[number] for number in numbers.tolist()]

    def snapshot(self) -> dict[str, Any]:
        """All that `restore` needs beside the setup and the index, as JSON data. This is a stored format."""
        return {
            "status": self.status,
            "turn": self.turn,
            "wars": self.wars,
            "winner": self.winner,
            "hands": [written(hand) for hand in self.hands],
            "piles": [written(pile) for pile in self.piles],
            "table": written(self.table),
            "out_at": self.out_at,
            "ending": self._ending and list(self._ending),
        }

    @classmethod
    def restore(cls, setup: Setup, index: int, snapshot: dict[str, Any]) -> Self:
        game = cls.__new__(cls)
        game._sit_down(setup, index)
        game._ending = Cycle(*snapshot["ending"]) if snapshot["ending"] else None
        table, players = game._table, setup.players
        number = {str(card): n for n, card in enumerate(game._cards)}

        piles = [pile.split() for pile in snapshot["piles"]]
        held = [hand.split() + pile for hand, pile in zip(snapshot["hands"], piles, strict=True)]
        table.share[:players] = [len(cards) for cards in held]
        table.share_piled[:players] = [len(pile) for pile in piles]
        game._start(table, np.array([number[card] for cards in held for card in cards], np.int16))

        table.turn, table.wars = snapshot["turn"], snapshot["wars"]
        table.out_at[:players] = [turn or 0 for turn in snapshot["out_at"]]
        if snapshot["status"] in ("won", "draw"):
            table.status = STATUSES.index(snapshot["status"])
            table.winner = (snapshot["winner"] or 0) - 1
        pot = [number[card] for card in snapshot["table"].split()]
        table.pot_size, table.pot[: len(pot)] = len(pot), pot
        return game
