"""Turns a tally into a simulation's `result`, as JSON data."""

from bisect import bisect_left
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import accumulate

from warroom.batch.estimates import Moments
from warroom.batch.played import PlayedGames
from warroom.batch.tally import RECORDS, Tally
from warroom.engine.rows import STATUSES, WAYS_TO_WIN
from warroom.results.base import Json
from warroom.results.games import ENDED

QUANTILES = ("0.01", "0.05", "0.25", "0.5", "0.75", "0.95", "0.99", "0.999")
MINUTES = (10, 30, 60)


def histogram(tally: Tally) -> list[tuple[int, int]]:
    """List (length, count) for the games that ended, shortest first."""
    return sorted(tally.lengths.items())


def quantiles_of(counts: Counter[int]) -> dict[str, int]:
    """For each q, give the least value that at least q of those counted do not exceed."""
    values = sorted(counts)
    at_most = list(accumulate(counts[value] for value in values))
    return {q: values[bisect_left(at_most, Fraction(q) * at_most[-1])] for q in QUANTILES}


def summarise(played: PlayedGames, seconds_per_turn: float = 3) -> Json:
    """Give the result so far. At least one game must have been played."""
    tally = played.tally
    statuses: Counter[str] = Counter()
    winners: Counter[int] = Counter()
    for ending, count in tally.endings.items():
        statuses[ending.status] += count
        winners[ending.winner] += count
    # A tally that was stored without `won_by` has only games that the last player won.
    won_by = tally.won_by + Counter(last_player=statuses["won"] - tally.won_by.total())
    return {
        "final": not played.unplayed,
        "outcomes": {status: played.share(statuses[status]) for status in STATUSES[1:]},
        "wins": _wins(played, winners),
        "won_by": {way: played.share(won_by[way]) for way in WAYS_TO_WIN},
        **_durations(played, seconds_per_turn),
        "by_top_cards": _by_top_cards(played),
        "by_strength": _by_strength(tally),
        "cycles": [
            {"length": length, "count": count, "index": tally.first_cycles[length]}
            for length, count in sorted(tally.cycles.items())
        ],
        "records": {
            name: (best := tally.records.get(name)) and {"index": best.game, "value": best.value}
            for name in RECORDS
        },
    }


def _wins(played: PlayedGames, winners: Counter[int]) -> list[Json]:
    seats, games = range(1, played.setup.players + 1), winners.total()
    return [{"seat": seat, **played.share(winners[seat], games)} for seat in seats]


def _durations(played: PlayedGames, seconds_per_turn: float) -> Json:
    tally, setup = played.tally, played.setup
    if not tally.lengths:
        return dict.fromkeys(("turns", "wars", "battles", "minutes"))
    lengths, counts = zip(*histogram(tally), strict=True)
    at_most = list(accumulate(counts))
    turns, wars = Moments.of(tally.lengths), Moments.of(tally.wars)
    quantiles = quantiles_of(tally.lengths)
    # As typed: in binary, 6,000 turns of 0.1 seconds would take a little over ten minutes.
    pace = Fraction(str(seconds_per_turn))

    def over_within(minutes: int) -> float:
        too_long = bisect_left(lengths, True, key=lambda length: length * pace > 60 * minutes)
        return int(at_most[too_long - 1]) / tally.games if too_long else 0.0

    return {
        "turns": {
            **played.turns(),
            "sd": turns.sd(exact=played.exhaustive),
            "min": lengths[0],
            "max": lengths[-1],
            "mode": lengths[counts.index(max(counts))],
            "median": quantiles["0.5"],
            "quantiles": quantiles,
        },
        "wars": {
            **played.mean(wars, within=(0, setup.rules.max_turns * setup.dealt)),
            "by_depth": {str(depth): count for depth, count in sorted(tally.depths.items())},
        },
        "battles": {"mean": (turns.total + wars.total) / turns.size},
        "minutes": {
            "mean": float(pace * turns.total / turns.size / 60),
            "median": float(pace * quantiles["0.5"] / 60),
            "over_within": {str(minutes): over_within(minutes) for minutes in MINUTES},
        },
    }


def _by_top_cards(played: PlayedGames) -> list[Json]:
    tally = played.tally
    winners: defaultdict[int, Counter[int]] = defaultdict(Counter)
    ended: Counter[int] = Counter()
    for ending, count in tally.endings.items():
        winners[ending.top_cards][ending.winner] += count
        if ending.status in ENDED:
            ended[ending.top_cards] += count
    return [
        {
            "held": held,
            "games": winners[held].total(),
            "wins": _wins(played, winners[held]),
            "mean_turns": tally.turns_by_top_cards[held] / ended[held] if ended[held] else None,
        }
        for held in sorted(winners)
    ]


def _by_strength(tally: Tally) -> list[Json] | None:
    shift, bands = tally.by_strength
    if sum(games for games, *_ in bands.values()) < tally.games:  # some were stored without it
        return None
    return [
        {
            "from": band << shift,
            "to": (band + 1 << shift) - 1,
            "games": games,
            "seat_1_wins": wins / games,
            "mean_turns": turns / ended if ended else None,
        }
        for band, (games, wins, ended, turns) in sorted(bands.items())
    ]
