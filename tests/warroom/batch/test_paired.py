import json
from dataclasses import replace
from math import sqrt

import numpy as np
import pytest
from scipy.stats import t

from warroom.batch.paired import add_paired, differences, play_paired
from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
from warroom.comparison import ComparisonPlan
from warroom.engine.jit.compiling import dtype_of
from warroom.engine.rows import DRAW, WON, Games, Row
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.requests import ComparisonRequest
from warroom.setup.rules import MAX_TURNS, Rules


def from_first(paired, **options):
    return differences([PlayedGames(Setup(), each.tally, **options) for each in paired], paired)[1:]


def pair(first, second, *, deck, **options):
    return [
        GameSequence(Setup(deck=deck, rules=Rules(**rules), seed=5), **options) for rules in (first, second)
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        # A third of the games never end, and which ones depends on the pickup.
        ({"pickup": "winner_first"}, {"pickup": "winner_last"}),
        # Many games go just the same, so intervals that ignored the shared deals would be too wide.
        ({"pickup": "winner_first"}, {"pickup": "winner_first", "lowest_beats_highest": True}),
    ],
)
def test_intervals_cover_the_difference_over_every_deal_95_times_in_100(first, second):
    rules, deck = [each | {"leftover": "deal"} for each in (first, second)], Deck(7, 1)
    [truth] = from_first(play_paired(pair(*rules, deck=deck, exhaustive=True), 0, 5040), exhaustive=True)
    sequences, trials, games = pair(*rules, deck=deck), 1000, 400
    rows = [Recorded(each.play(0, trials * games).rows) for each in sequences]
    found = [from_first(play_paired(rows, n * games, (n + 1) * games))[0] for n in range(trials)]
    for name, true in truth.items():
        covered = sum(each[name]["ci95"][0] <= true["value"] <= each[name]["ci95"][1] for each in found)
        assert abs(covered / trials - 0.95) < 3 * sqrt(0.95 * 0.05 / trials), name


class Recorded:
    """A sequence whose games are known."""

    def __init__(self, rows):
        self.rows = rows

    def play(self, start, stop, *, pause):
        return Games(start, self.rows[start:stop], np.zeros(1, np.int64))


def test_the_interval_of_the_means_is_that_of_the_games_themselves():
    sequences = pair({"pickup": "winner_first"}, {"pickup": "winner_last"}, deck=Deck(10, 1))
    moves, sizes = [], []
    for each in sequences:
        rows = each.play(0, 3000).rows
        ended = np.isin(rows["status"], (WON, DRAW))
        moves.append(ended * (rows["turns"] - rows["turns"][ended].mean()) / ended.sum())
        sizes.append(ended.sum())
    assert min(sizes) < 3000
    variance = ((moves[1] - moves[0]) ** 2).sum() * min(sizes) / (min(sizes) - 1)
    low, high = from_first(play_paired(sequences, 0, 3000))[0]["mean_turns"]["ci95"]
    assert (high - low) / 2 == pytest.approx(t.ppf(0.975, min(sizes) - 1) * sqrt(variance), rel=1e-9)


def test_paired_tallies_add_up_exactly_however_they_are_cut_and_stored():
    sequences = pair({}, {"pickup": "seat_order"}, deck=Deck(4))
    plan = ComparisonPlan.of(ComparisonRequest.read({"variants": [{"name": "any"}]}))
    stored = json.dumps(plan.dump(play_paired(sequences, 0, 777)))
    whole = add_paired(plan.load(json.loads(stored)), play_paired(sequences, 777, 70_000))
    assert whole == play_paired(sequences, 0, 70_000)


def test_the_longest_games_do_not_overflow():
    rows = np.zeros(200_000, dtype_of(Row))
    rows["status"], rows["winner"], rows["turns"] = WON, 1, MAX_TURNS
    rows["turns"][::2] -= 1
    first, second = play_paired([Recorded(rows)] * 2, 0, len(rows))
    assert second.products.turns_turns == 100_000 * (MAX_TURNS**2 + (MAX_TURNS - 1) ** 2) > 2**64
    assert from_first([first, second])[0]["mean_turns"] == {"value": 0, "ci95": [0, 0]}


@pytest.mark.parametrize("games", [1, 2, 50])
def test_a_variant_with_no_ended_game_has_no_difference_in_length(games):
    whole = GameSequence(Setup())
    cut_off = GameSequence(replace(whole.setup, rules=Rules(max_turns=1)))
    for sequences in [whole, cut_off], [cut_off, whole]:
        [found] = from_first(play_paired(sequences, 0, games))
        assert found.pop("mean_turns") is None
        assert all(-1 <= each["ci95"][0] <= each["value"] <= each["ci95"][1] <= 1 for each in found.values())
        assert found["cycle_share"]["ci95"][1] > 0
