"""The names of the charts, and the kinds of picture."""

from typing import Literal

Format = Literal["svg", "png"]
Scale = Literal["linear", "log"]
GameChart = Literal["cards", "odds"]
SimulationChart = Literal["lengths", "survival", "wins", "top-cards", "strength"]
StructureChart = Literal["chances", "decided"]
AnySimulationChart = Literal[SimulationChart, StructureChart]
ComparisonChart = Literal["survival", "means", "wins"]
