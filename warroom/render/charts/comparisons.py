"""The charts of a comparison."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from warroom.batch.played import PlayedGames
from warroom.render.charts.canvas import (
    BLUE,
    GRID,
    HEIGHT,
    INK,
    RED,
    add_legend,
    as_counts,
    as_shares,
    render,
    say,
)
from warroom.render.charts.lettering import font_families, variant_labels
from warroom.render.charts.simulations import NOTHING_PLAYED, draw_survival
from warroom.render.wording import at_least, counted, percent, played_facts
from warroom.results.base import Json
from warroom.results.charts import ComparisonChart, Format, Scale
from warroom.results.comparisons import FullSweep
from warroom.setup.rules import OPTIONS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# By a variant's place: its figure, and how far the interval reaches below and above it.
Points = dict[int, tuple[float, float, float]]
Named = Sequence[tuple[str, PlayedGames]]


def draw_comparison(
    name: ComparisonChart,
    variants: Named,
    sweep: FullSweep | None,
    *,
    scale: Scale = "linear",
    format: Format,
) -> bytes:
    """Draw one of a comparison's charts."""
    scope = f"in {counted(len(variants), 'variant')}"
    if sweep:
        setting = sweep.of.rpartition(".")[2]
        setting_label = OPTIONS[setting].label if setting in OPTIONS else setting.capitalize()
        scope = f"by “{setting_label}”"
        variants = [(name.removeprefix(setting).strip(), run) for name, run in variants]
    if name == "survival" or not variants[0][1].tally.games:
        return _survival(variants, scope, scale, format)
    runs, labels = [run for _, run in variants], variant_labels([name for name, _ in variants])
    is_means = name == "means"
    figures = [run.turns() if is_means else run.wins(1) for run in runs]
    points = {
        place: _with_margins(figure, runs[0].exhaustive) for place, figure in enumerate(figures) if figure
    }
    cut_off = (place for place, run in enumerate(runs) if is_means and run.count("turn_limit"))
    bounds = {place: runs[place].mean_turns_at_least or 0 for place in cut_off}
    numbers = sweep.values if sweep and all(type(value) is int for value in sweep.values) else None
    as_figure, label = (
        (as_counts, "Mean turns of the games that ended")
        if is_means
        else (as_shares, "Share of all games that seat 1 wins")
    )

    def draw(axes: "Axes") -> None:
        if not points and not bounds:
            say(axes, "No game ended")
        elif sweep and numbers:
            _draw_sweep(axes, numbers, points, bounds)
            as_counts(axes.xaxis, setting_label)
            as_figure(axes.yaxis, label)
        else:
            _draw_bars(axes, points, bounds, labels, "{:,.1f}".format if is_means else percent)
            as_figure(axes.xaxis, label)

    notes = [] if runs[0].exhaustive else ["The lines are 95% intervals."]
    if unended := sum(run.ended < run.tally.games for run in runs):
        fate = "left out" if is_means else "counted as not won"
        notes.append(
            f"In {counted(unended, 'variant')} some games never ended or were cut off, and are {fate}."
        )
    if bounds:
        notes.append("A triangle is the least that the mean can be with the games that were cut off.")
    if not is_means and (drawn := sum(run.count("draw") > 0 for run in runs)):
        notes.append(f"In {counted(drawn, 'variant')} some games were drawn.")
    title = "How long War lasts" if is_means else "How often seat 1 wins at War"
    return render(
        draw,
        title=f"{title}, {scope}",
        facts=played_facts(*runs),
        note=" ".join(notes),
        height=HEIGHT if numbers else max(2.6, min(1 + 0.5 * len(runs), HEIGHT), 0.8 + 0.2 * len(runs)),
        format=format,
    )


def _with_margins(figure: Json, exact: bool) -> tuple[float, float, float]:
    value = figure["mean"] if "mean" in figure else figure["share"]
    low, high = (value, value) if exact else figure["ci95"]
    return value, max(value - low, 0), max(high - value, 0)


def _draw_sweep(axes: "Axes", numbers: Sequence[int], points: Points, bounds: dict[int, float]) -> None:
    if places := sorted(points, key=numbers.__getitem__):
        values, *margins = zip(*(points[place] for place in places), strict=True)
        across = [numbers[place] for place in places]
        axes.errorbar(across, values, margins, fmt="o-", ms=4, color=BLUE, ecolor=INK, elinewidth=0.9)
    axes.plot([numbers[place] for place in bounds], list(bounds.values()), "^", color=RED)
    axes.set_ylim(0, 1.08 * _furthest(points, bounds) or 1)


def _furthest(points: Points, bounds: dict[int, float]) -> float:
    return max([*(value + above for value, _, above in points.values()), *bounds.values()])


def _draw_bars(
    axes: "Axes", points: Points, bounds: dict[int, float], labels: list[str], write: Callable[[float], str]
) -> None:
    if points:
        values, *margins = zip(*points.values(), strict=True)
        axes.barh(list(points), values, 0.7, color=BLUE, xerr=margins, ecolor=INK)
    axes.plot(list(bounds.values()), list(bounds), ">", color=RED)
    for row in range(len(labels)):
        value, _, above = points.get(row, (0, 0, 0))
        text = write(value) if row in points else "No game ended"
        text += f"; in all {at_least(bounds[row])}" if row in bounds else ""
        end = max(value + above, bounds.get(row, 0))
        axes.annotate(text, (end, row), (6, 0), textcoords="offset points", size=9.5, color=INK, va="center")
    axes.set_yticks(range(len(labels)), labels, parse_math=False, family=font_families())
    right = (1.5 if bounds else 1.13) * _furthest(points, bounds) or 1
    axes.set(xlim=(0, right), ylim=(len(labels) - 0.4, -0.6))
    axes.grid(axis="y", visible=False)
    axes.grid(axis="x", color=GRID)


def _survival(variants: Named, scope: str, scale: Scale, format: Format) -> bytes:
    """Draw each variant's survival curve."""
    runs = [run for _, run in variants]
    notes = {
        "cycle": "A game that is proven endless counts as still going.",
        "turn_limit": "Where games were cut off, the curve stops at the turn limit.",
    }

    def draw(axes: "Axes") -> None:
        if any(run.tally.games for run in runs):
            add_legend(axes, variant_labels([name for name, _ in variants]), draw_survival(axes, runs, scale))
        else:
            say(axes, NOTHING_PLAYED)

    return render(
        draw,
        title=f"Games of War still going, {scope}",
        facts=played_facts(*runs),
        note=" ".join(note for status, note in notes.items() if any(run.count(status) for run in runs)),
        height=max(HEIGHT, 0.6 + 0.21 * len(runs)),
        format=format,
    )
