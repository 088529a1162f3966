"""Finding games: `where`, `sort` and `columns`."""

import io
import json
import operator
import re

import pandas
import pytest
from pyarrow import parquet

import warroom
from tests.support.calls import ok, play, refused, simulate
from warroom.batch.search import ALL_COLUMNS

EVERYTHING = ",".join(ALL_COLUMNS)
# Its games end in all four ways, and are more than one chunk.
MIXED = {"deck": {"ranks": 3}, "rules": {"preset": "bataille", "max_turns": 30}, "seed": 4, "games": 70_000}
RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def read(api, job, **query):
    reply = api.get(f"/v1/simulations/{job['id']}/games", params={"format": "parquet", **query})
    assert reply.status_code == 200, reply.text
    return pandas.read_parquet(io.BytesIO(reply.content))


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@pytest.fixture(scope="module")
def mixed(api):
    job = simulate(api, **MIXED)
    return job, read(api, job, columns=EVERYTHING), warroom.simulate(**MIXED)


@pytest.mark.parametrize(
    "query",
    [
        {"where": "status=cycle", "limit": 300},
        {"where": "deepest_war>=3,winner=2"},
        {"where": "winner!=1", "start": 69_000},
        {"where": "winner<2,turns>28"},
        {"where": "status<draw,cycle_start>0,turns<=20", "limit": 500},
        {"where": "low_point<=1,won_by=last_player,winner=1", "limit": 40},
        {"where": "turns>30"},
        {"where": "lead_changes>=3,decided_at<20,short_wars=1", "limit": 40},
        {"sort": "-decided_at", "start": 69_500},
        {"sort": "-cycle,turns", "start": 69_000},
        {"sort": "-turns", "limit": 10},
        {"sort": "winner", "start": 69_500},
        {"sort": "-cycle_length", "start": 69_500},
        {"sort": "-status,strength", "limit": 200},
        {"sort": "-cards_laid", "where": "status=won,top_cards=0", "limit": 25},
    ],
    ids=str,
)
def test_a_search_is_the_same_work_done_on_a_whole_export(api, mixed, query):
    job, games, result = mixed
    games = games[query.get("start", 0) :]
    for name, relation, value in re.findall(r"(\w+)([!<>=]+)(\w+)", query.get("where", "")):
        games = games[
            getattr(operator, RELATIONS[relation])(games[name], int(value) if value.isdigit() else value)
        ]
    if keys := re.findall(r"(-?)(\w+)", query.get("sort", "")):
        games = games.sort_values([n for _, n in keys], ascending=[not s for s, _ in keys], kind="stable")
    expected = records(games[: query.get("limit")])
    assert bool(expected) == (query.get("where") != "turns>30")
    assert records(read(api, job, columns=EVERYTHING, **query)) == expected
    assert result.to_arrow(columns=EVERYTHING, **query).to_pylist() == expected


def test_columns_come_in_the_order_asked_for(api, mixed):
    reply = api.get(f"/v1/simulations/{mixed[0]['id']}/games?columns=deal,index&limit=1")
    assert re.fullmatch(r'"?deal"?,"?index"?\r?\n"?(\w\w ){6}/( \w\w){6}"?,0\r?\n', reply.text)


def test_a_row_of_one_empty_cell_is_still_a_row(api, mixed):
    reply = api.get(f"/v1/simulations/{mixed[0]['id']}/games?columns=winner&limit=200")
    winners = pandas.read_csv(io.BytesIO(reply.content)).winner
    assert winners.isna().any()
    assert winners.equals(mixed[1].winner[:200])


def test_a_cycle_is_found_by_its_position(api, mixed):
    job, games, _ = mixed
    position = games.cycle.dropna().iloc[0]
    found = read(api, job, where=f"cycle={position.lower().replace(' / ', '/')}", columns="index")
    assert list(found["index"]) == list(games["index"][games.cycle == position])
    assert len(found) < games.cycle.count()


def test_a_parquet_file_carries_its_setup(api, mixed):
    job, _, result = mixed
    file = api.get(f"/v1/simulations/{job['id']}/games?format=parquet&limit=1").content
    for schema in parquet.read_schema(io.BytesIO(file)), result.to_arrow(limit=1).schema:
        assert warroom.Setup(**json.loads(schema.metadata[b"setup"])) == result.setup


@pytest.mark.parametrize(
    ("setup", "restated"),
    [
        ({"rules": "codingame"}, {}),
        ({"players": 3, "deck": {"ranks": 20, "suits": 1}, "rules": "art-of-war"}, {}),
        (
            {
                "games": "all",
                "deck": {"ranks": 3, "suits": 2},
                "rules": {"preset": "bataille", "suit_order": "CDHS"},
            },
            {},
        ),
        # One card is left out, and so the hands alone may not show which are the lowest and the highest.
        ({"deck": {"ranks": 5, "suits": 1}, "rules": "pyanitsa"}, {"ranking": "10 J Q K A"}),
    ],
    ids=str,
)
def test_a_deal_posted_back_plays_its_row(api, setup, restated):
    job = simulate(api, **{"games": 100, "seed": 1} | setup)
    rules = {name: value for name, value in job["setup"]["rules"].items() if value is not None} | restated
    for row in records(read(api, job, columns="deal,status,winner,turns,wars", limit=8)):
        game = play(api, ok(api.post("/v1/games", params=rules, content=row.pop("deal")), 201), "all")["game"]
        assert [game[name] for name in ("status", "winner", "turn", "wars")] == list(row.values())


@pytest.mark.parametrize(
    "where", ["turns", "turns==3", "trns>3", "status=endless", "deal=1", "turns>many", "cycle=K 5 / X", ""]
)
def test_a_bad_condition_is_shown_a_good_one(api, mixed, where):
    problem = refused(api.get(f"/v1/simulations/{mixed[0]['id']}/games", params={"where": where}), 422)
    assert "deepest_war>=3,winner=2" in problem["detail"]
    assert problem["errors"][0]["loc"] == ["query", "where"]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("sort=deal", "sort"),
        ("sort=-trns", "sort"),
        ("sort=turns&limit=10001", "limit"),
        ("columns=turns,turns", "columns"),
        ("columns=name", "columns"),
    ],
)
def test_a_bad_order_or_column_is_refused_by_name(api, mixed, query, name):
    problem = refused(api.get(f"/v1/simulations/{mixed[0]['id']}/games?{query}"), 422)
    assert problem["errors"][0]["loc"] == ["query", name]


def test_the_general_engine_is_spared_where_its_columns_are_not_asked_for(monkeypatch):
    result = warroom.simulate(games=500, seed=1)
    monkeypatch.delattr("warroom.batch.search.GameFollower")
    assert len(result.to_arrow(where="wars>20", sort="-turns", columns="turns,won_by,deal", limit=5)) == 5
    with pytest.raises(NameError):
        result.to_arrow(columns="low_point")


def test_the_bands_of_strength_are_what_the_rows_say(mixed):
    wide = warroom.simulate(deck={"ranks": 200, "suits": 1}, rules="one-pass", games=2000, seed=1)
    for bands, games in [
        (mixed[0]["result"]["by_strength"], mixed[1]),
        (wide.to_json()["by_strength"], wide.to_arrow().to_pandas()),
    ]:
        assert len(bands) <= 100
        assert sum(band["games"] for band in bands) == len(games)
        for band in bands:
            within = games[games.strength.between(band["from"], band["to"])]
            ended = within[within.status.isin(["won", "draw"])]
            assert (band["games"], band["seat_1_wins"]) == (len(within), (within.winner == 1).mean())
            assert band["mean_turns"] == (pytest.approx(ended.turns.mean()) if len(ended) else None)


def test_a_holding_of_two_aces_is_not_being_dealt_at_least_two():
    """The manual's figures, within four standard errors."""
    held = warroom.simulate(hands=[{"holding": "A A", "size": 26}, "rest"], games=100_000, seed=1)
    dealt = warroom.simulate(games=100_000, seed=1).by_top_cards[2:]
    assert held.wins[0].share == pytest.approx(0.630, abs=0.0062)
    wins, games = sum(row.wins[0].count for row in dealt), sum(row.games for row in dealt)
    assert wins / games == pytest.approx(0.570, abs=0.0076)
