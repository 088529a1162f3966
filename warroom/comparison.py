"""`warroom.compare`: variants of one setup, played on the same deals and set side by side."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from pydantic import Field

from warroom.arguments import SetupArguments, read_request
from warroom.batch.paired import PairedTally, add_paired, differences, first_chunk, play_paired
from warroom.batch.sequence import GameSequence
from warroom.batch.variants import read_variants
from warroom.render.charts.chart import Chart
from warroom.render.charts.comparisons import ComparisonChart, draw_comparison
from warroom.render.reports import Report, comparison_report
from warroom.render.table import table_row
from warroom.results.base import Json, Output
from warroom.results.comparisons import Difference, FullSweep
from warroom.setup.model import Setup
from warroom.setup.requests import DEFAULT_GAMES, ComparisonRequest
from warroom.setup.validation import one_of
from warroom.simulation import OWN_ARGUMENTS, Simulation, add_up

if TYPE_CHECKING:
    import pyarrow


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

    def chart(self, name: ComparisonChart | None = None) -> Chart:
        """Draw `survival`, `means` or `wins`. The default is `means` for a sweep, and else `survival`."""
        name = one_of(name or ("means" if self.sweep else "survival"), get_args(ComparisonChart), ("name",))
        variants = [(variant.name, variant.result.played) for variant in self.variants]
        return Chart(partial(draw_comparison, name, variants, self.sweep))

    def overview(self) -> list[Json]:
        """List each variant's main figures, as the API's `table.csv` does."""
        return [table_row(each.name, each.result.played) for each in self.variants]

    def to_arrow(self) -> "pyarrow.Table":
        """Give the `overview` as an Arrow table."""
        import pyarrow

        return pyarrow.Table.from_pylist(self.overview())

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return comparison_report([(each.name, each.result.played, each.difference) for each in self.variants])


def compare(
    setup: Setup | None = None,
    *,
    variants: Sequence[Mapping[str, Any]] | None = None,
    sweep: Mapping[str, Any] | None = None,
    games: int | Literal["all"] = DEFAULT_GAMES,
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
    base, setups, swept, total, exhaustive = read_variants(asked)
    sequences = [GameSequence(each, exhaustive) for each in setups.values()]

    def present(paired: list[PairedTally]) -> Comparison:
        runs = [one.played(each.tally, total) for one, each in zip(sequences, paired, strict=True)]
        simulated = [
            SimulatedVariant(
                name=name,
                setup=run.setup,
                result=Simulation.of(run, asked.seconds_per_turn),
                difference=Difference(**gap) if gap else None,
            )
            for name, run, gap in zip(setups, runs, differences(runs, paired), strict=True)
        ]
        return Comparison(final=simulated[0].result.final, variants=simulated, setup=base, sweep=swept)

    compute, size = partial(play_paired, sequences), first_chunk(sequences)
    return add_up(
        compute, add_paired, present, games=total, first_size=size, threads=threads, progress=progress
    )
