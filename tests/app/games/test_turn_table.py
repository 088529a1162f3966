import csv

import pytest

import warroom
from tests.support.calls import new_game, ok, play, refused


@pytest.mark.parametrize(
    "setup",
    [
        {"players": 3, "deck": {"ranks": 4}, "rules": {"ties": "discard", "discard": "value == J"}},
        {"deck": {"ranks": 200, "suits": 1}, "rules": {"max_turns": 2_100}},
    ],
    ids=str,
)
def test_a_games_csv_is_the_librarys_table(api, setup):
    game, same = new_game(api, **setup, seed=1), warroom.Game(**setup, seed=1)
    address = f"/v1/games/{game['id']}/turns"
    assert api.get(f"{address}.csv").text == ",".join(same.to_arrow().column_names) + "\r\n"
    play(api, game, "all")
    same.advance()
    rows = [
        {name: "" if cell is None else str(cell) for name, cell in row.items()}
        for row in same.to_arrow().to_pylist()
    ]
    assert len(rows) == same.turn
    for query, expected in {"": rows, "&cursor=2&limit=3": rows[2:5]}.items():
        assert list(csv.DictReader(api.get(f"{address}?format=csv{query}").text.splitlines())) == expected


def test_the_document_shows_the_csv_at_an_address_of_its_own(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    described = {
        each["name"]: each.get("description") for each in paths["/v1/games/{id}/turns"]["get"]["parameters"]
    }
    assert list(described) == ["id", "limit", "cursor"]
    assert all(described.values())
    assert "/v1/games/{id}/turns.csv" in paths
    refused(api.get(f"/v1/games/{new_game(api)['id']}/turns?format=xlsx"), 422)
