"""Several series played index by index, and how each differs from the first.

Games with one index are a pair, and pairs are independent of each other. So the intervals hold whether or
not the two games of a pair share their deal, and are narrower where sharing it makes them alike.
"""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from warroom.batch.batches import GAMES_PER_TALLY, spans
from warroom.batch.estimates import Z95, Moments, share, student_95
from warroom.batch.indexed import Series
from warroom.batch.statistics import Counts
from warroom.batch.tally import Tally
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.engine.rows import CYCLE, Rows, which_ended
from warroom.results.base import Json
from warroom.setup.rules import MAX_TURNS

# So few that the products of their lengths add up within 64 bits. Beyond that, the sums are Python's.
GAMES_PER_SUM = min(GAMES_PER_TALLY, np.iinfo(np.int64).max // MAX_TURNS**2)


class Products(NamedTuple):
    """Sums over the pairs, of a measure of this game times a measure of the first's.

    `turns` is 0 for a game that did not end, and the other measures are 0 or 1.
    """

    turns_turns: int = 0
    turns_ended: int = 0
    ended_turns: int = 0
    ended_ended: int = 0
    cycle_cycle: int = 0
    win_win: int = 0


class Side(NamedTuple):
    """What one series adds up to, alone and beside the first."""

    tally: Tally
    products: Products


def first_chunk(series: Sequence[Series]) -> int:
    """Give a number of indexes that all these series are sure to play quickly."""
    return min(each.first_chunk() for each in series) // len(series)


def play_sides(series: Sequence[Series], start: int, stop: int, *, pause: Pause = never_pause) -> list[Side]:
    whole = [Side(Tally(), Products())] * len(series)
    for span in spans(start, stop, GAMES_PER_SUM):
        part, first = [], None
        for each in series:
            games = each.play(*span, pause=pause)
            measures = measure(games.rows)
            first = first or measures
            part.append(Side(Tally.of(games), multiply(measures, first)))
        whole = add_sides(whole, part)
    return whole


def add_sides(earlier: Sequence[Side], later: Sequence[Side]) -> list[Side]:
    return [
        Side(one.tally + other.tally, Products(*map(operator.add, one.products, other.products)))
        for one, other in zip(earlier, later, strict=True)
    ]


def dump_sides(sides: Sequence[Side]) -> Json:
    """Write the sides as JSON data. This is a stored format."""
    return {"sides": [{"tally": tally.to_json(), "products": sums._asdict()} for tally, sums in sides]}


def load_sides(data: Json) -> list[Side]:
    return [Side(Tally.from_json(side["tally"]), Products(**side["products"])) for side in data["sides"]]


def measure(rows: Rows) -> dict[str, Counts]:
    """Give, for each game, the measures that `Products` multiplies."""
    ended = which_ended(rows)
    flags = {"ended": ended, "cycle": rows["status"] == CYCLE, "win": rows["winner"] == 1}
    return {"turns": rows["turns"] * ended} | {name: flag.astype(np.int64) for name, flag in flags.items()}


def multiply(ours: dict[str, Counts], first: dict[str, Counts]) -> Products:
    factors = (name.split("_") for name in Products._fields)
    return Products(*(int(ours[left] @ first[right]) for left, right in factors))


def differences(
    sides: Sequence[Side], *, exact: bool = False, unplayed: int = 0, max_turns: int = MAX_TURNS
) -> list[Json]:
    """Tell how each side after the first differs from the first. The options are those of `summarise`."""
    return [_difference(side, sides[0], exact, unplayed, max_turns) for side in sides[1:]]


def differences_of(series: Sequence[Series], sides: Sequence[Side], *, games: int) -> list[Json | None]:
    """Give each side's `difference`, None for the first, in a comparison of this many games in all."""
    unplayed, max_turns = games - sides[0].tally.games, max(each.setup.rules.max_turns for each in series)
    return [None, *differences(sides, exact=series[0].exhaustive, unplayed=unplayed, max_turns=max_turns)]


def _difference(side: Side, first: Side, exact: bool, unplayed: int, max_turns: int) -> Json:
    games, both = side.tally.games, side.products

    def of_shares(ours: int, firsts: int, together: int) -> Json:
        if exact:
            return _apart("share", *(share(n, games, exact=True, unplayed=unplayed) for n in (ours, firsts)))
        return _of_shares(ours, firsts, both=together, games=games)

    lengths = Moments.of(side.tally.lengths), Moments.of(first.tally.lengths)
    fewest = min(each.size for each in lengths)
    if not fewest or _is_cut_short(side.tally) or _is_cut_short(first.tally):
        mean_turns = None
    elif exact or fewest == 1:
        means = (each.mean(exact=exact, unplayed=unplayed, within=(1, max_turns)) for each in lengths)
        mean_turns = _apart("mean", *means)
    else:
        mean_turns = _of_means(*lengths, both)
    return {
        "mean_turns": mean_turns,
        "cycle_share": of_shares(side.tally.cycles.total(), first.tally.cycles.total(), both.cycle_cycle),
        "seat_1_wins": of_shares(_seat_1_wins(side.tally), _seat_1_wins(first.tally), both.win_win),
    }


def _apart(figure: str, ours: Json, first: Json) -> Json:
    """Subtract two figures, with the widest interval that their own two intervals allow."""
    (low, high), (first_low, first_high) = ours["ci95"], first["ci95"]
    return {"value": ours[figure] - first[figure], "ci95": [low - first_high, high - first_low]}


def _is_cut_short(tally: Tally) -> bool:
    """Whether over 0.1% of the games were cut off, so that the mean of the others would mislead."""
    return 1000 * (tally.games - tally.lengths.total() - tally.cycles.total()) > tally.games


def _seat_1_wins(tally: Tally) -> int:
    return sum(count for ending, count in tally.endings.items() if ending.winner == 1)


def _of_means(ours: Moments, first: Moments, both: Products) -> Json:
    """Subtract two means by the delta method, since each is a ratio: turns over games that ended.

    A game that ended moves its mean by (turns − mean) / size, and any other game not at all. The variance
    is the sum over the pairs of the squared difference between their two moves.
    """
    our_mean, first_mean = Fraction(ours.total, ours.size), Fraction(first.total, first.size)
    together = (
        both.turns_turns
        - first_mean * both.turns_ended
        - our_mean * both.ended_turns
        + our_mean * first_mean * both.ended_ended
    )
    variance = (
        (ours.squares - our_mean * ours.total) / ours.size**2
        + (first.squares - first_mean * first.total) / first.size**2
        - 2 * together / (ours.size * first.size)
    )
    fewest = min(ours.size, first.size)
    reach = student_95(fewest) * math.sqrt(variance * fewest / (fewest - 1))
    value = float(our_mean) - float(first_mean)
    return {"value": value, "ci95": [value - reach, value + reach]}


def _of_shares(ours: int, first: int, *, both: int, games: int) -> Json:
    """Subtract paired shares, with Bonett and Price's interval. It has a width even if no pair differs."""
    value = ours / games - first / games
    only_ours, only_first = (ours - both + 1) / (games + 2), (first - both + 1) / (games + 2)
    centre = only_ours - only_first
    reach = Z95 * math.sqrt((only_ours + only_first - centre * centre) / (games + 2))
    return {"value": value, "ci95": [max(-1.0, centre - reach), min(1.0, centre + reach)]}
