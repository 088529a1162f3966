"""The charts of one game."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warroom.engine.state import GameState
from warroom.render.charts.canvas import (
    COLOURS,
    FAINT,
    MUTED,
    add_legend,
    as_counts,
    as_shares,
    line_style,
    render,
)
from warroom.render.charts.lettering import seat_labels
from warroom.render.wording import counted, setup_facts
from warroom.results.charts import Format
from warroom.results.odds import Chance, OddsHistory
from warroom.results.structure import Structure

if TYPE_CHECKING:
    from matplotlib.axes import Axes


Numbers = NDArray[np.float64]

_MOST_DOTS = 30
_MOST_WAR_MARKS = 150
_UNWON = {"draw": ("Draw", "s"), "cycle": ("Never ends", "o"), "unfinished": ("Unfinished", "x")}
_WON_BY = {"most_cards": ", with the most cards", "wars": ", by wars"}
_KNOWING = {"order": "seeing every card as it lies", "cards": "knowing who holds what, but not the order"}


def cards_chart(game: GameState, structure: Structure, *, format: Format) -> bytes:
    turns = [held.turn for held in structure.cards_held.items]
    counts = np.array([held.counts for held in structure.cards_held.items], float).T
    counts[:, 1:][counts[:, :-1] == 0] = np.nan  # a line ends where its player goes out
    wars = [war.turn for war in structure.wars.items] if structure.wars.count <= _MOST_WAR_MARKS else []

    def draw(axes: "Axes") -> None:
        legend = _draw_seats(axes, turns, counts, seat_labels(game.setup.names, game.setup.players))
        top = np.nanmax(counts)
        if wars:
            marks = axes.plot(wars, [-0.035 * top] * len(wars), "^", color=MUTED, markersize=4)
            legend["A turn with a war"] = marks[0]
        axes.set_ylim(-0.06 * top, 1.03 * top)
        as_counts(axes.yaxis, "Cards held")
        add_legend(axes, list(legend), list(legend.values()))

    note = f"One turn in {structure.cards_held.stride:,} is drawn." if structure.cards_held.stride > 1 else ""
    return render(draw, title="Cards held in a game of War", facts=_facts(game), note=note, format=format)


def odds_chart(game: GameState, history: OddsHistory, *, format: Format) -> bytes:
    """Draw each seat's chance to win over the turns."""
    points = history.points
    turns = [point.turn for point in points]
    wins = np.array([[_with_bounds(win) for win in point.wins] for point in points]).T

    def draw(axes: "Axes") -> None:
        legend = _draw_seats(
            axes, turns, wins[0], seat_labels(game.setup.names, game.setup.players), bounds=wins[1:]
        )
        for status, (label, marker) in _UNWON.items():
            chances = [getattr(getattr(point.outcomes, status), "probability", 0) for point in points]
            if max(chances) >= 0.005:
                marks: dict[str, Any] = {"marker": marker, "markevery": 1 + len(turns) // 20, "markersize": 5}
                (legend[label],) = axes.plot(turns, chances, color=MUTED, linewidth=1, mfc="white", **marks)
        axes.set_ylim(-0.02, 1.02)
        as_shares(axes.yaxis, "Chance to win")
        add_legend(axes, list(legend), list(legend.values()))

    samples = sorted({point.samples for point in points if point.samples})
    notes = [f"{'Odds' if samples else 'Exact odds'} for someone {_KNOWING[history.know]}."]
    if history.assumes:
        notes.append(history.assumes)
    if history.stride > 1:
        notes.append(f"One turn in {history.stride:,} is drawn.")
    if samples:
        each = f"{samples[0]:,} to " * (len(samples) > 1) + counted(samples[-1], "game")
        notes.append(f"Bands are 95% intervals, from {each} played on from each turn.")
    if any(point.outcomes.unfinished and point.outcomes.unfinished.probability for point in points):
        notes.append("Unfinished games ran too long to follow, and may go to anybody.")
    title = "The odds in a game of War"
    return render(draw, title=title, facts=_facts(game), note=" ".join(notes), format=format)


def _with_bounds(chance: Chance) -> list[float]:
    return [chance.probability, *(chance.ci95 or [chance.probability] * 2)]


def _facts(game: GameState) -> list[str]:
    turns = counted(game.turn, "turn")
    state = {
        "active": f"{turns} so far",
        "won": f"Seat {game.winner} won in {turns}{_WON_BY.get(game.won_by or '', '')}",
        "draw": f"Drawn in {turns}",
        "cycle": f"Never ends: repeats every {counted(game.cycle.length if game.cycle else 0, 'turn')}",
        "turn_limit": f"Cut off after {turns}",
    }
    return [state[game.status], *setup_facts(game.setup)]


def _draw_seats(
    axes: "Axes", turns: list[int], lines: Numbers, labels: list[str], *, bounds: Numbers | None = None
) -> dict[str, Any]:
    """Draw a line for each seat, and return the legend. Of many seats, the most successful get a colour."""
    seats = list(range(len(lines)))
    if many := len(seats) > len(COLOURS):
        levels = np.nan_to_num(lines)
        seats.sort(key=lambda seat: (-levels[seat, -1], -levels[seat].mean()))
    coloured = seats[: len(COLOURS) - many]
    dots: dict[str, Any] = {"marker": "o" if len(turns) <= _MOST_DOTS else "", "markersize": 4}
    legend = {}
    for series, seat in enumerate(coloured):
        style: dict[str, Any] = line_style(series) | {"linewidth": 1.8 if len(turns) < 500 else 1.2}
        if len(seats) == 2:  # two colours are enough, and dashes would blur a jagged line
            style["linestyle"] = "solid"
        (legend[labels[seat]],) = axes.plot(turns, lines[seat], zorder=3, **style, **dots)
        if bounds is not None:
            axes.fill_between(turns, *bounds[:, seat], color=style["color"], alpha=0.14, linewidth=0)
    if others := seats[len(coloured) :]:
        faint = axes.plot(turns, lines[others].T, color=FAINT, linewidth=0.7, **dots)
        legend[counted(len(others), "other seat")] = faint[0]
    last = max(turns[-1], 1)
    axes.set_xlim(-0.01 * last, 1.01 * last)
    as_counts(axes.xaxis, "Turns played")
    return legend
