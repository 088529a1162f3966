"""A chart as the library hands it out."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import get_args

from warroom.errors import refusal
from warroom.results.charts import Format, Scale
from warroom.setup.validation import one_of


@dataclass(frozen=True, repr=False)
class Chart:
    """A chart that shows itself in a notebook. `draw("svg")` and `draw("png")` give its bytes."""

    _render: Callable[..., bytes]  # takes a `format`; it is no closure, so that a chart can be pickled

    def draw(self, format: Format) -> bytes:
        return self._render(format=one_of(format, get_args(Format), ("format",)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the chart to a file whose name ends in .svg or .png."""
        format = one_of(Path(path).suffix[1:].lower(), get_args(Format), ("The file's ending",))
        Path(path).write_bytes(self.draw(format))

    def __repr__(self) -> str:
        return "<Chart: save it as .svg or .png>"

    def _repr_svg_(self) -> str:
        return self.draw("svg").decode()


def check_scale(scale: Scale, chart: str) -> Scale:
    if one_of(scale, get_args(Scale), ("scale",)) == "log" and chart != "survival":
        raise refusal(("scale",), "can be log only for the chart survival.")
    return scale
