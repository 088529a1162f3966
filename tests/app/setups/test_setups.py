import pytest

from tests.support.calls import new_game, ok, play, refused

CLASSIC = {
    "face_down": 3,
    "short_hand": "card_stands",
    "pickup": "random",
    "war_players": "tied",
    "lowest_beats_highest": False,
    "leftover": "remove",
    "max_turns": 100_000,
    "at_limit": "unfinished",
    "wars_to_win": None,
    "ties": "war",
    "ranking": "aces_high",
    "suit_order": None,
    "score": None,
    "discard": None,
    "futures": 32,
}


def test_a_setup_is_shown_in_full(api):
    assert new_game(api, rules={"preset": "bicycle", "face_down": 0}, seed=0)["setup"] == {
        "players": 2,
        "deck": {"ranks": 13, "suits": 4, "jokers": 0, "cards": None},
        "rules": CLASSIC | {"face_down": 0, "short_hand": "lose"},
        "hands": None,
        "seed": 0,
    }


def test_each_preset_is_listed_with_the_rules_that_it_gives(api):
    presets = {preset["name"]: preset["rules"] for preset in ok(api.get("/v1/presets"))["items"]}
    assert len(presets) == 8
    assert presets["classic"] == CLASSIC
    assert presets == {name: new_game(api, rules=name)["setup"]["rules"] for name in presets}


@pytest.mark.parametrize(
    "setup",
    [
        {"players": ["Ann", "Bob", "Zoë"], "deck": {"ranks": 8, "jokers": 2}},
        {"rules": {"pickup": ["reshuffle", "high_first"]}},
        {"hands": [["K♠", 9, "th"], "ace of spades, joker", []]},
        {"hands": ["0 1 11", [10**9, "43"]]},
        {"hands": [{"holding": "A A AS", "size": 20}, "Rest", {"holding": ["K", 2]}, "3H 4"]},
    ],
    ids=str,
)
def test_posted_back_it_gives_the_same_game(each_api, setup):
    first = new_game(each_api, **setup)
    again = new_game(each_api, **first["setup"])
    assert (again["setup"], again["players"]) == (first["setup"], first["players"])
    assert play(each_api, again, 20)["turns"] == play(each_api, first, 20)["turns"]


def test_a_holding_is_filled_from_the_deck(api):
    ann, bob = new_game(api, hands=[{"holding": "A A A A", "size": 26}, "rest"])["players"]
    assert (ann["count"], ann["hand"].count("A"), bob["count"]) == (26, 4, 26)
    assert not any(card.startswith("A") for card in bob["hand"])


@pytest.mark.parametrize(
    ("setup", "loc", "words"),
    [
        ({"players": 1}, ["players"], "at least 2"),
        ({"players": 65}, ["players"], "at most 64"),
        ({"players": True}, ["players"], "whole number"),
        ({"players": "2"}, ["players"], "a number or a list of names"),
        ({"players": ["Ann", "x" * 101]}, ["players", 1], "100 characters"),
        ({"players": ["Ann", "B\0b"]}, ["players", 1], "control characters"),
        ({"players": ["Ann", "Ann"]}, ["players"], "'Ann' twice"),
        ({"players": 5, "deck": {"ranks": 2, "suits": 2}}, ["players"], "more players"),
        ({"players": 3, "hands": ["K", "2"]}, ["hands"], "3 players but 2 hands"),
        ({"deck": {"ranks": 2000}}, ["deck"], "4,096"),
        ({"deck": {"rank": 8}}, ["deck", "rank"], "Did you mean 'ranks'?"),
        ({"deck": 52}, ["deck"], "an object"),
        ({"rule": "bicycle"}, ["rule"], "Did you mean 'rules'?"),
        ({"face_down": 1}, ["face_down"], "Did you mean 'rules.face_down'?"),
        ({"rules": "bycicle"}, ["rules"], "Choose from classic, art-of-war, bicycle"),
        ({"rules": {"facedown": 1}}, ["rules", "facedown"], "Did you mean 'face_down'?"),
        ({"rules": {"face_down": 26}}, ["rules", "face_down"], "at most 25"),
        ({"rules": {"face_down": 1.5}}, ["rules", "face_down"], "whole number"),
        ({"rules": {"max_turns": 10**7 + 1}}, ["rules", "max_turns"], "at most 10,000,000"),
        ({"rules": {"lowest_beats_highest": 1}}, ["rules", "lowest_beats_highest"], "true or false"),
        ({"rules": {"pickup": ["random"]}}, ["rules", "pickup"], "one per seat"),
        ({"rules": {"pickup": ["random", "xyz"]}}, ["rules", "pickup", 1], "Choose from random, "),
        ({"hands": ["K 5", "2 Z"]}, ["hands", 1, 1], "Z"),
        ({"hands": [["K", True], "2"]}, ["hands", 0, 1], "hands[0][1] should be a whole number"),
        ({"hands": [["K", None], "2"]}, ["hands", 0, 1], "a card"),
        ({"hands": [{"holding": "A Z"}, "rest"]}, ["hands", 0, "holding", 1], "Z"),
        ({"hands": [{"holding": "A A", "size": 1}, "rest"]}, ["hands", 0, "size"], "names 2 cards"),
        ({"hands": [{}, "rest"]}, ["hands", 0], "a holding, a size or both"),
        ({"hands": [{"holding": "A A A A A"}, "rest"]}, ["hands", 0], "no A left"),
        ({"hands": ["K", ""]}, ["hands"], "At least two"),
        ({"hands": [[2] * 4096, [3]]}, ["hands"], "4,096"),
        ({"seed": -1}, ["seed"], "at least 0"),
        ({"seed": 2**53}, ["seed"], "at most"),
    ],
    ids=lambda value: str(value)[:40],
)
@pytest.mark.parametrize("route", ["/v1/games", "/v1/simulations"])
def test_bad_input_names_its_cause_and_stores_nothing(api, route, setup, loc, words):
    def newest():
        return [item["id"] for item in ok(api.get(route, params={"limit": 1}))["items"]]

    before = newest()
    problem = refused(api.post(route, json=setup), 422)
    assert problem["errors"] == [{"loc": ["body", *loc], "msg": problem["detail"]}]
    assert words in problem["detail"]
    assert newest() == before
