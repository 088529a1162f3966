"""The scripts in examples/, and the curl requests in the README and the docs, on a real server."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
SERVICE = re.compile(r"(http://)?(localhost|127\.0\.0\.1):8000")
ANSWERS = {
    "who_wins.py": r"Ann wins \d+\.\d% of the time\nBob wins",
    "four_aces.py": r"hand of 4 win 8[01]\.\d% of games",
    "bedtime.py": r"\Aone pass.*\nfirst to three.*\n32 cards.*\ncount at turn 100(.*\n){4}one card down",
    "distinct_cards.py": r"Wrote distinct-cards.svg",
    "pickup.py": r"high_first +\+1\d\.\d% \(.*\): better",
    "every_pickup.py": r"\n 1 counter ( +\d+){4}( +100){7}\n(.*\n){9}11 last_first",
    "bot.py": r"#/rooms/\w+\n(Bot|Counter) wins after \d+ turns",
    "room.py": r"#/rooms/\w+\n\w+ wins after \d+ turns",
    "data_and_curve.py": r"Wrote games.csv and survival.png",
}


@pytest.mark.parametrize(
    "name", sorted({path.name for path in ROOT.glob("examples/*.py")} - {"client.py", "war.py"})
)
def test_an_example_answers_its_question(server, tmp_path, name):
    environment = os.environ | {"WARROOM_URL": server.url, "no_proxy": "*"}
    command = [sys.executable, ROOT / "examples" / name, *["5"] * (name == "every_pickup.py")]
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.search(ANSWERS[name], ran.stdout), ran.stdout + ran.stderr
    if name == "distinct_cards.py":
        rows = re.findall(r"(?m)^ *(\d+) +\d+ +(\S+) \((\S+) to (\S+)\)", ran.stdout)
        assert len(rows) == 13
        for cards, mean, low, high in (map(float, row) for row in rows):
            assert abs(mean - (cards / 2) ** 2) <= high - low  # about four standard errors
        assert "by “Ranks”" in (tmp_path / "distinct-cards.svg").read_text(encoding="utf-8")
    if name == "data_and_curve.py":
        assert (tmp_path / "games.csv").read_text().count("\n") == 100_001
        assert (tmp_path / "survival.png").read_bytes().startswith(b"\x89PNG")


def curl_requests(page):
    """The arguments of each curl in an `sh` block that is meant for the service, up to a pipe or the like."""
    for block in re.findall(r"^ *```sh\n(.*?)^ *```", page, re.MULTILINE | re.DOTALL):
        commands = re.sub(r"(?m)^\s*#.*", "", block).replace("\\\n", " ")
        for arguments in re.findall(r"""\bcurl ((?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"\n|&;>)#])*)""", commands):
            if SERVICE.search(arguments):
                yield shlex.split(arguments)


PAGES = sorted([*ROOT.glob("*.md"), ROOT / "examples/README.md", *ROOT.glob("docs/**/*.md")])
REQUESTS = {
    page.relative_to(ROOT).as_posix(): requests
    for page in PAGES
    if (requests := list(curl_requests(page.read_text(encoding="utf-8"))))
}


def test_requests_are_found():
    assert REQUESTS
    page = """```sh\n# curl localhost:8000\nID=$(curl localhost:8000/a \\\n -d '{"b":\n"|"}' | jq .id)\n```"""
    assert list(curl_requests(page)) == [["localhost:8000/a", "-d", '{"b":\n"|"}']]


@pytest.mark.parametrize("page", REQUESTS)
def test_every_request_on_a_page_succeeds(server, tmp_path, page):
    """`$ID` is that of whatever the page made last, and `deal.txt` is the one in examples/."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "examples/deal.txt", tmp_path)
    made = []
    try:
        for arguments in REQUESTS[page]:
            last_id = made[-1].rpartition("/")[2] if made else ""
            arguments = [SERVICE.sub(server.url, each).replace("$ID", last_id) for each in arguments]
            command = [
                "curl",
                "--silent",
                "--show-error",
                "--noproxy",
                "*",
                "--dump-header",
                "head",
                *arguments,
            ]
            ran = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
            assert ran.returncode == 0, (arguments, ran.stderr)
            head = (tmp_path / "head").read_text()
            made += re.findall(r"(?im)^location: (\S+)", head)
            assert re.search(r"(?m)^HTTP/1.1 2", head), (arguments, ran.stdout)
    finally:
        for address in made:
            server.api.delete(address)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_its_heading(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], (
                path
            )
