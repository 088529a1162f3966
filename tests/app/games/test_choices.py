"""The pickup `chosen` in a stored game."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from tests.support.calls import new_game, ok, play, read_all, refused

ONE_CHOOSER = {"pickup": ["chosen", "random"]}
WINS_OFTEN = {"hands": ["K Q J 2 A", "3 4 5 6 7 8"], "rules": ONE_CHOOSER}


def try_turns(api, game, *, key=None, **body):
    return api.post(
        f"/v1/games/{game['id']}/turns", json=body, headers={"Idempotency-Key": key} if key else {}
    )


def history(api, game):
    return read_all(api, f"/v1/games/{game['id']}/turns", limit=7)


@pytest.mark.parametrize("count", [1, "all"])
def test_choosing_what_a_pickup_would_gives_its_game(each_api, count):
    setup = {"players": 3, "deck": {"ranks": 4}, "seed": 3}
    model = new_game(each_api, **setup, rules={"pickup": ["low_first", "random", "winner_last"]})
    turns = play(each_api, model, "all")["turns"]
    game = new_game(each_api, **setup, rules={"pickup": ["chosen", "random", "chosen"]})
    while game["status"] == "active":
        order = game["choosing"] and turns[game["turn"] - 1]["taken"]
        game = ok(try_turns(each_api, game, count=count, order=order))["game"]

    assert len(turns) == game["turn"] > 10
    assert history(each_api, game)[:-1] == turns[:-1]
    for path, name in [("?turn=5", "players"), ("?turn=5", "choosing"), ("/structure", "captures")]:
        ours, theirs = (ok(each_api.get(f"/v1/games/{each['id']}{path}")) for each in (game, model))
        assert ours[name] == theirs[name]


def test_an_order_is_needed_then_and_only_then(api):
    game = new_game(api, **WINS_OFTEN)
    refused(try_turns(api, game, order="K 3"), 409, "not_choosing")
    game = play(api, game, "all")["game"]
    assert (game["turn"], game["choosing"]) == (1, {"seat": 1, "cards": ["K", "3"]})
    refused(try_turns(api, game), 409, "order_needed")
    assert refused(try_turns(api, game, order=["K", 4]), 422, "bad_order")["errors"][0]["loc"] == [
        "body",
        "order",
    ]
    assert ok(api.get(f"/v1/games/{game['id']}")) == game
    assert "random" in ok(api.get(f"/v1/games/{game['id']}/odds/history"))["assumes"]


@pytest.mark.slow
def test_a_retried_or_doubled_choice_counts_once_and_a_kill_loses_none(start_server, database_url):
    server = start_server(database_url=database_url)
    api = server.api
    game = play(api, new_game(api, **WINS_OFTEN))["game"]
    first = ok(try_turns(api, game, key="first", order="3 K"))
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda _: try_turns(api, game, order="4 Q"), range(4))
    assert sorted(reply.status_code for reply in replies) == [200, 422, 422, 422]
    server.kill()
    server.start()

    assert ok(try_turns(api, game, key="first", order="3 K")) == first
    assert [turn["taken"] for turn in history(api, game)] == [["3", "K"], ["4", "Q"], ["J", "5"]]
    game = ok(try_turns(api, game, order="5 J"))["game"]
    assert game["players"][0]["hand"] == ["A", "3", "K", "4", "Q", "5", "J"]
    assert api.delete(f"/v1/games/{game['id']}").status_code == 204


def test_jobs_and_the_command_line_refuse_it_by_name(api):
    bodies = {"simulations": {}, "analyses": {}, "comparisons": {"variants": [{"name": "a"}, {"name": "b"}]}}
    for plural, body in bodies.items():
        reply = api.post(f"/v1/{plural}", json=body | {"rules": ONE_CHOOSER})
        assert "'chosen'" in refused(reply, 422, "unsupported_rule")["detail"]
    assert not ok(api.post("/v1/state-space", json=WINS_OFTEN))["can_solve"]
    ran = CliRunner().invoke(cli, ["play", "--pickup", "chosen"])
    assert ran.exit_code and "'chosen'" in f"{ran.output} {ran.exception}"
