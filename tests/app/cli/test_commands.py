import json
import os
import pty
import re
import signal
import subprocess

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from tests.support.calls import new_game, play, simulate
from tests.support.servers import WARROOM, environment

DEAL = "Ann: K 5\nBob: 2 9 3\n"


def warroom(arguments, file=None, *, exit_code=0, **runner):
    result = CliRunner(**runner).invoke(cli, arguments, input=file, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


@pytest.mark.parametrize(
    ("flags", "file", "setup"),
    [
        ("", None, {}),
        ("-", DEAL, {"players": ["Ann", "Bob"], "hands": ["K 5", "2 9 3"]}),
        ("- --players 2 --layout deck", "K 2 5 9", {"hands": ["K 5", "2 9"]}),
        (
            "--preset pyanitsa --no-lowest-beats-highest --face-down 0 --max-turns 90",
            None,
            {"rules": {"preset": "pyanitsa", "lowest_beats_highest": False, "face_down": 0, "max_turns": 90}},
        ),
        (
            "--players 3 --ranks 5 --suits 3 --jokers 1 --pickup random,low_first,reshuffle --leftover deal",
            None,
            {
                "players": 3,
                "deck": {"ranks": 5, "suits": 3, "jokers": 1},
                "rules": {"pickup": ["random", "low_first", "reshuffle"], "leftover": "deal"},
            },
        ),
    ],
    ids=range(5),
)
def test_both_commands_give_what_the_api_gives(api, flags, file, setup):
    game = play(api, new_game(api, **setup, seed=7, index=3), "all")["game"]
    del game["id"], game["created_at"], game["by_guest"]
    assert json.loads(warroom(f"play {flags} --seed 7 --index 3 --json", file).stdout) == game

    job = simulate(api, **setup, seed=7, games=20_000, seconds_per_turn=2)
    shown = json.loads(
        warroom(f"simulate {flags} --seed 7 --games 2e4 --seconds-per-turn 2 --json", file).stdout
    )
    assert shown == {name: job[name] for name in shown}
    assert shown["result"]["final"]


@pytest.mark.parametrize(
    ("flags", "file"),
    [("--players 'Ann, Bob,Cy' --preset bicycle", None), ("-", DEAL), ("--cards 'A K 2 2'", None)],
)
def test_play_takes_the_setup_that_it_prints(flags, file):
    first = warroom(f"play {flags} --index 3 --json", file).stdout
    setup = json.dumps(json.loads(first)["setup"])
    assert warroom("play - --json", first.encode("utf-16")).stdout == first
    assert warroom("play - --index 3 --json", setup).stdout == first


def test_flags_lie_over_a_setup_in_a_file():
    file = '{"players": 2, "rules": "bicycle", "deck": {"ranks": 5}, "seed": 1}'
    flags = "--face-down 2 --suits 2 --players Ann,Bob --json"
    shown = warroom(f"play - {flags}", file).stdout
    assert shown == warroom(f"play --preset bicycle --ranks 5 --seed 1 {flags}").stdout
    assert json.loads(shown)["setup"]["players"] == ["Ann", "Bob"]


def test_the_services_limits_do_not_apply():
    limits = {"WARROOM_MAX_CARDS": "4", "WARROOM_MAX_GAMES": "1", "WARROOM_MAX_BODY_BYTES": "1"}
    assert warroom("simulate - --games 5", DEAL, env=limits).stdout.startswith("5 games")


def test_a_game_is_told_turn_by_turn():
    lines = warroom("play - --face-down 1 --seed 1", "Ann: 7 K 9\nBob: 7\nCy: 2").stdout.splitlines()
    assert lines[2:] == [
        "Ann: 7 K 9",
        "Bob: 7",
        "Cy: 2",
        "",
        "   1  Ann: 7, Bob: 7, Cy: 2. War! Ann: [K] 9, Bob: 7 stands. Ann takes 5. "
        "Bob is out. Cy is out. (5-0-0)",
        "",
        "Ann wins after 1 turn and 1 war.",
    ]


@pytest.mark.parametrize(
    ("flags", "file", "ending"),
    [
        ("", "K / K", "A draw after 1 turn and 1 war."),
        ("--pickup seat_order", "3 2 / 2 3", "never ends: from the deal on, it repeats every 2 turns."),
        ("--max-turns 1", DEAL, "Cut off after 1 turn and 0 wars, with nothing proven."),
    ],
)
def test_each_ending_is_told(flags, file, ending):
    for quiet in "", "--quiet":
        assert ending in warroom(f"play - {flags} {quiet}", file).stdout.splitlines()[-1]


def test_a_name_that_the_terminal_cannot_show_is_escaped():
    assert "\\u5c71 wins" in warroom("play -", "山: K\nBob: 2".encode(), charset="latin-1").stdout


@pytest.mark.parametrize("games", ["1000", "all"])
def test_the_report_says_how_to_play_its_records(games):
    rules = "--preset bataille --seed 1"
    report = warroom(f"simulate --ranks 3 {rules} --games {games}").stdout
    assert ("95%" in report, "Every deal, 34,650 games" in report) == (games != "all", games == "all")
    [longest] = [line for line in report.splitlines() if line.startswith("Longest  ")]
    turns, game = longest.removeprefix("Longest").strip(" )").split(" (")
    told = warroom(f"play - {rules}", game) if games == "all" else warroom(f"play --ranks 3 {rules} {game}")
    assert f"after {turns} and" in told.stdout


def test_a_report_with_no_finished_game():
    report = warroom("simulate --games 1 --max-turns 1 --seed 1").stdout
    assert "Cut off" in report
    assert "Turns" not in report


@pytest.mark.parametrize(
    ("arguments", "file", "cause"),
    [
        ("play missing.txt", None, "No such file"),
        ("play -", "K 5\n2 9 1H\n", "line 2"),
        ("play -", "", "no cards"),
        ("play -", "K " * 600_000, "past the limit"),
        ("play - --ranks 8", DEAL, "--ranks"),
        ("play --layout lines", None, "no deal file"),
        ("play --face-down 26", None, "--face-down should be at most 25."),
        ("play --suits 0", None, "--suits should be at least 1."),
        ("play --pickup randum", None, "Choose from random, "),
        ("play --pickup random,random,random", None, "3 entries for 2 players"),
        ("play -", '{"seed": 1,', "line 1 column 12"),
        ("play -", '{"seed": 1, "ruls": "classic"}', "rules"),
        ("play -", '{"setup": 5}', "object"),
        ("play --players Ann", None, "--players"),
        ("simulate --games lots", None, "--games cannot be 'lots'. Give a number"),
        ("simulate --games 1e17", None, "--games"),
        ("simulate --games all", None, "no pickup uses chance"),
        ("simulate --seconds-per-turn nan", None, "--seconds-per-turn"),
    ],
    ids=range(18),
)
def test_bad_input_is_named_on_standard_error(arguments, file, cause):
    result = warroom(arguments, file, exit_code=2)
    assert cause in result.stderr
    assert not result.stdout


def test_ctrl_c_ends_the_progress_bar_with_the_result_so_far(api, tmp_path):
    ours, terminal = pty.openpty()
    command = [WARROOM, "simulate", "--games", "1e10", "--seed", "1", "--json"]
    settings = environment(database_url=f"sqlite:///{tmp_path}/unused.db") | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=settings) as process:
        os.close(terminal)
        try:
            with os.fdopen(ours, "rb", buffering=0) as screen:
                while not re.search(rb"\d,\d{3} games", screen.read(4096)):
                    pass
                process.send_signal(signal.SIGINT)
                shown = json.loads(process.communicate(timeout=30)[0])
        finally:
            process.kill()
    assert process.returncode == 130
    assert shown["result"] == simulate(api, games=shown["completed"], seed=1)["result"] | {"final": False}
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_a_long_game_in_silence():
    command = [WARROOM, "play", "--ranks", "4096", "--suits", "1", "--max-turns", "10000000"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment()
    ) as process:
        assert process.stdout.readline().startswith(b"2 players")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 1
