"""`warroom.simulate`: many games of one setup, counted."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack

from joblib import cpu_count
from pydantic import Field

from warroom.arguments import DealsLike, SetupArguments, read_deals, read_request
from warroom.batch.chunks import Plan, in_chunks
from warroom.batch.played import PlayedGames
from warroom.batch.search import Search
from warroom.batch.sequence import GameSequence, count_games
from warroom.batch.structure import StructureCounter
from warroom.batch.summary import histogram, summarise
from warroom.batch.tally import Tally
from warroom.deals.every_deal import equally_likely
from warroom.deals.listed import DealList, with_deals
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.errors import refusal
from warroom.game import Game
from warroom.render.charts.chart import Chart, check_scale
from warroom.render.charts.simulations import simulation_chart
from warroom.render.charts.structure import STRUCTURE_CHARTS
from warroom.render.progress import progress_bar
from warroom.render.reports import Report, simulation_report
from warroom.results.base import Json
from warroom.results.charts import AnySimulationChart, Scale
from warroom.results.simulations import SimulationResult
from warroom.results.structure import DEFAULT_STRUCTURE_GAMES, MAX_STRUCTURE_GAMES, SimulationStructure
from warroom.setup.model import Setup
from warroom.setup.requests import MAX_SEED, SetupRequest, SimulationRequest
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


@dataclass(frozen=True)
class SimulationPlan:
    """A simulation that has been checked, as a `Plan`. The library and the service run it alike."""

    sequence: GameSequence
    games: int
    seconds_per_turn: float

    @classmethod
    def of(
        cls,
        asked: SimulationRequest,
        listed: DealList | None = None,
        *,
        read_setup: Callable[[SetupRequest], Setup] = lambda asked: Setup(**asked.setup_fields()),
        max_games: int = MAX_SEED,
        pause: Pause = never_pause,
    ) -> Self:
        """Check a request. `listed` has its deals, if they have been read from elsewhere."""
        asked, listed = with_deals(asked, listed, pause)
        setup = read_setup(asked)
        games = count_games(asked.games_within(max_games), setup, max_games, pause=pause)
        return cls(GameSequence.of(asked, setup, listed), games, asked.seconds_per_turn)

    @classmethod
    def from_json(cls, stored: Json, games: int) -> Self:
        listed = DealList.from_json(stored["deals"]) if "deals" in stored else None
        sequence = GameSequence(Setup(**stored["setup"]), stored["exhaustive"], listed)
        return cls(sequence, games, stored["seconds_per_turn"])

    def to_json(self) -> Json:
        """Give all but the number of games. This is a stored format."""
        setup, exhaustive = self.sequence.setup.to_json(), self.sequence.exhaustive
        deals = {"deals": self.sequence.listed.to_json()} if self.sequence.listed else {}
        return {"setup": setup, "seconds_per_turn": self.seconds_per_turn, "exhaustive": exhaustive, **deals}

    @property
    def sequences(self) -> list[GameSequence]:
        return [self.sequence]

    @property
    def is_skewed(self) -> bool:
        """Whether it plays each deal once though they are not equally likely, as only a stored one can."""
        return (
            self.sequence.exhaustive and not self.sequence.listed and not equally_likely(self.sequence.setup)
        )

    def first_chunk(self) -> int:
        return self.sequence.first_chunk()

    def compute(self, start: int, stop: int, *, pause: Pause) -> Tally:
        return self.sequence.tally(start, stop, pause=pause)

    merge, dump = staticmethod(Tally.__add__), staticmethod(Tally.to_json)

    def load(self, checkpoint: Json | None) -> Tally:
        return Tally.from_json(checkpoint or {})

    def played(self, tally: Tally) -> PlayedGames:
        return self.sequence.played(tally, self.games)

    def summary(self, tally: Tally) -> Json:
        return summarise(self.played(tally), self.seconds_per_turn)

    def histogram(self, tally: Tally) -> list[tuple[int, int]]:
        return histogram(tally)

    def structure(self, completed: int, limit: int | None, pause: Pause) -> SimulationStructure:
        return self._count_structure(completed, limit, pause).result(pause)

    def _count_structure(self, completed: int, limit: int | None, pause: Pause) -> StructureCounter:
        if limit is None:  # the first few of deals that come in order would mislead
            limit = MAX_STRUCTURE_GAMES if self.sequence.exhaustive else DEFAULT_STRUCTURE_GAMES
        limit = whole_number(limit, 1, MAX_STRUCTURE_GAMES, ("limit",))
        return StructureCounter(self.sequence, min(limit, completed), pause)

    def chart(
        self,
        name: AnySimulationChart,
        tally: Tally,
        *,
        scale: Scale = "linear",
        limit: int | None = None,
        pause: Pause = never_pause,
    ) -> Chart:
        name, scale = check(name, AnySimulationChart, ("name",)), check_scale(scale, name)
        if limit is not None and name not in STRUCTURE_CHARTS:
            raise refusal(("limit",), f"is only for the charts {' and '.join(STRUCTURE_CHARTS)}.")
        if name in STRUCTURE_CHARTS and tally.games:
            counter = self._count_structure(tally.games, limit, pause)
            return Chart(partial(STRUCTURE_CHARTS[name], counter.result(pause), self.played(counter.tally)))
        names = self.sequence.setup.given_names
        return Chart(partial(simulation_chart, name, self.played(tally), names=names, scale=scale))


class Simulation(Report, SimulationResult):
    """The API's `result`, with the setup that gave it, and ways to its charts and its games."""

    setup: Setup = Field(exclude=True)
    games: int = Field(exclude=True)
    completed: int = Field(exclude=True)  # less than `games` only after Ctrl-C
    exhaustive: bool = Field(exclude=True)
    seconds_per_turn: float = Field(exclude=True)
    _plan: SimulationPlan
    _tally: Tally

    @classmethod
    def of(cls, plan: SimulationPlan, tally: Tally) -> Self:
        setup, exhaustive = plan.sequence.setup, plan.sequence.exhaustive
        simulation = cls(
            **plan.summary(tally), **vars(plan), completed=tally.games, setup=setup, exhaustive=exhaustive
        )
        simulation._plan, simulation._tally = plan, tally
        return simulation

    def histogram(self) -> list[tuple[int, int]]:
        """List (length, count) for the games that ended, shortest first."""
        return histogram(self._tally)

    def structure(self, limit: int | None = None) -> SimulationStructure:
        """Play the first `limit` games again, for the chances by cards held, when they are decided, and more.

        >>> simulate(games="all", deck={"ranks": 3}, rules="bataille").structure().distinct_cycles
        2
        """
        return self._plan.structure(self.completed, limit, never_pause)

    def chart(
        self, name: AnySimulationChart = "lengths", *, scale: Scale = "linear", limit: int | None = None
    ) -> Chart:
        """Draw `lengths`, `survival`, `wins`, `top-cards`, `strength`, `chances` or `decided`.

        `survival` takes a `log` scale. The last two show the `structure` of the first `limit` games.
        """
        return self._plan.chart(name, self._tally, scale=scale, limit=limit)

    def replay(self, index: int) -> Game:
        """Deal one of the games again, such as a record, to play it through."""
        index = whole_number(index, 0, self.games - 1, ("index",))
        return Game(self._plan.sequence.setup_of(index), index)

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

        search, sequence = Search.of(where, sort, columns, limit), self._plan.sequence
        indexes = search.narrow(range(whole_number(start, 0, MAX_SEED, ("start",)), self.completed))
        with progress_bar(len(indexes), "games", progress) as show:
            batches = list(find_batches(sequence, indexes, search, threads=thread_count(threads), show=show))
        return pyarrow.Table.from_batches(batches, schema_of(search.columns, self.setup))

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return simulation_report(self, self._plan.played(self._tally), self.seconds_per_turn)


def simulate(
    setup: Setup | None = None,
    *,
    games: int | Literal["all"] | None = None,
    deals: DealsLike | None = None,
    seconds_per_turn: float = 3,
    threads: int | None = None,
    progress: bool | None = None,
    **arguments: Unpack[SetupArguments],
) -> Simulation:
    """Play so many `games` (100,000), or `"all"` distinct deals, or the `deals` listed, and sum them up.

    It takes the fields of the API's setup, or a deal `file`, and gives the API's numbers for the same seed.

    >>> simulate(games="all", deck={"ranks": 3}, rules="bataille").outcomes.cycle.count
    720
    """
    own = {"games": games, "seconds_per_turn": seconds_per_turn}
    asked = read_request(SimulationRequest, setup, {**arguments, **own}, OWN_ARGUMENTS)
    plan = SimulationPlan.of(asked, read_deals(deals))
    return run_plan(plan, partial(Simulation.of, plan), threads, progress)


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument. None means one for each core."""
    return cpu_count() if threads is None else whole_number(threads, 1, MAX_THREADS, ("threads",))


def run_plan(
    plan: Plan[Part], present: Callable[[Part], Whole], threads: int | None, progress: bool | None
) -> Whole:
    """Compute a plan on threads, and present the whole. Ctrl-C raises `Interrupted`."""
    chunks = in_chunks(
        plan.compute, range(plan.games), first_size=plan.first_chunk(), threads=thread_count(threads)
    )
    whole = None
    try:
        with closing(chunks), progress_bar(plan.games, "games", progress) as show:
            _, whole = next(chunks)
            for stop, part in chunks:
                whole = plan.merge(whole, part)
                show(stop)
    except KeyboardInterrupt:
        raise Interrupted(None if whole is None else present(whole)) from None
    return present(whole)
