import pytest

from tests.support.calls import ENDLESS, STALEMATE, finish_job, ok, progress, refused, simulate, start_job
from tests.warroom.render.charts.reading import words

VARIANTS = [
    {"name": "base"},
    {"name": "over the base", "rules": {"pickup": "seat_order"}},
    {"name": "a preset", "rules": "bicycle"},
    {"name": "three", "players": ["Ann", "Bob", "Cy"], "deck": {"ranks": 4, "jokers": 2}},
    {"name": "aces", "hands": [{"holding": "A A", "size": 5}, "rest", "rest"]},
]
BASE = {"deck": {"ranks": 6}, "rules": {"face_down": 2, "max_turns": 1500}, "seconds_per_turn": 20}


def compare(api, **body):
    return finish_job(api, start_job(api, "comparisons", **body))


def test_each_variant_gives_what_it_gives_alone(each_api):
    job = compare(each_api, **BASE, variants=VARIANTS, games=3000)
    variants = job["result"]["variants"]
    assert (job["games"], job["completed"], job["result"]["final"]) == (3000, 3000, True)
    assert [each["name"] for each in variants] == [each["name"] for each in VARIANTS]
    assert [each["setup"]["rules"]["face_down"] for each in variants] == [2, 2, 1, 2, 2]
    assert [each["setup"]["rules"]["max_turns"] for each in variants] == [1500, 1500, 100_000, 1500, 1500]
    assert [len(each["result"]["wins"]) for each in variants] == [2, 2, 2, 3, 3]
    assert (variants[0]["setup"], variants[0]["difference"]) == (job["setup"], None)

    def figures(result):
        return result["turns"]["mean"], result["outcomes"]["cycle"]["share"], result["wins"][0]["share"]

    for each in variants:
        assert each["setup"]["seed"] == job["setup"]["seed"]
        assert (
            each["result"] == simulate(each_api, **each["setup"], games=3000, seconds_per_turn=20)["result"]
        )
    for each in variants[1:]:
        pairs = zip(figures(each["result"]), figures(variants[0]["result"]), strict=True)
        assert [found["value"] for found in each["difference"].values()] == [a - b for a, b in pairs]

    again = compare(each_api, **job["setup"], variants=job["variants"], games=3000, seconds_per_turn=20)
    assert again["result"] == job["result"]


def test_shared_deals_narrow_the_interval(api):
    variants = [{"name": "stands"}, {"name": "drops out", "rules": {"short_hand": "last_card"}}]
    first, second = compare(api, variants=variants, games=10_000, seed=1)["result"]["variants"]
    low, high = second["difference"]["mean_turns"]["ci95"]
    assert low < 270.6 - 281.68 < high
    assert high - low < (first["result"]["turns"]["ci95"][1] - first["result"]["turns"]["ci95"][0]) / 2


def test_a_cancelled_comparison_equals_one_of_that_many_games(api):
    body = {"variants": [{"name": "two"}, {"name": "three", "players": 3}], "seed": 3}
    address = start_job(api, "comparisons", **body, **ENDLESS)
    progress(api, address)
    job = ok(api.post(f"{address}/cancel"))
    whole = compare(api, **body, games=job["completed"])["result"]["variants"]
    for variant in whole:
        variant["result"]["final"] = False
    assert job["result"] == {"final": False, "variants": whole}


def test_every_deal_gives_exact_differences(api):
    variants = [{"name": name, "rules": {"pickup": name}} for name in ("winner_first", "winner_last")]
    job = compare(
        api, deck={"ranks": 5, "suits": 1}, rules={"leftover": "deal"}, variants=variants, games="all"
    )
    assert (job["games"], job["exhaustive"]) == (120, True)
    difference = job["result"]["variants"][1]["difference"]
    assert difference["cycle_share"]["value"] == pytest.approx((64 - 30) / 120)
    assert all(each["ci95"] == [each["value"]] * 2 for each in difference.values())


EVERY_DEAL = {"games": "all", "deck": {"ranks": 2}, "rules": "bataille"}


@pytest.mark.parametrize(
    ("base", "variant", "code", "loc"),
    [
        ({}, {"rules": {"facedown": 1}}, "unknown_field", ["variants", 1, "rules", "facedown"]),
        ({}, {"seed": 1}, "unknown_field", ["variants", 1, "seed"]),
        ({}, {"name": "a"}, "bad_input", ["variants", 1, "name"]),
        ({}, {"hands": ["A", "2 Z"]}, "bad_card", ["variants", 1, "hands", 1, 1]),
        ({}, {"rules": {"pickup": ["random"] * 3}}, "bad_rules", ["variants", 1, "rules", "pickup"]),
        ({"hands": ["A", "2"]}, {"players": 3}, "bad_hands", ["variants", 1]),
        ({"hands": ["A", "Z"]}, {}, "bad_card", ["hands", 1, 0]),
        ({"games": 10**10 + 1}, {}, "too_many_games", ["games"]),
        (EVERY_DEAL, {"rules": {"pickup": "random"}}, "uses_chance", ["variants", 1, "rules", "pickup"]),
        (EVERY_DEAL, {"deck": {"ranks": 3}}, "unequal_deals", ["variants", 1]),
        (EVERY_DEAL, {"deck": {}}, "too_many_deals", ["variants", 1]),
        ({"variants": []}, {}, "bad_input", ["variants"]),
        ({"variants": [{"name": str(n)} for n in range(129)]}, {}, "too_many_variants", ["variants"]),
    ],
)
def test_an_error_points_at_its_cause(api, base, variant, code, loc):
    body = {"variants": [{"name": "a"}, {"name": "b"} | variant]} | base
    assert refused(api.post("/v1/comparisons", json=body), 422, code)["errors"][0]["loc"] == ["body", *loc]


def test_the_chart_has_every_variant(api):
    job = compare(api, **BASE, variants=VARIANTS, games=500)
    address = f"/v1/comparisons/{job['id']}/charts/survival"
    shown = words(api.get(f"{address}.svg").content)
    assert all(text in shown for text in ["500 games each", *(variant["name"] for variant in VARIANTS)])
    assert api.get(f"{address}.png").content.startswith(b"\x89PNG")
    refused(api.get(f"/v1/simulations/{job['id']}"), 404)


def test_the_chart_before_any_game_is_in(api):
    address = start_job(api, "comparisons", **STALEMATE, variants=VARIANTS[:1])
    assert ok(api.post(f"{address}/cancel"))["result"] is None
    assert "No game has been played yet" in words(api.get(f"{address}/charts/survival.svg").content)
