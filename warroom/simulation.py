"""`warroom.simulate`: many games of one setup, counted."""

import operator
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack

from joblib import cpu_count
from pydantic import Field

from warroom.arguments import SetupArguments, read_request
from warroom.batch.chunks import Compute, in_chunks
from warroom.batch.played import PlayedGames
from warroom.batch.search import Search
from warroom.batch.sequence import GameSequence, count_games
from warroom.batch.summary import histogram, summarise
from warroom.game import Game
from warroom.render.charts.chart import Chart
from warroom.render.charts.simulations import SimulationChart, simulation_chart
from warroom.render.progress import progress_bar
from warroom.render.reports import Report, simulation_report
from warroom.results.simulations import SimulationResult
from warroom.setup.model import Setup
from warroom.setup.requests import DEFAULT_GAMES, MAX_SEED, SimulationRequest
from warroom.setup.validation import check, whole_number

if TYPE_CHECKING:
    import pyarrow

Part = TypeVar("Part")
Whole = TypeVar("Whole")

MAX_THREADS = 4096
OWN_ARGUMENTS = ("threads", "progress")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a simulation or a comparison. `result` covers the games so far, or is None."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class Simulation(Report, SimulationResult):
    """The API's `result`, with the setup that gave it, and ways to its charts and its games."""

    setup: Setup = Field(exclude=True)
    games: int = Field(exclude=True)
    exhaustive: bool = Field(exclude=True)
    seconds_per_turn: float = Field(exclude=True)
    _played: PlayedGames

    @classmethod
    def of(cls, played: PlayedGames, seconds_per_turn: float) -> Self:
        simulation = cls(
            **summarise(played, seconds_per_turn),
            setup=played.setup,
            games=played.tally.games + played.unplayed,
            exhaustive=played.exhaustive,
            seconds_per_turn=seconds_per_turn,
        )
        simulation._played = played
        return simulation

    @property
    def completed(self) -> int:
        """How many games the result covers. It is less than `games` only after Ctrl-C."""
        return self._played.tally.games

    @property
    def played(self) -> PlayedGames:
        """The counts that its charts are drawn from."""
        return self._played

    def histogram(self) -> list[tuple[int, int]]:
        """List (length, count) for the games that ended, shortest first."""
        return histogram(self.played.tally)

    def chart(self, name: SimulationChart = "lengths") -> Chart:
        """Draw `lengths`, `survival`, `wins`, `top-cards` or `strength`."""
        name = check(name, SimulationChart, ("name",))
        return Chart(partial(simulation_chart, name, self.played, names=self.setup.given_names))

    def replay(self, index: int) -> Game:
        """Deal one of the games again, such as a record, to play it through."""
        index = whole_number(index, 0, self.games - 1, ("index",))
        return Game(GameSequence(self.setup, self.exhaustive).setup_of(index), index)

    def to_arrow(
        self,
        *,
        where: str | Sequence[str] | None = None,
        sort: str | Sequence[str] | None = None,
        columns: str | Sequence[str] | None = None,
        start: int = 0,
        limit: int | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> "pyarrow.Table":
        """Play the games again, and give a row for each, as the API's export does.

        >>> result = simulate(games=1000, seed=1)
        >>> result.to_arrow(sort="-turns", limit=1)["turns"].to_pylist() == [result.turns.max]
        True
        """
        import pyarrow

        from warroom.batch.arrow import find_batches, schema_of

        search, sequence = Search.of(where, sort, columns, limit), GameSequence(self.setup, self.exhaustive)
        indexes = search.narrow(range(whole_number(start, 0, MAX_SEED, ("start",)), self.completed))
        with progress_bar(len(indexes), "games", progress) as show:
            batches = list(find_batches(sequence, indexes, search, threads=thread_count(threads), show=show))
        return pyarrow.Table.from_batches(batches, schema_of(search.columns))

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return simulation_report(self, self.played, self.seconds_per_turn)


def simulate(
    setup: Setup | None = None,
    *,
    games: int | Literal["all"] = DEFAULT_GAMES,
    seconds_per_turn: float = 3,
    threads: int | None = None,
    progress: bool | None = None,
    **arguments: Unpack[SetupArguments],
) -> Simulation:
    """Play many games, or `"all"` distinct deals, on every core, and sum them up.

    It takes the fields of the API's setup, or a deal `file`, and gives the API's numbers for the same seed.

    >>> simulate(games="all", deck={"ranks": 3}, rules="bataille").outcomes.cycle.count
    720
    """
    own = {"games": games, "seconds_per_turn": seconds_per_turn}
    asked = read_request(SimulationRequest, setup, {**arguments, **own}, OWN_ARGUMENTS)
    setup = Setup(**asked.setup_fields())
    sequence, total = GameSequence(setup, asked.games == "all"), count_games(asked.games, setup, MAX_SEED)
    return add_up(
        sequence.tally,
        operator.add,
        lambda tally: Simulation.of(sequence.played(tally, total), asked.seconds_per_turn),
        games=total,
        first_size=sequence.first_chunk(),
        threads=threads,
        progress=progress,
    )


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument. None means one for each core."""
    return cpu_count() if threads is None else whole_number(threads, 1, MAX_THREADS, ("threads",))


def add_up(
    compute: Compute[Part],
    merge: Callable[[Part, Part], Part],
    present: Callable[[Part], Whole],
    *,
    games: int,
    first_size: int,
    threads: int | None,
    progress: bool | None,
) -> Whole:
    """Compute the indexes below `games` on threads, and present their sum. Ctrl-C raises `Interrupted`."""
    chunks = in_chunks(compute, range(games), first_size=first_size, threads=thread_count(threads))
    whole = None
    try:
        with closing(chunks), progress_bar(games, "games", progress) as show:
            _, whole = next(chunks)
            for stop, part in chunks:
                whole = merge(whole, part)
                show(stop)
    except KeyboardInterrupt:
        raise Interrupted(None if whole is None else present(whole)) from None
    return present(whole)
