"""The house rules through the API: worked cases, figures that follow from them, and what is refused."""

import math

import pytest
from typer.testing import CliRunner

import warroom
from app.cli.main import cli
from tests.support.calls import load_cases, new_game, ok, play, read_all, refused, simulate

GAMES = 40_000


@pytest.mark.parametrize(
    "case", [*load_cases("house-rules.json"), *load_cases("formulas.json")], ids=lambda case: case["name"]
)
def test_a_worked_case(api, case):
    played = play(api, new_game(api, hands=case["hands"], rules=case["rules"]), case["count"])
    game = ok(api.get(f"/v1/games/{played['game']['id']}"))
    hands = [" ".join(player["hand"]) for player in game["players"]]
    shown = game | {"hands": hands, "counts": [player["count"] for player in game["players"]]}
    assert {name: shown[name] for name in case["expect"]} == case["expect"]
    assert game == played["game"]
    assert read_all(api, f"/v1/games/{game['id']}/turns") == played["turns"]


def assert_mean_turns(result, mean):
    assert result["turns"]["mean"] == pytest.approx(mean, abs=4 * result["turns"]["sd"] / math.sqrt(GAMES))


@pytest.mark.parametrize("ranking", ["aces_low", "reversed", "2 3 4 5 6 7 8 9 J Q K 10 A"])
def test_a_ranking_leaves_the_length_as_it_is(api, ranking):
    assert_mean_turns(simulate(api, games=GAMES, rules={"ranking": ranking}, seed=1)["result"], 281.68)


def test_a_suit_order_makes_52_distinct_cards(api):
    result = simulate(api, games=GAMES, rules={"suit_order": "CDHS"}, seed=1)["result"]
    assert_mean_turns(result, 26 * 26)
    assert result["wars"]["mean"] == 0


def test_one_pass_through_distinct_cards_is_26_tosses_of_a_coin(api):
    result = simulate(api, games=GAMES, rules={"preset": "one-pass", "suit_order": "CDHS"}, seed=1)["result"]
    level = math.comb(26, 13) / 2**26
    assert (result["turns"]["min"], result["turns"]["max"]) == (26, 26)
    error = math.sqrt(level * (1 - level) / GAMES)
    assert result["outcomes"]["draw"]["share"] == pytest.approx(level, abs=4 * error)
    assert result["won_by"]["most_cards"] == result["outcomes"]["won"]


@pytest.mark.parametrize(
    ("setup", "place", "cause"),
    [
        ({"hands": ["9S 5", "9H 6D"], "rules": {"suit_order": "CDHS"}}, "rules suit_order", "5 has none"),
        ({"deck": {"ranks": 20}, "rules": {"suit_order": "CDHS"}}, "rules suit_order", "needs a suit"),
        ({"rules": {"suit_order": "CDH"}}, "rules suit_order", "each of the four suits"),
        ({"rules": {"preset": "pyanitsa", "suit_order": "CDHS"}}, "rules suit_order", "lowest_beats_highest"),
        ({"deck": {"ranks": 3}, "rules": {"ranking": "Q A"}}, "rules ranking", "leaves out K"),
        ({"rules": {"ranking": "J 11"}}, "rules ranking", "twice"),
        ({"rules": {"ranking": "aces_lo"}}, "rules ranking", "Choose from aces_high, aces_low, reversed"),
        ({"rules": {"pickup": ["aside", "random"]}}, "rules pickup", "all seats or for none"),
        ({"rules": {"face_down": "pip"}}, "rules face_down", "pips_less_one"),
        ({"rules": {"wars_to_win": 0}}, "rules wars_to_win", "at least 1"),
        ({"deck": {"cards": "A A 2 2", "ranks": 2}}, "deck", "ranks"),
    ],
    ids=str,
)
def test_a_combination_that_means_nothing_is_refused_with_its_cause(api, setup, place, cause):
    loc = place.split()
    for route in "games", "simulations":
        [error] = refused(api.post(f"/v1/{route}", json=setup), 422)["errors"]
        assert error["loc"][1 : len(loc) + 1] == loc
        assert cause in error["msg"]
    with pytest.raises(ValueError) as refusal:
        warroom.Game(**setup)
    assert list(refusal.value.loc[: len(loc)]) == loc
    assert cause in str(refusal.value)


@pytest.mark.parametrize("word", ["aces_low", "lowest_wins"])
def test_a_word_for_the_order_of_the_cards_is_pointed_to_ranking(api, word):
    for mistake in {"rules": {word: True}}, {word: True}, {"rules": word}:
        assert "ranking" in refused(api.post("/v1/games", json=mistake), 422)["detail"]
        with pytest.raises(ValueError, match="ranking"):
            warroom.Game(**mistake)
    assert "ranking" in refused(api.post("/v1/games", params={word: "true"}), 422)["detail"]
    assert "--ranking" in CliRunner().invoke(cli, ["play", f"--{word.replace('_', '-')}"]).stderr


def test_wars_to_win_is_allowed_where_there_are_no_wars(api):
    rules = {"ties": "discard", "wars_to_win": 1}
    result = simulate(api, games=200, deck={"ranks": 4}, rules=rules, seed=1)["result"]
    assert result["won_by"]["last_player"]["count"] == result["outcomes"]["won"]["count"] > 0


def test_a_hand_may_be_given_by_its_size_alone(api):
    setup = {"hands": [{"size": 10}, "rest"]}
    assert [player["count"] for player in new_game(api, **setup)["players"]] == [10, 42]
    assert warroom.Game(**setup).counts == [10, 42]
