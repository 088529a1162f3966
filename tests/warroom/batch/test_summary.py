"""Tallies add exactly, and a result says what the rows say."""

import json
from collections import Counter
from functools import reduce
from operator import add

import numpy as np
import pytest
from scipy.stats import binomtest, t

from warroom.batch.batches import spans
from warroom.batch.estimates import share
from warroom.batch.played import PlayedGames
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import histogram, summarise
from warroom.batch.tally import Tally
from warroom.engine.jit.compiling import dtype_of
from warroom.engine.rows import CYCLE, DRAW, STATUSES, TURN_LIMIT, WON, Games, Row
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import Rules

# Its games end in all four ways.
MIXED = Setup(3, Deck(5, 3), Rules(1, "draw", "winner_last", max_turns=40), seed=1)


def result_of(tally, players=2, seconds_per_turn=3, **options):
    return summarise(PlayedGames(Setup(players), tally, **options), seconds_per_turn)


def tally_of(status, turns, wars=0):
    rows = np.zeros(len(turns), dtype_of(Row))
    rows["status"], rows["winner"], rows["turns"], rows["wars"] = status, status == WON, turns, wars
    return Tally.of(Games(0, rows, np.zeros(1, np.int64)))


def test_tallies_add_up_the_same_in_any_order_and_through_json():
    parts = [GameSequence(MIXED).tally(*span) for span in spans(0, 5_000, 333)]
    whole = GameSequence(MIXED).tally(0, 5_000)
    assert reduce(add, parts) == reduce(add, reversed(parts), Tally()) == whole
    stored = Tally.from_json(json.loads(json.dumps(whole.to_json(), sort_keys=True)))
    assert stored == whole
    assert json.dumps(result_of(stored, 3)) == json.dumps(result_of(whole, 3))


def test_a_result_says_what_the_rows_say():
    games = GameSequence(MIXED).play(100, 20_100)
    rows, tally = games.rows, Tally.of(games)
    result = result_of(tally, 3, seconds_per_turn=60)
    ended = np.isin(rows["status"], (WON, DRAW))
    turns, wars = rows["turns"][ended], rows["wars"][ended]

    for status in (WON, DRAW, CYCLE, TURN_LIMIT):
        assert result["outcomes"][STATUSES[status]]["count"] == np.sum(rows["status"] == status) > 0
    assert [seat["count"] for seat in result["wins"]] == np.bincount(rows["winner"])[1:].tolist()
    assert histogram(tally) == sorted(Counter(turns.tolist()).items())
    reach = t.ppf(0.975, len(turns) - 1) * turns.std(ddof=1) / len(turns) ** 0.5
    assert result["turns"]["ci95"] == pytest.approx([turns.mean() - reach, turns.mean() + reach])
    assert result["turns"]["sd"] == pytest.approx(turns.std(ddof=1))
    assert result["turns"]["mode"] == np.bincount(turns).argmax()
    for q, length in result["turns"]["quantiles"].items():
        assert length == np.quantile(turns, float(q), method="inverted_cdf")
    assert result["battles"]["mean"] == pytest.approx((turns + wars).mean())
    assert sum(int(depth) * count for depth, count in result["wars"]["by_depth"].items()) == wars.sum()
    assert result["minutes"]["over_within"]["10"] == np.sum(turns <= 10) / len(rows)

    for group in result["by_top_cards"]:
        held = rows["top_cards"] == group["held"]
        assert (group["games"], group["wins"][1]["count"]) == (held.sum(), np.sum(rows["winner"][held] == 2))
        assert group["mean_turns"] == pytest.approx(rows["turns"][held & ended].mean())
    for cycle in result["cycles"]:
        (where,) = np.nonzero(rows["cycle_length"] == cycle["length"])
        assert (cycle["count"], cycle["index"]) == (len(where), 100 + where[0])
    for name, column, among, sign in [
        ("longest", "turns", ended, 1),
        ("shortest", "turns", ended, -1),
        ("most_wars", "wars", ended, 1),
        ("deepest_war", "deepest_war", ended, 1),
        ("longest_cycle", "cycle_length", ~ended, 1),
    ]:
        first = np.where(among, sign * rows[column], -np.inf).argmax()
        assert result["records"][name] == {"index": 100 + first, "value": rows[column][first]}


def test_sums_outgrow_64_bits_unharmed():
    tally = tally_of(WON, [10**7, 10**7 - 2] * 100_000, wars=2 * 10**10)
    result = result_of(tally, exhaustive=True)
    assert (result["turns"]["mean"], result["turns"]["sd"]) == (10**7 - 1, 1)
    assert result["wars"]["ci95"] == [2 * 10**10] * 2


def test_with_no_game_ended_there_are_no_lengths():
    result = result_of(tally_of(TURN_LIMIT, [50, 50]))
    assert [result[name] for name in ("turns", "wars", "battles", "minutes")] == [None] * 4
    assert set(result["records"].values()) == {None}


def test_a_pace_counts_as_typed():
    result = result_of(tally_of(WON, [6_000, 6_001]), seconds_per_turn=0.1)
    assert result["minutes"]["over_within"]["10"] == 0.5


@pytest.mark.parametrize("count", [0, 1, 37, 100])
def test_a_share_has_wilsons_interval(count):
    assert share(count, 100)["ci95"] == pytest.approx(
        list(binomtest(count, 100).proportion_ci(method="wilson"))
    )
