"""The names of the charts, and the kinds of picture."""

from typing import Literal

Format = Literal["svg", "png"]
GameChart = Literal["cards", "odds"]
SimulationChart = Literal["lengths", "survival", "wins", "top-cards", "strength"]
ComparisonChart = Literal["survival", "means", "wins"]
