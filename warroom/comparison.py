"""`warroom.compare`: variants of one setup, played on the same deals and set side by side."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from pydantic import Field

from warroom.arguments import SetupArguments, read_request
from warroom.batch.indexed import Series
from warroom.batch.overview import overview
from warroom.batch.paired import Side, add_sides, differences_of, first_chunk, play_sides
from warroom.batch.variants import Variants, read_variants
from warroom.render.charts.chart import Chart
from warroom.render.charts.comparisons import ComparisonChart, draw_comparison
from warroom.render.reports import Report, comparison_report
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
        variants = [(variant.name, variant.result.tallied) for variant in self.variants]
        return Chart(partial(draw_comparison, name, variants, self.sweep))

    def overview(self) -> list[Json]:
        """List each variant's main figures, as the API's `table.csv` does."""
        return [overview(each.name, each.result.tallied) for each in self.variants]

    def to_arrow(self) -> "pyarrow.Table":
        """Give the `overview` as an Arrow table."""
        import pyarrow

        return pyarrow.Table.from_pylist(self.overview())

    def _report(self) -> tuple[str, list[list[list[str]]]]:
        return comparison_report(self)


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
    checked = read_variants(asked)
    return play_variants(checked, seconds_per_turn=asked.seconds_per_turn, threads=threads, progress=progress)


def play_variants(
    variants: Variants, *, seconds_per_turn: float, threads: int | None, progress: bool | None = None
) -> Comparison:
    """Play variants that have been read and checked."""
    base, setups, swept, total, exhaustive = variants
    series = [Series(each, exhaustive) for each in setups.values()]

    def present(sides: list[Side]) -> Comparison:
        from_first = [
            Difference(**each) if each else None for each in differences_of(series, sides, games=total)
        ]
        played = [
            SimulatedVariant(
                name=name,
                setup=one.setup,
                result=Simulation.of(one, side.tally, total, seconds_per_turn),
                difference=gap,
            )
            for name, one, side, gap in zip(setups, series, sides, from_first, strict=True)
        ]
        return Comparison(final=played[0].result.final, variants=played, setup=base, sweep=swept)

    compute, size = partial(play_sides, series), first_chunk(series)
    return add_up(
        compute, add_sides, present, games=total, first_size=size, threads=threads, progress=progress
    )
