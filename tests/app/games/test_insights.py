import pytest

from tests.support.calls import new_game, ok, play, refused
from tests.warroom.render.charts.reading import texts

PARTS = ["odds", "odds/history", "structure", "charts/cards.svg", "charts/odds.png"]


def get(api, game, part, **query):
    return api.get(f"/v1/games/{game['id']}/{part}", params=query)


def test_exact_odds_have_no_intervals(api):
    game = new_game(api, hands=["7 K 3 4 9 5", "7 Q"], rules="art-of-war")
    assert ok(get(api, game, "odds")) == {
        "turn": 0,
        "know": "order",
        "exact": True,
        "outcomes": {"won": {"probability": 1}, "draw": {"probability": 0}, "cycle": {"probability": 0}},
        "wins": [{"seat": 1, "probability": 1}, {"seat": 2, "probability": 0}],
        "turns": {"mean": 1, "sd": 0},
    }


def test_sampled_odds_repeat_and_leave_the_game_as_it_would_have_been(api):
    game, twin = (new_game(api, seed=5) for _ in range(2))
    play(api, game, 10)
    answer = ok(get(api, game, "odds", know="cards"))
    assert (answer["turn"], answer["exact"], answer["samples"]) == (10, False, 65_536)
    for win in answer["wins"]:
        assert win["ci95"][0] < win["probability"] < win["ci95"][1]
    assert play(api, game, "all")["game"]["players"] == play(api, twin, "all")["game"]["players"]
    assert ok(get(api, twin, "odds", know="cards", turn=10)) == answer


def test_a_history_keeps_its_points_as_the_game_goes_on(api):
    game = new_game(api, players=3, seed=1)
    play(api, game, 9)
    early = ok(get(api, game, "odds/history", points=4))
    assert [point["turn"] for point in early["points"]] == [0, 4, 8, 9]
    assert ok(get(api, game, "odds/history", points=4, know="cards"))["points"] != early["points"]
    end = play(api, game, "all")["game"]
    assert ok(get(api, game, "odds/history", points=4, turn=9)) == early
    first, *_, last = ok(get(api, game, "odds/history", points=4))["points"]
    assert first == early["points"][0]
    assert (last["turn"], last["exact"]) == (end["turn"], True)
    assert last["wins"][end["winner"] - 1] == {"seat": end["winner"], "probability": 1}


def test_the_structure_of_a_short_game(api):
    game = new_game(api, hands=["7 AS 3 2", "7 4 9"], rules={"face_down": 1, "pickup": "as_played"})
    play(api, game, "all")
    assert ok(get(api, game, "structure")) == {
        "turn": 2,
        "thinned": [],
        "cards_held": {
            "count": 3,
            "stride": 1,
            "items": [{"turn": turn, "counts": held} for turn, held in enumerate([[4, 3], [1, 6], [0, 7]])],
        },
        "wars": {
            "count": 1,
            "stride": 1,
            "items": [{"turn": 1, "wars": 1, "cards": 6, "winner": 2}],
            "by_depth": {"1": 1},
        },
        "lead_changes": {"count": 1, "stride": 1, "items": [{"turn": 1, "from_seat": 1, "to_seat": 2}]},
        "low_points": [{"seat": 1, "turn": 2, "cards": 0}, {"seat": 2, "turn": 0, "cards": 3}],
        "top_cards": [{"card": "AS", "dealt_to": 1, "held_by": 2, "captures": 1}],
        "captures": {
            "count": 1,
            "stride": 1,
            "items": [{"turn": 1, "card": "AS", "top_card": 0, "from_seat": 1, "to_seat": 2}],
        },
    }


def test_the_structure_of_a_long_game_says_what_was_thinned(api):
    game = new_game(api, deck={"ranks": 4096, "suits": 1}, rules={"max_turns": 100_000}, seed=1)
    end = play(api, game, "all")["game"]
    structure = ok(get(api, game, "structure"))
    assert structure["thinned"] == ["cards_held"]
    held = structure["cards_held"]
    assert (held["count"], held["stride"]) == (100_001, 64)
    assert held["items"][-1] == {"turn": 100_000, "counts": [player["count"] for player in end["players"]]}


@pytest.mark.parametrize("name", ["cards", "odds"])
def test_charts_come_in_both_formats(api, name):
    game = new_game(api, players=["Ann", "$Bob$"], seed=1)
    play(api, game, 5)
    svg, png = (get(api, game, f"charts/{name}.{format}") for format in ("svg", "png"))
    assert (svg.headers["content-type"], png.headers["content-type"]) == ("image/svg+xml", "image/png")
    assert {"Ann (seat 1)", "$Bob$ (seat 2)"} <= set(texts(svg.content))
    assert png.content.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("part", "query", "named"),
    [
        ("odds", {"turn": 1}, "turn 1 has not been played"),
        ("odds/history", {"turn": 1}, "turn 1 has not been played"),
        ("odds", {"know": "all"}, "order"),
        ("odds", {"kno": "cards"}, "know"),
        ("odds/history", {"points": 201}, "200"),
        ("charts/lengths.svg", {}, "cards"),
        ("charts/odds.gif", {}, "png"),
    ],
)
def test_bad_input_is_named(api, part, query, named):
    assert named in refused(get(api, new_game(api), part, **query), 422)["detail"]


def test_a_deleted_game_has_nothing_to_show(api):
    game = new_game(api)
    ok(get(api, game, "odds/history"))
    api.delete(f"/v1/games/{game['id']}")
    for part in PARTS:
        refused(get(api, game, part), 404)
