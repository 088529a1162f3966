"""A deal file's `top` and notes, in the library and on the command line."""

import json

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from warroom import Game, SetupError
from warroom.deals.files import DealFileWarning

CONTEST = b"4\n2 5 1\n2 2 6\n"


def test_the_library_warns_at_the_callers_line():
    with pytest.warns(DealFileWarning, match="layout=lines") as caught:
        game = Game(file=CONTEST, top="last")
    assert game.setup.to_json()["hands"] == [["1", "5"], ["6", "2"]]
    assert [warning.filename for warning in caught] == [__file__]


def test_top_needs_a_file():
    with pytest.raises(SetupError, match="no deal file"):
        Game(hands=["K 5", "2 9"], top="last")


def test_the_command_line_gives_notes_and_advice_as_flags():
    result = CliRunner().invoke(cli, ["play", "-", "--top", "last", "--json"], input=CONTEST)
    assert json.loads(result.stdout)["setup"]["hands"] == [["1", "5"], ["6", "2"]]
    assert "add --layout=lines" in result.stderr
    refusal = CliRunner().invoke(cli, ["play", "-"], input=b"3h\n9s\n").stderr
    assert "add --layout=lines" in refusal
    assert "give --players" in refusal
