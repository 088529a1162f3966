import io
import tracemalloc
from collections import Counter

import httpx
import pandas
import psutil
import pytest

import warroom
from app.api.downloads import CUT_OFF
from app.jobs.tables import JobRow
from tests.support.calls import STALEMATE, ok, play, refused, simulate, start_job
from tests.support.servers import eventually

COLUMNS = "index,status,winner,turns,wars,deepest_war,cycle_start,cycle_length,top_cards,strength"
READERS = {
    "csv": pandas.read_csv,
    "ndjson": lambda file: pandas.read_json(file, lines=True),
    "parquet": pandas.read_parquet,
}
# Its games end in all four ways.
MIXED = {"deck": {"ranks": 3}, "rules": {"preset": "bataille", "max_turns": 30}, "seed": 4}
QUICK = {"deck": {"ranks": 2, "suits": 1}}


def export(api, job, **query):
    reply = api.get(f"/v1/simulations/{job['id']}/games", params=query)
    assert reply.status_code == 200, reply.text
    return reply


def read(api, job, format="csv", **query):
    return READERS[format](io.BytesIO(export(api, job, format=format, **query).content))


@pytest.mark.parametrize(
    "body",
    [
        MIXED | {"games": 20_000},
        MIXED | {"games": "all"},
        {"players": 3, "rules": {"max_turns": 400}, "games": 2000},
        {"rules": "codingame", "games": 2000},
    ],
    ids=str,
)
def test_the_rows_add_up_to_the_result(api, body):
    job = simulate(api, **body)
    games, result = read(api, job), job["result"]
    ended, cycles = games[games.status.isin(["won", "draw"])], games[games.status == "cycle"]

    assert games["index"].tolist() == list(range(job["games"]))
    assert Counter(games.status) == Counter(
        {name: each["count"] for name, each in result["outcomes"].items()}
    )
    assert Counter(games.winner.dropna()) == Counter({each["seat"]: each["count"] for each in result["wins"]})
    histogram = ok(api.get(f"/v1/simulations/{job['id']}/histogram"))["turns"]
    assert Counter(ended.turns) == dict(histogram)
    assert ended.wars.sum() / len(ended) == result["wars"]["mean"]
    assert Counter(games.top_cards) == {each["held"]: each["games"] for each in result["by_top_cards"]}
    assert Counter(games.cycle_length.dropna()) == {
        each["length"]: each["count"] for each in result["cycles"]
    }
    assert (cycles.cycle_start + cycles.cycle_length == cycles.turns).all()
    for name, column in {"longest": "turns", "most_wars": "wars", "deepest_war": "deepest_war"}.items():
        assert result["records"][name] == {"index": ended[column].idxmax(), "value": ended[column].max()}


@pytest.mark.parametrize("games", [2000, "all"])
def test_a_row_is_its_game_with_empty_cells_for_what_does_not_apply(api, games):
    job = simulate(api, **MIXED, games=games)
    firsts = read(api, job).drop_duplicates("status")
    assert len(firsts) == 4
    lines = export(api, job).text.split("\r\n")
    for index in firsts["index"]:
        dealt = ok(api.post(f"/v1/simulations/{job['id']}/games/{index}/replay"), 201)
        values = [12 + "QKA".index(card[0]) for card in dealt["players"][0]["hand"]]
        played = play(api, dealt, "all")
        game, deepest = played["game"], max(turn["wars"] for turn in played["turns"])
        cycle = game["cycle"] or {"start": "", "length": ""}
        cells = [index, game["status"], game["winner"] or "", game["turn"], game["wars"], deepest]
        cells += [cycle["start"], cycle["length"], values.count(14), sum(values)]
        assert lines[1 + index] == ",".join(map(str, cells))


def test_all_formats_hold_the_same_table_and_no_name(api):
    job = simulate(api, **MIXED, players=["=1+1", "@SUM(A1)"], games=140_000)
    table = read(api, job)
    assert ",".join(table.columns) == COLUMNS
    assert set(table.select_dtypes(exclude="number").stack()) == {"won", "draw", "cycle", "turn_limit"}
    for format in READERS:
        pandas.testing.assert_frame_equal(read(api, job, format), table)
        disposition = export(api, job, format=format, limit=1).headers["content-disposition"]
        assert disposition == f'attachment; filename="games-{job["id"]}.{format}"'


@pytest.mark.parametrize("format", READERS)
def test_start_and_limit_stop_at_completed(each_api, format):
    job = simulate(each_api, **MIXED, games=100)
    turns = read(each_api, job).turns.tolist()
    assert read(each_api, job, format, start=10, limit=5).turns.tolist() == turns[10:15]
    assert read(each_api, job, format, start=98, limit=5)["index"].tolist() == [98, 99]
    assert read(each_api, job, format, start=100).empty


def test_only_the_games_that_are_in_are_exported(api):
    job = ok(api.post(f"{start_job(api, **STALEMATE)}/cancel"))
    assert export(api, job).text == COLUMNS + "\r\n"


def stored_as(server, job, **columns):
    """An export needs only the stored setup, so a simulation can be made large without playing it."""
    with server.database() as db, db.write() as session:
        row = session.get(JobRow, job["id"])
        for name, value in columns.items():
            setattr(row, name, value)
    return f"/v1/simulations/{job['id']}/games"


def test_refusals_come_before_the_stream(server, api):
    job = simulate(api, games=10)
    address = stored_as(server, job, total=10**8 + 1, completed=10**8 + 1)
    assert "100,000,001 rows" in refused(api.get(address), 422, "too_many_rows")["detail"]
    refused(api.get(address, params={"limit": 10**8 + 1}), 422, "too_many_rows")
    assert len(read(api, job, start=10**8)) == len(read(api, job, start=10**8, limit=2 * 10**8)) == 1
    for query in {"format": "xlsx"}, {"start": -1}, {"limit": 0}, {"strat": 1}:
        assert refused(api.get(address, params=query), 422)["errors"][0]["loc"] == ["query", *query]
    refused(api.get(stored_as(server, job, engine_version=0), params={"limit": 1}), 409, "engine_changed")
    api.delete(f"/v1/simulations/{job['id']}")
    refused(api.get(address), 404)


def is_idle(server):
    return psutil.Process(server.process.pid).cpu_percent(0.3) < 10


def peak_memory(server, address, **query):
    process, peak = psutil.Process(server.process.pid), 0
    with server.api.stream("GET", address, params=query) as reply:
        for _ in reply.raise_for_status().iter_raw():
            peak = max(peak, process.memory_info().rss)
    return peak


@pytest.mark.parametrize("format", READERS)
def test_ten_times_the_rows_take_the_same_memory(server, api, format):
    address = stored_as(server, simulate(api, **QUICK, games=1), total=10**8, completed=10**8)
    few, many = (peak_memory(server, address, format=format, limit=rows) for rows in (300_000, 3_000_000))
    # Kept, the further rows would take 190 MB as they are played, and 70 MB even as CSV.
    assert many - few < 55e6


@pytest.mark.parametrize("search", [{"where": "turns>1"}, {"sort": "-turns"}], ids=str)
def test_a_search_keeps_only_what_it_may_yet_send(search):
    result = warroom.simulate(**QUICK, games=1_500_000)
    tracemalloc.start()
    try:
        result.to_arrow(**search, limit=10, threads=1)
        assert tracemalloc.get_traced_memory()[1] < 50e6  # all the rows would take 150 MB
    finally:
        tracemalloc.stop()


def test_a_client_that_hangs_up_stops_even_a_long_game(server, api):
    job = ok(api.post(f"{start_job(api, **STALEMATE)}/cancel"))
    with api.stream("GET", stored_as(server, job, completed=10_000)) as reply:
        pieces = reply.iter_raw()
        assert next(pieces).startswith(b"index,")
    eventually(lambda: is_idle(server), seconds=5)


@pytest.mark.parametrize("query", ["where=turns>1000000", "sort=-turns"])
def test_a_client_that_hangs_up_stops_a_search_that_has_found_nothing_yet(server, api, query):
    address = stored_as(server, simulate(api, games=1), total=10**10, completed=10**10)
    with pytest.raises(httpx.ReadTimeout):
        api.get(f"{address}?{query}&limit=10", timeout=0.5)
    eventually(lambda: is_idle(server), seconds=5)


@pytest.mark.slow
def test_stalled_clients_starve_nobody_and_a_stop_leaves_no_file_looking_whole(start_server):
    server = start_server(threads=1, max_exports=1, send_seconds=2)
    api = server.api
    address = stored_as(server, simulate(api, **QUICK, games=1), total=10**8, completed=10**8)

    with api.stream("GET", address) as stalled:
        refused(api.get(address, params={"limit": 1}), 429, "too_many_exports")
        eventually(lambda: is_idle(server))
        assert simulate(api, games=1000)["completed"] == 1000
        eventually(lambda: api.get(address, params={"limit": 1}).is_success)
        with pytest.raises(httpx.RemoteProtocolError):
            stalled.read()

    received = io.BytesIO()
    with api.stream("GET", address) as reply, pytest.raises(httpx.RemoteProtocolError):
        for piece in reply.iter_raw():
            if received.tell() <= 1000 < received.tell() + len(piece):
                server.process.terminate()
            received.write(piece)
    server.process.wait(10)
    assert "Traceback" not in server.log
    assert received.getvalue().endswith(CUT_OFF)
    with pytest.raises(pandas.errors.ParserError):
        pandas.read_csv(io.BytesIO(received.getvalue()))
