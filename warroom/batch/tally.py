"""What games add up to: the one table of statistics. All are whole numbers, so they add up exactly."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from warroom.batch.statistics import (
    Bands,
    Best,
    BestOf,
    ByStrength,
    Columns,
    Contest,
    CountBy,
    Ending,
    Endings,
    FirstWith,
    Statistic,
    WarDepths,
)
from warroom.engine.rows import Games
from warroom.results.games import ENDED, WonBy

__all__ = ["RECORDS", "Best", "Ending", "Tally"]

T = TypeVar("T")

RECORDS = {
    "longest": Contest("Longest", "turn", "turns", ENDED),
    "shortest": Contest("Shortest", "turn", "turns", ENDED, sign=-1),
    "most_wars": Contest("Most wars", "war", "wars", ENDED),
    "deepest_war": Contest("Deepest war", "tie", "deepest_war", ENDED),
    "longest_cycle": Contest("Longest cycle", "turn", "cycle_length", ["cycle"]),
}


def _kept(statistic: Statistic[T]) -> T:
    return field(default_factory=statistic.empty, metadata={"statistic": statistic})


@dataclass(frozen=True)
class Tally:
    """The counts over some games. A statistic that a stored tally lacks is read as empty."""

    endings: Counter[Ending] = _kept(Endings())
    lengths: Counter[int] = _kept(CountBy("turns", ENDED))
    wars: Counter[int] = _kept(CountBy("wars", ENDED))
    depths: Counter[int] = _kept(WarDepths())
    turns_by_top_cards: Counter[int] = _kept(CountBy("top_cards", ENDED, adding="turns"))
    cycles: Counter[int] = _kept(CountBy("cycle_length", ["cycle"]))
    first_cycles: dict[int, int] = _kept(FirstWith("cycle_length"))
    records: dict[str, Best] = _kept(BestOf(RECORDS))
    won_by: Counter[WonBy] = _kept(CountBy("won_by", ["won"]))
    by_strength: Bands = _kept(ByStrength())

    @property
    def games(self) -> int:
        return self.endings.total()

    @classmethod
    def of(cls, games: Games) -> "Tally":
        columns = Columns(games)
        return cls(**{name: statistic.count(columns) for name, statistic in _STATISTICS.items()})

    def __add__(self, other: "Tally") -> "Tally":
        ours, theirs = vars(self), vars(other)
        return Tally(**{name: each.add(ours[name], theirs[name]) for name, each in _STATISTICS.items()})

    def to_json(self) -> dict[str, Any]:
        """Write the tally as JSON data. This is a stored format."""
        return {name: statistic.dump(getattr(self, name)) for name, statistic in _STATISTICS.items()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tally":
        return cls(**{name: each.load(data[name]) for name, each in _STATISTICS.items() if name in data})


_STATISTICS: dict[str, Statistic[Any]] = {each.name: each.metadata["statistic"] for each in fields(Tally)}
