"""The charts of a simulation's structure."""

from typing import TYPE_CHECKING

import numpy as np

from warroom.batch.played import PlayedGames
from warroom.render.charts.canvas import BLUE, INK, add_legend, as_counts, as_shares, render, say
from warroom.render.charts.simulations import TOP_CARDS, unended_games
from warroom.render.wording import counted, played_facts
from warroom.results.charts import Format
from warroom.results.structure import SHARE_BARS, ChancesByTopCards, SimulationStructure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDEST_INTERVAL = 0.2  # of a point that is drawn, unless that would leave out over a quarter of them


def chances_chart(structure: SimulationStructure, run: PlayedGames, *, format: Format) -> bytes:
    top_cards = TOP_CARDS.get(run.setup.order.cards[-1].rank, "top cards")
    cells = [(row.cards, cell) for row in structure.by_cards_held for cell in row.by_top_cards]
    widths = [cell.ci95[1] - cell.ci95[0] if cell.ci95 else 0 for _, cell in cells]
    widest = max(_WIDEST_INTERVAL, float(np.ceil(np.quantile(widths, 0.75) * 10)) / 10)
    lines: dict[int, list[tuple[int, ChancesByTopCards]]] = {}
    for (cards, cell), width in zip(cells, widths, strict=True):
        if width <= widest:
            lines.setdefault(cell.held, []).append((cards, cell))

    def draw(axes: "Axes") -> None:
        from matplotlib import colormaps

        labels, curves, band = [], [], structure.top_cards_per_row
        shades = colormaps["viridis"](np.linspace(0, 0.85, len(lines)))
        for (held, points), shade in zip(sorted(lines.items(), reverse=True), shades, strict=True):
            cards, wins = [cards for cards, _ in points], [cell.seat_1_wins for _, cell in points]
            size = 3.5 if run.setup.dealt <= 60 else 0
            curves += axes.plot(cards, wins, "o-", color=shade, linewidth=1.6, markersize=size, clip_on=False)
            if not run.exhaustive:
                low, high = np.array([cell.ci95 for _, cell in points]).T
                axes.fill_between(cards, low, high, color=shade, alpha=0.18, linewidth=0)
            one = counted(held, top_cards.removesuffix("s"))
            labels.append(one if band == 1 else f"{held:,} to {held + band - 1:,} {top_cards}")
        add_legend(axes, labels, curves)
        axes.set(xlim=(0, run.setup.dealt), ylim=(0, 1))
        as_counts(axes.xaxis, "Cards that seat 1 holds")
        as_shares(axes.yaxis, "Share of those moments after which seat 1 wins")

    notes = ["A moment is the deal, or the end of a turn with the game still going."]
    if not run.exhaustive:
        notes.append("The bands are 95% intervals, by games.")
    if max(widths) > widest:
        notes.append(f"A point is left out if its interval is over {100 * widest:g} points wide.")
    if unended := unended_games(run):
        notes.append(f"Counted as not won: {unended}.")
    title = f"The chance to win at War, by cards and {top_cards} held"
    return render(draw, title=title, facts=played_facts(run), note=" ".join(notes), format=format)


def decided_chart(structure: SimulationStructure, run: PlayedGames, *, format: Format) -> bytes:
    decided = structure.decided

    def draw(axes: "Axes") -> None:
        if not decided:
            say(axes, "No game was won by the player with the most cards")
            return
        shares, middles = (
            np.divide(decided.by_share, decided.games),
            (np.arange(SHARE_BARS) + 0.5) / SHARE_BARS,
        )
        axes.bar(middles, shares, 0.9 / SHARE_BARS, color=BLUE, linewidth=0)
        median = decided.share["0.5"]
        line = axes.axvline(median, color=INK, linewidth=1.4)
        label = f"Median: {median:.0%} of the way"
        add_legend(axes, [label], [line], inside="upper right" if median < 0.6 else "upper left")
        axes.set(xlim=(-0.005, 1.005), ylim=(0, shares.max() * 1.15))
        as_shares(axes.xaxis, "How much of the game had been played when the winner took the lead for good")
        as_shares(axes.yaxis, "Share of the decided games")

    notes = ["To lead is to hold more cards than anyone else."]
    if decided:
        notes.append(f"Half of these games were decided by turn {decided.turns['0.5']:,}.")
        if others := structure.games - decided.games:
            notes.append(
                f"Left out: {counted(others, 'game')} with no winner, or one who did not lead at the end."
            )
    title = "When a game of War is decided"
    return render(draw, title=title, facts=played_facts(run), note=" ".join(notes), format=format)


STRUCTURE_CHARTS = {"chances": chances_chart, "decided": decided_chart}
