import numpy as np
import pytest

from tests.warroom.render.charts.reading import AWKWARD_NAMES, texts, words
from warroom.game import Game
from warroom.render.charts.games import odds_chart
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import PRESETS, Rules

NAMES = [name for name in AWKWARD_NAMES if name.isprintable()] * 64
pytestmark = pytest.mark.filterwarnings("error")


def played(setup, turns=None):
    game = Game(setup)
    game.advance(turns)
    return game


def chart_of_cards(game):
    return game.chart("cards").draw("svg")


def chart_of_odds(game, know):
    history = game.odds_history(know, points=4)
    return history.to_json(), odds_chart(game, history, format="svg")


def test_each_line_of_cards_runs_until_its_player_is_out(drawn):
    game = played(Setup(3, seed=1))
    assert f"Seat {game.winner} won in {game.turn} turns · 3 players" in words(chart_of_cards(game))
    ends = [tuple(line.get_xydata()[~np.isnan(line.get_ydata())][-1]) for line in drawn[0].lines[:3]]
    assert ends == [
        (out_at or game.turn, held) for out_at, held in zip(game.out_at, game.counts, strict=True)
    ]


def test_of_64_players_the_winner_is_named():
    game = played(Setup([f"{name[:90]} {n}" for n, name in enumerate(NAMES[:64])], Deck(13, 16)))
    said = texts(chart_of_cards(game))
    assert "57 other seats" in said
    assert any(text.endswith(f"(seat {game.winner})") for text in said)


def test_a_long_game_says_that_it_is_thinned():
    svg = chart_of_cards(played(Setup(deck=Deck(4096, 1), rules=Rules(max_turns=100_000))))
    assert "Cut off after 100,000 turns" in words(svg)
    assert "One turn in 64 is drawn." in texts(svg)
    assert len(svg) < 200_000


@pytest.mark.parametrize("turns", [0, 30])
def test_the_odds_drawn_are_those_of_the_history(drawn, turns):
    history, svg = chart_of_odds(played(Setup(), turns), "cards")
    expected = [[point["turn"], point["wins"][1]["probability"]] for point in history["points"]]
    assert drawn[0].lines[1].get_xydata().tolist() == expected
    assert "95% intervals, from 2,048 games" in words(svg)


def test_an_endless_game_is_shown_as_one():
    games = (played(Setup(rules=PRESETS["codingame"].rules, seed=seed)) for seed in range(50))
    game = next(game for game in games if game.cycle)
    _, svg = chart_of_odds(game, "order")
    assert "Never ends" in texts(svg)
    assert f"repeats every {game.cycle.length:,} turns" in words(svg)
    assert "Exact odds" in words(svg)
