"""The charts of a simulation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warroom.batch.played import PlayedGames
from warroom.batch.summary import histogram, summarise
from warroom.batch.tally import Tally
from warroom.render.charts.canvas import (
    BLUE,
    FAINT,
    GRID,
    HEIGHT,
    INK,
    MUTED,
    RED,
    add_legend,
    as_counts,
    as_shares,
    line_style,
    render,
    say,
)
from warroom.render.charts.lettering import font_families, seat_labels
from warroom.render.wording import UNWON, at_least, counted, percent, played_facts
from warroom.results.base import Json
from warroom.results.charts import Format, Scale, SimulationChart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D


_MOST_BINS = 100
_MOST_POINTS = 600
_MOST_LABELLED = 9
NOTHING_PLAYED = "No game has been played yet"
TOP_CARDS = {"A": "aces", "JOKER": "jokers"}


def simulation_chart(
    name: SimulationChart,
    run: PlayedGames,
    *,
    names: Sequence[str] | None = None,
    scale: Scale = "linear",
    format: Format,
) -> bytes:
    """Draw one of a simulation's charts. `names` are those of the players."""
    if not run.tally.games:
        return render(
            lambda axes: say(axes, NOTHING_PLAYED), title="War", facts=played_facts(run), format=format
        )
    match name:
        case "lengths":
            return _lengths(run, format)
        case "survival":
            return _survival(run, scale, format)
        case "wins":
            return _wins(run, seat_labels(names, run.setup.players), format)
        case "top-cards":
            return _top_cards(run, format)
        case "strength":
            return _strength(run, format)


def _lengths(run: PlayedGames, format: Format) -> bytes:
    turns, notes = summarise(run)["turns"], []
    if unended := unended_games(run):
        notes.append(f"Left out: {unended}.")
    if run.count("turn_limit") and (bound := run.mean_turns_at_least):
        notes.append(f"With the games that were cut off, the mean is {at_least(bound)} turns.")
    if turns:
        # A wider bar spans an even number of turns: some rules favour odd or even lengths.
        shown = max(turns["quantiles"]["0.999"], int(turns["mean"]))
        width = next(width for width in _round_widths() if width * _MOST_BINS >= shown)
        lengths, counts = _histogram(run.tally)
        edges = np.arange(0, shown + width, width) + 0.5
        shares = np.histogram(lengths, edges, weights=counts)[0] / counts.sum()
        if beyond := int(counts[lengths > edges[-1]].sum()):
            notes.append(f"Beyond the right edge: {counted(beyond, 'game')}, up to {turns['max']:,} turns.")

    def draw(axes: "Axes") -> None:
        if not turns:
            axes.set(xlabel="Turns", ylabel="Share of the games that ended")
            say(axes, "No game ended")
            return
        axes.bar(edges[:-1] + width / 2, shares, width * 0.9, color=BLUE, linewidth=0)
        median = axes.axvline(turns["median"], color=INK, linewidth=1.4)
        mean = axes.axvline(turns["mean"], color=RED, linewidth=1.8, linestyle=(0, (4, 1.5)))
        labels = [f"Median {turns['median']:,}", f"Mean {turns['mean']:,.1f}"]
        labels = [f"{label} of those that ended" for label in labels] if unended else labels
        corner = "upper right" if max(turns["mean"], turns["median"]) < 0.6 * shown else "upper left"
        add_legend(axes, labels, [median, mean], inside=corner)
        axes.set(xlim=(0, edges[-1] * 1.02), ylim=(0, shares.max() * 1.15))
        as_counts(axes.xaxis, "Turns" if width == 1 else f"Turns, in bars of {width:,}")
        as_shares(axes.yaxis, "Share of the games that ended")

    return render(
        draw, title="How long War lasts", facts=played_facts(run), note=" ".join(notes), format=format
    )


def _round_widths() -> list[int]:
    return [1, *(step * 10**power for power in range(6) for step in (2, 4, 10))]


def _histogram(tally: Tally) -> NDArray[np.int64]:
    """Give the histogram as a row of lengths and a row of counts."""
    return np.array(histogram(tally), np.int64).reshape(-1, 2).T


def unended_games(run: PlayedGames) -> str:
    kinds = {"cycle": "proven endless", "turn_limit": f"cut off at turn {run.setup.rules.max_turns:,}"}
    return ", and ".join(
        f"{counted(count, 'game')} ({percent(count / run.tally.games)}) {words}"
        for status, words in kinds.items()
        if (count := run.count(status))
    )


def _survival(run: PlayedGames, scale: Scale, format: Format) -> bytes:
    def draw(axes: "Axes") -> None:
        (curve,) = draw_survival(axes, [run], scale)
        axes.fill_between(*curve.get_data(), step="post", color=BLUE, alpha=0.12, linewidth=0)

    notes = [f"The curve stays above zero for {unended}."] if (unended := unended_games(run)) else []
    if scale == "log" and run.ended:
        notes.append(f"The longest game that ended took {counted(max(run.tally.lengths), 'turn')}.")
    title = "Games of War still going"
    return render(draw, title=title, facts=played_facts(run), note=" ".join(notes), format=format)


def draw_survival(axes: "Axes", runs: Sequence[PlayedGames], scale: Scale = "linear") -> list["Line2D"]:
    """Draw a curve for each run. On a `log` scale of shares, they go on to the longest game."""
    histograms = [_histogram(run.tally) for run in runs]
    reaches = [
        int(lengths[np.searchsorted(counts.cumsum(), (1 if scale == "log" else 0.995) * counts.sum())])
        for lengths, counts in histograms
        if counts.size
    ] or [run.setup.rules.max_turns for run in runs]
    reach = max(reaches) + max(reaches) // 25 + 1
    # On an even scale, a variant that is far quicker than another would vanish into the axis.
    logarithmic = max(reaches) > 30 * min(reaches)
    spaced = np.geomspace(1, reach, _MOST_POINTS) if logarithmic else np.linspace(0, reach, _MOST_POINTS)
    curves = []
    for series, (run, (lengths, counts)) in enumerate(zip(runs, histograms, strict=True)):
        known = run.setup.rules.max_turns if run.count("turn_limit") else reach
        # In the tail, each game is a step that can be seen.
        points = np.append(spaced.round(), lengths[-_MOST_POINTS:]) if scale == "log" else spaced.round()
        turns = np.unique(np.minimum(points, known)) if run.tally.games else spaced[:0]
        ended = np.append(0, counts.cumsum())[np.searchsorted(lengths, turns, "right")]
        # Steps would break up the dashes, so they are drawn only where they can be seen.
        steps = "steps-post" if len(runs) == 1 or reach < 100 else "default"
        curves += axes.plot(turns, 1 - ended / max(run.tally.games, 1), ds=steps, **line_style(series))
    axes.set(xscale="log" if logarithmic else "linear", xlim=(spaced[0], reach), ylim=(-0.005, 1.02))
    as_counts(axes.xaxis, "Turns played" + " (logarithmic scale)" * logarithmic)
    if scale == "log":
        axes.set(ylim=(0.5 / max(1, *(run.tally.games for run in runs)), 1.2))
        axes.set_yscale("log", subs=[])
    as_shares(axes.yaxis, "Share of all games still going" + " (logarithmic scale)" * (scale == "log"))
    return curves


def _wins(run: PlayedGames, seats: list[str], format: Format) -> bytes:
    result = summarise(run)
    unwon = {label: result["outcomes"][status] for status, label in UNWON.items() if run.count(status)}
    bars = [*result["wins"], *unwon.values()]

    def draw(axes: "Axes") -> None:
        rows = range(len(bars))
        colours = [BLUE] * len(seats) + [FAINT] * len(unwon)
        whiskers = None if run.exhaustive else whiskers_of(bars)
        axes.barh(rows, [bar["share"] for bar in bars], 0.7, color=colours, xerr=whiskers, ecolor=INK)
        for row, bar in enumerate(bars):
            _label(axes, percent(bar["share"]), (bar["ci95"][1], row), (6, 0), va="center")
        axes.set_yticks(rows, [*seats, *unwon], parse_math=False, family=font_families())
        right = 1.13 * max(bar["ci95"][1] for bar in bars)
        axes.set(xlim=(0, right), ylim=(len(bars) - 0.4, -0.6), ylabel="Winner")
        axes.grid(axis="y", visible=False)
        axes.grid(axis="x", color=GRID)
        as_shares(axes.xaxis, "Share of all games")

    notes = [] if run.exhaustive else ["The lines are 95% intervals."]
    for way, words in {"most_cards": "the most cards", "wars": "wars"}.items():
        if won := result["won_by"][way]["share"]:
            notes.append(f"{percent(won)} of the games were won by {words}.")
    if run.count("turn_limit"):
        notes.append(f"Games that were cut off at turn {run.setup.rules.max_turns:,} could go to anybody.")
    height = max(2.6, min(1 + 0.5 * len(bars), HEIGHT), 0.8 + 0.2 * len(bars))
    note = " ".join(notes)
    return render(
        draw, title="Who wins at War", facts=played_facts(run), note=note, height=height, format=format
    )


def _top_cards(run: PlayedGames, format: Format) -> bytes:
    groups = summarise(run)["by_top_cards"]
    held, wins = [group["held"] for group in groups], [group["wins"][0] for group in groups]
    shares = [win["share"] for win in wins]
    top = run.setup.order.cards[-1]
    top_cards = TOP_CARDS.get(top.rank, "top cards")

    def draw(axes: "Axes") -> None:
        as_counts(axes.xaxis, f"{top_cards.capitalize()} dealt to seat 1")
        as_shares(axes.yaxis, "Share of those games that seat 1 wins")
        whiskers = None if run.exhaustive else whiskers_of(wins)
        if held[-1] - held[0] < _MOST_LABELLED:
            axes.bar(held, shares, 0.7, color=BLUE, yerr=whiskers, ecolor=INK)
            for count, win in zip(held, wins, strict=True):
                _label(axes, percent(win["share"]), (count, win["ci95"][1]), (0, 5), ha="center")
            labels = [f"{group['held']:,}\n{counted(group['games'], 'game')}" for group in groups]
            axes.set_xticks(held, labels, size=10 if len(held) <= 5 else 7.5)
            axes.set_xlim(held[0] - 0.5 - (len(held) == 1), held[-1] + 0.5 + (len(held) == 1))
        else:
            axes.errorbar(held, shares, whiskers, fmt="o", ms=4, color=BLUE, ecolor=MUTED, elinewidth=0.7)
        axes.set_ylim(0, 1.1 * max(win["ci95"][1] for win in wins) or 1)

    notes = [] if run.exhaustive else ["The lines are 95% intervals."]
    if top_cards == "top cards":
        notes.append(f"A top card is one of the highest value, {top.rank}.")
    if unended := unended_games(run):
        notes.append(f"Counted as not won: {unended}.")
    title = f"What {top_cards} are worth in War"
    return render(draw, title=title, facts=played_facts(run), note=" ".join(notes), format=format)


def _strength(run: PlayedGames, format: Format) -> bytes:
    bands = summarise(run)["by_strength"] or []
    middles = [(band["from"] + band["to"]) / 2 for band in bands]
    wins = [run.share(round(band["seat_1_wins"] * band["games"]), band["games"]) for band in bands]

    def draw(axes: "Axes") -> None:
        if not bands:
            say(axes, "This simulation was stored without its strengths")
            return
        whiskers = None if run.exhaustive else whiskers_of(wins)
        shares = [win["share"] for win in wins]
        axes.errorbar(middles, shares, whiskers, fmt="o", ms=4, color=BLUE, ecolor=FAINT, elinewidth=0.9)
        axes.set_ylim(-0.02, 1.02)
        as_counts(axes.xaxis, "Strength: the sum of the values dealt to seat 1")
        as_shares(axes.yaxis, "Share of those games that seat 1 wins")

    notes = [] if run.exhaustive or not bands else ["The lines are 95% intervals."]
    if bands and (width := bands[0]["to"] - bands[0]["from"] + 1) > 1:
        notes.append(f"Each dot is a band of {width:,} strengths.")
    if unended := unended_games(run):
        notes.append(f"Counted as not won: {unended}.")
    title = "What a strong hand is worth in War"
    return render(draw, title=title, facts=played_facts(run), note=" ".join(notes), format=format)


def whiskers_of(shares: Sequence[Json]) -> NDArray[np.float64]:
    return np.abs([[end - share["share"] for end in share["ci95"]] for share in shares]).T


def _label(axes: "Axes", text: str, at: tuple[float, float], offset: tuple[int, int], **align: Any) -> None:
    axes.annotate(text, at, offset, textcoords="offset points", size=9.5, color=INK, **align)
