"""The kinds of statistic that a tally is made of. Each can count games, add two counts, and store one."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from warroom.engine.jit.compiling import compiled
from warroom.engine.jit.interpreting import at_once
from warroom.engine.rows import COLUMNS, STATUSES, WON, Games, has_ended
from warroom.results.games import Status
from warroom.setup.options import MAX_PLAYERS

T = TypeVar("T")
Counts = NDArray[np.int64]

MAX_BANDS = 100
# Values below this are counted in an array, and the rare rest one by one.
_BINS = 1 << 13
_COLUMN_COUNT = len(COLUMNS)


class Columns:
    """Some games, with each column in an array of its own: far quicker to go through than the rows."""

    def __init__(self, games: Games) -> None:
        self.start, self.depths, size = games.start, games.depths, len(games.rows)
        # The odd length spreads the columns over the cache.
        columns = np.empty((len(COLUMNS), size + 24), np.int64)
        rows = np.ascontiguousarray(games.rows).view(np.int64).reshape(size, len(COLUMNS))
        at_once(_transpose, size)(rows, columns)
        self._columns: dict[str, Counts] = dict(zip(COLUMNS, columns[:, :size], strict=True))
        self._statuses = int(np.bitwise_or.reduce(1 << self["status"]))

    def __getitem__(self, name: str) -> Counts:
        return self._columns[name]

    def mask(self, statuses: Collection[Status]) -> int:
        """Give a bit for each of these statuses that any of the games has."""
        return self._statuses & sum(1 << STATUSES.index(status) for status in statuses)


@compiled
def _transpose(rows: Counts, columns: Counts) -> None:
    for game in range(len(rows)):
        for column in range(_COLUMN_COUNT):
            columns[column, game] = rows[game, column]


class Statistic(Protocol[T]):
    def empty(self) -> T: ...

    def count(self, games: Columns) -> T: ...

    def add(self, one: T, other: T) -> T:
        """Add two counts. The order must not matter."""

    def dump(self, counted: T) -> Any:
        """Write a count as JSON data. This is a stored format."""

    def load(self, stored: Any) -> T: ...


def _sparse(counts: Counts) -> Counter[int]:
    keys = np.flatnonzero(counts)
    return Counter(dict(zip(keys.tolist(), counts[keys].tolist(), strict=True)))


class _Counter:
    """A `Counter`, stored as a list of pairs, since JSON has only text for keys."""

    def empty(self) -> Counter[Any]:
        return Counter()

    def add(self, one: Counter[Any], other: Counter[Any]) -> Counter[Any]:
        total = one.copy()
        total.update(other)
        return total

    def dump(self, counted: Counter[Any]) -> Any:
        return sorted(map(list, counted.items()))

    def load(self, stored: Any) -> Counter[Any]:
        return Counter(dict(stored))


@dataclass(frozen=True)
class CountBy(_Counter):
    """For each value of a column: how many games have it or, with `adding`, their sum of another column."""

    column: str
    among: Collection[Status]
    adding: str | None = None

    def count(self, games: Columns) -> Counter[Any]:
        if not (among := games.mask(self.among)):
            return Counter()
        status, keys, amounts = games["status"], games[self.column], games[self.adding or self.column]
        bins = np.zeros(_BINS + 1, np.int64)
        at_once(_count_by, len(keys))(status, among, keys, amounts, self.adding is not None, bins)
        counted = _sparse(bins[:_BINS])
        if bins[_BINS]:
            rare = (keys >= _BINS) & (among >> status & 1 == 1)
            for key, amount in zip(keys[rare].tolist(), amounts[rare].tolist(), strict=True):
                counted[key] += amount if self.adding else 1
        words = COLUMNS[self.column].words
        return Counter({words[value]: count for value, count in counted.items()}) if words else counted


@compiled
def _count_by(status: Counts, among: int, keys: Counts, amounts: Counts, adds: bool, bins: Counts) -> None:
    for game in range(len(keys)):
        bins[np.uint64(min(keys[game], _BINS))] += (among >> status[game] & 1) * (
            amounts[game] if adds else 1
        )


class WarDepths(_Counter):
    """The turns of the games that ended, by the number of wars in them."""

    def count(self, games: Columns) -> Counter[int]:
        return _sparse(games.depths)


class Ending(NamedTuple):
    top_cards: int
    status: Status
    winner: int  # 0 for none


class Endings(_Counter):
    """The games by seat 1's top cards at the deal, their status and their winner."""

    def count(self, games: Columns) -> Counter[Ending]:
        held = int(games["top_cards"].max(initial=0)) + 1
        counts = np.zeros((held, len(STATUSES) + MAX_PLAYERS), np.int64)
        status = games["status"]
        at_once(_count_endings, len(status))(games["top_cards"], status, games["winner"], counts)
        endings: Counter[Ending] = Counter()
        for top_cards, place in np.argwhere(counts).tolist():
            winner = max(place - len(STATUSES) + 1, 0)
            endings[Ending(top_cards, STATUSES[WON if winner else place], winner)] = int(
                counts[top_cards, place]
            )
        return endings

    def dump(self, counted: Counter[Ending]) -> Any:
        return sorted([*ending, count] for ending, count in counted.items())

    def load(self, stored: Any) -> Counter[Ending]:
        return Counter({Ending(*ending): count for *ending, count in stored})


@compiled
def _count_endings(top_cards: Counts, status: Counts, winners: Counts, counts: Counts) -> None:
    for game in range(len(status)):
        place = len(STATUSES) + winners[game] - 1 if winners[game] else status[game]
        counts[np.uint64(top_cards[game]), np.uint64(place)] += 1


@dataclass(frozen=True)
class FirstWith:
    """For each value of a column other than 0, the lowest index of a game that has it."""

    column: str

    def empty(self) -> dict[int, int]:
        return {}

    def count(self, games: Columns) -> dict[int, int]:
        having = np.flatnonzero(games[self.column] != 0)
        values, firsts = np.unique(games[self.column][having], return_index=True)
        return dict(zip(values.tolist(), (having[firsts] + games.start).tolist(), strict=True))

    def add(self, one: dict[int, int], other: dict[int, int]) -> dict[int, int]:
        return one | {value: min(game, one.get(value, game)) for value, game in other.items()}

    def dump(self, counted: dict[int, int]) -> Any:
        return sorted(map(list, counted.items()))

    def load(self, stored: Any) -> dict[int, int]:
        return dict(stored)


class Best(NamedTuple):
    """A record, and the index of the game that set it."""

    value: int
    game: int


class Contest(NamedTuple):
    """What a record is for: the most of a column or, with a `sign` of -1, the least."""

    label: str
    unit: str
    column: str
    among: Collection[Status]
    sign: int = 1


@dataclass(frozen=True)
class BestOf:
    """The record in each contest. The lowest index wins a tie."""

    contests: dict[str, Contest]

    def empty(self) -> dict[str, Best]:
        return {}

    def count(self, games: Columns) -> dict[str, Best]:
        records = {}
        for name, contest in self.contests.items():
            if among := games.mask(contest.among):
                values = games[contest.column]
                game = at_once(_find_best, len(values))(games["status"], among, values, contest.sign)
                records[name] = Best(int(values[game]), games.start + game)
        return records

    def add(self, one: dict[str, Best], other: dict[str, Best]) -> dict[str, Best]:
        records = one | other
        for name in one.keys() & other.keys():
            sign = self.contests[name].sign
            records[name] = min(one[name], other[name], key=lambda best: (-sign * best.value, best.game))
        return records

    def dump(self, counted: dict[str, Best]) -> Any:
        return {name: list(best) for name, best in counted.items()}

    def load(self, stored: Any) -> dict[str, Best]:
        return {name: Best(*best) for name, best in stored.items()}


@compiled
def _find_best(status: Counts, among: int, values: Counts, sign: int) -> int:
    best, found = -(1 << 62), -1
    for game in range(len(values)):
        if sign * values[game] > best and among >> status[game] & 1:
            best, found = sign * values[game], game
    return found


class Bands(NamedTuple):
    """Band n has the strengths whose bits above `shift` are n."""

    shift: int
    counts: dict[int, list[int]]  # games, seat 1's wins, games that ended, and their turns


class ByStrength:
    """The games by seat 1's strength, in the narrowest bands of which at most 100 span them all.

    A band's width is a power of two, so narrower bands add up to wider ones exactly.
    """

    def empty(self) -> Bands:
        return Bands(0, {})

    def count(self, games: Columns) -> Bands:
        if not len(strengths := games["strength"]):
            return self.empty()
        least = int(strengths.min())
        shift = _shift_to_span(least, int(strengths.max()))
        counts = np.zeros((MAX_BANDS, 4), np.int64)
        at_once(_count_bands, len(strengths))(
            strengths, shift, least >> shift, games["status"], games["winner"], games["turns"], counts
        )
        return Bands(shift, {band: row for band, row in enumerate(counts.tolist(), least >> shift) if row[0]})

    def add(self, one: Bands, other: Bands) -> Bands:
        # Each band is placed by the least strength that it could have.
        rows = [(band << bands.shift, row) for bands in (one, other) for band, row in bands.counts.items()]
        starts = [start for start, _ in rows] or [0]
        shift = max(one.shift, other.shift, _shift_to_span(min(starts), max(starts)))
        counts: dict[int, list[int]] = {}
        for start, row in rows:
            so_far = counts.get(start >> shift, [0] * len(row))
            counts[start >> shift] = [sum(pair) for pair in zip(so_far, row, strict=True)]
        return Bands(shift, counts)

    def dump(self, counted: Bands) -> Any:
        return {"shift": counted.shift, "bands": sorted([band, *row] for band, row in counted.counts.items())}

    def load(self, stored: Any) -> Bands:
        return Bands(stored["shift"], {band: row for band, *row in stored["bands"]})


def _shift_to_span(least: int, most: int) -> int:
    return next(shift for shift in range(64) if (most >> shift) - (least >> shift) < MAX_BANDS)


@compiled
def _count_bands(
    strengths: Counts,
    shift: int,
    first_band: int,
    status: Counts,
    winners: Counts,
    turns: Counts,
    counts: Counts,
) -> None:
    for game in range(len(strengths)):
        band, ended = counts[np.uint8((strengths[game] >> shift) - first_band)], has_ended(status[game])
        band[0] += 1
        band[1] += winners[game] == 1
        band[2] += ended
        band[3] += ended * turns[game]
