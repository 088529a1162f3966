from math import factorial

import pytest

from app.jobs.tables import JobRow
from tests.support.calls import events, new_game, ok, play, refused, simulate, start_job
from warroom.batch.sequence import GameSequence
from warroom.batch.summary import summarise
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import Rules


def distinct(cards, pickup="winner_first"):
    return {"deck": {"ranks": cards, "suits": 1}, "rules": {"pickup": pickup, "leftover": "deal"}}


def intervals(node):
    if isinstance(node, dict) and "ci95" in node:
        yield node["ci95"]
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from intervals(child)


@pytest.mark.parametrize(
    ("cards", "endless", "longest", "endless_winner_last"),
    [
        (3, 0, 3, 2),
        (4, 0, 6, 0),
        (5, 30, 8, 64),
        (6, 0, 15, 72),
        (7, 2304, 15, 3363),
        (8, 0, 26, 0),
        (9, 218_680, 28, 273_156),
    ],
)
def test_oeis_a400411_and_a400868(api, cards, endless, longest, endless_winner_last):
    job = simulate(api, **distinct(cards), games="all")
    assert (job["games"], job["completed"], job["exhaustive"]) == (factorial(cards), factorial(cards), True)
    assert job["result"]["outcomes"]["cycle"]["count"] == endless
    assert job["result"]["records"]["longest"]["value"] == longest
    result = simulate(api, **distinct(cards, "winner_last"), games="all")["result"]
    assert result["outcomes"]["cycle"]["count"] == endless_winner_last


@pytest.mark.parametrize(
    ("ranks", "deals", "draws", "cycles"), [(2, 70, 16, {}), (3, 34_650, 772, {19: 720})]
)
def test_delahaye_and_mathieus_bataille(api, ranks, deals, draws, cycles):
    job = simulate(api, deck={"ranks": ranks}, rules="bataille", games="all")
    assert (job["games"], job["result"]["outcomes"]["draw"]["count"]) == (deals, draws)
    assert {cycle["length"]: cycle["count"] for cycle in job["result"]["cycles"]} == cycles
    assert {high - low for low, high in intervals(job["result"])} == {0}


@pytest.mark.parametrize(
    "setup",
    [
        {"deck": {"ranks": 3}, "rules": "bataille", "players": ["Ann", "Bob"]},
        {"deck": {"ranks": 7, "suits": 1}, "rules": "pyanitsa"},
        {
            "deck": {"ranks": 15, "suits": 1},
            "rules": "pyanitsa",
            "hands": ["3 9", {"holding": [7], "size": 4}],
        },
    ],
)
def test_records_replay_as_games_whose_setup_has_the_deal(api, setup):
    job = simulate(api, **setup, games="all")
    for name in ("longest", "shortest", "most_wars"):
        record = job["result"]["records"][name]
        game = ok(api.post(f"/v1/simulations/{job['id']}/games/{record['index']}/replay"), 201)
        assert new_game(api, **game["setup"])["players"] == game["players"]
        assert play(api, game, "all")["game"]["wars" if name == "most_wars" else "turn"] == record["value"]
    refused(api.post(f"/v1/simulations/{job['id']}/games/{job['games']}/replay"), 404)


def cancel_beyond(api, address, completed):
    with api.stream("GET", f"{address}/events") as stream:
        next(job for _, job in events(stream) if job["completed"] > completed)
    return ok(api.post(f"{address}/cancel"))


def test_a_part_claims_no_exactness_and_is_taken_up_where_it_was(server, api):
    address = start_job(api, **distinct(13), games="all")
    job = cancel_beyond(api, address, 0)
    with server.database() as db, db.write() as session:
        session.get(JobRow, job["id"]).status = "queued"
    job = cancel_beyond(api, address, job["completed"])

    setup = Setup(deck=Deck(13, 1), rules=Rules(pickup="winner_first", leftover="deal"))
    tally = GameSequence(setup, exhaustive=True).tally(0, job["completed"])
    assert job["result"] == summarise(GameSequence(setup, exhaustive=True).played(tally, job["games"]))
    assert not job["result"]["final"]
    assert all(low < high for low, high in intervals(job["result"]["outcomes"]))


ONE_ACE = {"deck": {"ranks": 3}, "rules": "bataille", "hands": [{"holding": "A", "size": 6}, "rest"]}


def test_deals_that_are_not_equally_likely_are_pointed_to_analyses(api):
    problem = refused(api.post("/v1/simulations", json=ONE_ACE | {"games": "all"}), 422, "unlikely_deals")
    assert "/v1/analyses" in problem["detail"]
    space = ok(api.post("/v1/state-space", json=ONE_ACE))
    assert (space["can_enumerate"], space["can_solve"]) == (False, True)


def test_a_stored_run_through_such_deals_says_that_it_gives_no_chances(server, api):
    job = simulate(api, **ONE_ACE, games=100)
    assert "caveat" not in job
    with server.database() as db, db.write() as session:
        row = session.get(JobRow, job["id"])
        row.request = row.request | {"exhaustive": True}
    for address in (f"/v1/simulations/{job['id']}", f"/v1/simulations/{job['id']}/charts/wins.svg"):
        assert "not equally likely" in api.get(address).text.replace("\xa0", " ")


def test_a_pickup_that_uses_chance_is_pointed_to_analyses(api):
    problem = refused(api.post("/v1/simulations", json={"games": "all"}), 422, "uses_chance")
    assert "/v1/analyses" in problem["detail"]
    assert problem["errors"][0]["loc"] == ["body", "rules", "pickup"]


@pytest.mark.parametrize(
    ("cards", "count"), [(14, "87,178,291,200"), (52, "about 8.07 × 10^67"), (4096, "about 3.64 × 10^13019")]
)
def test_too_many_deals_names_the_count_and_the_limit(api, cards, count):
    reply = api.post("/v1/simulations", json=distinct(cards) | {"games": "all"})
    detail = refused(reply, 422, "too_many_deals")["detail"]
    assert f"has {count} distinct deals, and the limit is 10,000,000,000" in detail


@pytest.mark.parametrize(("games", "total"), [("all", 1), ("7", 7)])
def test_games_in_the_query_of_a_deal_file(api, games, total):
    query = {"games": games, "preset": "bataille", "wait": 60}
    assert ok(api.post("/v1/simulations", params=query, content="K 5 / 2 9 3"))["completed"] == total


@pytest.mark.parametrize("games", ["every", "", 0, 1.5, True])
def test_other_counts_are_refused(api, games):
    for place, request in (("body", "json"), ("query", "params")):
        problem = refused(api.post("/v1/simulations", **{request: {"games": games}}), 422)
        assert problem["errors"][0]["loc"] == [place, "games"]
