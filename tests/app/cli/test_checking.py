import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path
from select import select

from tests.app.cli.test_commands import warroom
from tests.support.servers import WARROOM
from tests.warroom.cases.student import play

PAGE = Path(__file__).parents[3] / "docs/checking.md"


def test_the_commands_in_the_manual_write_cases_and_play_deals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deals.txt").write_text("K 5 / 2 9 3\n7 7 / 7 2\n")
    cases, find = (
        shlex.split(line, comments=True) for line in re.findall("(?m)^warroom (.*)", PAGE.read_text("utf-8"))
    )
    assert [row.split(",")[1] for row in warroom(find).stdout.split()] == ["status", "cycle", "draw"]

    wrote, inputs = warroom(cases).stdout, [*Path().glob("tests/*.in")]
    assert wrote == warroom(cases).stdout == f"Wrote {len(inputs)} cases to tests.\n"
    assert Path("tests/01-plain-win.in") in inputs
    for path in inputs:
        answer = play([map(int, line.split()) for line in path.read_text().splitlines()])
        assert path.with_suffix(".out").read_text() == (
            "endless\n" if answer == "endless" else "{} {}\n".format(*answer)
        )
    assert "is from other cases" in warroom([*cases, "--face-down", "2"], exit_code=2).stderr


def test_cases_are_the_apis(api):
    served = api.post("/v1/test-cases", json={"deck": {"ranks": 3}, "rules": "bataille"}).json()
    assert json.loads(warroom("cases --ranks 3 --preset bataille --json").stdout).items() > served.items()
    assert re.search(r"01-plain-win.in\n[KA]S\n[QK]S\n", warroom("cases --ranks 3 --notation suits").stdout)


def test_a_program_that_is_not_there_is_bad_input():
    assert "cannot be run" in warroom("check --ranks 2 -- ./no-such-program --aces-low", exit_code=2).stderr


def test_stopping_a_check_stops_the_program(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    program = ["sh", "-c", f"exec 3> {pipe}; sleep 100"]
    command = [WARROOM, "check", "--ranks", "2", "--timeout", "100", "--", *program]
    with subprocess.Popen(command) as check, pipe.open("rb") as held_by_the_program:
        check.terminate()
        assert check.wait() == 128 + signal.SIGTERM
        assert select([held_by_the_program], [], [], 30)[0]  # only once no process holds the pipe open
