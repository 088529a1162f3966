DEALS = ["K 5 / 2 9 3", "7 7 / 7 2"]
BODY = {"deals": DEALS, "rules": "art-of-war"}


def test_listed_deals_are_played_searched_and_replayed(each_api):
    job = each_api.post("/v1/simulations?wait=60", json=BODY).json()
    assert (job["games"], job["listed"], job["exhaustive"], "caveat" in job) == (2, True, True, False)
    assert job["result"]["outcomes"]["cycle"] == {"count": 1, "share": 0.5, "ci95": [0.5, 0.5]}
    path = f"/v1/simulations/{job['id']}/games"
    found = each_api.get(path, params={"where": "status=cycle", "columns": "turns,deal"})
    assert found.text.split() == "turns,deal 6,K 5 / 2 9 3".split()  # noqa: SIM905
    game = each_api.post(f"{path}/1/replay").json()
    assert [player["hand"] for player in game["players"]] == [["7", "7"], ["7", "2"]]
    again = each_api.post("/v1/simulations?wait=60", json=job["setup"] | {"deals": DEALS}).json()
    assert again["result"] == job["result"]


def test_listed_deals_are_compared(api):
    sweep = {"of": "rules.face_down", "values": [1, 0]}
    job = api.post("/v1/comparisons?wait=60", json=BODY | {"sweep": sweep}).json()
    assert [each["result"]["wins"][0]["count"] for each in job["result"]["variants"]] == [0, 1]
    game = api.post(f"/v1/comparisons/{job['id']}/variants/1/games/1/replay").json()
    assert (game["setup"]["hands"], game["setup"]["rules"]["face_down"]) == ([["7", "7"], ["7", "2"]], 0)


def test_a_bad_deal_is_named_by_its_place(api):
    problem = api.post("/v1/simulations", json={"deals": [*DEALS, "K / X"]}).json()
    assert (problem["code"], problem["errors"][0]["loc"]) == ("bad_card", ["body", "deals", 2])
