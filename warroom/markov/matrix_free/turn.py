"""One turn of the game, as it acts on a function of the state. No matrix of the whole chain is stored.

G is the sum, over the turns that seat 1 wins, of their chance times the function after them. For each pattern
of face-up cards it takes three steps: seat 2 gives the cards that it burnt, the rows' ranks are drawn, and
the columns' ranks are drawn. All of it is planned once, as matrix products between views of arrays.
"""

from collections import defaultdict
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from warroom.engine.jit.pausing import Pause
from warroom.markov.matrix_free.bases import States
from warroom.markov.matrix_free.space import Space, Values
from warroom.markov.matrix_free.threads import MOST_THREADS, Threads
from warroom.markov.matrix_free.wars import Courses, Shown

_STRIP_SIZE = 100_000  # about what a core's cache holds


class _Product(NamedTuple):
    """`total += left @ right`"""

    left: Values
    right: Values
    total: Values


class _Scaling(NamedTuple):
    """`scaled = function[place] * chances`"""

    place: tuple[slice, slice]
    chances: Values
    scaled: Values


class _Pass(NamedTuple):
    """The draws of all patterns that have the same part among the columns' ranks."""

    over_rows: list[_Product]
    over_columns: list[_Product]


class _Source(NamedTuple):
    """What a pattern's draws act on: the function after the burnt cards, times the pattern's chance."""

    fewest: int  # cards that seat 1 holds, for the pattern to be possible
    most: int
    blocks: dict[int, tuple[int, Values]]  # by the rows' level: the first column that matters, and the values


class TurnOperator:
    """The mean of a function after one more turn, where a game that has ended counts as 0."""

    def __init__(
        self, space: Space[States], courses: Courses, threads: Threads, precision: type[np.floating[Any]]
    ) -> None:
        self.space, self.precision, self._threads = space, precision, threads
        self.giving = space.giving().astype(precision)
        self._half_drawn = np.zeros(space.shape, precision)
        self._won = np.zeros(space.shape, precision)
        self._scalings: defaultdict[int, list[_Scaling]] = defaultdict(list)  # by the cards burnt
        by_pattern: defaultdict[Shown, dict[int, Values]] = defaultdict(dict)
        for (shown, outcome, burnt), chances in courses.items():
            if outcome == "goes_on":
                by_pattern[shown][burnt] = chances
        self._sources = {shown: self._plan_source(shown, chances) for shown, chances in by_pattern.items()}
        strips = self._plan_draws().items()
        self._strips = [(space.rows.span(levels[0], levels[-1]), passes) for levels, passes in strips]

    @property
    def multiplications(self) -> int:
        """How many one turn takes in its matrix products."""
        products = (p for _, passes in self._strips for each in passes for p in chain(*each))
        return sum(left.shape[1] * total.size for left, _, total in products)

    def __call__(self, values: Values, sign: int = 1) -> Values:
        """Swapping the seats must multiply the function by `sign`. Seat 2's turns then mirror seat 1's."""
        for burnt in range(max(self._scalings, default=0) + 1):
            self._threads.pause()
            if burnt:
                values = (self.giving @ values.ravel()).reshape(values.shape)
            for place, chances, scaled in self._scalings.get(burnt, ()):
                np.multiply(values[place], chances, out=scaled)
        self._threads.run([partial(self._draw, *strip) for strip in self._strips])
        return self.space.with_mirror(self._won, sign)

    def _draw(self, rows: slice, passes: list[_Pass], pause: Pause) -> None:
        self._won[rows] = 0
        for each in passes:
            pause()
            self._half_drawn[rows] = 0
            for left, right, total in chain(*each):
                total += left @ right

    def transposed(self, weights: Values) -> Values:
        """Moves weights on the states a turn on: the same steps, each transposed, in the opposite order.

        Swapping the seats must leave the weights as they are. Strips write to the same sources here, so one
        thread does them all.
        """
        self._won[:] = weights
        for source in self._sources.values():
            for _, block in source.blocks.values():
                block.fill(0)
        for rows, passes in self._strips:
            for over_rows, over_columns in passes:
                self._threads.pause()
                self._half_drawn[rows] = 0
                for half_drawn, matrix, won in over_columns:
                    half_drawn += won @ matrix.T
                for matrix, block, half_drawn in over_rows:
                    block += matrix.T @ half_drawn
        moved = np.zeros_like(self._won)
        for burnt in range(max(self._scalings, default=0), -1, -1):
            for place, chances, scaled in self._scalings.get(burnt, ()):
                moved[place] += scaled * chances
            if burnt:
                moved = (self.giving.T @ moved.ravel()).reshape(moved.shape)
        return self.space.with_mirror(moved)

    def _plan_source(self, shown: Shown, by_burnt: dict[int, Values]) -> _Source:
        rows, columns, given = self.space.rows, self.space.columns, shown.cards(1)
        reaches = {burnt: np.flatnonzero(chances).tolist() for burnt, chances in by_burnt.items()}
        source = _Source(min(map(min, reaches.values())), max(map(max, reaches.values())), {})
        for level in range(rows.cards + 1):
            shift = given - level  # from the cards held before the turn to the columns' level after it
            whole = columns.span(source.fewest + shift, source.most + shift)
            block = np.zeros((rows.basis.sizes[level], whole.stop - whole.start), self.precision)
            source.blocks[level] = whole.start, block
            for burnt, reach in reaches.items():
                part = columns.span(reach[0] + shift, reach[-1] + shift)
                if part.stop > part.start:
                    chances = by_burnt[burnt][columns.levels[part] - shift].astype(self.precision)
                    scaled = block[:, part.start - whole.start : part.stop - whole.start]
                    self._scalings[burnt].append(_Scaling((rows.at(level), part), chances, scaled))
        return source

    def _plan_draws(self) -> dict[range, list[_Pass]]:
        """For each strip of rows, a pass for each part of a pattern that can lie in the columns' ranks."""
        rows, columns = self.space.rows, self.space.columns
        sharing: defaultdict[Shown, list[tuple[Shown, _Source]]] = defaultdict(list)
        for shown, source in self._sources.items():
            for in_rows, in_columns in self.space.splits(shown):
                if rows.draws(in_rows) and columns.draws(in_columns):
                    sharing[in_columns].append((in_rows, source))
        row_draws = {
            part: {level: self._cast(matrix) for level, matrix in rows.draws(part).items()}
            for part in {part for shares in sharing.values() for part, _ in shares}
        }
        strips: dict[range, list[_Pass]] = {levels: [] for levels in self._cut_strips()}
        for part, shares in sharing.items():
            self._threads.pause()
            column_draws = {level: self._cast(matrix.T) for level, matrix in columns.draws(part).items()}
            fewest, most = min(s.fewest for _, s in shares), max(s.most for _, s in shares)
            for levels, passes in strips.items():
                over_rows = [
                    self._over_rows(level, matrix, source.blocks[level + in_rows.cards(1)])
                    for in_rows, source in shares
                    for level, matrix in row_draws[in_rows].items()
                    if level in levels
                ]
                over_columns = []
                for level, matrix in column_draws.items():
                    strip = rows.span(max(levels[0], fewest - level), min(levels[-1], most - level))
                    drawn = self._half_drawn[strip, columns.at(level + part.cards(1))]
                    over_columns.append(_Product(drawn, matrix, self._won[strip, columns.at(level)]))
                each = _Pass(
                    *([p for p in products if p.total.size] for products in (over_rows, over_columns))
                )
                if all(each):
                    passes.append(each)
        return strips

    def _over_rows(self, level: int, matrix: Values, source: tuple[int, Values]) -> _Product:
        first, block = source
        total = self._half_drawn[self.space.rows.at(level), first : first + block.shape[1]]
        return _Product(matrix, block, total)

    def _cut_strips(self) -> list[range]:
        """Runs of the rows' levels. They depend on the size alone, so threads do not change the answer."""
        rows, count = self.space.rows, min(MOST_THREADS, 1 + self._won.size // _STRIP_SIZE)
        firsts = rows.levels[np.arange(count) * rows.size // count].tolist()
        return [range(*ends) for ends in pairwise(sorted({*firsts, rows.cards + 1}))]

    def _cast(self, matrix: Values) -> Values:
        return np.ascontiguousarray(matrix, self.precision)
