"""`compare`, `find`, `solve`, `--version` and `play --turns`, and the commands in the manual."""

import json
import re
import shlex
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.app.cli.test_commands import warroom
from tests.support.calls import finish_job, new_game, play, simulate, start_job

ROOT = Path(__file__).parents[3]
SESSIONS = [
    shown
    for page in sorted(ROOT.glob("docs/*.md"))
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", page.read_text(encoding="utf-8"))
    for shown in re.findall(r"(?m)^\$ warroom (.*)\n((?:(?!\$ ).*\n)*)", block)
]


@pytest.mark.parametrize(("arguments", "printed"), SESSIONS, ids=[arguments for arguments, _ in SESSIONS])
def test_a_command_in_the_manual_prints_what_it_says(arguments, printed, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    exit_code = int(arguments.startswith("check"))  # the program in the manual fails its check
    assert warroom(shlex.split(arguments), exit_code=exit_code).stdout.strip() == printed.strip()


def test_the_manual_shows_every_command_that_needs_no_server():
    assert {arguments.split()[0] for arguments, _ in SESSIONS} >= {
        "play",
        "simulate",
        "compare",
        "find",
        "solve",
    }


def test_the_version():
    assert warroom("--version").stdout == f"warroom {version('warroom')} (engine 1)\n"


def test_play_can_put_every_turn_in_its_json(api):
    game = new_game(api, deck={"ranks": 4}, rules={"ties": "discard"}, seed=2)
    shown = json.loads(warroom("play --ranks 4 --ties discard --seed 2 --json --turns").stdout)
    assert shown.pop("deal") == [player["hand"] for player in game["players"]]
    played = play(api, game, "all")
    hands = [turn.pop("hands") for turn in shown["turns"]]
    assert [[*map(len, each)] for each in hands] == [turn["counts"] for turn in played["turns"]]
    assert hands[-1] == [player["hand"] for player in played["game"]["players"]]
    assert shown.pop("turns") == played["turns"]
    assert shown.items() <= played["game"].items()


@pytest.mark.parametrize(
    ("flags", "body"),
    [
        ("--sweep ranks=2..6:2", {"sweep": {"of": "deck.ranks", "values": [2, 4, 6]}}),
        (
            "--sweep score=off,max(value,10),(suit,value)",
            {"sweep": {"of": "rules.score", "values": [None, "max(value,10)", "(suit,value)"]}},
        ),
        ("--sweep suit-order=off,CDHS", {"sweep": {"of": "rules.suit_order", "values": [None, "CDHS"]}}),
        (
            """--variant a --variant 'b: preset=pyanitsa ranks=5' --variant '{"name": "c", "players": 3}'""",
            {
                "variants": [
                    {"name": "a"},
                    {"name": "b", "rules": "pyanitsa", "deck": {"ranks": 5, "suits": 2}},
                    {"name": "c", "players": 3},
                ]
            },
        ),
    ],
    ids=range(4),
)
def test_compare_gives_what_the_api_gives(api, flags, body):
    address = start_job(api, "comparisons", **body, deck={"suits": 2}, games=300, seed=1)
    job, command = finish_job(api, address), f"compare {flags} --suits 2 --games 300 --seed 1"
    assert json.loads(warroom(f"{command} --json").stdout).items() <= job.items()
    assert (
        warroom(f"{command} --csv").stdout.splitlines() == api.get(f"{address}/table.csv").text.splitlines()
    )


@pytest.mark.parametrize("format", ["csv", "ndjson", "parquet"])
def test_find_gives_what_the_api_gives(api, format):
    query = {
        "where": "wars>9",
        "sort": "-turns",
        "columns": "index,won_by,deal",
        "limit": 5,
        "format": format,
    }
    job, flags = simulate(api, games=300, seed=1), [f"--{name}={value}" for name, value in query.items()]
    found = warroom(["find", "--games=300", "--seed=1", *flags]).stdout_bytes
    assert found == api.get(f"/v1/simulations/{job['id']}/games", params=query).content


def test_solve_gives_what_the_api_gives(api):
    job = finish_job(api, start_job(api, "analyses", deck={"ranks": 3, "suits": 2}, seed=1))
    assert json.loads(warroom("solve --ranks 3 --suits 2 --seed 1 --json").stdout).items() <= job.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play --turns", "--json"),
        ("play --json --turns --quiet", "Give one of the two"),
        ("compare", "--variant"),
        ("compare --sweep ranks=2,3 --json --csv", "not both"),
        ("compare --sweep facedown=1,2", "Did you mean 'face_down'?"),
        ("compare --sweep face_down", "--sweep"),
        ("compare --variant 'a: face_down=26'", "variants[0].rules.face_down should be at most 25."),
        ("compare --variant 'a: bicycle'", "preset=bicycle"),
        ("compare --variant face_down=1", "colon"),
        ("compare --variant '{'", "cannot be read"),
        ("find --where turns", "A good one is"),
        ("find --sort turns --limit 10001", "--limit should be at most 10,000"),
        ("solve --ties discard", "ties"),
        ("solve", "Simulate it instead"),
    ],
)
def test_bad_input_is_named_on_standard_error(arguments, cause):
    result = warroom(arguments, exit_code=2)
    assert cause in result.stderr
    assert not result.stdout
