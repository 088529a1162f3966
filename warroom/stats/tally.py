"""What a run of games adds up to. Only whole numbers, so tallies add exactly and in any order."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from warroom.compiling.jit import compiled, inlined
from warroom.core.rows import CYCLE, DRAW, STATUSES, WON, Games, Row, Rows, Status
from warroom.setup import MAX_PLAYERS

Counts = NDArray[np.int64]
K = TypeVar("K")

RECORDS = ("longest", "shortest", "most_wars", "deepest_war", "longest_cycle")
LONGEST, SHORTEST, MOST_WARS, DEEPEST_WAR, LONGEST_CYCLE = range(len(RECORDS))

# Lengths and war counts below this are counted in arrays, and the rare rest one by one.
_BINS = 1 << 13


class Best(NamedTuple):
    """A record, and the index of the game that set it."""

    value: int
    game: int


class Ending(NamedTuple):
    top_cards: int
    status: Status
    winner: int  # 0 for none


@dataclass(frozen=True)
class Tally:
    """The counts about turns and wars cover the games that ended: those won or drawn."""

    endings: Counter[Ending] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    wars: Counter[int] = field(default_factory=Counter)  # games, by their number of wars
    depths: Counter[int] = field(default_factory=Counter)  # turns, by the wars in them
    turns_by_top_cards: Counter[int] = field(default_factory=Counter)
    cycles: Counter[int] = field(default_factory=Counter)  # games, by the cycle's length
    first_cycles: dict[int, int] = field(default_factory=dict)  # the lowest index for each length
    records: dict[str, Best] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return self.endings.total()

    def __add__(self, other: "Tally") -> "Tally":
        first_cycles, records = dict(self.first_cycles), dict(self.records)
        for length, game in other.first_cycles.items():
            first_cycles[length] = min(game, first_cycles.get(length, game))
        for name, theirs in other.records.items():
            sign = 1 if name == "shortest" else -1
            ours = records.get(name, theirs)
            records[name] = (
                theirs if (sign * theirs.value, theirs.game) < (sign * ours.value, ours.game) else ours
            )
        return Tally(
            _plus(self.endings, other.endings),
            _plus(self.lengths, other.lengths),
            _plus(self.wars, other.wars),
            _plus(self.depths, other.depths),
            _plus(self.turns_by_top_cards, other.turns_by_top_cards),
            _plus(self.cycles, other.cycles),
            first_cycles,
            records,
        )

    @classmethod
    def of(cls, games: Games) -> "Tally":
        rows = games.rows
        held = int(rows["top_cards"].max(initial=0)) + 1
        endings = np.zeros((held, len(STATUSES) + MAX_PLAYERS), np.int64)
        turns_by_top_cards = np.zeros(held, np.int64)
        lengths, wars = np.zeros((2, _BINS + 1), np.int64)
        records = np.full((len(RECORDS), 2), -1, np.int64)
        _count(rows, endings, turns_by_top_cards, lengths, wars, records)

        cycling = np.flatnonzero(rows["status"] == CYCLE) if endings[:, CYCLE].any() else np.zeros(0, int)
        cycle_lengths, firsts, cycles = np.unique(
            rows["cycle_length"][cycling], return_index=True, return_counts=True
        )
        return cls(
            Counter({_ending(*where): int(endings[*where]) for where in np.argwhere(endings).tolist()}),
            _with_rare(lengths, rows, "turns"),
            _with_rare(wars, rows, "wars"),
            _sparse(games.depths),
            _sparse(turns_by_top_cards),
            Counter(dict(zip(cycle_lengths.tolist(), cycles.tolist(), strict=True))),
            dict(zip(cycle_lengths.tolist(), (cycling[firsts] + games.start).tolist(), strict=True)),
            {
                name: Best(value, games.start + game)
                for name, (value, game) in zip(RECORDS, records.tolist(), strict=True)
                if game >= 0
            },
        )

    def to_json(self) -> dict[str, Any]:
        """This is a stored format. It has lists of pairs, since JSON has only text for keys."""
        return {
            "endings": sorted([*ending, count] for ending, count in self.endings.items()),
            "records": {name: list(best) for name, best in self.records.items()},
            **{name: sorted(map(list, getattr(self, name).items())) for name in (*_COUNTERS, "first_cycles")},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tally":
        return cls(
            endings=Counter({Ending(*ending): count for *ending, count in data["endings"]}),
            records={name: Best(*best) for name, best in data["records"].items()},
            first_cycles=dict(data["first_cycles"]),
            **{name: Counter(dict(data[name])) for name in _COUNTERS},
        )


_COUNTERS = ("lengths", "wars", "depths", "turns_by_top_cards", "cycles")


def _plus(first: Counter[K], second: Counter[K]) -> Counter[K]:
    total = first.copy()
    total.update(second)
    return total


def _ending(top_cards: int, column: int) -> Ending:
    if column < len(STATUSES):
        return Ending(top_cards, STATUSES[column], 0)
    return Ending(top_cards, "won", column - len(STATUSES) + 1)


def _sparse(counts: Counts) -> Counter[int]:
    keys = np.flatnonzero(counts)
    return Counter(dict(zip(keys.tolist(), counts[keys].tolist(), strict=True)))


def _with_rare(bins: Counts, rows: Rows, column: str) -> Counter[int]:
    counter = _sparse(bins[:_BINS])
    if bins[_BINS]:
        counter.update(rows[column][(rows[column] >= _BINS) & np.isin(rows["status"], (WON, DRAW))].tolist())
    return counter


@compiled
def _count(
    rows: Rows, endings: Counts, turns_by_top_cards: Counts, lengths: Counts, wars: Counts, records: Counts
) -> None:
    for game in range(len(rows)):
        row: Row = rows[game]
        endings[row.top_cards, len(STATUSES) + row.winner - 1 if row.winner else row.status] += 1
        if row.status in (WON, DRAW):
            turns_by_top_cards[row.top_cards] += row.turns
            lengths[min(row.turns, _BINS)] += 1
            wars[min(row.wars, _BINS)] += 1
            _challenge(records, LONGEST, 1, row.turns, game)
            _challenge(records, SHORTEST, -1, row.turns, game)
            _challenge(records, MOST_WARS, 1, row.wars, game)
            _challenge(records, DEEPEST_WAR, 1, row.deepest_war, game)
        elif row.status == CYCLE:
            _challenge(records, LONGEST_CYCLE, 1, row.cycle_length, game)


@inlined
def _challenge(records: Counts, record: int, sign: int, value: int, game: int) -> None:
    if records[record, 1] < 0 or sign * value > sign * records[record, 0]:
        records[record, 0], records[record, 1] = value, game
