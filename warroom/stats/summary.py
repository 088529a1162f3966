"""A tally, told as a simulation's `result`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import accumulate
from typing import Any

from warroom.core.rows import STATUSES
from warroom.stats.estimates import Moments, share
from warroom.stats.tally import RECORDS, Tally

QUANTILES = ("0.01", "0.05", "0.25", "0.5", "0.75", "0.95", "0.99", "0.999")
MINUTES = (10, 30, 60)

Json = dict[str, Any]


def histogram(tally: Tally) -> list[tuple[int, int]]:
    """(length, count) of the games that ended, shortest first."""
    return sorted(tally.lengths.items())


def summarise(
    tally: Tally, *, players: int, seconds_per_turn: float, final: bool, exact: bool = False
) -> Json:
    """`exact` says that the tally covers every deal, so that intervals have no width."""
    statuses: Counter[str] = Counter()
    winners: Counter[int] = Counter()
    for ending, count in tally.endings.items():
        statuses[ending.status] += count
        winners[ending.winner] += count
    return {
        "final": final,
        "outcomes": {status: share(statuses[status], tally.games, exact=exact) for status in STATUSES[1:]},
        "wins": _wins(winners, players, exact),
        **_durations(tally, seconds_per_turn, exact),
        "by_top_cards": _by_top_cards(tally, players, exact),
        "cycles": [
            {"length": length, "count": count, "index": tally.first_cycles[length]}
            for length, count in sorted(tally.cycles.items())
        ],
        "records": {
            name: (best := tally.records.get(name)) and {"index": best.game, "value": best.value}
            for name in RECORDS
        },
    }


def _wins(winners: Counter[int], players: int, exact: bool) -> list[Json]:
    games = winners.total()
    return [{"seat": seat, **share(winners[seat], games, exact=exact)} for seat in range(1, players + 1)]


def _durations(tally: Tally, seconds_per_turn: float, exact: bool) -> Json:
    if not tally.lengths:
        return dict.fromkeys(("turns", "wars", "battles", "minutes"))
    lengths, counts = zip(*histogram(tally), strict=True)
    at_most = list(accumulate(counts))
    turns, wars = Moments.of(tally.lengths), Moments.of(tally.wars)
    quantiles = {q: lengths[bisect_left(at_most, Fraction(q) * turns.size)] for q in QUANTILES}
    # As typed: in binary, 6,000 turns of 0.1 seconds would take a little over ten minutes.
    pace = Fraction(str(seconds_per_turn))

    def over_within(minutes: int) -> float:
        too_long = bisect_left(lengths, True, key=lambda length: length * pace > 60 * minutes)
        return int(at_most[too_long - 1]) / tally.games if too_long else 0.0

    return {
        "turns": {
            **turns.mean(exact=exact),
            "sd": turns.sd(exact=exact),
            "min": lengths[0],
            "max": lengths[-1],
            "mode": lengths[counts.index(max(counts))],
            "median": quantiles["0.5"],
            "quantiles": quantiles,
        },
        "wars": {
            **wars.mean(exact=exact),
            "by_depth": {str(depth): count for depth, count in sorted(tally.depths.items())},
        },
        "battles": {"mean": (turns.total + wars.total) / turns.size},
        "minutes": {
            "mean": float(pace * turns.total / turns.size / 60),
            "median": float(pace * quantiles["0.5"] / 60),
            "over_within": {str(minutes): over_within(minutes) for minutes in MINUTES},
        },
    }


def _by_top_cards(tally: Tally, players: int, exact: bool) -> list[Json]:
    winners: defaultdict[int, Counter[int]] = defaultdict(Counter)
    ended: Counter[int] = Counter()
    for ending, count in tally.endings.items():
        winners[ending.top_cards][ending.winner] += count
        if ending.status in ("won", "draw"):
            ended[ending.top_cards] += count
    return [
        {
            "held": held,
            "games": winners[held].total(),
            "wins": _wins(winners[held], players, exact),
            "mean_turns": tally.turns_by_top_cards[held] / ended[held] if ended[held] else None,
        }
        for held in sorted(winners)
    ]
