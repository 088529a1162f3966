"""`warroom.Game`: one game, with its odds, its structure and its charts."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Unpack

from warroom.arguments import SetupArguments, make_setup
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.state import GameState
from warroom.render.charts.chart import Chart
from warroom.render.games import NamedTurn, draw_game, write_game
from warroom.results.charts import GameChart
from warroom.results.odds import Know, OddsHistory, OddsPoint
from warroom.results.turn_table import turn_columns, turn_row
from warroom.setup.model import Setup
from warroom.setup.validation import check, whole_number

if TYPE_CHECKING:
    import pyarrow

    from warroom.render.reports import GameOdds
    from warroom.results.structure import Structure

MAX_POINTS = 200
_POINTS_IN_CHART = 100
_TURNS_PER_BATCH = 10_000
_MAX_INDEX = 2**63 - 1


class Game(GameState):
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
        setup = make_setup(setup, arguments, ["index"])
        super().__init__(setup, whole_number(index, 0, _MAX_INDEX, ("index",)), pause=pause)

    def play_turn(self) -> NamedTurn:
        """Play the next turn, and return what happened in it."""
        return NamedTurn(**self._play_turn(), names=self.setup.given_names)

    def __iter__(self) -> Iterator[NamedTurn]:
        """Play on to the end, or to a choice that the loop's body does not make."""
        self._refuse_if_choosing()
        while True:
            with self._lock:
                if not self.can_play:
                    return
                turn = self.play_turn()
            yield turn

    def odds(self, know: Know = "order", *, pause: Pause = never_pause) -> "GameOdds":
        """Give each seat's chance to win from here, seeing the `order` of the hands or only their `cards`."""
        from warroom.odds.chances import assumption, odds
        from warroom.render.reports import GameOdds

        now, know = self.copy(), check(know, Know, ("know",))
        about = {"turn": now.turn, "know": know, "assumes": assumption(self.setup.rules)}
        return GameOdds(**odds(now, know, pause=pause), **about, names=self.setup.names)

    def odds_history(
        self,
        know: Know = "order",
        *,
        points: int = 50,
        known: list[OddsPoint] | None = None,
        pause: Pause = never_pause,
    ) -> OddsHistory:
        """Give the odds at up to so many `points` of the game so far.

        Points in `known` are not worked out again, and the list is then set to this history's.
        """
        from warroom.odds.chances import odds_history

        know, points = check(know, Know, ("know",)), whole_number(points, 2, MAX_POINTS, ("points",))
        known = [] if known is None else known
        history = odds_history(self.at_deal(), self.turn, know, points=points, earlier=known[:], pause=pause)
        known[:] = history.points[:-1] if self.choosing else history.points  # a choice will change the last
        return history

    def structure(self, *, pause: Pause = never_pause) -> "Structure":
        """Give the game so far: cards held, wars, lead changes, low points and the top cards' travels."""
        from warroom.engine.following.one_game import trace_structure

        return trace_structure(self.at_deal(), self.turn, pause=pause)

    def to_arrow(self) -> "pyarrow.Table":
        """Give the turns so far as a table, with a flat row for each."""
        import pyarrow

        types = {int: pyarrow.int64(), str: pyarrow.string()}
        schema = pyarrow.schema(
            (name, types[kind]) for name, kind in turn_columns(self.setup.players).items()
        )
        rows, batches = map(turn_row, islice(self.at_deal(), self.turn)), []
        while batch := list(islice(rows, _TURNS_PER_BATCH)):
            batches.append(pyarrow.record_batch(list(zip(*batch, strict=True)), schema=schema))
        return pyarrow.Table.from_batches(batches, schema)

    def chart(
        self,
        name: GameChart = "cards",
        *,
        know: Know = "order",
        known: list[OddsPoint] | None = None,
        pause: Pause = never_pause,
    ) -> Chart:
        """Draw the `cards` that each seat has held, or the `odds`, over the turns so far."""
        from warroom.render.charts.games import cards_chart, odds_chart

        now, know = self.copy(), check(know, Know, ("know",))
        if check(name, GameChart, ("name",)) == "cards":
            return Chart(partial(cards_chart, now, now.structure(pause=pause)))
        history = now.odds_history(know, points=_POINTS_IN_CHART, known=known, pause=pause)
        return Chart(partial(odds_chart, now, history))

    def __repr__(self) -> str:
        return f"<Game at turn {self.turn:,}: {self.status}, cards {'-'.join(map(str, self.counts))}>"

    def __str__(self) -> str:
        return write_game(self.copy())

    def _repr_html_(self) -> str:
        return draw_game(self.copy())
