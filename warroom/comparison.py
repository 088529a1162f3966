"""`warroom.compare`: variants of one setup, played on the same deals and set side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from pydantic import Field

from warroom.arguments import DealsLike, SetupArguments, read_deals, read_request
from warroom.batch.paired import PairedTally, Products, add_paired, differences, play_paired
from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import summarise
from warroom.batch.tally import Tally
from warroom.batch.variants import read_variants
from warroom.deals.listed import DealList, with_deals
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.render.charts.chart import Chart, check_scale
from warroom.render.charts.comparisons import draw_comparison
from warroom.render.reports import Report, comparison_report
from warroom.render.table import table_rows, to_csv
from warroom.results.base import Json, Output
from warroom.results.charts import ComparisonChart, Scale
from warroom.results.comparisons import Difference, FullSweep
from warroom.results.setups import Variant
from warroom.setup.model import Setup
from warroom.setup.requests import ComparisonRequest
from warroom.setup.validation import check
from warroom.simulation import OWN_ARGUMENTS, Simulation, SimulationPlan, run_plan

if TYPE_CHECKING:
    import pyarrow


Tallies = list[PairedTally]


@dataclass(frozen=True)
class ComparisonPlan:
    """A comparison that has been checked, as a `Plan`: a simulation for each variant, by its name."""

    base: SimulationPlan
    variants: dict[str, SimulationPlan]
    sweep: FullSweep | None

    @classmethod
    def of(
        cls,
        asked: ComparisonRequest,
        listed: DealList | None = None,
        *,
        pause: Pause = never_pause,
        **limits: Any,
    ) -> Self:
        """Check a request, within the `limits` that `read_variants` takes."""
        asked, listed = with_deals(asked, listed, pause)
        base, setups, sweep, games = read_variants(asked, **limits, has_deals=bool(listed), pause=pause)

        def plan(setup: Setup) -> SimulationPlan:
            return SimulationPlan(GameSequence.of(asked, setup, listed), games, asked.seconds_per_turn)

        return cls(plan(base), {name: plan(setup) for name, setup in setups.items()}, sweep)

    @classmethod
    def from_json(cls, stored: Json, games: int) -> Self:
        base = SimulationPlan.from_json(stored, games)

        def plan(variant: Json) -> SimulationPlan:
            setup = Setup(**{name: variant.get(name, value) for name, value in stored["setup"].items()})
            return replace(base, sequence=replace(base.sequence, setup=setup))

        sweep = FullSweep(**stored["sweep"]) if stored.get("sweep") else None
        return cls(base, {each["name"]: plan(each) for each in stored["variants"]}, sweep)

    def to_json(self) -> Json:
        """Give all but the number of games. This is a stored format."""
        variants = [
            Variant(**plan.sequence.setup.to_json(), name=name).to_json()
            for name, plan in self.variants.items()
        ]
        return self.base.to_json() | {"variants": variants, "sweep": self.sweep and self.sweep.to_json()}

    @property
    def games(self) -> int:
        return self.base.games

    @property
    def sequences(self) -> list[GameSequence]:
        return [plan.sequence for plan in self.variants.values()]

    def first_chunk(self) -> int:
        return min(each.first_chunk() for each in self.sequences) // len(self.variants)

    def compute(self, start: int, stop: int, *, pause: Pause) -> Tallies:
        return play_paired(self.sequences, start, stop, pause=pause)

    merge = staticmethod(add_paired)

    def dump(self, paired: Tallies) -> Json:
        return {"sides": [{"tally": tally.to_json(), "products": sums._asdict()} for tally, sums in paired]}

    def load(self, checkpoint: Json | None) -> Tallies:
        if not checkpoint:
            return [PairedTally()] * len(self.variants)
        sides = checkpoint["sides"]
        return [PairedTally(Tally.from_json(each["tally"]), Products(**each["products"])) for each in sides]

    def played(self, paired: Tallies) -> list[tuple[str, PlayedGames]]:
        variants = zip(self.variants.items(), paired, strict=True)
        return [(name, plan.played(each.tally)) for (name, plan), each in variants]

    def summary(self, paired: Tallies) -> Json:
        played = self.played(paired)
        variants = [
            {
                "name": name,
                "setup": run.setup.to_json(),
                "result": summarise(run, self.base.seconds_per_turn),
                "difference": difference,
            }
            for (name, run), difference in zip(
                played, differences([run for _, run in played], paired), strict=True
            )
        ]
        return {"final": paired[0].tally.games == self.games, "variants": variants}

    def chart(self, name: ComparisonChart, paired: Tallies, scale: Scale) -> Chart:
        name = check(name, ComparisonChart, ("name",))
        return Chart(
            partial(draw_comparison, name, self.played(paired), self.sweep, scale=check_scale(scale, name))
        )

    def csv(self, paired: Tallies) -> str:
        return to_csv(table_rows(self.played(paired)))


class SimulatedVariant(Output):
    """A variant of a comparison, with its whole simulation. The first has no `difference`."""

    name: str
    setup: Setup
    result: Simulation
    difference: Difference | None


class Comparison(Report, Output):
    """The API's `result` of a comparison, with its base setup, and ways to its table and its charts."""

    final: bool
    variants: list[SimulatedVariant]
    setup: Setup = Field(exclude=True)
    sweep: FullSweep | None = Field(exclude=True)
    _plan: ComparisonPlan
    _paired: Tallies

    @classmethod
    def of(cls, plan: ComparisonPlan, paired: Tallies) -> Self:
        gaps = differences([run for _, run in plan.played(paired)], paired)
        variants = [
            SimulatedVariant(
                name=name, setup=one.sequence.setup, result=Simulation.of(one, each.tally), difference=gap
            )
            for (name, one), each, gap in zip(plan.variants.items(), paired, gaps, strict=True)
        ]
        comparison = cls(
            final=variants[0].result.final,
            variants=variants,
            setup=plan.base.sequence.setup,
            sweep=plan.sweep,
        )
        comparison._plan, comparison._paired = plan, paired
        return comparison

    def chart(self, name: ComparisonChart | None = None, *, scale: Scale = "linear") -> Chart:
        """Draw `survival`, `means` or `wins`. The default is `means` for a sweep, and else `survival`."""
        return self._plan.chart(name or ("means" if self.sweep else "survival"), self._paired, scale)

    def overview(self) -> list[Json]:
        """List each variant's main figures, as the API's `table.csv` does."""
        return table_rows(self._plan.played(self._paired))

    def to_arrow(self) -> "pyarrow.Table":
        """Give the `overview` as an Arrow table."""
        import pyarrow

        return pyarrow.Table.from_pylist(self.overview())

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        played = zip(self._plan.played(self._paired), self.variants, strict=True)
        return comparison_report([(name, run, each.difference) for (name, run), each in played])


def compare(
    setup: Setup | None = None,
    *,
    variants: Sequence[Mapping[str, Any]] | None = None,
    sweep: Mapping[str, Any] | None = None,
    games: int | Literal["all"] | None = None,
    deals: DealsLike | None = None,
    seconds_per_turn: float = 3,
    threads: int | None = None,
    progress: bool | None = None,
    **arguments: Unpack[SetupArguments],
) -> Comparison:
    """Simulate `variants` of a setup, or `sweep` one of its settings, and measure each against the first.

    >>> sweep = {"of": "rules.face_down", "values": [1, 3]}
    >>> [variant.name for variant in compare(sweep=sweep, games=100).variants]
    ['face_down 1', 'face_down 3']
    """
    own = {"variants": variants, "sweep": sweep, "games": games, "seconds_per_turn": seconds_per_turn}
    asked = read_request(ComparisonRequest, setup, {**arguments, **own}, OWN_ARGUMENTS)
    plan = ComparisonPlan.of(asked, read_deals(deals))
    return run_plan(plan, partial(Comparison.of, plan), threads, progress)
