"""Finding games: which rows of a sequence to keep, in what order, and with which columns."""

import operator
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from warroom.batch.batches import GAMES_PER_TALLY, spans
from warroom.batch.details import (
    DETAILS,
    Details,
    GameFollower,
    deals_at,
    find_cycle_starts,
    lacks_cycle_start,
)
from warroom.batch.sequence import GameSequence
from warroom.batch.statistics import Counts
from warroom.deals.every_deal import hands_of_deal
from warroom.engine.dealing import Dealer
from warroom.engine.jit.compiling import dtype_of
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.rows import COLUMNS, Column, Row, Rows
from warroom.errors import SetupError, refusal, shown
from warroom.setup.cards import written
from warroom.setup.notation import read_hands
from warroom.setup.options import number_from_text
from warroom.setup.requests import MAX_SEED
from warroom.setup.validation import check, one_of, whole_number

Flags = NDArray[np.bool_]

MAX_SORTED = 10_000
MAX_CONDITIONS = 32
ALL_COLUMNS = {"index": Column(), **COLUMNS, **dict.fromkeys(DETAILS, Column()), "deal": Column()}
# Their cells are deals on one line, which may be long.
DEAL_COLUMNS = frozenset({"cycle", "deal"})
DEFAULT_COLUMNS = tuple(ALL_COLUMNS)[: tuple(ALL_COLUMNS).index("won_by")]

_COMPARABLE = [name for name in ALL_COLUMNS if name != "deal"]
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"(\w+)\s*(!=|<=|>=|=|<|>)\s*+([^!<=>]+)")
_GOOD = "A good one is deepest_war>=3,winner=2: a column, one of = != < <= > >=, and a value."


class Found(NamedTuple):
    """Some games of a sequence."""

    indexes: Counts
    rows: Rows
    details: Details  # empty until the games have been followed turn by turn

    def pick(self, which: Any) -> "Found":
        details = {name: cells[which] for name, cells in self.details.items()}
        return Found(self.indexes[which], self.rows[which], details)

    @classmethod
    def join(cls, parts: Sequence["Found"]) -> "Found":
        parts = [part for part in parts if len(part.indexes)] or parts[-1:]
        if len(parts) == 1:
            return parts[0]
        indexes, rows, details = zip(*parts, strict=True)
        joined = {name: np.concatenate([each[name] for each in details]) for name in details[0]}
        return cls(np.concatenate(indexes), np.concatenate(rows), joined)

    def cells(self, name: str) -> NDArray[Any]:
        return self.indexes if name == "index" else self.details[name] if name in DETAILS else self.rows[name]

    def comparable(self, name: str) -> NDArray[Any]:
        """Give a column in a form that compares as its cells do. Words go by the alphabet."""
        words = ALL_COLUMNS[name].words
        return np.argsort(np.argsort(words))[self.rows[name]] if words else self.cells(name)

    def nulls(self, name: str) -> Flags | None:
        """Find which of a column's cells do not apply, or None if all always do."""
        if name in DETAILS:
            return np.asarray(self.details[name] == DETAILS[name])
        status = ALL_COLUMNS[name].only_if
        return None if status is None else self.rows["status"] != status

    def having(self, names: Collection[str], sequence: GameSequence, pause: Pause) -> "Found":
        """Give these games with these columns. Those that lack one are played again."""
        is_detailed = not self.details and any(name in DETAILS for name in names)
        if is_detailed or any(ALL_COLUMNS[name].after_cycle_start for name in names):
            find_cycle_starts(sequence, self.indexes, self.rows, pause)
        if is_detailed:
            return self._replace(details=GameFollower(sequence).follow(self.indexes, self.rows, pause))
        return self


class Condition(NamedTuple):
    column: str
    relation: str
    value: float | str

    def holds(self, found: Found) -> Flags:
        """Find which games meet the condition. An empty cell meets only `!=`."""
        holds: Flags = _RELATIONS[self.relation](found.comparable(self.column), self.value)
        if (nulls := found.nulls(self.column)) is not None:
            holds[nulls] = self.relation == "!="
        return holds

    def may_hold(self, found: Found) -> Flags:
        """Find which games are not ruled out by the rows of a tally."""
        if self.column in DETAILS:
            return np.ones(len(found.rows), np.bool_)
        if ALL_COLUMNS[self.column].after_cycle_start:
            return self.holds(found) | lacks_cycle_start(found.rows)
        return self.holds(found)


@dataclass(frozen=True)
class Search:
    where: tuple[Condition, ...] = ()
    sort: tuple[tuple[str, int], ...] = ()  # each column with its sign, which is -1 for the largest first
    columns: tuple[str, ...] = DEFAULT_COLUMNS
    limit: int | None = None

    @classmethod
    def of(
        cls,
        where: str | Sequence[str] | None = None,
        sort: str | Sequence[str] | None = None,
        columns: str | Sequence[str] | None = None,
        limit: int | None = None,
    ) -> Self:
        """Read and check a search, as the API's query spells it."""
        if limit is not None:
            limit = whole_number(limit, 1, MAX_SEED if sort is None else MAX_SORTED, ("limit",))
        keys = [(key.removeprefix("-"), -1 if key.startswith("-") else 1) for key in _parts("sort", sort)]
        _check_columns("sort", [name for name, _ in keys], _COMPARABLE)
        _check_columns("columns", chosen := _parts("columns", columns), ALL_COLUMNS)
        conditions = tuple(map(_read_condition, _parts("where", where)))
        return cls(
            conditions, tuple(keys), tuple(chosen) or DEFAULT_COLUMNS, limit or (MAX_SORTED if keys else None)
        )

    def narrow(self, indexes: range) -> range:
        """Leave out the games that need not be played, because those before them fill the `limit`."""
        return indexes if self.where or self.sort else indexes[: self.limit]

    def find(self, sequence: GameSequence, start: int, stop: int, *, pause: Pause = never_pause) -> Found:
        """Give the first `limit` of these games that meet the conditions, in order.

        Unless they are sorted, and so may yet be outdone, they have all their `columns`.
        """
        kept: list[Found] = []
        for span in spans(start, stop, GAMES_PER_TALLY):
            found = Found(np.arange(*span), sequence.play(*span, pause=pause).rows, {})
            # Conditions on what is known already may spare the general engine most of the games.
            for condition in self.where:
                found = found.pick(np.flatnonzero(condition.may_hold(found)))
            asked = [*(condition.column for condition in self.where), *(name for name, _ in self.sort)]
            found = found.having(asked, sequence, pause)
            for condition in self.where:
                if not (holds := condition.holds(found)).all():
                    found = found.pick(np.flatnonzero(holds))
            kept = [self.first_of(*kept, found)] if self.limit else [*kept, found]
        found = self.first_of(*kept)
        return found if self.sort else self.complete(sequence, found, pause=pause)

    def first_of(self, *parts: Found) -> Found:
        """Join parts, lower indexes first, and keep the first `limit` games in this search's order."""
        found = Found.join(parts)
        if self.sort and self.limit:
            first = _sort_key(found, *self.sort[0])
            if len(first) > self.limit:  # cheaper than sorting them all
                found = found.pick(
                    np.flatnonzero(first <= np.partition(first, self.limit - 1)[self.limit - 1])
                )
            keys = [_sort_key(found, *key) for key in reversed(self.sort)]
            return found.pick(np.lexsort(keys)[: self.limit])
        return found.pick(slice(self.limit))

    def complete(self, sequence: GameSequence, found: Found, *, pause: Pause = never_pause) -> Found:
        """Fill in the `columns` that only the general engine gives."""
        return found.having(self.columns, sequence, pause)


class Findings:
    """Takes what a search finds in one chunk after another, and says what can be handed out."""

    def __init__(self, search: Search) -> None:
        self._search, self._wanted = search, search.limit
        self.best = Found(np.zeros(0, np.int64), np.zeros(0, dtype_of(Row)), {})
        """The games that lead a sorted search, to hand out at its end. They are not yet `complete`."""

    def add(self, part: Found) -> Found:
        """Take the next chunk's games, and return those that can be handed out now."""
        if self._search.sort:
            self.best = self._search.first_of(self.best, part)
            return part.pick(slice(0))
        part = part.pick(slice(self._wanted))
        if self._wanted is not None:
            self._wanted -= len(part.indexes)
        return part

    @property
    def are_enough(self) -> bool:
        return self._wanted == 0


def _sort_key(found: Found, name: str, sign: int) -> Counts:
    cells = found.comparable(name)
    key = sign * (np.unique(cells, return_inverse=True)[1] if name == "cycle" else cells)
    if (nulls := found.nulls(name)) is not None:
        key[nulls] = np.iinfo(np.int64).max  # empty cells come last
    return key


def written_deals(sequence: GameSequence, indexes: Counts, *, pause: Pause = never_pause) -> Iterator[str]:
    """Write the hands of each of these games as a deal file of one line."""
    if sequence.listed:
        for index in indexes.tolist():
            pause()
            yield " / ".join(written(hand) or "[]" for hand in sequence.listed.hands(index))
        return
    setup = sequence.setup
    cards = list(setup.order.ranks)
    numbers, names = {card: n for n, card in enumerate(cards)}, np.array(list(map(str, cards)), object)
    seats = list(pairwise(accumulate((share.size for share in setup.shares), initial=0)))
    dealer = sequence.deals(pause) if sequence.exhaustive else Dealer(setup, numbers.__getitem__).deal
    for _, deals in deals_at(dealer, indexes, 1 + GAMES_PER_TALLY // setup.dealt):
        pause()
        for deal in (deals if sequence.exhaustive else names[deals]).tolist():
            hands = hands_of_deal(setup, deal) if sequence.exhaustive else [deal[a:b] for a, b in seats]
            yield " / ".join(written(hand) or "[]" for hand in hands)


def _parts(name: str, given: str | Sequence[str] | None) -> list[str]:
    if given is None:
        return []
    parts = given.split(",", MAX_CONDITIONS) if isinstance(given, str) else check(given, list[str], (name,))
    if not 1 <= len(parts) <= MAX_CONDITIONS:
        raise refusal((name,), f"should have 1 to {MAX_CONDITIONS} parts, with commas between them.")
    return [str(part).strip() for part in parts]


def _check_columns(name: str, columns: list[str], known: Collection[str]) -> None:
    for place, column in enumerate(columns):
        if one_of(column, known, (name,)) in columns[:place]:
            raise refusal((name,), f"names {column} twice.")


def _read_condition(text: str) -> Condition:
    try:
        if not (match := _CONDITION.fullmatch(text)):
            raise SetupError("It is not a comparison.")
        name, relation, value = match.groups()
        if words := ALL_COLUMNS[one_of(name, _COMPARABLE, ("The column",))].words:
            return Condition(name, relation, sorted(words).index(one_of(value, words, (name,))))
        if name == "cycle":
            hands = read_hands(value.split("/"))
            return Condition(name, relation, " / ".join(written(hand) or "[]" for hand in hands))
        if isinstance(number := number_from_text(value), str) or not abs(number) < 2**63:
            raise SetupError(f"{name} is a number.")
        return Condition(name, relation, number)
    except SetupError as error:
        raise refusal(
            ("where",), f"has a bad condition, {shown(text)}. {error} {_GOOD}", "bad_condition"
        ) from None
