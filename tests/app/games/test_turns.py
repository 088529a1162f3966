from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.calls import HUGE, load_cases, new_game, ok, play, read_all, refused


@pytest.mark.parametrize("case", load_cases("turns.json"), ids=lambda case: case["name"])
def test_worked_examples(each_api, case):
    game = play(each_api, new_game(each_api, hands=case["hands"], rules=case["rules"]), case["count"])["game"]
    seen = game | {"hands": [" ".join(player["hand"]) for player in game["players"]]}
    assert {name: seen[name] for name in case["expect"]} == case["expect"]
    assert ok(each_api.get(f"/v1/games/{game['id']}")) == game


def test_a_turn_shows_every_card_laid(api):
    rules = {"short_hand": "last_card", "pickup": "winner_first"}
    game = new_game(api, hands=["7 K 3 4 9 5", "7 Q"], rules=rules)
    reply = ok(api.post(f"/v1/games/{game['id']}/turns"))
    assert (reply["played"], reply["truncated"]) == (1, False)
    assert reply["turns"] == [
        {
            "number": 1,
            "battles": [
                [{"seat": 1, "down": [], "up": "7"}, {"seat": 2, "down": [], "up": "7"}],
                [{"seat": 1, "down": ["K", "3", "4"], "up": "9"}, {"seat": 2, "down": [], "up": "Q"}],
            ],
            "wars": 1,
            "winner": 2,
            "taken": ["7", "Q", "7", "K", "3", "4", "9"],
            "counts": [1, 7],
            "eliminated": [],
        }
    ]


def test_a_card_that_stands_says_so(api):
    [turn] = play(api, new_game(api, hands=["9", "9 2 3"]))["turns"]
    assert turn["battles"][1][0] == {"seat": 1, "down": [], "up": "9", "stands": True}


@pytest.mark.parametrize("pickup", ["random", "reshuffle", "shuffle_in", "winner_first"])
def test_steps_of_any_size_give_one_game_and_one_history(each_api, pickup):
    setup = {"players": 3, "rules": {"pickup": pickup, "max_turns": 400}, "seed": 5}
    whole = play(each_api, new_game(each_api, **setup), "all")
    game = new_game(each_api, **setup)
    steps = [play(each_api, game, count) for count in (1, 1, 7, 10**30)]
    address = f"/v1/games/{game['id']}"

    assert steps[-1]["game"]["players"] == whole["game"]["players"]
    assert [turn for step in steps for turn in step["turns"]] == whole["turns"]
    assert read_all(each_api, f"{address}/turns", limit=77) == whole["turns"]
    for earlier in (game, *(step["game"] for step in steps)):
        assert ok(each_api.get(address, params={"turn": earlier["turn"]})) == earlier


def test_a_game_stepped_by_hand_stops_at_its_first_repeat(api):
    case = next(case for case in load_cases("turns.json") if case["expect"]["cycle"])
    game = new_game(api, hands=case["hands"], rules=case["rules"])
    while game["status"] == "active":
        assert game["cycle"] is None
        game = play(api, game)["game"]
    assert (game["turn"], game["cycle"]) == (case["expect"]["turn"], case["expect"]["cycle"])


def test_conflicts_play_nothing(each_api):
    game = new_game(each_api, seed=1)
    address = f"/v1/games/{game['id']}"
    refused(each_api.post(f"{address}/turns", json={"expected_turn": 1}), 409, "unexpected_turn")
    assert ok(each_api.post(f"{address}/turns", json={"expected_turn": 0}))["game"]["turn"] == 1
    refused(each_api.get(address, params={"turn": 2}), 422, "turn_not_played")
    play(each_api, game, "all")
    refused(each_api.post(f"{address}/turns"), 409, "game_over")


def test_concurrent_requests_never_lose_or_repeat_a_turn(each_api):
    game = new_game(each_api, seed=1)
    with ThreadPoolExecutor(8) as clients:
        replies = list(clients.map(lambda _: play(each_api, game, 2), range(24)))
    turns = sorted((turn for reply in replies for turn in reply["turns"]), key=lambda turn: turn["number"])
    assert [turn["number"] for turn in turns] == list(range(1, 49))
    assert read_all(each_api, f"/v1/games/{game['id']}/turns") == turns


def test_only_one_of_many_finds_the_turn_that_it_expects(each_api):
    address = f"/v1/games/{new_game(each_api, seed=1)['id']}/turns"
    with ThreadPoolExecutor(8) as clients:
        replies = clients.map(lambda _: each_api.post(address, json={"expected_turn": 0}), range(8))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7


def test_a_long_game_is_read_again_from_its_snapshots(each_api):
    game = new_game(each_api, **HUGE)
    address = f"/v1/games/{game['id']}"
    middle = play(each_api, game, 500_400)
    assert (middle["played"], middle["truncated"]) == (500_400, True)
    assert [turn["number"] for turn in middle["turns"]] == list(range(499_401, 500_401))
    assert play(each_api, game, 1000)["game"]["turn"] == 501_400

    assert ok(each_api.get(address, params={"turn": 500_400})) == middle["game"]
    page = ok(each_api.get(f"{address}/turns", params={"cursor": 499_400, "limit": 1000}))
    assert page == {"items": middle["turns"], "next": "500400"}


def test_huge_turns_come_fewer_to_a_reply(api):
    game = new_game(api, players=3, deck={"ranks": 2, "suits": 2048}, rules={"face_down": 25}, seed=2)
    reply = play(api, game, 1000)
    assert (reply["played"], reply["truncated"]) == (1000, True)

    address = f"/v1/games/{game['id']}/turns"
    assert ok(api.get(address, params={"limit": 1000}))["next"] is not None
    history = read_all(api, address, limit=1000)
    assert [turn["number"] for turn in history] == list(range(1, 1001))
    assert history[-len(reply["turns"]) :] == reply["turns"]
