import pytest

from tests.support.calls import load_cases, new_game, ok, refused, simulate

DEAL = b"Ann: K 5\nBob: 2 9 3\n"
CONTEST = b"4\n2 5 1\n2 2 6\n"
CASES = (
    load_cases("deal-files.json") + load_cases("more-deal-files.json") + load_cases("ambiguous-files.json")
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("route", ["/v1/games", "/v1/simulations"])
def test_deal_files_as_a_body_and_as_an_upload(api, route, case):
    data = case["text"].encode(case.get("encoding", "utf-8"))
    query = case.get("query", {}) | ({"games": 1} if route == "/v1/simulations" else {})
    for sent in ({"content": data}, {"files": {"file": ("deal.txt", data)}}):
        reply = api.post(route, params=query, **sent)
        if "refused" in case:
            detail = refused(reply, 422)["detail"]
            assert all(word in detail for word in case["refused"]), detail
        else:
            made = ok(reply, 201 if route == "/v1/games" else 202)
            setup, notes = made["setup"], made["read_as"]["notes"]
            if "note" in case:
                assert [case["note"] in note for note in notes] == ([True] if case["note"] else [])
            assert [" ".join(hand) for hand in setup["hands"]] == case["hands"]
            assert setup["players"] == case.get("names", setup["players"])


@pytest.mark.parametrize(
    "content_type",
    ["application/x-www-form-urlencoded", "application/json", "multipart/form-data; boundary=x", "nonsense"],
)
def test_the_body_speaks_for_itself_whatever_its_content_type(api, content_type):
    json = ' \n{"players": ["Ann", "Bob"], "hands": ["K 5", "2 9 3"]}'
    for body in (DEAL, json.encode(), json.encode("utf-8-sig"), json.encode("utf-16")):
        setup = ok(api.post("/v1/games", content=body, headers={"content-type": content_type}), 201)["setup"]
        assert (setup["players"], setup["hands"]) == (["Ann", "Bob"], [["K", "5"], ["2", "9", "3"]])


def test_options_in_the_query_equal_those_in_json(api):
    query = "preset=bataille&face_down=0&lowest_beats_highest=false&pickup=random,low_first&seed=0"
    rules = {"preset": "bataille", "pickup": ["random", "low_first"]}
    same = {"players": ["Ann", "Bob"], "hands": ["K 5", "2 9 3"], "rules": rules, "seed": 0}
    game = ok(api.post(f"/v1/games?{query}&index=4", content=DEAL), 201)
    assert (game["setup"], game["index"]) == (new_game(api, **same)["setup"], 4)
    job = ok(api.post(f"/v1/simulations?{query}&games=50&seconds_per_turn=2&wait=60", content=DEAL))
    assert job["result"] == simulate(api, **same, games=50, seconds_per_turn=2)["result"]


def test_one_deck_is_dealt_by_the_presets_leftover(api):
    game = ok(api.post("/v1/games?players=2&preset=art-of-war", content=b"K 2 5"), 201)
    assert game["setup"]["hands"] == [["K", "5"], ["2"]]


@pytest.mark.parametrize("route", ["games", "rooms", "simulations?games=9&wait=60", "analyses?wait=60"])
def test_only_the_reply_to_a_deal_file_says_how_it_was_read(api, route):
    reply = api.post(f"/v1/{route}", content=CONTEST).raise_for_status()
    read_as = reply.json()["read_as"]
    assert (read_as["layout"], ["layout=lines" in note for note in read_as["notes"]]) == ("counts", [True])
    assert "read_as" not in ok(api.get(reply.headers["location"]))


@pytest.mark.parametrize("route", ["games", "rooms", "simulations", "analyses"])
def test_an_empty_file_is_refused(api, route):
    for sent in ({"headers": {"content-type": "text/csv"}}, {"files": {"file": ("deal.txt", b"")}}):
        refused(api.post(f"/v1/{route}", **sent), 422, "bad_deal_file")


def test_an_empty_form_plays_the_classic_game_with_a_note(api):
    game = ok(api.post("/v1/games", headers={"content-type": "application/x-www-form-urlencoded"}), 201)
    assert (game["setup"]["hands"], game["read_as"]["layout"]) == (None, None)
    assert "empty" in game["read_as"]["notes"][0]
    for headers in ({}, {"content-type": "application/json"}):
        assert "read_as" not in ok(api.post("/v1/games", headers=headers), 201)


def test_options_need_no_file(api):
    game = ok(api.post("/v1/games?players=3&preset=bicycle&seed=9"), 201)
    assert game["setup"] == new_game(api, players=3, rules="bicycle", seed=9)["setup"]


@pytest.mark.parametrize(
    ("query", "sent", "loc"),
    [
        ("seed=1", {"json": {"players": 3}}, ["query", "seed"]),
        ("layout=lines", {}, ["query", "layout"]),
        ("top=last", {}, ["query", "top"]),
        ("top=bottom", {"content": DEAL}, ["query", "top"]),
        ("", {"json": [{"players": 2}, {"players": 3}]}, None),
        ("face_down=26", {"content": DEAL}, ["query", "face_down"]),
        ("pickup=random,random,random", {"content": DEAL}, ["query", "pickup"]),
        ("pickup=" + ",".join(["random"] * 65), {"content": DEAL}, ["query", "pickup"]),
        ("", {"files": {"deal": ("deal.txt", DEAL)}}, ["body", "file"]),
        ("", {"files": {"file": ("deal.txt", DEAL)}, "data": {"preset": "bicycle"}}, ["body", "file"]),
        (
            "",
            {"content": b"--x\r\nbroken", "headers": {"content-type": "multipart/form-data; boundary=x"}},
            None,
        ),
        ("", {"content": b"A" * 101 + b": K\nBob: 2"}, None),
        ("", {"files": {"file": ("empty.txt", b"")}}, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_nothing_is_passed_over(api, query, sent, loc):
    [error] = refused(api.post(f"/v1/games?{query}", **sent), 422)["errors"]
    assert loc in (None, error["loc"])
