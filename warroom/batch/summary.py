"""Turns a tally into a simulation's `result`, as JSON data."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate

from warroom.batch.estimates import Moments, share
from warroom.batch.tally import RECORDS, Tally
from warroom.engine.rows import STATUSES, WAYS_TO_WIN
from warroom.results.base import Json
from warroom.results.games import ENDED
from warroom.setup.cards import MAX_CARDS
from warroom.setup.rules import MAX_TURNS

QUANTILES = ("0.01", "0.05", "0.25", "0.5", "0.75", "0.95", "0.99", "0.999")
MINUTES = (10, 30, 60)

# Gives a count's share of a total, with its interval.
ShareOf = Callable[[int, int], Json]


def histogram(tally: Tally) -> list[tuple[int, int]]:
    """List (length, count) for the games that ended, shortest first."""
    return sorted(tally.lengths.items())


def quantiles_of(tally: Tally) -> dict[str, int]:
    """For each q, give the least length that at least q of the games that ended do not exceed."""
    lengths, counts = zip(*histogram(tally), strict=True)
    at_most = list(accumulate(counts))
    return {q: lengths[bisect_left(at_most, Fraction(q) * at_most[-1])] for q in QUANTILES}


def summarise(
    tally: Tally,
    *,
    players: int,
    seconds_per_turn: float,
    final: bool,
    exact: bool = False,
    unplayed: int = 0,
    max_turns: int = MAX_TURNS,
    cards: int = MAX_CARDS,
) -> Json:
    """Sum up a tally. `exact` says that it is of a run through every deal, which has `unplayed` still to go.

    `max_turns` and `cards` bound what one game can be, for the intervals that have nothing else to go by.
    """
    statuses: Counter[str] = Counter()
    winners: Counter[int] = Counter()
    for ending, count in tally.endings.items():
        statuses[ending.status] += count
        winners[ending.winner] += count
    share_of, games = partial(share, exact=exact, unplayed=unplayed), tally.games
    # A tally that was stored without `won_by` has only games that the last player won.
    won_by = tally.won_by + Counter(last_player=statuses["won"] - tally.won_by.total())
    return {
        "final": final,
        "outcomes": {status: share_of(statuses[status], games) for status in STATUSES[1:]},
        "wins": _wins(winners, players, share_of),
        "won_by": {way: share_of(won_by[way], games) for way in WAYS_TO_WIN},
        **_durations(tally, seconds_per_turn, exact, unplayed, max_turns, cards),
        "by_top_cards": _by_top_cards(tally, players, share_of),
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


def _wins(winners: Counter[int], players: int, share_of: ShareOf) -> list[Json]:
    games = winners.total()
    return [{"seat": seat, **share_of(winners[seat], games)} for seat in range(1, players + 1)]


def _durations(
    tally: Tally, seconds_per_turn: float, exact: bool, unplayed: int, max_turns: int, cards: int
) -> Json:
    if not tally.lengths:
        return dict.fromkeys(("turns", "wars", "battles", "minutes"))
    lengths, counts = zip(*histogram(tally), strict=True)
    at_most = list(accumulate(counts))
    turns, wars = Moments.of(tally.lengths), Moments.of(tally.wars)
    quantiles = quantiles_of(tally)
    # As typed: in binary, 6,000 turns of 0.1 seconds would take a little over ten minutes.
    pace = Fraction(str(seconds_per_turn))

    def over_within(minutes: int) -> float:
        too_long = bisect_left(lengths, True, key=lambda length: length * pace > 60 * minutes)
        return int(at_most[too_long - 1]) / tally.games if too_long else 0.0

    return {
        "turns": {
            **turns.mean(exact=exact, unplayed=unplayed, within=(1, max_turns)),
            "sd": turns.sd(exact=exact),
            "min": lengths[0],
            "max": lengths[-1],
            "mode": lengths[counts.index(max(counts))],
            "median": quantiles["0.5"],
            "quantiles": quantiles,
        },
        "wars": {
            **wars.mean(exact=exact, unplayed=unplayed, within=(0, max_turns * cards)),
            "by_depth": {str(depth): count for depth, count in sorted(tally.depths.items())},
        },
        "battles": {"mean": (turns.total + wars.total) / turns.size},
        "minutes": {
            "mean": float(pace * turns.total / turns.size / 60),
            "median": float(pace * quantiles["0.5"] / 60),
            "over_within": {str(minutes): over_within(minutes) for minutes in MINUTES},
        },
    }


def _by_top_cards(tally: Tally, players: int, share_of: ShareOf) -> list[Json]:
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
            "wins": _wins(winners[held], players, share_of),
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
