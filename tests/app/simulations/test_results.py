import csv
from math import hypot, sqrt

import pytest

from tests.support.calls import ok, play, refused, simulate

# Players, rules, and the mean with its standard error, from two other implementations of the rules.
MEANS = [
    (2, "classic", 281.68, 0.02),
    (2, {"pickup": "reshuffle"}, 278.2, 0.12),
    (2, {"pickup": "shuffle_in"}, 277.7, 0.12),
    (2, {"short_hand": "last_card"}, 270.6, 0.16),
    (2, {"short_hand": "lose", "pickup": "winner_first"}, 177.5, 0.10),
    (2, "bicycle", 441.4, 0.10),
    (2, "bataille", 322.8, 0.17),
    (3, "classic", 288.8, 0.23),
    (4, "art-of-war", 308.2, 0.23),
]


@pytest.mark.parametrize(("players", "rules", "mean", "error"), MEANS, ids=str)
def test_mean_turns_are_within_four_standard_errors(api, players, rules, mean, error):
    result = simulate(api, players=players, rules=rules, games=60_000, seed=1)["result"]
    ended = result["outcomes"]["won"]["count"] + result["outcomes"]["draw"]["count"]
    assert abs(result["turns"]["mean"] - mean) < 4 * hypot(error, result["turns"]["sd"] / sqrt(ended))


def near(share, figure, *, games, rounded_to):
    return abs(share - figure) < rounded_to / 2 + 4 * sqrt(figure * (1 - figure) / games)


@pytest.mark.parametrize(("face_down", "wins"), [(1, 0.809), (2, 0.717), (3, 0.655)])
def test_four_aces_against_the_rest(api, face_down, wins):
    rules = {"short_hand": "lose", "face_down": face_down}
    result = simulate(api, hands=[{"holding": "A A A A"}, "rest"], rules=rules, games=30_000, seed=1)[
        "result"
    ]
    assert near(result["wins"][0]["share"], wins, games=30_000, rounded_to=0.001)
    assert [group["held"] for group in result["by_top_cards"]] == [4]


def test_codingame_is_often_endless(api):
    result = simulate(api, rules="codingame", games=5000, seed=1)["result"]
    assert near(result["outcomes"]["cycle"]["share"], 0.36, games=5000, rounded_to=0.01)
    assert near(result["outcomes"]["draw"]["share"], 0.41, games=5000, rounded_to=0.01)
    assert near(result["wins"][0]["share"], 0.017, games=5000, rounded_to=0.001)


def replay(api, job, index):
    reply = api.post(f"/v1/simulations/{job['id']}/games/{index}/replay")
    game = ok(reply, 201)
    assert reply.headers["location"] == f"/v1/games/{game['id']}"
    assert (game["turn"], game["index"], game["setup"]) == (0, index, job["setup"])
    return play(api, game, "all")


@pytest.mark.parametrize("rules", ["classic", "art-of-war"])
def test_each_record_replays_as_a_game_with_just_that_value(each_api, rules):
    job = simulate(each_api, rules=rules, deck={"ranks": 5}, games=20_000, seed=2)
    measures = {
        "longest": lambda played: played["game"]["turn"],
        "shortest": lambda played: played["game"]["turn"],
        "most_wars": lambda played: played["game"]["wars"],
        "deepest_war": lambda played: max(turn["wars"] for turn in played["turns"]),
        "longest_cycle": lambda played: played["game"]["cycle"]["length"],
    }
    records = {name: record for name, record in job["result"]["records"].items() if record}
    assert len(records) == (4 if rules == "classic" else 5)
    for name, record in records.items():
        assert measures[name](replay(each_api, job, record["index"])) == record["value"]
    refused(each_api.post(f"/v1/simulations/{job['id']}/games/20000/replay"), 404)


def test_the_histogram_adds_up_to_the_result(each_api):
    job = simulate(each_api, games=2000, rules={"max_turns": 500})
    address = f"/v1/simulations/{job['id']}/histogram"
    bins, outcomes = ok(each_api.get(address))["turns"], job["result"]["outcomes"]
    ended = 2000 - outcomes["turn_limit"]["count"]
    assert sum(count for _, count in bins) == ended < 2000
    assert sum(turns * count for turns, count in bins) / ended == job["result"]["turns"]["mean"]

    header, *rows = csv.reader(each_api.get(address, params={"format": "csv"}).text.splitlines())
    assert (header, [list(map(int, row)) for row in rows]) == (["turns", "count"], bins)


def test_a_result_with_no_finished_game(each_api):
    result = simulate(each_api, games=1, rules={"max_turns": 1}, seed=1)["result"]
    assert result["outcomes"]["turn_limit"]["count"] == 1
    assert [result[name] for name in ("turns", "wars", "battles", "minutes")] == [None] * 4


def test_the_setup_posted_back_gives_the_same_again(each_api):
    job = simulate(each_api, players=["Ann", "Bob", "Cy"], games=500, seconds_per_turn=0.5)
    assert simulate(each_api, **job["setup"], games=500, seconds_per_turn=0.5)["result"] == job["result"]
    assert job["result"]["minutes"]["mean"] == pytest.approx(job["result"]["turns"]["mean"] / 120)
