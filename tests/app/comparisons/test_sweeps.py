"""Sweeps, and a comparison's table, charts and replays."""

import csv
import io

import pytest

import warroom
from tests.support.calls import finish_job, ok, play, refused, start_job


def compare(api, **body):
    address = start_job(api, "comparisons", **{"games": 200, "seed": 1, "deck": {"ranks": 4}} | body)
    return address, finish_job(api, address)


def table(api, address):
    return list(csv.DictReader(io.StringIO(api.get(f"{address}/table.csv").text)))


@pytest.mark.parametrize(
    ("of", "values", "variants"),
    [
        ("players", {"from": 2, "to": 3}, [{"players": 2}, {"players": 3}]),
        ("deck.suits", {"from": 1, "to": 4, "step": 2}, [{"deck": {"ranks": 4, "suits": n}} for n in (1, 3)]),
        ("rules.face_down", [0, "pips"], [{"rules": {"face_down": n}} for n in (0, "pips")]),
        ("rules.wars_to_win", [None, 2], [{"rules": {"wars_to_win": n}} for n in (None, 2)]),
        ("rules.preset", ["bicycle", "razboi"], [{"rules": "bicycle"}, {"rules": "razboi"}]),
    ],
    ids=lambda of: of if isinstance(of, str) else "",
)
def test_a_sweep_is_its_variants_written_out(api, of, values, variants):
    base = {"deck": {"ranks": 4}, "rules": {"wars_to_win": 5}, "games": 200, "seed": 1}
    _, swept = compare(api, **base, sweep={"of": of, "values": values})
    named = [each | {"name": made["name"]} for each, made in zip(variants, swept["variants"], strict=True)]
    assert swept["result"] == compare(api, **base, variants=named)[1]["result"]
    assert swept["result"] == warroom.compare(**base, sweep=swept["sweep"]).to_json()


def test_there_may_be_128_variants_and_no_more(api):
    sweep = {"of": "rules.max_turns", "values": {"from": 1, "to": 128}}
    assert len(table(api, compare(api, games=2, sweep=sweep)[0])) == 128
    for last in 129, 10**15:
        sweep["values"]["to"] = last
        refused(api.post("/v1/comparisons", json={"sweep": sweep}), 422, "too_many_variants")


@pytest.mark.parametrize(
    ("body", "loc"),
    [
        ({}, ["variants"]),
        ({"sweep": {"of": "players", "values": [2]}, "variants": [{"name": "a"}]}, ["variants"]),
        ({"sweep": {"of": "seed", "values": [1]}}, ["sweep", "of"]),
        ({"sweep": {"of": "players", "values": []}}, ["sweep", "values"]),
        ({"sweep": {"of": "players", "values": {"from": 4, "to": 2}}}, ["sweep", "values", "to"]),
        ({"sweep": {"of": "players", "values": [2, 2]}}, ["sweep", "values", 1]),
        ({"sweep": {"of": "rules.face_down", "values": [1, 26]}}, ["sweep", "values", 1]),
        ({"sweep": {"of": "rules.face_down", "values": [None]}}, ["sweep", "values", 0]),
        ({"sweep": {"of": "deck.ranks", "values": [{"a": 1}]}}, ["sweep", "values", 0]),
        ({"sweep": {"of": "deck.ranks", "values": [2]}, "hands": ["K", "2"]}, ["sweep", "of"]),
        ({"sweep": {"of": "deck.ranks", "values": [2]}, "deck": {"cards": "K 2"}}, ["sweep", "values", 0]),
    ],
    ids=str,
)
def test_a_bad_sweep_is_refused_at_its_place(api, body, loc):
    assert refused(api.post("/v1/comparisons", json=body), 422)["errors"][0]["loc"] == ["body", *loc]


def test_the_table_has_the_results_figures_and_keeps_names_as_text(api):
    names = {
        "=1+1": "'=1+1",
        "@a": "'@a",
        "-2": "'-2",
        "1/2": "'1/2",
        'a, "b"': 'a, "b"',
        "32 cards": "32 cards",
    }
    variants = [{"name": name, "rules": {"face_down": n}} for n, name in enumerate(names)]
    address, job = compare(api, rules={"preset": "bataille", "max_turns": 40}, variants=variants)
    rows = table(api, address)
    assert [row.pop("name") for row in rows] == list(names.values())
    for row, variant in zip(rows, job["result"]["variants"], strict=True):
        turns, result = variant["result"]["turns"], variant["result"]
        shares = [result["wins"][0], *(result["outcomes"][name] for name in ("draw", "cycle", "turn_limit"))]
        figures = [200, turns["mean"], *turns["ci95"], turns["median"], *(each["share"] for each in shares)]
        ended, cut = result["outcomes"]["won"]["count"], result["outcomes"]["turn_limit"]["count"]
        ended += result["outcomes"]["draw"]["count"]
        bound = pytest.approx((turns["mean"] * ended + 40 * cut) / (ended + cut))
        assert row.pop("played") == "200 games"
        assert list(map(float, row.values())) == [*figures, ended, bound, result["wins"][1]["share"]]


def test_the_table_and_the_printout_have_every_seats_wins(api):
    asked = {"games": 200, "seed": 1, "deck": {"ranks": 4}, "sweep": {"of": "players", "values": [2, 3]}}
    address, job = compare(api, **asked)
    two, three = ([won["share"] for won in each["result"]["wins"]] for each in job["result"]["variants"])
    cells = [[row[f"seat_{seat}_wins"] for seat in (1, 2, 3)] for row in table(api, address)]
    assert cells == [[*map(str, two), ""], [*map(str, three)]]
    printed = " ".join(str(warroom.compare(**asked)).split())
    assert "Seat 1 wins Seat 2 wins Seat 3 wins" in printed
    assert "{:.1%} {:.1%} –".format(*two) in printed
    assert "{:.1%} {:.1%} {:.1%}".format(*three) in printed


def test_a_variant_with_no_finished_game_has_empty_cells(api):
    address, _ = compare(api, sweep={"of": "rules.max_turns", "values": [1, 500]}, deck={})
    assert [bool(row["mean_turns"]) for row in table(api, address)] == [False, True]
    assert api.get(f"{address}/charts/means.png").content.startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["means", "wins"])
def test_a_chart_goes_against_a_swept_number_or_by_name(api, name):
    numbers, _ = compare(api, sweep={"of": "rules.face_down", "values": [0, 1]})
    words, _ = compare(api, sweep={"of": "rules.face_down", "values": [0, "pips"]})
    assert "Cards face down in a war -->" in api.get(f"{numbers}/charts/{name}.svg").text  # on the axis
    assert "<!-- pips -->" in api.get(f"{words}/charts/{name}.svg").text


def test_the_document_keeps_what_clients_were_generated_from(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    assert paths["/v1/comparisons"]["post"]["requestBody"]["required"]


@pytest.mark.parametrize(("games", "longest"), [("all", 15), (50, None)])
def test_a_record_replays_as_that_very_game(api, games, longest):
    variants = [{"name": "a"}, {"name": "b", "rules": {"pickup": "winner_last"}}]
    address, job = compare(
        api, games=games, deck={"ranks": 6, "suits": 1}, rules="bataille", variants=variants
    )
    records = [variant["result"]["records"]["longest"] for variant in job["result"]["variants"]]
    assert longest in (None, records[0]["value"])
    for n, record in enumerate(records):
        game = ok(api.post(f"{address}/variants/{n}/games/{record['index']}/replay"), 201)
        assert play(api, game, "all")["played"] == record["value"]
    refused(api.post(f"{address}/variants/2/games/0/replay"), 404)
    refused(api.post(f"{address}/variants/0/games/{job['games']}/replay"), 404)


def test_a_long_formula_is_named_by_its_start_and_its_number():
    sweep = {"of": "rules.score", "values": ["value" + "*1" * 96 + end for end in ("+1", "+2")]}
    names = [row["name"] for row in warroom.compare(games=1, sweep=sweep).overview()]
    assert [(name[:15], name[-7:]) for name in names] == [("score value*1*1", f"… no. {n}") for n in (1, 2)]
