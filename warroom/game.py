"""One game, played turn by turn on the general engine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, Unpack, get_args

import numpy as np

from warroom.arguments import SetupArguments, make_setup
from warroom.engine.chance import Word, game_key
from warroom.engine.dealing import Dealer
from warroom.engine.endings import play_out, play_until
from warroom.engine.jit.interpreting import at_once, run_metered
from warroom.engine.jit.pausing import Pause, WorkMeter, never_pause
from warroom.engine.rows import ACTIVE, CYCLE, STATUSES, WAYS_TO_WIN
from warroom.engine.table import NOBODY, Cards, Seating, Table, lay_table, start_game
from warroom.engine.turn import Turn, read_turn
from warroom.render.charts.chart import Chart
from warroom.render.games import draw_game, tell_game
from warroom.render.reports import GameOdds
from warroom.results.odds import Know
from warroom.results.outcomes import ENDED, Cycle, Outcome, Status, WonBy
from warroom.setup.cards import Card, written
from warroom.setup.checks import one_of, whole_number
from warroom.setup.model import Setup

_MAX_INDEX = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Player:
    """One seat as it stands. `count` is the hand and the pile together."""

    seat: int
    name: str
    count: int
    hand: list[Card]
    pile: list[Card]
    out_at: int | None
    wars_won: int | None  # None unless `wars_to_win` is set


class Game:
    """A game of War. Loop over it to play its turns. Seats count from 1.

    It takes the fields of the API's setup, or a deal `file`, or a whole `Setup`. `index` picks the game
    that a simulation of that setup plays at that index.

    >>> game = Game(hands=["K 5", "2 9 3"], rules="art-of-war")
    >>> [turn.winner for turn in game], game.status
    ([1, 2, 1, 2, 1, 2], 'cycle')
    """

    def __init__(
        self,
        setup: Setup | None = None,
        index: int = 0,
        *,
        pause: Pause = never_pause,
        **arguments: Unpack[SetupArguments],
    ) -> None:
        self._prepare(make_setup(setup, arguments, ["index"]), whole_number(index, 0, _MAX_INDEX, ("index",)))
        number = {card: n for n, card in enumerate(self._cards)}
        deal = Dealer(self.setup, number.__getitem__).deal(self.index, self.index + 1)[0]
        self._ending = self._find_cycle(deal, pause) if self.setup.rules.may_cycle else None
        self._start(self._table, deal)

    def _prepare(self, setup: Setup, index: int) -> None:
        self.setup = setup
        self.index = index
        self._cards = list(setup.order.ranks)
        self._table = self._lay_table()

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
        before, last_turn = self.turn, self._last_turn
        if count is not None:
            last_turn = min(before + whole_number(count, 0, 10**100, ("count",)), last_turn)
        run_metered(play_until, lambda play, meter: play(self._table, last_turn, meter), pause)
        return self.turn - before

    def play_turn(self) -> Turn:
        """Play the next turn, and return what happened in it."""
        if not self.advance(1):
            raise ValueError(f"The game is over: {self.status}.")
        return read_turn(self._table, self._cards, self.setup.given_names)

    def __iter__(self) -> Iterator[Turn]:
        while self.status == "active":
            yield self.play_turn()

    def odds(self, know: Know = "order", *, pause: Pause = never_pause) -> GameOdds:
        """Give each seat's chance to win from here, seeing the `order` of the hands or only their `cards`."""
        from warroom.odds.chances import odds

        know = one_of(know, get_args(Know), ("know",))
        return GameOdds(**odds(self, know, pause=pause), turn=self.turn, know=know, names=self.setup.names)

    def chart(self, name: str = "cards", *, know: Know = "order") -> Chart:
        """Draw the `cards` that each seat has held, or the `odds`, over the turns so far."""
        from warroom.render.charts.games import GameChart, chart_of_game

        name, know = one_of(name, get_args(GameChart), ("name",)), one_of(know, get_args(Know), ("know",))
        return chart_of_game(name, self, Game(self.setup, self.index), know)

    @property
    def _last_turn(self) -> int:
        return sum(self._ending) if self._ending else self.setup.rules.max_turns

    @property
    def status(self) -> Status:
        if self._table.status == ACTIVE and self.turn == self._last_turn:
            return "cycle" if self._ending else "turn_limit"
        return STATUSES[self._table.status]

    @property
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
    def players(self) -> list[Player]:
        return [Player(**seat) for seat in self._seats(self._cards)]

    def _seats(self, cards: Sequence[Card] | Sequence[str]) -> list[dict[str, Any]]:
        """Give the fields of each `Player`, with the cards either as objects or as they are written."""
        table, seats = self._table, []
        columns = (table.top, table.held, table.aside, table.piled, table.out_at, table.wars_won)
        rows = zip(
            self.setup.names, *(column[: self.setup.players].tolist() for column in columns), strict=True
        )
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
                    "wars_won": wars_won if self.setup.rules.wars_to_win else None,
                }
            )
        return seats

    @property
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
    def table(self) -> list[Card]:
        """The last pot, if nobody could take it."""
        table = self._table
        return self._named(table.pot[: table.pot_size]) if table.battle and table.taker == NOBODY else []

    @property
    def discarded(self) -> list[Card]:
        """The cards that ties have taken out of the game, in the order played."""
        return self._named(self._table.discards[: self._table.discarded])

    def _named(self, numbers: Cards) -> list[Card]:
        return [self._cards[number] for number in numbers.tolist()]

    def __repr__(self) -> str:
        return f"<Game at turn {self.turn:,}: {self.status}, cards {'-'.join(map(str, self.counts))}>"

    def __str__(self) -> str:
        return tell_game(self)

    def _repr_html_(self) -> str:
        return draw_game(self)

    def to_json(self) -> dict[str, Any]:
        """Give the position as the API shows it in a game."""
        status, winner, won_by, cycle = self.outcome
        return {
            "status": status,
            "turn": self.turn,
            "wars": self.wars,
            "winner": winner,
            "won_by": won_by,
            "cycle": cycle and cycle._asdict(),
            "players": self._seats(self.setup.order.written),
            "table": list(map(str, self.table)),
            "discarded": list(map(str, self.discarded)),
        }

    def snapshot(self) -> dict[str, Any]:
        """Give all that `restore` needs beside the setup and the index. This is a stored JSON format."""
        outcome, seats = self.outcome, self._seats(self.setup.order.written)
        return {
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
            "ending": self._ending and list(self._ending),
        }

    @classmethod
    def restore(cls, setup: Setup, index: int, snapshot: dict[str, Any]) -> Self:
        """Go on from a `snapshot`. One from the first release has no `won_by`, `discarded` or `wars_won`."""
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
