"""The variants of a comparison, played index by index, and how each differs from the first.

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
from warroom.batch.estimates import Z95, Moments, student_95
from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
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


class PairedTally(NamedTuple):
    """One variant's tally, with the sums that pair its games with those of the first variant."""

    tally: Tally = Tally()
    products: Products = Products()


def play_paired(
    sequences: Sequence[GameSequence], start: int, stop: int, *, pause: Pause = never_pause
) -> list[PairedTally]:
    whole = [PairedTally()] * len(sequences)
    for span in spans(start, stop, GAMES_PER_SUM):
        part, first = [], None
        for each in sequences:
            games = each.play(*span, pause=pause)
            measures = measure(games.rows)
            first = first or measures
            part.append(PairedTally(Tally.of(games), multiply(measures, first)))
        whole = add_paired(whole, part)
    return whole


def add_paired(earlier: Sequence[PairedTally], later: Sequence[PairedTally]) -> list[PairedTally]:
    return [
        PairedTally(one.tally + other.tally, Products(*map(operator.add, one.products, other.products)))
        for one, other in zip(earlier, later, strict=True)
    ]


def measure(rows: Rows) -> dict[str, Counts]:
    """Give, for each game, the measures that `Products` multiplies."""
    ended = which_ended(rows)
    flags = {"ended": ended, "cycle": rows["status"] == CYCLE, "win": rows["winner"] == 1}
    return {"turns": rows["turns"] * ended} | {name: flag.astype(np.int64) for name, flag in flags.items()}


def multiply(ours: dict[str, Counts], first: dict[str, Counts]) -> Products:
    factors = (name.split("_") for name in Products._fields)
    return Products(*(int(ours[left] @ first[right]) for left, right in factors))


def differences(runs: Sequence[PlayedGames], paired: Sequence[PairedTally]) -> list[Json | None]:
    """Give each variant's `difference` from the first, and None for the first."""
    later = zip(runs[1:], paired[1:], strict=True)
    return [None, *(_difference(run, runs[0], each.products) for run, each in later)]


def _difference(ours: PlayedGames, first: PlayedGames, both: Products) -> Json:
    def of_shares(our_share: Json, first_share: Json, together: int) -> Json:
        if ours.exhaustive:
            return _apart("share", our_share, first_share)
        return _of_shares(our_share["count"], first_share["count"], both=together, games=ours.tally.games)

    fewest = min(ours.ended, first.ended)
    # With over 0.1% of the games cut off, the mean of the others would mislead.
    if not fewest or any(1000 * run.count("turn_limit") > run.tally.games for run in (ours, first)):
        mean_turns = None
    elif ours.exhaustive or fewest == 1:
        mean_turns = _apart("mean", ours.turns(), first.turns())
    else:
        mean_turns = _of_means(Moments.of(ours.tally.lengths), Moments.of(first.tally.lengths), both)
    our_cycles, first_cycles = (run.share(run.count("cycle")) for run in (ours, first))
    return {
        "mean_turns": mean_turns,
        "cycle_share": of_shares(our_cycles, first_cycles, both.cycle_cycle),
        "seat_1_wins": of_shares(ours.wins(1), first.wins(1), both.win_win),
    }


def _apart(figure: str, ours: Json, first: Json) -> Json:
    """Subtract two figures, with the widest interval that their own two intervals allow."""
    (low, high), (first_low, first_high) = ours["ci95"], first["ci95"]
    return {"value": ours[figure] - first[figure], "ci95": [low - first_high, high - first_low]}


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
