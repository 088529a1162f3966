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

from warroom.compiling.pausing import Pause, never_pause
from warroom.core.rows import CYCLE, DRAW, WON, Rows
from warroom.rules import MAX_TURNS
from warroom.series.batches import GAMES_PER_TALLY, spans
from warroom.series.indexed import Series
from warroom.stats.estimates import Z95, Moments
from warroom.stats.summary import Json
from warroom.stats.tally import Counts, Tally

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
    """This is a stored format."""
    return {"sides": [{"tally": tally.to_json(), "products": sums._asdict()} for tally, sums in sides]}


def load_sides(data: Json) -> list[Side]:
    return [Side(Tally.from_json(side["tally"]), Products(**side["products"])) for side in data["sides"]]


def measure(rows: Rows) -> dict[str, Counts]:
    ended = (rows["status"] == WON) | (rows["status"] == DRAW)
    flags = {"ended": ended, "cycle": rows["status"] == CYCLE, "win": rows["winner"] == 1}
    return {"turns": rows["turns"] * ended} | {name: flag.astype(np.int64) for name, flag in flags.items()}


def multiply(ours: dict[str, Counts], first: dict[str, Counts]) -> Products:
    factors = (name.split("_") for name in Products._fields)
    return Products(*(int(ours[left] @ first[right]) for left, right in factors))


def differences(sides: Sequence[Side], *, exact: bool = False) -> list[Json]:
    """Of each side after the first. `exact` says that they cover every deal, so intervals have no width."""
    return [_difference(side, sides[0], exact) for side in sides[1:]]


def _difference(side: Side, first: Side, exact: bool) -> Json:
    games, both = side.tally.games, side.products
    cycles = side.tally.cycles.total(), first.tally.cycles.total()
    wins = _seat_1_wins(side.tally), _seat_1_wins(first.tally)
    return {
        "mean_turns": _of_means(Moments.of(side.tally.lengths), Moments.of(first.tally.lengths), both, exact),
        "cycle_share": _of_shares(*cycles, both=both.cycle_cycle, games=games, exact=exact),
        "seat_1_wins": _of_shares(*wins, both=both.win_win, games=games, exact=exact),
    }


def _seat_1_wins(tally: Tally) -> int:
    return sum(count for ending, count in tally.endings.items() if ending.winner == 1)


def _of_means(ours: Moments, first: Moments, both: Products, exact: bool) -> Json | None:
    """Each mean is a ratio, turns over games that ended, so this is the delta method.

    A game that ended moves its mean by (turns − mean) / size, and any other game not at all. The variance
    is the sum over the pairs of the squared difference between their two moves.
    """
    if not ours.size or not first.size:
        return None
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
    reach = 0.0 if exact else Z95 * math.sqrt(variance * fewest / max(1, fewest - 1))
    value = float(our_mean) - float(first_mean)
    return {"value": value, "ci95": [value - reach, value + reach]}


def _of_shares(ours: int, first: int, *, both: int, games: int, exact: bool) -> Json:
    """Bonett and Price's interval for paired shares. It keeps a width when no pair has differed yet."""
    value = ours / games - first / games
    if exact:
        return {"value": value, "ci95": [value, value]}
    only_ours, only_first = (ours - both + 1) / (games + 2), (first - both + 1) / (games + 2)
    centre = only_ours - only_first
    reach = Z95 * math.sqrt((only_ours + only_first - centre * centre) / (games + 2))
    return {"value": value, "ci95": [max(-1.0, centre - reach), min(1.0, centre + reach)]}
