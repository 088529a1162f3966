from typing import get_args

import pytest

import warroom
from tests.support.calls import STALEMATE, ok, refused, simulate, start_job
from tests.warroom.render.charts.reading import words
from warroom.results.charts import AnySimulationChart


@pytest.mark.parametrize("name", get_args(AnySimulationChart))
def test_a_chart_is_titled_with_the_games_and_the_rules(api, name):
    job = simulate(api, rules="bicycle", games=1234)
    reply = api.get(f"/v1/simulations/{job['id']}/charts/{name}.svg")
    assert reply.headers["content-type"] == "image/svg+xml"
    assert "1,234 games" in words(reply.content)
    assert "bicycle rules" in words(reply.content)


def test_every_deal_and_the_players_names_are_shown(api):
    job = simulate(api, players=["Ann", "<b>Bob"], deck={"ranks": 2}, rules="bataille", games="all")
    address = f"/v1/simulations/{job['id']}/charts"
    picture = words(api.get(f"{address}/wins.svg").content)
    assert "Every deal, 70 games" in picture
    assert "<b>Bob" in picture
    assert api.get(f"{address}/wins.png").content.startswith(b"\x89PNG")
    assert "lengths, " in refused(api.get(f"{address}/length.svg"), 422)["detail"]


def test_a_chart_before_any_game_is_in(api):
    address = start_job(api, **STALEMATE)
    assert ok(api.post(f"{address}/cancel"))["completed"] == 0
    for name in "lengths", "chances":
        assert "No game has been played yet" in words(api.get(f"{address}/charts/{name}.svg").content)
    assert ok(api.get(f"{address}/structure"))["by_cards_held"] == []


def test_the_structure_is_the_librarys_and_covers_the_first_games(api):
    asked = {"deck": {"ranks": 4}, "rules": "bataille", "games": 12_000, "seed": 1}
    address, result = f"/v1/simulations/{simulate(api, **asked)['id']}", warroom.simulate(**asked)
    assert ok(api.get(f"{address}/structure")) == result.structure(10_000).to_json()
    assert ok(api.get(f"{address}/structure?limit=1000000"))["games"] == 12_000
    assert "500 games" in words(api.get(f"{address}/charts/decided.svg?limit=500").content)
    tail = words(api.get(f"{address}/charts/survival.svg?scale=log").content)
    assert f"took {result.turns.max} turns" in tail
    for query in "structure?limit=0", "charts/wins.svg?limit=5", "charts/wins.svg?scale=log":
        name = query.partition("?")[2].partition("=")[0]
        assert refused(api.get(f"{address}/{query}"), 422)["errors"][0]["loc"] == ["query", name]
