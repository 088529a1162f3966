"""What the intervals promise: docs/simulations.md has it in words."""

import numpy as np
import pytest
from scipy import stats

import warroom
from warroom.batch.estimates import Moments
from warroom.batch.paired import differences, play_paired
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import summarise

CLASSIC_MEAN, BICYCLE_MEAN = 281.68, 441.4
SMALL = {"deck": {"ranks": 3}, "rules": "bataille", "seed": 1}


def lengths(games, **setup):
    return warroom.simulate(games=games, seed=1, **setup).to_arrow(columns="turns")["turns"].to_numpy()


@pytest.mark.parametrize("size", [2, 10, 100])
def test_a_mean_has_students_interval_which_covers_about_nine_in_ten_or_more(size):
    samples = lengths(1000 * size).reshape(-1, size)
    intervals = np.array([Moments(size, int(s.sum()), int(s @ s)).mean()["ci95"] for s in samples])
    assert intervals[0] == pytest.approx(stats.ttest_1samp(samples[0], 0).confidence_interval())
    assert 0.87 < np.mean((intervals[:, 0] <= CLASSIC_MEAN) & (intervals[:, 1] >= CLASSIC_MEAN)) < 0.97


def test_a_difference_has_students_paired_interval():
    variants = [{"name": "ours"}, {"name": "theirs", "rules": "bicycle"}]
    gap = warroom.compare(variants=variants, games=5, seed=1).variants[1].difference.mean_turns
    paired = stats.ttest_rel(lengths(5, rules="bicycle"), lengths(5))
    assert gap.ci95 == pytest.approx(list(paired.confidence_interval()))


def test_the_interval_of_a_difference_covers_about_nine_in_ten_or_more():
    sequences = [GameSequence(warroom.Setup(rules=rules, seed=1)) for rules in ("classic", "bicycle")]
    gaps = []
    for start in range(0, 600, 3):
        paired = play_paired(sequences, start, start + 3)
        runs = [one.played(each.tally, 3) for one, each in zip(sequences, paired, strict=True)]
        gaps.append(differences(runs, paired)[1]["mean_turns"])
    assert np.mean([gap["ci95"][0] <= BICYCLE_MEAN - CLASSIC_MEAN <= gap["ci95"][1] for gap in gaps]) > 0.87


def test_one_game_says_only_what_a_length_can_be():
    variants = [{"name": "ours"}, {"name": "theirs", "rules": "bicycle"}]
    for variant in variants:
        variant["rules"] = {"preset": variant.get("rules"), "max_turns": 9000}
    ours, theirs = warroom.compare(variants=variants, games=1, seed=1).variants
    assert (ours.result.turns.mean, ours.result.turns.ci95) == (352, [1, 9000])
    assert theirs.difference.mean_turns.ci95 == [-8999, 8999]


def intervals(part, whole):
    """Pair each interval of an unfinished result with the figure that it came to in the end."""
    if isinstance(part, dict) and "ci95" in part:
        yield part["ci95"], next(whole[name] for name in ("share", "mean", "value") if name in whole)
    elif isinstance(part, dict):
        for name in part:
            yield from intervals(part[name], whole[name])
    elif isinstance(part, list):
        if part and "held" in part[0]:
            whole = [row for row in whole if row["held"] in {each["held"] for each in part}]
        for pair in zip(part, whole, strict=False):
            yield from intervals(*pair)


@pytest.mark.parametrize("played", [1, 500, 17_000, 34_649, 34_650])
def test_an_unfinished_run_of_every_deal_gives_bounds_that_are_certain(played):
    variants = [{"name": "a"}, {"name": "b", "rules": {"pickup": "winner_first"}}]
    whole = warroom.compare(**SMALL, games="all", variants=variants).variants
    sequences, deals = [GameSequence(each.setup, exhaustive=True) for each in whole], whole[0].result.games
    paired = play_paired(sequences, 0, played)
    runs = [one.played(each.tally, deals) for one, each in zip(sequences, paired, strict=True)]
    part = [summarise(runs[0]), differences(runs, paired)[1]]
    pairs = list(intervals(part, [whole[0].result.to_json(), whole[1].difference.to_json()]))
    assert len(pairs) > 10
    for (low, high), truth in pairs:
        assert low - 1e-12 <= truth <= high + 1e-12
        assert (low == high) == (played == deals)
