import pytest

from tests.app.analyses.calls import SLOW, analyse, deck
from tests.support.calls import finish_job, ok, read_all, refused, start_job
from tests.support.servers import eventually

# The chance that seat 1 wins, that of a draw, the mean and the sd, from two separate implementations.
FIGURES = [
    (deck(4, 1), (0.5, 0, 4, 2.82842712)),
    (deck(6, 1), (0.5, 0, 9, 6.92820323)),
    (deck(2, 2), (1 / 6, 2 / 3, 8 / 3, 2.35702260)),
    (deck(3, 2), (0.3504807692, 0.2990384615, 3.6916666667, 2.58777843)),
    (deck(4, 2), (0.4209949580, 0.1580100841, 6.2133811939, 5.22023828)),
    (deck(3, 2) | {"rules": "bicycle", "players": 3}, (0.3011396011, 0.0965811966, 3.2555555556, 2.92838387)),
    ({"hands": ["K 5", "2 9 3"]}, (1, 0, 10.4166666667, 4.67335830)),
]


@pytest.mark.parametrize(("setup", "figures"), FIGURES)
def test_the_known_figures(api, setup, figures):
    result = analyse(api, **setup)["result"]
    turns, outcomes = (
        result["turns"],
        {name: each["probability"] for name, each in result["outcomes"].items()},
    )
    found = result["wins"][0]["probability"], outcomes["draw"], turns["mean"], turns["sd"]
    assert found == pytest.approx(figures, abs=1e-8)
    assert result["exact"]
    assert 0 < result["error_bound"] < 1e-10
    assert outcomes["won"] + outcomes["draw"] == pytest.approx(1, abs=1e-12)
    assert sum(chance for _, chance in turns["distribution"]) + turns["tail"] == pytest.approx(1, abs=1e-13)
    assert turns["tail"] <= 1e-12


@pytest.mark.parametrize("pickup", ["random", "shuffle_in"])
def test_k_cards_against_n_less_k_last_their_product(api, pickup):
    hands = [{"holding": [], "size": 3}, "rest"]
    result = analyse(api, **deck(8, 1), hands=hands, rules={"pickup": pickup, "max_turns": 1})["result"]
    assert result["turns"]["mean"] == pytest.approx(3 * 5, abs=1e-8)


def test_a_chain_far_smaller_than_its_estimate_is_solved_and_has_its_graph(api):
    setup = {"hands": ["2 3 4 5 6", "A K Q J 10 9"]}
    assert ok(api.post("/v1/state-space", json=setup))["can_solve"]
    job = analyse(api, **setup)
    assert (job["result"]["wins"][1]["probability"], job["result"]["turns"]["distribution"]) == (1, [[5, 1]])
    assert len(ok(api.get(f"/v1/analyses/{job['id']}/graph.json"))["nodes"]) == job["result"]["states"] + 1


def test_a_projected_answer_has_an_estimate_and_no_bound_distribution_or_graph(api):
    job = analyse(api, **deck(30, 1), rules={"pickup": "shuffle_in"})
    result = job["result"]
    assert (result["exact"], result["error_bound"]) == (False, None)
    assert (result["turns"]["distribution"], result["turns"]["tail"]) == (None, None)
    assert abs(result["turns"]["mean"] - 15 * 15) <= result["error_estimate"] < 1e-4
    refused(api.get(f"/v1/analyses/{job['id']}/graph.json"), 422, "graph_too_large")


def test_the_endless_deals_of_bataille(api):
    result = analyse(api, **deck(3, 4), rules="bataille")["result"]
    counts = [result["outcomes"][name]["probability"] * 34_650 for name in ("draw", "cycle")]
    assert counts == pytest.approx([772, 720], abs=1e-8)


def test_a_deal_file_that_never_ends(api):
    job = ok(api.post("/v1/analyses?wait=100&pickup=winner_last", content="Ann: A\nBob: Q K\n"))
    assert job["setup"]["players"] == ["Ann", "Bob"]
    assert job["result"]["outcomes"]["cycle"] == {"probability": 1}
    assert (job["result"]["turns"], job["result"]["closed_classes"]) == (None, 1)


def test_an_analysis_is_stored_and_its_setup_gives_the_same_again(each_api):
    job = analyse(each_api, **deck(3, 2))
    assert job["progress"] == 1
    assert job in read_all(each_api, "/v1/analyses", status="done")
    assert analyse(each_api, **job["setup"])["result"] == job["result"]


@pytest.mark.parametrize(
    ("setup", "size"),
    [
        ({}, "about 4.8e+43 states, and the limit is"),
        ({}, 'With "pickup": "shuffle_in", this game can be solved.'),
        (
            deck(7, 4) | {"rules": {"pickup": "shuffle_in", "lowest_beats_highest": True}},
            "78,100 states with",
        ),
        (deck(13, 8) | {"rules": {"pickup": "shuffle_in"}}, "Up to about 64 cards can be solved"),
        (deck(4096, 1) | {"players": 64}, "about 1.1e+13160 states"),
    ],
)
def test_too_large_a_chain_is_refused_and_not_stored(api, setup, size):
    stored = len(read_all(api, "/v1/analyses"))
    detail = refused(api.post("/v1/analyses", json=setup), 422, "chain_too_large")["detail"]
    assert size in detail
    assert "Simulate it instead" in detail
    assert len(read_all(api, "/v1/analyses")) == stored


def test_one_runs_at_a_time_shows_its_progress_and_can_be_cancelled(api):
    slow, quick = start_job(api, "analyses", **SLOW), start_job(api, "analyses", **deck(4, 1))
    try:
        assert eventually(lambda: ok(api.get(slow))["progress"], seconds=100) < 1
        assert ok(api.get(quick))["status"] == "queued"
        refused(api.get(f"{slow}/graph.json"), 409, "not_done")
    finally:
        cancelled = ok(api.post(f"{slow}/cancel"))
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    assert finish_job(api, quick)["result"]["states"] == 30


@pytest.mark.slow
def test_a_killed_analysis_starts_afresh_and_the_memory_limit_can_be_moved(start_server):
    server = start_server(lease_seconds=0.5, max_analysis_bytes=2**27)
    refused(server.api.post("/v1/analyses", json=deck(10, 1)), 422, "chain_too_large")
    assert not ok(server.api.post("/v1/state-space", json=deck(10, 1)))["can_solve"]

    address = start_job(server.api, "analyses", **deck(9, 1), rules={"leftover": "deal"})
    eventually(lambda: ok(server.api.get(address))["status"] == "running")
    server.kill()
    assert finish_job(server.start().api, address)["result"]["turns"]["mean"] == pytest.approx(20, abs=1e-8)
