"""The look that all charts share, and their way from a figure to bytes."""

import io
import re
import textwrap
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from warroom.render.charts.lettering import font_families
from warroom.results.charts import Format

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


INK, MUTED, FAINT, GRID = "#1f2328", "#59636e", "#b4bcc4", "#e6e9ec"
# Okabe and Ito's colours, which stay apart in colour-blindness. A wine red stands in for their pale yellow.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#882255")
BLUE, RED = COLOURS[:2]
_DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))

WIDTH, HEIGHT = 9.0, 5.0  # inches, without the headings
_MARGIN, _TITLE, _LINE = 0.2, 0.32, 0.2
_LETTERS_PER_LINE = 122
_PNG_DPI = 160

# matplotlib is not safe for threads.
_matplotlib = threading.Lock()


def render(
    draw: Callable[["Axes"], None],
    *,
    title: str,
    facts: Sequence[str],
    note: str = "",
    height: float = HEIGHT,
    format: Format,
) -> bytes:
    """Make a chart's file from a function that draws its axes. `facts` go under the title, `note` below."""
    from matplotlib.figure import Figure

    # Non-breaking spaces keep each fact on one line, unless it is a formula too long for one.
    whole = (fact.replace(" ", "\xa0") if len(fact) < _LETTERS_PER_LINE else fact for fact in facts)
    subtitle = _wrap(" · ".join(whole))
    footer = _wrap(note)
    above = 1.7 * _MARGIN + _TITLE + _LINE * len(subtitle)
    below = _MARGIN / 2 + _LINE * len(footer)
    height += above + below
    left = _MARGIN / WIDTH
    with _matplotlib:
        figure = Figure((WIDTH, height), facecolor="white")
        rect = (left / 2, below / height, 1 - 1.5 * left, 1 - (above + below) / height)
        figure.set_layout_engine("constrained", rect=rect, h_pad=0.08, w_pad=0.08)
        top = 1 - _MARGIN / height
        figure.text(left, top, title, size=15, weight="bold", color=INK, va="top")
        small: dict[str, Any] = {"size": 9.5, "color": MUTED, "linespacing": 1.4}
        figure.text(left, top - _TITLE / height, "\n".join(subtitle), va="top", **small)
        figure.text(left, _MARGIN / 2 / height, "\n".join(footer), va="bottom", **small)
        axes = figure.add_subplot()
        _style(axes)
        draw(axes)
        image = io.BytesIO()
        undated = {"Date": None, "Creator": None} if format == "svg" else {"Software": None}
        figure.savefig(image, format=format, dpi=_PNG_DPI, metadata={"Title": title, **undated})
    return _with_steady_ids(image.getvalue()) if format == "svg" else image.getvalue()


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, _LETTERS_PER_LINE, break_on_hyphens=False)


def _style(axes: "Axes") -> None:
    for side, spine in axes.spines.items():
        spine.set(visible=side == "bottom", color=FAINT)
    axes.tick_params(color=FAINT, labelcolor=INK, labelsize=10)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=GRID)
    axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set(color=INK, fontsize=10.5)
        axis.labelpad = 7


def _with_steady_ids(svg: bytes) -> bytes:
    """Number an SVG's ids in order. matplotlib makes them random, unless the whole process is set not to."""
    numbers: dict[bytes, int] = {}

    def renumber(match: re.Match[bytes]) -> bytes:
        return b"%s%d" % (match[1], numbers.setdefault(match[2], len(numbers)))

    return re.sub(rb'((?: id="|href="#|url\(#)\w+?)([0-9a-f]{10})(?=[")])', renumber, svg)


def line_style(series: int) -> dict[str, Any]:
    """Give one of 32 line styles. Neighbouring ones differ in their dashes as well as in colour."""
    lap, colour = divmod(series, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": _DASHES[(series + lap) % len(_DASHES)], "linewidth": 1.8}


def as_counts(axis: "Axis", label: str) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_label_text(label)
    if axis.get_scale() == "linear":
        gaps = 7 if axis.get_view_interval()[1] < 500_000 else 4  # long numbers need room
        axis.set_major_locator(MaxNLocator(gaps, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter("{x:,.0f}")


def as_shares(axis: "Axis", label: str) -> None:
    axis.set_label_text(label)
    axis.set_major_formatter(
        lambda share, _: f"{100 * share:.10f}".rstrip("0").rstrip(".") + "%" if share < 1.001 else ""
    )


def add_legend(axes: "Axes", labels: Sequence[str], handles: Sequence[Any], *, inside: str = "") -> None:
    """Put a legend beside the plot, or in the corner that `inside` names."""
    place: dict[str, Any] = {"loc": inside} if inside else {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    legend = axes.legend(
        handles,
        labels,
        frameon=bool(inside),
        edgecolor="white",
        handlelength=3,
        borderaxespad=0,
        labelcolor=INK,
        prop={"family": font_families(), "size": 9.5},
        **place,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def say(axes: "Axes", message: str) -> None:
    """Write a message in the middle of axes that have no data to show."""
    axes.text(0.5, 0.5, message, transform=axes.transAxes, ha="center", va="center", size=13, color=MUTED)
    axes.set(xticks=[], yticks=[])
